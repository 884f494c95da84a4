"""Judge the answer to one question, wherever that answer lives."""

from collections.abc import Sequence

from msgspec.structs import replace

from logitlab.bank import ChoiceKey, PersonalSuite, Question
from logitlab.grading.concepts import judge_choice
from logitlab.grading.results import ExerciseResult
from logitlab.grading.suites import AnswerSource, SuiteJudge
from logitlab.kit.suite import Suite
from logitlab.kit.verdict import Failure


def judge_question(
    assignment: str,
    question: Question,
    answers: AnswerSource,
    prerequisites: Sequence[ExerciseResult],
    identity: str,
    time_factor: float = 1.0,
) -> ExerciseResult:
    """`prerequisites` are the results of the earlier functions that this answer uses."""
    judged_by = question.judged_by
    if isinstance(judged_by, ChoiceKey):
        return judge_choice(question, judged_by, answers.variable(question.name))
    if isinstance(judged_by, PersonalSuite):
        if not identity:
            advice = f"Set {judged_by.identity} to your own id, in quotes. It picks your data."
            return unanswerable(question, Failure("is about your own data", advice=advice))
        judged_by = judged_by.suite
    assert isinstance(judged_by, Suite)
    suite = replace(judged_by, seconds=judged_by.seconds * time_factor)
    # One that passed only by follow-through still misbehaves as the student wrote it.
    wrong = [e.name for e in prerequisites if e.state != "passed" or e.followed_through]
    result = SuiteJudge(assignment, question, suite, answers, identity).judge(wrong)
    waiting = [e.name for e in prerequisites if e.state == "not started"]
    notes = [f"It uses {name}, which is not started." for name in waiting]
    return replace(result, notes=notes + result.notes)


def unanswerable(question: Question, failure: Failure) -> ExerciseResult:
    return ExerciseResult(question.name, "failed", question.points, [], failure, failure)
