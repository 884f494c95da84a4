"""Our results as otter's own objects. otter is imported only where they are built."""

import pickle
from typing import Any

from logitlab.support.errors import UserError


def pickled_for_otter(results: dict[str, Any]) -> bytes:
    """Return the contents of the results.pkl that `otter grade` loads.

    otter's objects are only built when it is loaded, outside the container, so the container needs
    no otter.
    """
    return pickle.dumps(_BuiltOnLoading(results))


class _BuiltOnLoading:
    """Unpickles as `grading_results(results)`. Released zips name that function, so keep it."""

    def __init__(self, results: dict[str, Any]) -> None:
        self.results = results

    def __reduce__(self) -> tuple[Any, ...]:
        return grading_results, (self.results,)


def grading_results(results: dict[str, Any]) -> Any:
    """Return otter's `GradingResults` for the contents of our results.json.

    otter cannot leave one exercise without a score, so any fault is that of the whole run.
    """
    from otter.test_files import GradingResults

    tests = results["tests"]
    unscored = [test for test in tests if "max_score" in test and "score" not in test]
    if faults := [t["output"] for t in tests if t["extra_data"].get("fault") or t in unscored]:
        error = UserError("\n".join(["Not graded, by no fault of the student's.", *faults]))
        return GradingResults.without_results(error)
    public = {t["extra_data"]["exercise"]: t for t in tests if t["visibility"] == "visible"}
    grading = GradingResults([_test_file(public[t["name"]], t) for t in tests if "score" in t])
    grading.set_output(results["output"])
    return grading


def _test_file(public: dict[str, Any], scored: dict[str, Any]) -> Any:
    """Return otter's record of one exercise, from its public entry and its scored one."""
    from otter.test_files.abstract_test import TestCase, TestCaseResult
    from otter.test_files.exception_test import ExceptionTestFile

    name, score, possible = scored["name"], scored["score"], scored["max_score"]
    shown = TestCase("public checks", "", False, 0, None, None)
    hidden = TestCase("all checks", "", True, possible, None, None)
    file = ExceptionTestFile(name, f"{name}.py", [shown, hidden], all_or_nothing=False)
    file.test_case_results = [
        TestCaseResult(shown, public["output"], public["status"] == "passed"),
        TestCaseResult(hidden, scored["output"], score == possible),
    ]
    file.update_score(score)
    return file
