"""Judge what was typed into a problem's boxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .problem import Box, ConclusionBox, Mistake, NumberBox, Problem
from .typed import Unclear, possible_numbers


@dataclass(frozen=True)
class BoxVerdict:
    """How one box was judged. An unclear text is neither right nor wrong, and is typed again."""

    state: Literal["right", "wrong", "blank", "unclear"]
    mistake: Mistake | None = None  # of a wrong number, if it shows one
    message: str = ""  # of an unclear text: how to write it


@dataclass(frozen=True)
class Outcome:
    """The verdict on each of a problem's boxes, and the share of its points that each earns."""

    verdicts: tuple[BoxVerdict, ...]
    credits: tuple[float, ...]

    @property
    def is_complete(self) -> bool:
        """Whether every box is filled in, and could be judged."""
        return all(verdict.state in ("right", "wrong") for verdict in self.verdicts)

    @property
    def is_right(self) -> bool:
        """Whether every box is right."""
        return all(verdict.state == "right" for verdict in self.verdicts)

    @property
    def credit(self) -> float:
        """The share of the problem's points that is earned: 0, 0.5 or 1."""
        return sum(self.credits)


def judge(problem: Problem, typed: Sequence[str]) -> Outcome:
    """Judge one text for each box.

    The boxes weigh the same, but a conclusion earns only if the number in the first box is right.
    """
    verdicts = [judge_box(box, text) for box, text in zip(problem.boxes, typed, strict=True)]
    credits = []
    for box, verdict in zip(problem.boxes, verdicts, strict=True):
        is_a_guess = isinstance(box, ConclusionBox) and verdicts[0].state != "right"
        credits.append(1 / len(verdicts) if verdict.state == "right" and not is_a_guess else 0.0)
    return Outcome(tuple(verdicts), tuple(credits))


def judge_box(box: Box, typed: str) -> BoxVerdict:
    """Judge the text in one box, whatever the others hold."""
    if not typed.strip():
        return BoxVerdict("blank")
    try:
        if isinstance(box, ConclusionBox):
            return BoxVerdict("right" if _typed_option(box, typed) == box.key else "wrong")
        return _judge_number(box, possible_numbers(typed, box.kind))
    except Unclear as error:
        return BoxVerdict("unclear", message=str(error))


def _judge_number(box: NumberBox, numbers: list[float]) -> BoxVerdict:
    """Judge the `numbers` that a text may mean. Raise `Unclear` if only some of them are right."""
    are_right = [box.is_near(number, box.key) for number in numbers]
    if all(are_right):
        return BoxVerdict("right")
    if any(are_right):
        either = " or ".join(f"{number:.10g}" for number in numbers)
        how = "from 0 to 1 or with a % sign" if box.kind == "share" else "without a comma"
        raise Unclear(f"That could mean {either}. Write the one that is meant, {how}.")
    # A mistake is named only if the literal reading shows it, and no reading shows another.
    matching = [m for m in box.mistakes if any(box.is_near(number, m.value) for number in numbers)]
    if len(matching) == 1 and box.is_near(numbers[0], matching[0].value):
        return BoxVerdict("wrong", matching[0])
    return BoxVerdict("wrong")


def _typed_option(box: ConclusionBox, typed: str) -> str:
    """Return the option that was typed, whole or by its first letters, or raise `Unclear`."""
    word = " ".join(typed.casefold().split())
    words = (word, word.removesuffix("."), word.removeprefix("too "))  # "too high", for "high"
    fits = [option for option in box.options if option.casefold() in words]
    if not fits and word.isalpha():
        fits = [option for option in box.options if option.casefold().startswith(word)]
    if len(fits) != 1:
        raise Unclear(f"Write {box.instruction}.")
    return fits[0]
