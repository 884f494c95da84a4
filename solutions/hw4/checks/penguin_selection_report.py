from logitlab.authoring import Written

exercise = Written(
    rubric=[
        (1, "Says that forward is greedy, and recommends a model by its score (162.15 to 181.76)."),
        (1, "Says that being left out is no proof of no effect: bill length helps with species."),
        (1, "Says that the p-values ignore the search, or cannot speak for models never fitted."),
    ],
    hints=["Compare the three BIC searches. What did bill length need beside it in order to help?"],
)
