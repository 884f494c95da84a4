"""Grade one submission, question by question."""

import difflib
import traceback
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from logitlab import paths
from logitlab.bank import Bank, ChoiceKey, PersonalSuite, Question
from logitlab.grading.answers import Answers
from logitlab.grading.concepts import judge_choice
from logitlab.grading.personal import identity_in
from logitlab.grading.results import ExerciseResult, Result
from logitlab.grading.suites import SuiteJudge
from logitlab.kit.printing import printable
from logitlab.kit.suite import Suite
from logitlab.kit.verdict import Failure
from logitlab.kit.written import written_answer
from logitlab.program.slices import Program
from logitlab.sandbox.pool import Sandbox
from logitlab.submission import Document, Unreadable

MAX_CODE_KEPT = 10_000
MAX_NOTES = 10


def open_sandbox(
    assignment: str, *, must_confine: bool, private: Iterable[Path] = (), memory_mb: int = 300
) -> Sandbox:
    """Children start in the handout's folder, so they find the data files that the student had."""
    return Sandbox(
        paths.HANDOUTS / assignment,
        private=[*paths.answer_folders(), *private],
        must_confine=must_confine,
        memory_mb=memory_mb,
    )


class Grader:
    def __init__(self, bank: Bank, sandbox: Sandbox, time_factor: float = 1.0) -> None:
        self.bank, self.sandbox, self.time_factor = bank, sandbox, time_factor
        self.handout_code = frozenset(bank.handout_code)
        self.written = [q.name for q in bank.questions if not q.is_automatic]
        self.questions = [q for q in bank.questions if q.is_automatic]
        self.identity_variable = next(
            (
                q.judged_by.identity
                for q in bank.questions
                if isinstance(q.judged_by, PersonalSuite)
            ),
            "",
        )

    def grade(self, document: Document | Unreadable, only: str | None = None) -> Result:
        """With `only`, just that question is graded, and without follow-through."""
        questions = [q for q in self.questions if only in (None, q.name)]
        if isinstance(document, Unreadable):
            return Result(
                self.bank.assignment,
                document.status,
                document.reason,
                exercises=[ExerciseResult(q.name, "not started", q.points) for q in questions],
                written=dict.fromkeys(self.written, ""),
            )
        program = Program(document.code, self.handout_code)
        exercises: list[ExerciseResult] = []
        with Answers(program, self.bank, self.sandbox) as answers:
            has_identity = program.bindings(self.identity_variable)
            identity = identity_in(answers.variable(self.identity_variable)) if has_identity else ""
            for question in questions:
                try:
                    exercises.append(self._grade(question, answers, identity, exercises))
                except Exception:
                    fault = traceback.format_exc()
                    exercises.append(
                        ExerciseResult(question.name, "grader fault", question.points, fault=fault)
                    )
                    answers.abandon()
        return Result(
            self.bank.assignment,
            file_name=document.file_name,
            exercises=exercises,
            written={name: written_answer(document.text, name) for name in self.written},
            syntax_errors=[printable(s.syntax_error) for s in program.broken[:MAX_NOTES]],
            identity=identity,
        )

    def _grade(
        self, question: Question, answers: Answers, identity: str, earlier: list[ExerciseResult]
    ) -> ExerciseResult:
        name, judged_by, program = question.name, question.judged_by, answers.program
        needed = program.slice([name])
        notes = [printable(s.syntax_error) for s in program.broken if s.binds & needed.names][
            :MAX_NOTES
        ]
        bindings = program.bindings(name)
        if not bindings and notes:
            return _unanswerable(question, Failure("can be read by Python", tuple(notes)))
        if not bindings:
            return ExerciseResult(
                name, "not started", question.points, notes=self._typo(name, program)
            )
        if isinstance(judged_by, ChoiceKey):
            return replace(judge_choice(question, judged_by, answers.variable(name)), notes=notes)
        if isinstance(judged_by, PersonalSuite) and not identity:
            advice = f"Set {judged_by.identity} to your own id, in quotes. It picks your data."
            return _unanswerable(question, Failure("is about your own data", advice=advice))

        suite = judged_by.suite if isinstance(judged_by, PersonalSuite) else judged_by
        assert isinstance(suite, Suite)
        suite = replace(suite, seconds=suite.seconds * self.time_factor)
        prerequisites = [e for e in earlier if e.name in needed.names and e.name in answers.models]
        notes += [
            f"It uses {e.name}, which is not started."
            for e in prerequisites
            if e.state == "not started"
        ]
        # One that passed only by follow-through still misbehaves as the student wrote it.
        wrong = [e.name for e in prerequisites if e.state != "passed" or e.followed_through]
        result = SuiteJudge(self.bank.assignment, question, suite, answers, identity).judge(wrong)
        other_answers = {other.name for other in self.questions} - {name}
        code = "\n\n".join(
            statement.code.source
            for statement in needed.statements
            if program.is_own(statement) and not statement.binds & other_answers
        )
        return replace(result, notes=(notes + result.notes)[:MAX_NOTES], code=code[:MAX_CODE_KEPT])

    def _typo(self, name: str, program: Program) -> list[str]:
        own = {
            defined.lower(): defined
            for statement in program.statements
            if statement.is_definition and program.is_own(statement)
            for defined in statement.binds - {question.name for question in self.questions}
        }
        return [
            printable(f"There is a function {own[similar]}. To count, it must be named {name}.")
            for similar in difflib.get_close_matches(name, own, n=1, cutoff=0.85)
        ]


def _unanswerable(question: Question, failure: Failure) -> ExerciseResult:
    return ExerciseResult(question.name, "failed", question.points, [], failure, failure)
