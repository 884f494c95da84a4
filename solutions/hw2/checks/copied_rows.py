from logitlab.authoring import Choice

exercise = Choice(
    key="a",
    explanations={
        "a": "The peak stays put, with four times the information and a quarter of the variance.",
        "b": "It is the variances that are divided by 4. Standard errors are their square roots.",
        "c": "Copies tell us nothing new, but the formula takes every row for an independent one.",
        "d": "The gradient is multiplied by 4, which leaves it zero at the very same coefficients.",
    },
    hints=["The gradient and the information are both sums over the rows. What happens to each?"],
)
