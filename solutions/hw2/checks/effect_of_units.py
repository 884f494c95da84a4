from logitlab.authoring import Choice

exercise = Choice(
    key=["b", "c", "e"],
    explanations={
        "a": "A kilogram is 1,000 grams, so the slope per kilogram is 1,000 times that per gram.",
        "b": "The slope grows just as the column shrinks, so each penguin keeps its log-odds.",
        "c": "The log-likelihood depends only on the outcomes and their fitted probabilities.",
        "d": "In grams the hill curves far more sharply along the slope, so steps must be shorter.",
        "e": "The intercept is the log-odds at a mass of zero, which is zero in either unit.",
    },
    hints=["Divide a column by 1,000. What must happen to beta for X beta to stay as it was?"],
)
