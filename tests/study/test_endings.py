from pathlib import Path

import pytest

from logitlab.assignment.bank import default_bank
from logitlab.build.catalogue import helpers_of
from logitlab.grading.results import Result
from logitlab.kit.drills.record import Record
from logitlab.kit.judging.results import CheckResult, ExerciseResult
from logitlab.study.progress import LessonState, Progress
from logitlab.study.views import show_progress
from logitlab.study.workspace import State


def test_a_solution_brings_the_helpers_that_the_learner_had_to_write(learner):
    screen = learner.run("solution", "by_bic").stdout
    for needed in ("def report(", "def fit_every_subset(", "every_fit = ", "by_bic = "):
        assert screen.count(needed) == 1
    for other in ("def fit_model(", "def log_loss(", "by_aic = ", "student_id", "SOLUTION"):
        assert other not in screen
    bank = default_bank("hw1")
    assert helpers_of(bank, bank.questions[0]) == []


@pytest.mark.parametrize(
    ("answer", "errors", "ending"),
    [
        ("Mine", [], "Well done!"),
        ("", [], "not written: hw1/in_words"),
        ("Mine", ["line 3: SyntaxError"], "Mend the syntax error: logitlab check hw1.py"),
    ],
)
def test_the_course_is_well_done_only_when_nothing_is_left(capsys, answer, errors, ending):
    def lesson(name, written, syntax_errors):
        exercises = [ExerciseResult("mean", "passed", 1, [CheckResult("is right", 1, True)])]
        result = Result(name, exercises=exercises, written=written, syntax_errors=syntax_errors)
        return LessonState(name, Path(f"{name}.py"), result)

    earlier = lesson("hw1", {"in_words": answer}, errors)
    current = lesson("hw2", {}, [])
    show_progress(Progress([earlier, current], current, State(1), Record(1)))
    screen = capsys.readouterr().out
    assert screen.endswith(f"{ending}\n")
    assert ("Well done" in screen) == (ending == "Well done!")
