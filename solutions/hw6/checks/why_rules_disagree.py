from logitlab.authoring import Choice

exercise = Choice(
    key="b",
    explanations={
        "a": "AIC charges 2 for the coefficient, and a gain of 5 more than pays for it.",
        "b": "The gain of 5 beats AIC's 2 and the test's 3.84, and falls short of BIC's 6.55.",
        "c": "With one degree of freedom the test rejects above 3.84, and the statistic is 5.",
        "d": "BIC charges log 700 = 6.55 for the coefficient, which is more than the gain of 5.",
    },
    hints=["Double the gain in log-likelihood, then hold it against each rule's price."],
)
