"""Grade one submission: run it, judge each answer at its end, and look again at those that lost."""

import dataclasses
import re
import traceback
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, Question
from logitlab.assignment.editions import questions_of_other_edition
from logitlab.grading.concerns import is_in_prose, result_for_other_edition, with_concerns
from logitlab.grading.explaining import explain_all
from logitlab.grading.key import BankKey
from logitlab.grading.results import Result
from logitlab.grading.second_looks import LaterRuns
from logitlab.grading.written import WrittenReader
from logitlab.intake.submission import Document, Unreadable
from logitlab.kit.environment.libraries import installed_versions
from logitlab.kit.judging.judge import notes_on_unstarted, prerequisites
from logitlab.kit.judging.notes import notes_on_empty_helpers, notes_on_misnamed
from logitlab.kit.judging.results import ExerciseResult, failed_without_checks
from logitlab.kit.judging.work import Prerequisites
from logitlab.kit.plain_data.printing import printable
from logitlab.kit.running.public_run import job_for, run_in_public
from logitlab.kit.running.run import Run
from logitlab.kit.source.program import Program
from logitlab.kit.suites.headlines import NOT_IN_CODE
from logitlab.kit.suites.verdict import Failure
from logitlab.kit.written.finding import IN_PROSE
from logitlab.sandbox.pool import Sandbox
from logitlab.support.errors import UserError

MAX_CODE_KEPT = 10_000  # characters of an answer's code that its result holds
MAX_NOTES = 10  # for one answer, and syntax errors for one notebook

# What a handout adds to the lesson's code: the lines that make and call `grader`, and `...`.
_ADDED_BY_HANDOUT = re.compile(
    r'grader(\.| = )[\w.]+\("?[\w-]*"?\)( +#.*)?'
    r"|import labkit.notebook|from logitlab\S+ import Tutor|\.\.\."
)


def open_sandbox(
    *, must_confine: bool, private: Iterable[Path] = (), memory_mb: int = 300
) -> Sandbox:
    """Return a sandbox whose children may not read the course's answers, nor what is `private`."""
    private = [*paths.answer_folders(), *private]
    return Sandbox(private=private, must_confine=must_confine, memory_mb=memory_mb)


def result_without_scores(bank: Bank, document: Document, fault: str) -> Result:
    """Return the result of work that the machine failed to grade.

    Every automatic question is a "grader fault". The written answers can still be marked.
    """
    exercises = [
        ExerciseResult(question.name, "grader fault", question.points, fault=fault)
        for question in bank.questions
        if question.is_automatic
    ]
    return _result_for(document, exercises, WrittenReader(bank))


def _result_for(
    document: Document, exercises: list[ExerciseResult], reader: WrittenReader
) -> Result:
    """Return a result with these exercises, and the document's written answers and remarks."""
    typed, answers = reader.read(document)
    return Result(
        reader.bank.assignment,
        file_name=document.file_name,
        exercises=exercises,
        written=typed,
        answers=answers,
        remarks=list(document.remarks),
    )


class SubmissionGrader:
    """Grades any number of submissions against one bank, one at a time, in one sandbox."""

    def __init__(
        self,
        bank: Bank,
        sandbox: Sandbox,
        time_factor: float = 1.0,
        *,
        explains: bool = True,
        is_shown_early: bool = True,
    ) -> None:
        """Get ready to grade. Raise `UserError` if a library that the assignment needs is missing.

        Without `explains`, it does not search for causes, which changes no score. `is_shown_early`
        says that the public failures are read before the rest, as on Gradescope, and so need causes
        of their own.
        """
        if missing := set(bank.libraries.names) - set(installed_versions(bank.libraries.names)):
            listed = " ".join(sorted(missing))
            raise UserError(f"{bank.assignment} needs more libraries: pip install {listed}")
        self.bank, self.sandbox, self.time_factor = bank, sandbox, time_factor
        self.explains, self.is_shown_early = explains, is_shown_early
        self.kinds = bank.automatic(time_factor)
        self.handout_code = frozenset(bank.handout_code)
        self.key = BankKey(bank, sandbox, is_shown_early=is_shown_early)
        self.written = list(bank.rubrics)
        self.reader = WrittenReader(bank)
        self.questions = [q for q in bank.questions if q.name in self.kinds]
        self.seconds_in_student_code = 0.0  # only benchmarks read it

    def close(self) -> None:
        """Stop the sandbox's server."""
        self.sandbox.close()

    def grade(self, document: Document | Unreadable, only: str | None = None) -> Result:
        """Return the result of one submission.

        With `only`, just that question is graded, and without follow-through.
        """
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
        others = questions_of_other_edition(self.bank, document.text)
        grading.results = {
            q.name: result_for_other_edition(q) for q in questions if q.name in others
        }
        grading.judge_all()
        exercises = [grading.results[question.name] for question in questions]
        result = _result_for(document, exercises, self.reader)
        if reworded := ", ".join(name for name in others if name in self.written):
            remark = f"The handout was another edition, which lacked or reworded {reworded}."
            result.remarks.append(remark)
        syntax_errors = [printable(s.syntax_error) for s in grading.program.broken[:MAX_NOTES]]
        return replace(result, syntax_errors=syntax_errors, identity=grading.identity)


