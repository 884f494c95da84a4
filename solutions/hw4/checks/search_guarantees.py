from logitlab.authoring import Choice

exercise = Choice(
    key=["b", "e"],
    explanations={
        "a": "Agreement is reassuring, but both can pass by a better model that neither scored.",
        "b": "Wherever a stepwise search ends is one of the subsets that the exhaustive one tried.",
        "c": "It did on the penguins. But it can drop, early on, a term that the best model needs.",
        "d": "A term may be too weak to pay its price, or repeat what the other terms already say.",
        "e": "That is the rule by which forward stops. It promises nothing about adding two terms.",
    },
    hints=["Which models does each search score? It can promise nothing about the others."],
)
