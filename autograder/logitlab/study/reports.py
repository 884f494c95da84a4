"""`logitlab check`, on one file or on a workspace, once or at every save."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from logitlab.kit.plain_data.printing import printable
from logitlab.study import views
from logitlab.study.checking import Checker
from logitlab.study.progress import LessonState, read_progress
from logitlab.study.terminal import busy, clear, say
from logitlab.study.watching import Saves
from logitlab.study.workspace import Workspace, assignments
from logitlab.support.errors import UserError

WATCHING = "Watching for saves. Ctrl-C stops."


@dataclass(frozen=True)
class Report:
    """The outcome of one check, ready to be printed."""

    show: Callable[[], None]  # prints it
    all_pass: bool
    lesson: LessonState | None = None  # the one that it is about

    @property
    def is_readable(self) -> bool:
        """Whether the lesson's file could be read and graded."""
        return bool(self.lesson and self.lesson.result and self.lesson.result.status == "graded")


def check(place: Path, *, watch: bool) -> bool:
    """Check a file, or the workspace around a folder, and return whether everything passes.

    With `watch`, check again at every save until Ctrl-C.
    """
    workspace = Workspace.around(place) if place.is_dir() else None
    if place.is_dir() and workspace is None:
        raise UserError(
            f"{place.resolve()} is not in a workspace. Go to yours, make one with "
            "`logitlab start`, or name a notebook or script: `logitlab check FILE`."
        )
    with Checker() as checker:
        if workspace:
            files = [file for name in assignments() for file in workspace.lesson_files(name)]
            report_on = partial(_report_on_workspace, workspace, checker)
        else:
            files, report_on = [place], partial(_report_on_file, checker)
        saves = Saves(files)  # before the first check, so that a save during it counts
        report = report_on(place)
        if watch:
            return _watch(saves, checker, report, report_on)
        report.show()
        return report.all_pass


def _report_on_file(checker: Checker, file: Path) -> Report:
    with busy():
        result = checker.check_file(file)
    lesson = LessonState(result.assignment, file, result)
    return Report(partial(views.show_file, file, result), lesson.is_passed, lesson)


def _report_on_workspace(workspace: Workspace, checker: Checker, place: Path) -> Report:
    with busy():
        progress = read_progress(workspace, checker, workspace.assignment_at(place))
    show = partial(views.show_progress, progress)
    return Report(show, progress.upcoming is None, progress.current)


def _watch(
    saves: Saves, checker: Checker, report: Report, report_on: Callable[[Path], Report]
) -> bool:
    """Show the report, and a new one after each save until Ctrl-C. Return whether all passed."""

    def redraw() -> None:
        clear()
        report.show()
        if lesson := report.lesson:
            checker.warm_up(lesson.assignment, for_script=lesson.file.suffix == ".py")
        say(f"\nChecked at {time.strftime('%H:%M:%S')}. {WATCHING}", "dim")

    with suppress(KeyboardInterrupt):
        redraw()
        for file in saves:
            try:
                report = report_on(file)
            except UserError as error:
                report = Report(partial(say, printable(f"! {error}")), all_pass=False)
            # A file that is broken or gone may be half saved, so wait a moment before saying so.
            if (report.is_readable and file.exists()) or not saves.another_follows():
                redraw()
    return report.all_pass
