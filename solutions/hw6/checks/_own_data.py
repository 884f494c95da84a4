"""What the three questions on the student's own rows share: checks, slips and other routes."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

import logitref
from logitlab.authoring import Claim, Personal, Quantity, close, equal, measure, one_of, unordered
from logitlab.course.strategies import Array

from ._form import form_fault
from ._survey import Study, Terms, arrays, predictions, study_of

Answer = dict[str, Any]

# Both allow for four decimals, and the AUC's for a few ties broken by rounding. Among 3,000 ids,
# one student's answer passed for another's in about 1 pair in 50,000.
LOSS_TOLERANCE, AUC_TOLERANCE = 1e-4, 2e-4
SECONDS = 30


def scored(terms: Terms, y: Array, p: Array) -> Answer:
    return {"terms": sorted(terms), "log_loss": logitref.log_loss(y, p), "auc": logitref.auc(y, p)}


@lru_cache(maxsize=32)
def _on_test_rows(study: Study, terms: Terms) -> tuple[Array, Array]:
    return predictions(terms, study.train, study.test)


def answer_with(study: Study, terms: Terms) -> Answer:
    return scored(terms, *_on_test_rows(study, terms))


@measure
def score_of(terms: list[str], by_terms: dict[str, float]) -> float:
    """the score of {0}"""
    return by_terms.get(" ".join(sorted(terms)), next(iter(by_terms.values())))


@measure
def is_near(loss_miss: float, auc_miss: float, auc_will_do: bool) -> bool:
    """whether {0} and {1} are near enough to 0"""
    is_rounded = max(abs(loss_miss), abs(auc_miss)) <= 6e-4
    is_auc_right = abs(auc_miss) <= AUC_TOLERANCE
    return bool(abs(loss_miss) <= LOSS_TOLERANCE or is_rounded or (auc_will_do and is_auc_right))


def question(choices: Callable[[Study], list[Terms]], advice: str, hints: list[str]) -> Personal:
    """`choices` gives the terms that the rule selects, then any that are as right at a near-tie."""

    def acceptable(student_id: str) -> list[Answer]:
        study = study_of(student_id)
        return [answer_with(study, terms) for terms in choices(study)]

    exercise = Personal(
        reference=lambda id_: acceptable(id_)[0],
        hints=hints,
        seconds=SECONDS,
        form_fault=form_fault,
    )

    def selection(answer: Quantity, student_id: str) -> Claim:
        return one_of(unordered(answer["terms"]), [a["terms"] for a in acceptable(student_id)])

    def right_score(answer: Quantity, student_id: str, key: str) -> Quantity:
        by_terms = {" ".join(a["terms"]): a[key] for a in acceptable(student_id)}
        return score_of(answer["terms"], by_terms)

    # No points for terms alone: most students choose the same ones, and only their scores differ.
    selection.__doc__ = f"has the terms that the rule selects on your training rows\n\n{advice}"
    exercise.check(points=0)(selection)

    @exercise.check(points=0.75)
    def scores(answer: Quantity, student_id: str) -> list[Claim]:
        """has those terms with their scores on your test rows

        The terms are right. Did you fit them to your training rows and score your test rows, with
        the id that stands in the notebook now? Does your code give the practice figures?
        """
        claims = [selection(answer, student_id)]
        for key, tolerance in [("log_loss", LOSS_TOLERANCE), ("auc", AUC_TOLERANCE)]:
            expected = right_score(answer, student_id, key)
            claims.append(close(answer[key], expected, rtol=0, atol=tolerance))
        return claims

    def all_but_a_slip(answer: Quantity, student_id: str, auc_will_do: bool) -> list[Claim]:
        misses = [answer[key] - right_score(answer, student_id, key) for key in ("log_loss", "auc")]
        return [selection(answer, student_id), equal(is_near(*misses, auc_will_do), True)]

    @exercise.check(points=0.75)
    def loss(answer: Quantity, student_id: str) -> list[Claim]:
        """has those terms with their log loss, or with both scores to three decimals"""
        return all_but_a_slip(answer, student_id, auc_will_do=False)

    # An AUC proves less: it is the same for any coefficients that put the people in the same order.
    @exercise.check(points=1.5)
    def one_score(answer: Quantity, student_id: str) -> list[Claim]:
        """has those terms with one of their scores"""
        return all_but_a_slip(answer, student_id, auc_will_do=True)

    _add_scoring_mistakes(exercise, lambda study: choices(study)[0])
    _add_other_forms(exercise, acceptable)
    return exercise


def _add_scoring_mistakes(exercise: Personal, choice: Callable[[Study], Terms]) -> None:
    @exercise.mistake
    def scored_on_training_rows(student_id: str) -> Answer:
        """Yours are the model's scores on the rows that it was fitted to.
        Which rows can show how it does on people it has never seen?"""
        study = study_of(student_id)
        return scored(choice(study), *predictions(choice(study), study.train, study.train))

    @exercise.mistake
    def refitted_on_test_rows(student_id: str) -> Answer:
        """Yours are the scores of the right terms, fitted afresh to the test rows.
        Are those rows still new to a model whose coefficients came from them?"""
        study = study_of(student_id)
        return scored(choice(study), *predictions(choice(study), study.test, study.test))

    @exercise.mistake(nearly_right=True)
    def auc_of_hard_labels(student_id: str) -> Answer:
        """Your AUC is that of the predictions rounded to 0 or 1.
        What does the rounding do to the order of the people on each side of 0.5?"""
        study = study_of(student_id)
        y, p = _on_test_rows(study, choice(study))
        return {**scored(choice(study), y, p), "auc": logitref.auc(y, p.round())}

    @exercise.mistake(nearly_right=True)
    def too_few_decimals(student_id: str) -> Answer:
        """Yours are the right scores, rounded to three decimals.
        How many does the question ask for?"""
        study = study_of(student_id)
        return _rounded(answer_with(study, choice(study)), 3)


def _add_other_forms(exercise: Personal, acceptable: Callable[[str], list[Answer]]) -> None:
    @exercise.right
    def typed_to_four_decimals(student_id: str) -> Answer:
        return _rounded(acceptable(student_id)[0], 4)

    @exercise.right
    def terms_in_a_reversed_tuple(student_id: str) -> Answer:
        answer = acceptable(student_id)[0]
        return {**answer, "terms": tuple(reversed(answer["terms"]))}


def _rounded(answer: Answer, decimals: int) -> Answer:
    return {**answer, **{key: round(answer[key], decimals) for key in ("log_loss", "auc")}}


@cache
def glm(student_id: str, terms: Terms) -> Any:
    """For right answers that share no fitting with the reference."""
    import statsmodels.api as sm

    X, y = arrays(study_of(student_id).train, terms)
    return sm.GLM(y, X, family=sm.families.Binomial()).fit()


def answer_by_glm(student_id: str, terms: Terms) -> Answer:
    X, y = arrays(study_of(student_id).test, terms)
    return scored(terms, y, np.asarray(glm(student_id, terms).predict(X)))


def subset_hints(criterion: str, penalty: str) -> list[str]:
    return [
        f"Fit every subset of the six terms to your training rows, and keep the one with the "
        f"lowest {criterion}. Only then turn to the test rows.",
        f"{criterion} is -2 * llf + {penalty}, where k counts every coefficient. A model from "
        f"fit_model has it ready, as .{criterion.lower()}.",
        "Loop over the sizes 0 to 6, and inside that over itertools.combinations(TERMS, size). "
        "Keep the best subset so far, then predict for the test rows from its model.",
    ]
