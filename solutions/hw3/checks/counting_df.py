from logitlab.authoring import Choice

exercise = Choice(
    key="b",
    explanations={
        "a": "That counts the added terms. How many coefficients does hospital bring?",
        "b": "Dose brings one coefficient, and hospital an indicator for each of three levels.",
        "c": "That gives every hospital an indicator. What happens to the baseline level?",
        "d": "That counts all of the full model's slopes, as a test against the intercept alone "
        "would. Which of them does this null hypothesis leave free?",
        "e": "That is the rows minus the full model's coefficients, its residual degrees of "
        "freedom. The test's degrees of freedom do not depend on the number of rows.",
    },
    hints=["List each model's coefficients as a summary table would. Which are in only one list?"],
)
