from logitlab.authoring import Choice

exercise = Choice(
    key=["b", "e"],
    explanations={
        "a": "That would be the accuracy, which needs a threshold. The AUC counts pairs of people.",
        "b": "This is the definition: the share of pairs, one of each kind, in the right order.",
        "c": "The AUC ignores the sizes of the probabilities. They could all be below 0.01.",
        "d": "One probability for everybody ties every pair, and so scores 0.5 at any prevalence.",
        "e": "Its accuracy is the share of healthy people, which is why accuracy misleads here.",
    },
    hints=["Work out the accuracy and the AUC of a model that gives everyone a probability of 0."],
)
