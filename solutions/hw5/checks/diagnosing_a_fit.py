from logitlab.authoring import Choice

exercise = Choice(
    key=["b", "c"],
    explanations={
        "a": "A small gap shows only that P does not overfit. Its error on new data is nearly "
        "three times Q's.",
        "b": "P's error is far above the noise even on its own training data, and Q shows that "
        "there was more to find.",
        "c": "The true curve itself would score about 4. A training error of 0.9 comes from "
        "fitting the noise.",
        "d": "The noise in a new outcome cannot be predicted, so no model can expect an MSE "
        "below 4.",
        "e": "An underfitted model does badly on its training data too. R does suspiciously well"
        " there.",
    },
    hints=[
        "What would the true curve score, on either set of rows? Compare each figure with that."
    ],
)
