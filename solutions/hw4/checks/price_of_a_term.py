from logitlab.authoring import Choice

exercise = Choice(
    key="b",
    explanations={
        "a": "BIC would agree if region cost one coefficient. How many do four levels need?",
        "b": "The misfit falls by 10. Three coefficients cost 6 under AIC, but 20.7 under BIC.",
        "c": "With 1,000 rows BIC charges more than AIC, so it cannot accept what AIC turns away.",
        "d": "The log-likelihood rises by 5, but the misfit is -2 times it. How far does it fall?",
    },
    hints=["Work out the fall in misfit, the number of new coefficients, and their two prices."],
)
