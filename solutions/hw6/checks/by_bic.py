import math

from ._own_data import (
    Answer,
    answer_by_glm,
    answer_with,
    glm,
    question,
    subset_hints,
)
from ._survey import N_TRAIN, SUBSETS, study_of

exercise = question(
    lambda study: study.lowest(math.log(N_TRAIN)),
    advice="Did you compare all 64 subsets, on the training rows alone, and keep the lowest BIC?\n"
    "Does your code give the practice figures?",
    hints=[
        subset_hints("BIC", "k * log(n)")[0] + " To turn your terms into the dict, finish the "
        "lesson's report(terms, train, test) and call it.",
        *subset_hints("BIC", "k * log(n)")[1:],
    ],
)


@exercise.mistake
def aic_for_bic(student_id: str) -> Answer:
    """Yours are the terms that AIC selects.
    Which of the two penalties does this question ask for?"""
    study = study_of(student_id)
    return answer_with(study, study.lowest(2)[0])


@exercise.mistake
def base_ten_log(student_id: str) -> Answer:
    """Yours are the terms selected by a penalty of 2.85 a coefficient, the base-10 log of 700.
    Which logarithm does BIC use?"""
    study = study_of(student_id)
    return answer_with(study, study.lowest(math.log10(N_TRAIN))[0])


@exercise.mistake
def llf_not_doubled(student_id: str) -> Answer:
    """Yours are the terms that -llf + k log(n) selects, a stricter rule than BIC.
    What multiplies the log-likelihood in BIC?"""
    study = study_of(student_id)
    return answer_with(study, study.lowest(2 * math.log(N_TRAIN))[0])


@exercise.right
def with_glm(student_id: str) -> Answer:
    return answer_by_glm(student_id, min(SUBSETS, key=lambda terms: glm(student_id, terms).bic_llf))
