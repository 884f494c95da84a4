from logitlab.authoring import Choice

exercise = Choice(
    key=["a", "c", "d"],
    explanations={
        "a": "Its null hypothesis is that all six slopes are zero, and that is firmly rejected.",
        "b": "One strong term is enough to make it tiny, even beside useless ones. Each term needs "
        "a test of its own.",
        "c": "The reduced model would be favour ~ sex + age, and the header does not report it.",
        "d": "A level's row compares it with the baseline, with the other terms held fixed.",
        "e": "It shows that this model beats the intercept alone, as a model of the wrong form can "
        "easily do. It never compares the line with a curve.",
    },
    hints=["For each test, name the reduced model and the full one. What is fixed at zero?"],
)
