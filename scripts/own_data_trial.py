"""Try hw6's questions on the students' own rows under many ids: python scripts/own_data_trial.py

`rules` prints the lesson's table of how often each rule finds the truth. `guess` finds the fixed
terms that are right for the most ids, and grades them. `styles` grades the three analyses in
tests/data/handout-only.
"""

import argparse
import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.intake import read_document
from logitlab.support.workers import in_parallel, usable_cores

sys.path.insert(0, str(paths.SOLUTIONS))
from hw6.checks._own_data import report
from hw6.checks._selection import FULL, N_TRAIN, TERMS, Terms, eliminations
from hw6.checks._survey import study_of, true_terms

RULES = {"by_aic": "lowest AIC", "by_elimination": "backward elimination", "by_bic": "lowest BIC"}
PRICES = {"aic": 2, "bic": math.log(N_TRAIN)}
STYLES = Path(__file__).parents[1] / "tests" / "data" / "handout-only"
MOST_FOR_A_GUESS = 0.2


def choices(student_id: str) -> dict[str, list[Terms]]:
    """For each question, the rule's terms, then any others that count at a near-tie."""
    study = study_of(student_id)
    ends = list(map(FULL.difference, eliminations(study.p_value)))
    return {f"by_{key}": list(study.at_price(PRICES[key])) for key in PRICES} | {
        "by_elimination": ends
    }


def outcomes(student_id: str) -> dict[str, list[float]]:
    truth, found = frozenset(true_terms(student_id)), {}
    for name, (terms, *_) in choices(student_id).items():
        loss = report(study_of(student_id), terms)["log_loss"]
        found[name] = [terms == truth, bool(terms - truth), bool(truth - terms), loss]
    return found


def rules(ids: Sequence[str]) -> bool:
    found = list(in_parallel(outcomes, ids, usable_cores()))
    for name, rule in RULES.items():
        *shares, loss = map(fmean, zip(*(each[name] for each in found), strict=True))
        print(f"| {rule} | {' | '.join(f'{share:.0%}' for share in shares)} | {loss:.3f} |")
    return True


def guessed(terms: dict[str, Terms], student_id: str) -> str:
    """A submission that makes no search, but works out all else about its terms rightly."""
    study = study_of(student_id)
    answers = {name: report(study, terms[name]) for name in RULES}
    for key, price in PRICES.items():
        own = terms[f"by_{key}"]
        answers[f"by_{key}"][key] = -2 * study.llf(own) + price * study.size(own)
    path = list(next(eliminations(study.p_value)))
    is_lucky = FULL.difference(path) == terms["by_elimination"]  # then let the order be right too
    answers["by_elimination"]["removed"] = path if is_lucky else []
    answers["by_elimination"]["first_round"] = dict.fromkeys(TERMS, 0.5)
    return "\n".join(f"{n} = {v!r}" for n, v in {"student_id": student_id, **answers}.items())


def in_style(style: str, student_id: str) -> str:
    text = (STYLES / style / "hw6.py").read_text("utf-8")
    text, changed = re.subn(r"(?m)^student_id = .*", f"student_id = {student_id!r}", text)
    assert changed
    return text


def _shares(ids: Sequence[str], submission: Callable[[str], str]) -> list[float]:
    with open_sandbox(must_confine=False) as sandbox:
        grader, shares = SubmissionGrader(default_bank("hw6"), sandbox, explains=False), []
        for student_id in ids:
            result = grader.grade(read_document("hw6.py", submission(student_id).encode()))
            assert result.identity == student_id
            own = [exercise for exercise in result.exercises if exercise.name in RULES]
            shares.append(sum(e.earned for e in own) / sum(e.possible for e in own))
    return shares


def shares(ids: Sequence[str], submission: Callable[[str], str]) -> list[float]:
    """Of the points for the own rows, for each id."""
    batches = [ids[start : start + 50] for start in range(0, len(ids), 50)]
    graded = in_parallel(partial(_shares, submission=submission), batches, usable_cores())
    return [share for batch in graded for share in batch]


def guess(ids: Sequence[str]) -> bool:
    found = list(in_parallel(choices, ids, usable_cores()))
    best = {}
    for name in RULES:
        counts = Counter(terms for each in found for terms in set(each[name]))
        [(best[name], count)] = counts.most_common(1)
        print(f"{name}: {sorted(best[name])} is right for {count} of {len(ids)} ids")
    share = fmean(shares(ids, partial(guessed, best)))
    print(f"These guesses earn {share:.1%} of the points.")
    return share <= MOST_FOR_A_GUESS


def styles(ids: Sequence[str]) -> bool:
    is_right = True
    for style in ("analyst", "beginner", "terse"):  # the others wrote only the functions
        earned = shares(ids, partial(in_style, style))
        short = [id_ for id_, share in zip(ids, earned, strict=True) if share < 1]
        print(f"{style}: full marks under {len(ids) - len(short)} of {len(ids)} ids", *short)
        is_right &= not short
    return is_right


if __name__ == "__main__":
    trials = {trial.__name__: trial for trial in (rules, guess, styles)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--ids", type=int, default=200)
    typed = parser.parse_args()
    sys.exit(not trials[typed.trial]([f"student-{n:03}" for n in range(typed.ids)]))
