from logitlab.authoring import Choice

exercise = Choice(
    key=["a", "c", "e"],
    explanations={
        "a": "The larger model could set the new coefficients to 0, so its maximum is at least "
        "as high.",
        "b": "Their true values are 0, but the estimates follow the noise, as the absent drug's "
        "did.",
        "c": "Five more coefficients are estimated from the same rows, and each brings its own "
        "error.",
        "d": "The error does rise, but through variance: the larger model still contains the "
        "truth.",
        "e": "It belongs to the outcomes, and columns of random numbers say nothing about those.",
    },
    hints=["Follow each curve of the last two plots through the shaded region."],
)
