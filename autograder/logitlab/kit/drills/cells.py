"""Practice in a notebook's cells. Nothing waits for input, so Run All is never held up."""

import base64
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from html import escape
from pathlib import Path

from . import terminal, wording
from .plain_text import plain_text
from .plots import Plot, svg
from .practice import Posed, Practice
from .record import CannotPractise


class DrillCells:
    """What `grader.drill`, `grader.answer` and `grader.mastery` do in a notebook.

    An answer names its problem, so a cell that is run again cannot answer a later one.
    """

    def __init__(self, open_practice: Callable[[], Practice], *, has_display: bool) -> None:
        self._open_practice, self._has_display = open_practice, has_display

    @cached_property
    def _practice(self) -> Practice:
        return self._open_practice()

    def drill(self, only: str) -> None:
        """Show the unfinished problem, or else a fresh one. `only` may name one drill."""
        with self._printing_errors():
            posed = self._practice.pose(only)
            self._show(wording.problem_text(posed))
            if posed.problem.plot:
                self._show_plot(posed.problem.plot)
            boxes = zip(wording.LETTERS, posed.problem.boxes, strict=False)
            labels = "\n".join(f"- **{letter}**: {wording.box_label(box)}" for letter, box in boxes)
            self._show(
                f"{labels}\n\nAnswer in another cell, between the quotes: {_answer_call(posed)}. "
                "A `?` there shows the solution."
            )

    def answer(self, number: object, a: object, b: object) -> None:
        """Judge a try at that problem's boxes, and show the solution once the problem is over."""
        with self._printing_errors():
            if not isinstance(number, int):
                raise CannotPractise(
                    'Number the problem and name each box: `grader.answer(1, a="0.43")`.'
                )
            posed = self._practice.look_up(number)
            typed = [str(a), str(b)][: len(posed.problem.boxes)]
            if len(typed) == 1 and b != "":
                raise CannotPractise(f"Problem {number} has one box: {_answer_call(posed)}.")
            paragraphs = []
            if posed.attempt.is_over:
                paragraphs.append(
                    f"Problem {number} was finished earlier, so this try does not count."
                )
            if "?" in map(str.strip, typed):
                posed = self._practice.give_up(number)
            else:
                posed, outcome = self._practice.answer(number, typed)
                paragraphs += wording.verdicts(posed.problem, outcome)
            if posed.attempt.is_over:
                paragraphs.append(wording.solution_and_progress(self._practice, posed))
                paragraphs.append("For the next problem, run `grader.drill()`.")
            else:
                paragraphs.append(
                    "Change your answer and run this again. A `?` shows the solution."
                )
            self._show("\n\n".join(paragraphs))

    def mastery(self) -> None:
        """Show the table of what is mastered."""
        with self._printing_errors():
            self._show(wording.mastery(self._practice, with_titles=self._has_display))

    @contextmanager
    def _printing_errors(self) -> Iterator[None]:
        """Print a `CannotPractise`. Raised, it would stop Run All before the later cells."""
        try:
            yield
        except CannotPractise as error:
            print(f"! {error}".replace("`", ""))

    def _show(self, markdown: str) -> None:
        if self._has_display:
            _display({"text/markdown": markdown, "text/plain": plain_text(markdown)})
        else:
            terminal.say(markdown, after_blank=True)

    def _show_plot(self, plot: Plot) -> None:
        if self._has_display:
            data = base64.b64encode(svg(plot, width=480).encode()).decode()
            image = f'<img alt="{escape(plot.description)}" src="data:image/svg+xml;base64,{data}">'
            _display({"text/html": image, "text/plain": f"Plot: {plot.description}"})
        else:
            folder = self._practice.file.parent if self._practice.file else tempfile.mkdtemp()
            terminal.show_plot(plot, Path(folder, terminal.PLOT_FILE))


def _answer_call(posed: Posed) -> str:
    """Return the call, with empty boxes, by which to answer this problem."""
    boxes = (f'{letter}=""' for letter in wording.LETTERS[: len(posed.problem.boxes)])
    return f"`grader.answer({posed.number}, {', '.join(boxes)})`"


def _display(forms: dict[str, str]) -> None:
    """Show one output in the notebook, given its text for each media type."""
    from IPython.display import display

    display(forms, raw=True)