def _replaces(second: ExerciseResult, first: ExerciseResult) -> bool:
    """Return whether the result of a run with every cell should take the place of the first."""
    has_no_score = second.fraction is None
    return second != first and (has_no_score or second.earned >= first.earned)


class _Grading:
    """The grading of one document's automatic questions, with all that its steps share."""

    def __init__(
        self, grader: SubmissionGrader, document: Document, questions: list[Question]
    ) -> None:
        self.grader, self.bank, self.sandbox = grader, grader.bank, grader.sandbox
        self.document, self.questions = document, questions
        self.program = Program(document.code, grader.handout_code)
        self.results: dict[str, ExerciseResult] = {}
        self.names = {q.name: grader.kinds[q.name].answer_names(q.name) for q in questions}
        self.prerequisites: dict[str, Prerequisites] = {}
        self.identity = ""
        self.run: Run | None = None

    def judge_all(self) -> None:
        """Fill `results`: first the scores, and then the causes of the failures."""
        self._score(whole_lesson=False)
        if self.run is None:
            return
        regraded = self._regrade_with_whole_lesson(self.run)
        self._explain(self.results.keys() - regraded)

    def _score(self, *, whole_lesson: bool) -> None:
        """Run the notebook, and give a result to each question that has none yet.

        Without `whole_lesson`, the lesson's cells that seem unneeded are skipped.
        """
        if self._is_untouched():
            for q in self._open_questions():
                self.results[q.name] = ExerciseResult(q.name, "not started", q.points)
            return
        factor, files = self.grader.time_factor, self.bank.data_files | self.document.files
        asked = {question.name: self.grader.kinds[question.name] for question in self.questions}
        job = job_for(self.sandbox, self.program, files, asked, self.bank.libraries, factor)
        job = dataclasses.replace(job, whole_lesson=whole_lesson)
        with self._as_graders_fault(self._open_questions()):
            self.public = run_in_public(job, asked, self.bank.folder, self.document.verdicts)
            self.run = self.public.run
            self.later, self.identity = LaterRuns(self.public, self.bank), self.public.identity
        if self.run is None:
            return
        with self.run:
            for question in self._open_questions():
                with self._as_graders_fault([question]):
                    self.public.judges[question.name].try_hidden(self.grader.key)
        for question in self._open_questions():
            with self._as_graders_fault([question]):
                result = self._with_code_and_notes(question, self._result(question))
                self.results[question.name] = with_concerns(
                    result, self.later, self.document, self.grader.key
                )
        self.grader.seconds_in_student_code += self.run.job.seconds_in_student_code

    def _regrade_with_whole_lesson(self, run: Run) -> list[str]:
        """Grade again, with every cell, each answer that may have lost points to a skipped one.

        A cell can matter without setting a name. Return the questions whose results have changed.
        """
        doubted = [
            name
            for name, judge in self.public.judges.items()
            if self.results[name].state == "failed"
            and run.job.skipped
            and not run.stopped.intersection(self.public.needed_by(name))
            and judge.may_need_skipped_cells(run.job.skipped, self.document.verdicts)
        ]
        if not doubted:
            return []
        whole = _Grading(self.grader, self.document, self.questions)
        whole.results = {n: r for n, r in self.results.items() if n not in doubted}
        whole._score(whole_lesson=True)
        changed = [name for name in doubted if _replaces(whole.results[name], self.results[name])]
        if whole.run:
            whole._explain(changed)
        self.results |= {name: whole.results[name] for name in changed}
        return changed

    def _explain(self, names: Collection[str]) -> None:
        """Add causes to these questions' failures. A fault here changes no score."""
        if not self.grader.explains:
            return
        judges = {
            name: judge.suite_judge
            for name, judge in self.public.judges.items()
            if name in names and judge.suite_judge and self.results[name].checks
        }
        alone = [name for name in judges if not self.prerequisites[name].wrong]
        early = alone if self.grader.is_shown_early else []
        try:
            explain_all(self.results, judges, early, self.later)
        except Exception as error:
            self.sandbox.close()
            for name, result in self.results.items():
                if result.failure and not (result.concern or isinstance(error, TimeoutError)):
                    concern = f"The grader failed while explaining {name}: {error!r}"
                    self.results[name] = replace(result, concern=printable(concern))

    def _is_untouched(self) -> bool:
        """Return whether the document is the handout as it was given, so that nothing need run."""
        program = self.program
        typed = (s.code.source for s in program.statements if program.is_own(s) and not s.is_stub)
        names = [name for own in self.names.values() for name in own]
        return (
            all(map(_ADDED_BY_HANDOUT.fullmatch, typed))
            and not any(map(program.bindings, names))
            and not is_in_prose(names, self.document)
            and not any(self.grader.kinds[name].has_own_run for name in self.names)
        )

    def _open_questions(self) -> list[Question]:
        """Return the questions that have no result yet."""
        return [question for question in self.questions if question.name not in self.results]

    @contextmanager
    def _as_graders_fault(self, questions: list[Question]) -> Iterator[None]:
        """Catch any error in the block, and give these questions the state "grader fault"."""
        try:
            yield
        except Exception:
            fault = traceback.format_exc()
            for q in questions:
                self.results[q.name] = ExerciseResult(q.name, "grader fault", q.points, fault=fault)
            if self.run:
                self.run.forget_child()  # its state, and its server's, are unknown
            self.sandbox.close()

    def _result(self, question: Question) -> ExerciseResult:
        """Return a question's result from its judge, or one that says why it has no answer."""
        name, judge = question.name, self.public.judges[question.name]
        self.prerequisites[name] = self._prerequisites(name)
        runs_alone = self.grader.kinds[name].has_own_run
        if not (runs_alone or judge.is_started or self.public.bindings(name)):
            if is_in_prose(judge.names, self.document):
                misplaced = Failure(NOT_IN_CODE, advice=IN_PROSE, cause="prose")
                return failed_without_checks(name, question.points, misplaced)
            notes = notes_on_misnamed(self.program, name, self.bank.points)
            return ExerciseResult(name, "not started", question.points, notes=notes)
        if result := judge.result(self.grader.key, self.later, self.prerequisites[name]):
            return result
        failure = judge.public_failure if judge.is_started else self._why_not_set(name)
        assert failure
        return failed_without_checks(name, question.points, failure)

    def _why_not_set(self, name: str) -> Failure:
        """Return the failure of an answer that is written, but that the run did not set."""
        if errors := [s.syntax_error for s in self.public.bindings(name) if s.syntax_error]:
            shown = tuple(map(printable, errors[:MAX_NOTES]))
            return Failure("can be read by Python", shown, cause="syntax")
        return Failure("is set when the notebook is run from the top")

    def _prerequisites(self, name: str) -> Prerequisites:
        """Return the earlier answers that this one uses, sorted into wrong and right.

        A function that is left out of the grade counts as wrong, unless it is the handout's own.
        """
        used, program = self.public.uses(self.names[name]), self.program
        earlier = self.questions[: list(self.names).index(name)]
        found = prerequisites(
            used,
            {q.name: (self.names[q.name], self.results[q.name]) for q in earlier if q.model_code},
        )
        for question in self.bank.left_out:
            own = program.bindings(question.name)
            is_as_supplied = own and not any(map(program.is_own, own))
            if question.is_function and question.name in used and not is_as_supplied:
                found.wrong.append(question.name)
        return found

    def _with_code_and_notes(self, question: Question, result: ExerciseResult) -> ExerciseResult:
        """Return the result with the student's code for it, and notes on what that depends on."""
        name, needed = question.name, self.public.needed_by(question.name)
        if result.state == "not started":
            return result
        asked_for = self.bank.answer_names
        not_helpers = {*asked_for, self.bank.identity_variable}
        notes = notes_on_empty_helpers(self.program, self.names[name], not_helpers)
        notes += notes_on_unstarted(self.prerequisites[name], self.results)
        troubles = self.public.troubles_of(name)[: max(MAX_NOTES - len(notes), 0)]
        notes += [trouble.message for trouble in troubles]
        told = [(trouble.cause or trouble).statement for trouble in troubles]
        if result.failure and result.failure.cause == "syntax":
            told += [s for s in self.public.bindings(name) if s.syntax_error][:MAX_NOTES]
        positions = [at for at, statement in enumerate(self.program.broken) if statement in told]
        result = replace(result, syntax_errors_told=positions)
        shown = result.public_failure.example if result.public_failure else ()
        notes = [note for note in map(printable, notes[:MAX_NOTES]) if note not in shown]
        if not self.grader.kinds[name].has_code_to_show:
            return replace(result, notes=notes)
        # Its own statements and its helpers, but not the answers to other questions.
        own = set(self.names[name])
        code = "\n\n".join(
            statement.code.source
            for statement in needed
            if self.program.is_own(statement)
            and not statement.is_stub
            and (statement.binds & own or not statement.binds & asked_for)
        )
        return replace(result, notes=notes, code=code[:MAX_CODE_KEPT])
