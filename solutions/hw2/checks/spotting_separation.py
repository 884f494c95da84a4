from logitlab.authoring import Choice

exercise = Choice(
    key="d",
    explanations={
        "a": "The p-value is near 1 only because the standard error has blown up. Six recoveries "
        "in six do point toward an effect.",
        "b": "Any larger coefficient would fit these six patients better still, so 21.6 is no "
        "maximum.",
        "c": "More steps would only raise it further: no finite log-odds gives a probability of 1.",
        "d": "One level has only one outcome. That is quasi-complete separation, and the "
        "likelihood rises for ever along this coefficient.",
    },
    hints=["Which probability of recovery fits those six patients best? What is its log-odds?"],
)
