import pytest

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.grading.grader import SubmissionGrader
from logitlab.intake import read_document


@pytest.mark.parametrize("assignment", paths.assignments())
def test_an_untouched_handout_is_not_run_and_troubles_nobody(assignment):
    file = paths.HANDOUTS / assignment / f"{assignment}.ipynb"
    grader = SubmissionGrader(default_bank(assignment), sandbox=None)
    results = grader.grade(read_document(file.name, file.read_bytes())).exercises
    assert {(result.state, result.concern) for result in results} == {("not started", "")}
