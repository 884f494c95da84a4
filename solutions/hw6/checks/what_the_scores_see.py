from logitlab.authoring import Choice

exercise = Choice(
    key="d",
    explanations={
        "a": "Halving keeps every pair in the same order, and the AUC sees nothing but order.",
        "b": "The log loss charges for the probabilities themselves, and these have all changed.",
        "c": "That is the wrong way round. Which score depends only on the order of predictions?",
        "d": "The order is intact, so the AUC is too. But the probabilities are now far too low.",
    },
    hints=["Does halving change which of two people has the higher p? Does it change -log p?"],
)
