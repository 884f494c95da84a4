"""Practice in a terminal."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from . import wording
from .judging import judge_box
from .plain_text import encodable, plain_text
from .plots import Plot, svg
from .practice import Posed, Practice
from .problem import Box
from .record import CannotPractise

PLOT_FILE = "drill-plot.svg"
MAX_WIDTH = 100
MAX_POINTS_LISTED = 25
_HOW_TO = "Type each answer and press Enter. Type ? for the solution, or q to stop."


class _Stop(Exception):
    """The learner has typed q."""


def practise(practice: Practice, only: str = "") -> None:
    """Pose problems until the learner stops. One that is left unfinished comes back."""
    if "JPY_PARENT_PID" in os.environ:  # `!` in a cell, where nobody could type an answer
        raise CannotPractise("That is a command for a terminal. In a cell, run: grader.drill()")
    posed = practice.pose(only)
    say(_HOW_TO)
    with tempfile.TemporaryDirectory() as scratch:
        plot_file = Path(practice.file.parent if practice.file else scratch, PLOT_FILE)
        try:
            while True:
                _work_through(practice, posed, plot_file)
                _ask("\nPress Enter for the next problem, or type q to stop:")
                posed = practice.pose(only)
        except (KeyboardInterrupt, EOFError):
            print()
        except _Stop:
            pass
    say(wording.mastered_count(practice), after_blank=True)


def say(markdown: str, *, after_blank: bool = False) -> None:
    """Print Markdown with TeX as plain text, with `after_blank` below an empty line."""
    if after_blank:
        print()
    width = min(shutil.get_terminal_size().columns - 1, MAX_WIDTH)
    print(encodable(plain_text(markdown, max(width, 20)), sys.stdout.encoding))


def show_plot(plot: Plot, file: Path) -> None:
    """Write the plot to the file, and print its description and the file's address."""
    try:
        file.write_text(svg(plot, width=680), "utf-8")
    except OSError as error:
        raise CannotPractise(f"Cannot write {file}: {error.strerror}.") from error
    say(f"Plot: {plot.description}", after_blank=True)
    print(f"Open it in a browser: {file.absolute().as_uri()}")


def _work_through(practice: Practice, posed: Posed, plot_file: Path) -> None:
    """Show one problem, take tries until it is over, and show its solution."""
    problem = posed.problem
    say(wording.problem_text(posed), after_blank=True)
    if problem.plot:
        show_plot(problem.plot, plot_file)
        say("Or type * to have its points listed.")
    while not posed.attempt.is_over:
        print()
        if (typed := _ask_for_all_boxes(posed)) is None:
            posed = practice.give_up(posed.number)
            break
        posed, outcome = practice.answer(posed.number, typed)
        for paragraph in wording.verdicts(problem, outcome):
            say(paragraph)
        if not posed.attempt.is_over:
            say("Try once more, or type ? for the solution.")
    say(wording.solution_and_progress(practice, posed), after_blank=True)


def _ask_for_all_boxes(posed: Posed) -> list[str] | None:
    """Return a text for each box, or None if the solution is asked for."""
    typed = []
    for box in posed.problem.boxes:
        if (text := _ask_for_box(box, posed.problem.plot)) is None:
            return None
        typed.append(text)
    return typed


def _ask_for_box(box: Box, plot: Plot | None) -> str | None:
    """Ask until the text can be judged, and return it, or None if the solution is asked for."""
    while (text := _ask(plain_text(wording.box_label(box), MAX_WIDTH) + ":")) != "?":
        verdict = judge_box(box, text)
        if text == "*" and plot:
            _list_points(plot)
        elif verdict.state in ("right", "wrong"):
            return text
        else:
            say(f"! {verdict.message or _HOW_TO}")
    return None


def _ask(prompt: str) -> str:
    """Return the line that the learner types, or raise `_Stop` if they quit."""
    try:
        text = input(encodable(f"{prompt} ", sys.stdout.encoding)).strip()
    except UnicodeDecodeError:
        return ""
    if text.lower() in ("q", "quit"):
        raise _Stop
    return text


def _list_points(plot: Plot) -> None:
    say(f"Each point is ({plot.x_label}, {plot.y_label}).")
    for trace in plot.traces:
        points = [f"({x:g}, {y:g})" for x, y in zip(trace.x, trace.y, strict=True)]
        if trace.style == "line":  # a smooth curve has far more than anyone needs
            step = len(points) // MAX_POINTS_LISTED + 1
            points = [*points[:-1:step], points[-1]]
        say(f"- {trace.label or trace.style}: {', '.join(points)}")
