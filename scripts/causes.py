"""Grade wrong answers, and count how many are told why: python scripts/causes.py [FILE.toml]

Each `[[answer]]` has an `assignment`, a `question`, its `source` and its real `fault`.
"""

import argparse
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from logitlab.assignment.bank import default_bank
from logitlab.build.catalogue import one_answer_document
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.kit.judging.results import ExerciseResult
from logitlab.render.text import details, heading
from logitlab.support.workers import in_parallel, usable_cores

_STORED_ANSWERS = Path(__file__).with_name("wrong_answers.toml")
_sandbox = cache(lambda: open_sandbox(must_confine=False))


@cache
def _grader(assignment: str) -> SubmissionGrader:
    return SubmissionGrader(default_bank(assignment), _sandbox())


def grade_answer(answer: dict[str, Any]) -> ExerciseResult:
    """Grade one `[[answer]]` as the answer to its question."""
    grader, name = _grader(answer["assignment"]), answer["question"]
    document = one_answer_document(grader.bank, name, answer["source"])
    return grader.grade(document, only=name).exercises[0]


def _explanation_of(result: ExerciseResult) -> str:
    """Return "mistake", the id of a cause or "nothing", or the state if there is no failure."""
    if result.failure is None:
        return result.state
    if result.failure.mistake:
        return "mistake"
    return result.failure.cause or "nothing"


def main() -> None:
    """Print each answer with its real fault and its message, and then count the explanations."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[_STORED_ANSWERS])
    parser.add_argument("--jobs", type=int, default=usable_cores())
    options = parser.parse_args()
    answers = []
    for file in options.files:
        answers += tomllib.loads(file.read_text("utf-8"))["answer"]
    tally = Counter[str]()
    results = in_parallel(grade_answer, answers, options.jobs)
    for number, (answer, result) in enumerate(zip(answers, results, strict=True), start=1):
        explanation = _explanation_of(result)
        tally[explanation] += 1
        print(f"=== {number}: {explanation}\n{answer['source']}Real fault: {answer['fault']}")
        print(
            heading(result), *details(result), result.fault or result.concern, sep="\n", flush=True
        )
    print(dict(tally.most_common()))


if __name__ == "__main__":
    main()
