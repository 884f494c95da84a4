import logitref

from ._own_data import Answer, answer_by_glm, answer_with, glm, question
from ._survey import ALPHA, FULL, Terms, eliminations, size, study_of

exercise = question(
    lambda study: list(eliminations(study.p_value)),
    advice="Does each round test every remaining term as a whole, by likelihood ratio, and then "
    "drop just one?\nDoes your code give the practice figures?",
    hints=[
        "Each round asks of every remaining term how much worse the fit is without it. Drop the "
        "one that is missed least, unless even that one is significant. To turn your terms into "
        "the dict, finish the lesson's report(terms, train, test) and call it.",
        "The statistic is twice the difference of the two models' .llf, and df is the difference "
        "of their numbers of coefficients. The p-value is chi2.sf(statistic, df).",
        "Keep a list of terms. In a while loop, fit it, build a dict from each term to its "
        "p-value, and find the largest: stop if it is below 0.05, or else remove that term.",
    ],
)


def _with_altered_test(student_id: str, *, scale: float = 1, df: int | None = None) -> Answer:
    study = study_of(student_id)

    def p_value(terms: Terms, term: str) -> float:
        reduced = terms - {term}
        llf_reduced, llf_full = scale * study.llf(reduced), scale * study.llf(terms)
        return logitref.lr_test(llf_reduced, llf_full, df or size(terms) - size(reduced))[1]

    return answer_with(study, next(eliminations(p_value)))


@exercise.mistake
def one_df_for_every_term(student_id: str) -> Answer:
    """Yours are the terms that remain if every test has one degree of freedom.
    How many coefficients leave the model when region does?"""
    return _with_altered_test(student_id, df=1)


@exercise.mistake
def statistic_not_doubled(student_id: str) -> Answer:
    """Yours are the terms that remain if the statistic is the bare difference of log-likelihoods.
    Which multiple of that difference follows the chi-squared distribution?"""
    return _with_altered_test(student_id, scale=0.5)


@exercise.mistake
def significant_terms_removed(student_id: str) -> Answer:
    """Yours are the terms that remain if the smallest p-value goes in each round.
    Does a small p-value say that the model can do without the term, or that it cannot?"""
    study, terms = study_of(student_id), FULL
    while terms and (best := min((study.p_value(terms, term), term) for term in terms))[0] < ALPHA:
        terms -= {best[1]}
    return answer_with(study, terms)


@exercise.right
def with_glm(student_id: str) -> Answer:
    from scipy.stats import chi2

    def p_value(terms: Terms, term: str) -> float:
        full, reduced = glm(student_id, terms), glm(student_id, terms - {term})
        return float(chi2.sf(reduced.deviance - full.deviance, reduced.df_resid - full.df_resid))

    terms = FULL
    while (weakest := max((p_value(terms, term), term) for term in terms))[0] >= ALPHA:
        terms -= {weakest[1]}
    return answer_by_glm(student_id, terms)
