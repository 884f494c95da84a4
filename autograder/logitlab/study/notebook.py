"""The `grader` of a self-study lesson: a handout's grader, with every case, hint and answer."""

import os
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from logitlab.assignment.bank import Question
from logitlab.kit.calling.caller import is_started
from logitlab.kit.calling.warning_settings import our_warnings_hidden
from logitlab.kit.drills.practice import Practice
from logitlab.kit.judging.judge import Judge
from logitlab.kit.judging.live import LiveWork
from logitlab.kit.judging.results import ExerciseResult
from logitlab.kit.kernel.check_cell import unknown_question
from logitlab.kit.kernel.display import Feedback
from logitlab.kit.notebook import Grader, name_from_argument
from logitlab.kit.public import PublicCases
from logitlab.kit.suites.verdict import Failure
from logitlab.render.text import as_feedback
from logitlab.study.checking import bank_of
from logitlab.study.drills import open_practice
from logitlab.study.editions import result_if_rewritten
from logitlab.study.hints import normalise_name, record_hint_seen, show_hints, with_edit_hints
from logitlab.study.live import LiveAnswers
from logitlab.study.script_form import with_script_statements
from logitlab.study.self_marking import mark_own_answer, note_solution_seen, show_how_to_mark
from logitlab.study.solutions import show_solution, show_ungraded_code
from logitlab.study.terminal import STYLES, say
from logitlab.study.workspace import Workspace
from logitlab.support.errors import UserError

_NOTHING_TO_HAND_IN = "Save the lesson, and run `logitlab check` in a terminal for your progress."


