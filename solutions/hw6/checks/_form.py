"""The public check of an answer about the student's own rows. It goes into the handout.

So it never searches, and it leaves the scores to library routines that are no exercise's answer.
"""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

KNOWN_TERMS = ("party", "sex", "age", "region", "household", "tv_hours")
# The hidden check's tolerances, and a little more: nothing that earns points may be refused here.
LEEWAY = {"log_loss": 1.1e-4, "auc": 2.5e-4}


def form_fault(answer: dict[str, Any], student_id: str, folder: Path) -> str:
    terms = answer["terms"]
    if unknown := [term for term in terms if term not in KNOWN_TERMS]:
        return (
            f"{unknown[0]!r} is not one of TERMS. Name whole terms, spelled as there, and leave "
            "out the intercept."
        )
    if len(set(terms)) < len(terms):
        return "It names a term twice."
    if not 0 <= answer["auc"] <= 1:
        return "An AUC is a share between 0 and 1, and not a percentage."
    if not 0 < answer["log_loss"] < np.inf:
        return "A log loss is a positive number: minus the mean log-probability."
    scores = _scores(tuple(sorted(terms)), student_id, folder)
    wrong = [key for key in LEEWAY if not abs(answer[key] - scores[key]) <= LEEWAY[key]]
    if wrong and all(answer[key] in [round(scores[key], n) for n in (1, 2, 3)] for key in wrong):
        return "Its scores have too few digits. Leave them unrounded, or keep four decimals."
    if wrong:
        return (
            f"Its {' and '.join(wrong)} cannot be from its own terms, fitted to the training rows "
            f"of the id {student_id!r} and scored on that id's test rows. If you have changed the "
            "id, run the cells below it again, and type in the new results."
        )
    return ""


@lru_cache(maxsize=64)
def _scores(terms: tuple[str, ...], student_id: str, folder: Path) -> dict[str, float]:
    from scipy.stats import mannwhitneyu
    from statsmodels.discrete.discrete_model import Logit

    columns, y = _survey(folder)
    X = np.column_stack([np.ones(len(y)), *(columns[term] for term in terms)])
    tickets = [hashlib.sha256(f"{student_id}/{row}".encode()).digest() for row in range(len(y))]
    queue = sorted(range(len(y)), key=tickets.__getitem__)
    train, test = queue[:700], queue[700:1000]
    beta = Logit(y[train], X[train]).fit(disp=0).params
    log_odds, is_yes = (X[test] * beta).sum(axis=1), y[test] == 1
    wins = mannwhitneyu(log_odds[is_yes], log_odds[~is_yes]).statistic
    return {
        "log_loss": float(-Logit(y[test], X[test]).loglike(beta) / len(test)),
        "auc": float(wins / (is_yes.sum() * (~is_yes).sum())),
    }


@lru_cache(maxsize=1)
def _survey(folder: Path) -> tuple[dict[str, Any], Any]:
    import pandas as pd

    survey = pd.read_csv(folder / "data" / "survey.csv")
    dummies = {term: pd.get_dummies(survey[[term]], drop_first=True) for term in KNOWN_TERMS}
    return {t: table.to_numpy(float) for t, table in dummies.items()}, survey["support"].to_numpy()
