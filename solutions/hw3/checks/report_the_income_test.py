from logitlab.authoring import Written

exercise = Written(
    rubric=[
        (1, "States both hypotheses: income's coefficient is or is not zero, given party."),
        (1, "Reports G = 3.53, df = 1 and p = 0.060, and does not reject at the 5% level."),
        (1, "Reads the p-value as the chance of a statistic at least this large under the null."),
        (1, "Explains that failing to reject is a lack of evidence, and no proof of no effect."),
    ],
    hints=["Reread 'Wording the conclusion'. Could a real effect have given this p-value?"],
)
