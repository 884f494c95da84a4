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
from logitlab.build.catalogue import one_answer
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.kit.judging.results import ExerciseResult
from logitlab.render.text import details, heading
from logitlab.support.workers import in_parallel, usable_cores

_FRESH = Path(__file__).with_name("wrong_answers.toml")
_sandbox = cache(lambda: open_sandbox(must_confine=False))


@cache
def _grader(assignment: str) -> SubmissionGrader:
    return SubmissionGrader(default_bank(assignment), _sandbox())


def graded(answer: dict[str, Any]) -> ExerciseResult:
    grader, name = _grader(answer["assignment"]), answer["question"]
    document = one_answer(grader.bank, name, answer["source"])
    return grader.grade(document, only=name).exercises[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[_FRESH])
    parser.add_argument("--jobs", type=int, default=usable_cores())
    options = parser.parse_args()
    answers = [
        a for file in options.files for a in tomllib.loads(file.read_text("utf-8"))["answer"]
    ]
    tally = Counter[str]()
    results = in_parallel(graded, answers, options.jobs)
    for number, (answer, result) in enumerate(zip(answers, results, strict=True), start=1):
        failure = result.failure
        told = (
            ("mistake" if failure.mistake else failure.cause or "nothing")
            if failure
            else result.state
        )
        tally[told] += 1
        print(f"=== {number}: {told}\n{answer['source']}Real fault: {answer['fault']}")
        print(
            heading(result), *details(result), result.fault or result.concern, sep="\n", flush=True
        )
    print(dict(tally.most_common()))


if __name__ == "__main__":
    main()
