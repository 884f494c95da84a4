"""Grade one submission, question by question."""

import difflib
import traceback
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from logitlab import paths
from logitlab.bank import Bank, ChoiceKey, Question
from logitlab.grading.answers import Answers
from logitlab.grading.questions import judge_question, unanswerable
from logitlab.grading.results import ExerciseResult, Result
from logitlab.kit.printing import printable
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
            identity = ""
            for question in questions:
                try:
                    identity = answers.identity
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
        name, program = question.name, answers.program
        needed = program.slice([name])
        broken = [s for s in program.broken if s.binds & needed.names][:MAX_NOTES]
        notes = [printable(statement.syntax_error) for statement in broken]
        if not program.bindings(name):
            if notes:
                return unanswerable(question, Failure("can be read by Python", tuple(notes)))
            notes = self._typo(name, program)
            return ExerciseResult(name, "not started", question.points, notes=notes)

        unwritten = {name for s in needed.statements if s.is_stub for name in s.binds}
        helpers = sorted(unwritten - self.bank.points.keys() - {self.bank.identity_variable})
        notes += [printable(f"It uses {helper}, which is empty.") for helper in helpers]
        prerequisites = [e for e in earlier if e.name in needed.names and e.name in answers.models]
        result = judge_question(
            self.bank.assignment, question, answers, prerequisites, identity, self.time_factor
        )
        if isinstance(question.judged_by, ChoiceKey):
            return replace(result, notes=notes)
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
