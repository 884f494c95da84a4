import math

from ._own_data import (
    Answer,
    answer_by_glm,
    answer_with,
    glm,
    question,
    subset_hints,
)
from ._survey import FULL, N_TRAIN, SUBSETS, study_of

exercise = question(
    lambda study: study.lowest(2),
    advice="Did you compare all 64 subsets, on the training rows alone, and keep the lowest AIC?\n"
    "Does your code give the practice figures?",
    hints=[
        subset_hints("AIC", "2 * k")[0] + " To turn your terms into the dict, finish the "
        "lesson's report(terms, train, test) and call it.",
        *subset_hints("AIC", "2 * k")[1:],
    ],
)


@exercise.mistake
def no_penalty(student_id: str) -> Answer:
    """Yours is the model with every term, which always has the highest likelihood.
    What does AIC charge for each coefficient?"""
    return answer_with(study_of(student_id), FULL)


@exercise.mistake
def llf_not_doubled(student_id: str) -> Answer:
    """Yours are the terms that -llf + 2k selects, a stricter rule than AIC.
    What multiplies the log-likelihood in AIC?"""
    study = study_of(student_id)
    return answer_with(study, study.lowest(4)[0])


@exercise.mistake
def bic_for_aic(student_id: str) -> Answer:
    """Yours are the terms that BIC selects.
    Which of the two penalties does this question ask for?"""
    study = study_of(student_id)
    return answer_with(study, study.lowest(math.log(N_TRAIN))[0])


@exercise.right
def with_glm(student_id: str) -> Answer:
    return answer_by_glm(student_id, min(SUBSETS, key=lambda terms: glm(student_id, terms).aic))
