from logitlab.authoring import Choice

exercise = Choice(
    key="d",
    explanations={
        "a": "The p-value is worked out by assuming the null hypothesis, so it cannot also be the "
        "probability that the null hypothesis is true.",
        "b": "How often a new survey would reject depends on the true size of the effect, which "
        "the p-value does not use. A result this near the cut-off often fails to repeat.",
        "c": "A p-value is no measure of size: the same effect gets a smaller one in a larger "
        "sample.",
        "d": "It is the statistic's tail area when the null hypothesis is true.",
    },
    hints=["Look at the plot with the shaded tail. What was assumed in order to draw that curve?"],
)
