"""A concept question: the student sets a variable to one letter, or to several."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from msgspec.structs import replace

from ..judging.results import CheckResult, ExerciseResult
from ..judging.variables import Reading, VariableJudge
from ..judging.work import Key, Prerequisites, SecondLooks, Work
from ..kernel.saved_verdicts import SavedVerdict
from ..plain_data.values import Names, Text, Value
from ..suites.headlines import NOT_AN_OPTION, WRONG_CHOICE
from ..suites.verdict import Failure
from .base import Asked, Automatic, BadQuestion, Exercise


@dataclass(frozen=True, kw_only=True)
class Choice(Exercise):
    """A concept question. A `key` that is a list makes it "choose all that apply"."""

    key: str | list[str]
    explanations: dict[str, str] = field(default_factory=dict)
    hints: Sequence[str] = ()
    points: float = 1

    @property
    def worth(self) -> float:
        return self.points

    def stored(self, asked: Asked) -> "Options":
        offered = list(options_in(asked.prompt))
        key = sorted(letter.lower() for letter in self.key)
        explained = {letter.lower(): text for letter, text in self.explanations.items()}
        if not key or not {*key, *explained} <= {*offered}:
            raise BadQuestion(
                f"The key and explanations name {sorted({*key, *explained})}, but the lesson "
                f"offers {offered}. It must list each option as `- **a.** text`."
            )
        is_several = not isinstance(self.key, str) or len(key) > 1
        return Options(key, is_several, dict.fromkeys(offered, "") | explained)

    def lacks(self, kind: "Options") -> list[str]:
        return [] if all(kind.explanations.values()) else ["an explanation of each option"]


class Options(Automatic, tag="ChoiceKey", frozen=True):
    """The options of a concept question, and which of them are right."""

    key: list[str]
    several: bool
    explanations: dict[str, str]  # by letter, for every option
    is_built_on: ClassVar[bool] = False
    is_read_only: ClassVar[bool] = True
    has_code_to_show: ClassVar[bool] = False

    def public(self) -> Self:
        return replace(self, key=[], explanations=dict.fromkeys(self.explanations, ""))

    def judge(self, question: str, work: Work) -> "ChoiceJudge":
        return ChoiceJudge(self, question, work)

    def chosen(self, answer: Value) -> list[str]:
        """The letters in "B", "(b)", "a, c", "ac" or ["a", "c"]; none if it is no such answer."""
        typed = " ".join(answer.names) if isinstance(answer, Names) else ""
        typed = answer.text if isinstance(answer, Text) else typed
        words = [w for w in re.findall(r"\w+", typed.lower()) if w not in ("and", "option")]
        letters = sorted(set("".join(words)))
        is_offered = set(letters) <= set(self.explanations)
        return letters if is_offered and (self.several or len(letters) == 1) else []

    def why_right(self) -> list[str]:
        return [f"{letter}: {self.explanations[letter]}" for letter in self.key]

    def solution_notes(self) -> list[str]:
        marks = {letter: "✓" if letter in self.key else "✗" for letter in self.explanations}
        return [f"{marks[letter]} {letter}: {text}" for letter, text in self.explanations.items()]


class ChoiceJudge(VariableJudge):
    """A choice is all or nothing."""

    def __init__(self, options: Options, question: str, work: Work) -> None:
        super().__init__(question, [question], work)
        self.options = options

    def form_failure(self, reading: Reading) -> Failure | None:
        if self.options.chosen(reading.value):
            return None
        name, letters = self.question, ", ".join(self.options.explanations)
        advice = f'Give one letter from {letters}, in quotes, in the form {name} = "x".'
        if self.options.several:
            advice = f'Give a list of letters from {letters}, in the form {name} = ["x", "y"].'
        return Failure(NOT_AN_OPTION, advice=advice)

    def in_words(self, reading: Reading) -> str:
        return f"the choice {', '.join(self.options.chosen(reading.value))}"

    def acknowledge(self, reading: Reading) -> str:
        return f"you chose {', '.join(self.options.chosen(reading.value))}"

    def are_alike(self, first: Reading, second: Reading) -> bool:
        return self.options.chosen(first.value) == self.options.chosen(second.value)

    def verdict(self, verdict: SavedVerdict) -> SavedVerdict:
        return replace(verdict, chosen=self.options.chosen(self.reading.value))

    def reading_in(self, tick: SavedVerdict) -> Reading | None:
        return Reading(Names(tick.chosen)) if tick.chosen else None

    def would_earn(self, reading: Reading, key: Key) -> float:
        is_right = self.options.chosen(reading.value) == self.options.key
        return key.points(self.question) if is_right else 0

    def result(self, key: Key, again: SecondLooks, earlier: Prerequisites) -> ExerciseResult | None:
        if not self.is_started:
            return None
        points, prompt = key.points(self.question), key.prompt(self.question)
        chosen, public_failure = self.options.chosen(self.reading.value), self.public_failure
        failure = public_failure or self._wrong_choice(chosen, prompt)
        return ExerciseResult(
            self.question,
            "failed" if failure else "passed",
            points,
            [CheckResult("is the right choice", points, not failure)],
            failure,
            public_failure,
            options=[option_in(prompt, letter) for letter in chosen] if failure else [],
        )

    def _wrong_choice(self, chosen: list[str], prompt: str) -> Failure | None:
        right, explanations = self.options.key, self.options.explanations
        if chosen == right:
            return None
        wrong = [letter for letter in chosen if letter not in right]
        left_out = [letter for letter in right if letter not in chosen]
        advice = "\n".join(f"{each}: {explanations[each]}" for each in wrong if explanations[each])
        texts = options_in(prompt)
        return Failure(
            WRONG_CHOICE,
            tuple(f"yours     {letter}. {texts.get(letter, '')}" for letter in chosen),
            advice if wrong else "What you chose is true, but so is something that you left out.",
            f"chose_{'_'.join(wrong)}" if wrong else f"left_out_{'_'.join(left_out)}",
        )


def options_in(prompt: str) -> dict[str, str]:
    """Each option's text, from a Markdown list of the form `- **a.** text`."""
    items = re.findall(r"^- \*\*(\w)\.\*\*(.*(?:\n .*)*)", prompt, re.MULTILINE)
    return {letter.lower(): " ".join(text.replace("$", "").split()) for letter, text in items}


def option_in(prompt: str, letter: str) -> str:
    """One option of a choice, with its letter and its formulas, as the lesson has it."""
    item = re.search(rf"(?im)^- (\*\*{letter}\.\*\*.*(?:\n .*)*)", prompt)
    return " ".join(item[1].split()) if item else letter
