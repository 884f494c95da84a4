"""Grade one submission: run it, judge each answer at its end, and look again at those that lost."""

import difflib
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec.structs import replace

from logitlab import paths
from logitlab.bank import Bank, Question
from logitlab.editions import of_other_edition
from logitlab.errors import UserError
from logitlab.grading.answers import Answers
from logitlab.grading.concerns import from_other_edition, is_in_prose, with_concerns
from logitlab.grading.explaining import explain_all, own_functions
from logitlab.grading.results import (
    ExerciseResult,
    Result,
    misbehaving,
    unanswerable,
    waiting_notes,
)
from logitlab.grading.suites import SuiteJudge
from logitlab.grading.variables import VariableJudge, judge_choice
from logitlab.grading.written import WrittenReader
from logitlab.kit.kinds import Options, Variable
from logitlab.kit.libraries import installed_versions
from logitlab.kit.printing import printable
from logitlab.kit.program import Program
from logitlab.kit.running.public_run import job_for, run_in_public
from logitlab.kit.running.run import Run
from logitlab.kit.suite import Suite
from logitlab.kit.verdict import Failure
from logitlab.kit.written import IN_PROSE
from logitlab.sandbox.pool import Sandbox
from logitlab.submission import Document, Unreadable

MAX_CODE_KEPT = 10_000
MAX_NOTES = 10

_ADDED_TO_A_LESSON = re.compile(
    r'grader(\.| = )[\w.]+\("?[\w-]*"?\)( +#.*)?'
    r"|import labkit.notebook|from logitlab\S+ import Tutor|\.\.\."
)


def open_sandbox(
    *, must_confine: bool, private: Iterable[Path] = (), memory_mb: int = 300
) -> Sandbox:
    private = [*paths.answer_folders(), *private]
    return Sandbox(private=private, must_confine=must_confine, memory_mb=memory_mb)


class SubmissionGrader:
    def __init__(
        self,
        bank: Bank,
        sandbox: Sandbox,
        time_factor: float = 1.0,
        *,
        explains: bool = True,
        is_shown_early: bool = True,
    ) -> None:
        """Without `explains`, it does not search for causes, which changes no score.

        `is_shown_early` says that the public failures are read before the rest, as on Gradescope,
        and so need causes of their own.
        """
        if missing := set(bank.libraries.names) - set(installed_versions(bank.libraries.names)):
            listed = " ".join(sorted(missing))
            raise UserError(f"{bank.assignment} needs more libraries: pip install {listed}")
        self.bank, self.sandbox, self.time_factor = bank, sandbox, time_factor
        self.explains, self.is_shown_early = explains, is_shown_early
        self.kinds = bank.automatic(time_factor)
        self.handout_code = frozenset(bank.handout_code)
        self.written = [q.name for q in bank.questions if not q.is_automatic]
        self.reader = WrittenReader(bank)
        self.questions = [q for q in bank.questions if q.is_automatic]
        self.seconds_in_student_code = 0.0  # only benchmarks read it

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
        grading = _Grading(self, document, questions)
        others = of_other_edition(self.bank, document.text)
        grading.results = {q.name: from_other_edition(q) for q in questions if q.name in others}
        grading.judge_all()
        reworded = ", ".join(name for name in others if name in self.written)
        remark = f"The handout was another edition, which lacked or reworded {reworded}."
        typed, answers = self.reader.read(document)
        return Result(
            self.bank.assignment,
            file_name=document.file_name,
            exercises=[grading.results[question.name] for question in questions],
            written=typed,
            answers=answers,
            syntax_errors=[printable(s.syntax_error) for s in grading.program.broken[:MAX_NOTES]],
            identity=grading.identity,
            remarks=[*document.remarks, *[remark] * bool(reworded)],
        )