class Tutor(Grader):
    """The `grader` of a self-study lesson, which may be a notebook or a script.

    In a script it prints what a notebook would display, and stops at an unwritten answer.
    """

    def __init__(self, assignment: str) -> None:
        self._bank = bank = with_script_statements(bank_of(assignment))
        namespace = sys._getframe(1).f_globals
        self._is_in_notebook = "get_ipython" in namespace and "__file__" not in namespace
        self._hints_seen: Counter[str] = Counter()
        self._passed: set[str] = set()  # in this kernel, whether or not the file is saved
        # By question: the code that was judged last, and its failure.
        self._failures: dict[str, tuple[list[str], Failure | None]] = {}
        self._file = Path(namespace.get("__file__") or f"{assignment}.ipynb").absolute()
        # A script must find data/ as a notebook does, wherever the editor runs it from.
        os.chdir(self._file.parent)
        self._workspace = Workspace.around(Path.cwd())
        cases = PublicCases(
            assignment,
            bank.automatic(),
            list(bank.rubrics),
            bank.handout_code,
            data_files=[],
            libraries=bank.libraries,
            time_factor=1,
            versions={},
        )
        self._begin(namespace, cases, bank.folder)

    def check(self, name: object) -> Feedback | None:
        """Runs every check of one question."""
        if not (question := self._find_question(name)):
            return self._show_unknown(name)
        if (kind := self._cases.questions.get(question.name)) is None:
            headline = f"mark it yourself: {self._solution_command(question)}"
            return self._show(Feedback("not graded", question.name, headline))
        if rewritten := result_if_rewritten(self._bank, question, self._file):
            return self._show(as_feedback(rewritten))
        feedback = super().check(question.name)
        assert feedback
        if feedback.state == "failed":
            stuck = f'Stuck? Run `grader.hint("{question.name}")`.'
            feedback = replace(feedback, paragraphs=[*feedback.paragraphs, stuck])
        if self._is_in_notebook or feedback.state != "not started":
            return self._show(feedback)
        # Only the heading, since the advice is about a notebook's cells.
        say(feedback.heading, STYLES[feedback.state])
        if kind.is_built_on:
            self._stop_script(question.name)
        return None

    def hint(self, name: object = "") -> Feedback | None:
        """Shows the next hint on one question."""
        if not (question := self._find_question(name)):
            return self._show_unknown(name)
        if question.is_function:
            with our_warnings_hidden():
                question = with_edit_hints(question, self._failure_of(question))
        self._hints_seen[question.name] += 1
        count = self._hints_seen[question.name]
        if self._workspace:
            count = record_hint_seen(self._workspace, self._bank.assignment, question)
        show_hints(question, count, "run this again", self._solution_command(question))
        return None

    def solution(self, name: object = "") -> Feedback | None:
        """Shows a model answer to one question, or other code that the lesson leaves to you."""
        if not (question := self._find_question(name)):
            without_lesson = name_from_argument(name).rpartition("/")[2]
            if show_ungraded_code(f"{self._bank.assignment}/{without_lesson}"):
                return None
            return self._show_unknown(name)
        show_solution(self._bank.assignment, question)
        if not question.is_automatic:
            command = f"logitlab self-mark {question.name} 1 2"
            if self._is_in_notebook:
                command = f'grader.mark("{question.name}", 1, 2)'
            show_how_to_mark(command)
        if self._workspace and question.name not in self._passed:
            note_solution_seen(self._workspace, self._bank.assignment, question)
        return None

    def mark(self, name: object = "", *met: object) -> Feedback | None:
        """Marks one's own written answer, by the numbers of the rubric's items that it meets."""
        if not (question := self._find_question(name)):
            return self._show_unknown(name)
        try:
            mark_own_answer(self._workspace, self._bank.assignment, question, met)
        except UserError as error:
            return self._show(Feedback("warning", question.name, "is not marked", (), [str(error)]))
        return None

    def export(self, notebook: str | None = None) -> Feedback | None:
        """Says that self-study has nothing to hand in."""
        lesson, advice = self._bank.assignment, [_NOTHING_TO_HAND_IN]
        return self._show(Feedback("form only", lesson, "need not be handed in", (), advice))

    def require(self, name: str) -> None:
        """Stops a script at a variable that is still to be filled in."""
        if not is_started(name, self._namespace):
            say(f"○ {name}  not set: put your own in place of the `...`", "dim")
            self._stop_script(name)

    def _practice(self) -> Practice:
        return open_practice([self._bank.folder], self._workspace)

    def _assess(self, judge: Judge, work: LiveWork) -> Feedback:
        """Return the feedback from all cases, hidden ones included."""
        result = self._result(self._bank.question(judge.question), work)
        if is_right := result.state == "passed":
            self._passed.add(judge.question)
        return as_feedback(result, work.questions[judge.question].why_right() if is_right else ())

    def _result(self, question: Question, work: LiveWork) -> ExerciseResult:
        """Grade the answer, and remember its failure for the hints."""
        result = LiveAnswers(self._bank, work).result(question)
        self._failures[question.name] = work.program.needs([question.name]).sources, result.failure
        return result

    def _failure_of(self, question: Question) -> Failure | None:
        """Return the answer's failure, or None.

        Unchanged code is not judged again, since it may take its whole time limit.
        """
        work = self._work()
        if question.name in work.history.unset:
            return None
        code, failure = self._failures.get(question.name, (None, None))
        if code == work.program.needs([question.name]).sources:
            return failure
        return self._result(question, work).failure

    def _find_question(self, typed: object) -> Question | None:
        name = normalise_name(name_from_argument(typed))
        return next((question for question in self._bank.questions if question.name == name), None)

    def _show_unknown(self, typed: object) -> Feedback | None:
        return self._show(unknown_question(name_from_argument(typed), list(self._cases.questions)))

    def _solution_command(self, question: Question) -> str:
        if self._is_in_notebook:
            return f'grader.solution("{question.name}")'
        return f"logitlab solution {question.name}"

    def _show(self, feedback: Feedback) -> Feedback | None:
        """Return the feedback for a notebook to display. In a script, print it and return None."""
        if self._is_in_notebook:
            return feedback
        heading, *lines = repr(feedback).splitlines()
        say(heading, STYLES[feedback.state])
        for line in lines:
            say(line)
        return None

    def _stop_script(self, needed: str) -> None:
        """Exit if this is a script that is not run interactively, saying which name it needs."""
        is_interactive = "get_ipython" in self._namespace or hasattr(sys, "ps1")
        if "__file__" in self._namespace and not is_interactive:
            say(f"The lesson stops here, because it goes on to use {needed}.")
            raise SystemExit(1)
