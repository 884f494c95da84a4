from logitlab.authoring import Choice

exercise = Choice(
    key=["a", "c", "e"],
    explanations={
        "a": "This is half of AIC. Misfit and penalty are both halved, so the order is kept.",
        "b": "Only the penalty is halved, so this can prefer a larger model than AIC does.",
        "c": "This is AIC plus 2 for every model, which changes no difference between them.",
        "d": "Only the misfit is divided by n, so the penalty weighs n times as much as in AIC.",
        "e": "This is AIC divided by n, and n is the same for every model.",
    },
    hints=["Which are just AIC times a positive constant, or AIC plus a constant?"],
)