class _Grading:
    def __init__(
        self, grader: SubmissionGrader, document: Document, questions: list[Question]
    ) -> None:
        self.grader, self.bank, self.sandbox = grader, grader.bank, grader.sandbox
        self.document, self.questions = document, questions
        self.program = Program(document.code, grader.handout_code)
        self.results: dict[str, ExerciseResult] = {}
        self.judges: dict[str, SuiteJudge] = {}
        self.wrong_prerequisites: dict[str, list[str]] = {}
        self.identity = ""
        self.run: Run | None = None

    def judge_all(self) -> None:
        if self._is_untouched():
            for q in self._open_questions():
                self.results[q.name] = ExerciseResult(q.name, "not started", q.points)
            return
        factor, files = self.grader.time_factor, self.bank.data_files | self.document.files
        asked = {question.name: self.grader.kinds[question.name] for question in self.questions}
        job = job_for(self.sandbox, self.program, files, asked, self.bank.libraries, factor)
        with self._as_graders_fault(self._open_questions()):
            self.public = run_in_public(job, asked, self.bank.folder, self.document.verdicts)
            self.run = self.public.run
            self.answers, self.identity = Answers(self.public, self.bank), self.public.identity
        if self.run is None:
            return
        with self.run:
            for question in self._open_questions():
                with self._as_graders_fault([question]):
                    self._look_at_end(question)
        for question in self._open_questions():
            with self._as_graders_fault([question]):
                result = self._with_code_and_notes(question, self._result(question))
                self.results[question.name] = with_concerns(
                    result, self.public, self.document, self.bank
                )
        if self.grader.explains:
            self._explain()
        self.grader.seconds_in_student_code += self.run.job.seconds_in_student_code

    def _explain(self) -> None:
        """Adds causes to the failures. No score depends on them, so a fault here changes none."""
        judges = {name: j for name, j in self.judges.items() if self.results[name].checks}
        alone = [name for name in judges if not self.wrong_prerequisites[name]]
        early = alone if self.grader.is_shown_early else []
        try:
            explain_all(self.results, judges, early, self.answers)
        except Exception as error:
            self.sandbox.close()
            for name, result in self.results.items():
                if result.failure and not (result.concern or isinstance(error, TimeoutError)):
                    concern = f"The grader failed while explaining {name}: {error!r}"
                    self.results[name] = replace(result, concern=printable(concern))

    def _is_untouched(self) -> bool:
        """Every statement is the handout's, and no answer is in the prose, so nothing need run."""
        program = self.program
        typed = (s.code.source for s in program.statements if program.is_own(s) and not s.is_stub)
        return all(map(_ADDED_TO_A_LESSON.fullmatch, typed)) and not any(
            program.bindings(q.name) or is_in_prose(q.name, self.document) for q in self.questions
        )

    def _open_questions(self) -> list[Question]:
        return [question for question in self.questions if question.name not in self.results]

    @contextmanager
    def _as_graders_fault(self, questions: list[Question]) -> Iterator[None]:
        try:
            yield
        except Exception:
            fault = traceback.format_exc()
            for q in questions:
                self.results[q.name] = ExerciseResult(q.name, "grader fault", q.points, fault=fault)
            if self.run:
                self.run.forget_child()  # its state, and its server's, are unknown
            self.sandbox.close()

    def _look_at_end(self, question: Question) -> None:
        name, public = question.name, self.public
        kind = public.questions[name]
        if isinstance(kind, Suite) and public.is_started(name):
            self.judges[name] = SuiteJudge(self.bank, question, kind)
            self.judges[name].own_code = own_functions(self.program, name, self.bank.points)
        elif isinstance(kind, Variable) and self._is_attempted(name):
            has_needed_id = self.identity or not kind.identity
            if has_needed_id:
                self.judges[name] = VariableJudge(self.bank, question, kind, self.identity)
        if judge := self.judges.get(name):
            judge.look(self.answers.at_end(name), public.final_trials.get(name))

    def _is_attempted(self, name: str) -> bool:
        return self.public.is_started(name) or bool(self.program.bindings(name))

    def _result(self, question: Question) -> ExerciseResult:
        name, public = question.name, self.public
        if not self._is_attempted(name) and is_in_prose(name, self.document):
            misplaced = Failure("must be in a code cell", advice=IN_PROSE, cause="prose")
            return unanswerable(name, question.points, misplaced)
        if not self._is_attempted(name):
            return ExerciseResult(name, "not started", question.points, notes=self._typo(name))
        failure = public.failure(name) if public.is_started(name) else self._not_set(name)
        if judge := self.judges.get(name):
            if isinstance(question.judged_by, Suite):
                passes_at_end = (
                    judge.trial.passes_public_cases and name not in public.not_tried_again
                )
                passed_there = not failure and not passes_at_end
                with closing(self.answers.at_check_cells(judge.suite, passed_there)) as moments:
                    judge.look_again(moments)
            earlier = self._prerequisites(name)
            wrong = misbehaving(earlier) + self._not_as_supplied(name)
            self.wrong_prerequisites[name] = wrong
            if wrong:
                with closing(self.answers.with_models(name, wrong)) as moments:
                    judge.look_again(moments, wrong)
            elif earlier and question.model_code and judge.failure:
                right = [result.name for result in earlier]
                with closing(self.answers.with_models(name, right)) as moments:
                    judge.look_for_reuse(moments, right)
            if public.is_started(name) or judge.followed_through:
                return judge.result(failure)
        elif isinstance(question.judged_by, Options) and public.is_started(name):
            return judge_choice(question, question.judged_by, public.values[name][-1])
        assert failure
        return unanswerable(question.name, question.points, failure)

    def _not_set(self, name: str) -> Failure:
        if errors := [s.syntax_error for s in self.program.bindings(name) if s.syntax_error]:
            shown = tuple(map(printable, errors[:MAX_NOTES]))
            return Failure("can be read by Python", shown, cause="syntax")
        return Failure("is set when the notebook is run from the top")

    def _prerequisites(self, name: str) -> list[ExerciseResult]:
        """The results of the earlier functions that an answer uses."""
        used, names = self.program.needs([name]).names, [q.name for q in self.questions]
        earlier = self.questions[: names.index(name)]
        return [self.results[q.name] for q in earlier if q.name in used and q.model_code]

    def _not_as_supplied(self, name: str) -> list[str]:
        """Functions that the answer uses, are left out of the grade, and are not the handout's."""
        used, program = self.program.needs([name]).names, self.program
        bindings = {q.name: program.bindings(q.name) for q in self.bank.left_out if q.model_code}
        return [
            left_out
            for left_out, own in bindings.items()
            if left_out in used and (not own or any(map(program.is_own, own)))
        ]

    def _with_code_and_notes(self, question: Question, result: ExerciseResult) -> ExerciseResult:
        name, needed = question.name, self.program.needs([question.name]).statements
        if result.state == "not started":
            return result
        unwritten = {
            n for s in needed if s.is_stub for n in s.binds if not self.program.bindings(n)
        }
        helpers = sorted(unwritten - self.bank.points.keys() - {self.bank.identity_variable})
        notes = [f"It uses {helper}, which is empty." for helper in helpers]
        notes += waiting_notes(self._prerequisites(name))
        notes += [trouble.message for trouble in self.public.troubles_of(name)]
        shown = result.public_failure.example if result.public_failure else ()
        notes = [note for note in map(printable, notes[:MAX_NOTES]) if note not in shown]
        if isinstance(question.judged_by, Options):
            return replace(result, notes=notes)
        others = self.bank.points.keys() - {name}
        code = "\n\n".join(
            statement.code.source
            for statement in needed
            if self.program.is_own(statement)
            and not statement.is_stub
            and (name in statement.binds or not statement.binds & others)
        )
        return replace(result, notes=notes, code=code[:MAX_CODE_KEPT])

    def _typo(self, name: str) -> list[str]:
        own = {
            defined.lower(): defined
            for statement in self.program.statements
            if statement.is_definition and self.program.is_own(statement)
            for defined in statement.binds - self.bank.points.keys()
        }
        return [
            printable(f"There is a function {own[similar]}. To count, it must be named {name}.")
            for similar in difflib.get_close_matches(name, own, n=1, cutoff=0.85)
        ]
