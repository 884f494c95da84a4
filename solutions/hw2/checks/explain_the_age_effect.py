from logitlab.authoring import Written

exercise = Written(
    rubric=[
        (
            1,
            "Gives an odds ratio of about 1.14 for ten years, with an interval of about 1.01 to "
            "1.29, between people of the same party.",
        ),
        (
            1,
            "Explains that 0.0132 is a change in log-odds, so the change in probability depends on "
            "where one starts, and is largest for Independents.",
        ),
        (
            1,
            "Says that a survey of different people at one time shows an association, and cannot "
            "show that ageing changes a vote.",
        ),
    ],
    hints=[
        "On which scale is the coefficient? Are the three curves equally steep? Was anyone in the "
        "survey followed as they aged?"
    ],
)
