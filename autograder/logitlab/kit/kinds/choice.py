"""A concept question: the student sets a variable to one letter, or to several.

This is the file to copy for a new kind. `Choice` is what the author writes, `Options` is what the
bank stores, and `ChoiceJudge` judges one student's answer.
"""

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
from .base import Automatic, BadQuestion, Exercise, LessonView, SolutionNote

# A list item `- **a.** text`, with any indented lines that continue it. Groups: letter and text.
_OPTION = re.compile(r"^- \*\*(\w)\.\*\*(.*(?:\n .*)*)", re.MULTILINE)
_FILLER_WORDS = ("and", "option")  # as in "option a and c"


@dataclass(frozen=True, kw_only=True)
class Choice(Exercise):
    """A concept question as its author writes it.

    A `key` that is a list makes it "choose all that apply".
    """

    key: str | list[str]  # the right letters
    explanations: dict[str, str] = field(default_factory=dict)  # why each letter is right or wrong
    hints: Sequence[str] = ()
    points: float = 1

    @property
    def worth(self) -> float:
        """The points that the right choice earns."""
        return self.points

    def stored(self, asked: LessonView) -> "Options":
        """Return the `Options`, after checking that the lesson offers every letter named here."""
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

    def missing_aids(self, kind: "Options") -> list[str]:
        """Return a reminder if some option has no explanation."""
        return [] if all(kind.explanations.values()) else ["an explanation of each option"]


class Options(Automatic, tag="ChoiceKey", frozen=True):
    """A concept question as a bank stores it: its options, and which of them are right."""

    key: list[str]  # the right letters, sorted and in lower case. Empty in a handout
    several: bool  # whether the student may choose more than one
    explanations: dict[str, str]  # by letter, for every option
    is_built_on: ClassVar[bool] = False
    is_read_only: ClassVar[bool] = True
    has_code_to_show: ClassVar[bool] = False

    def public(self) -> Self:
        """Return a copy that has the letters on offer, but no key and no explanations."""
        return replace(self, key=[], explanations=dict.fromkeys(self.explanations, ""))

    def judge(self, question: str, work: Work) -> "ChoiceJudge":
        """Return a new judge for one student's choice."""
        return ChoiceJudge(self, question, work)

    def chosen(self, answer: Value) -> list[str]:
        """Return the sorted letters of an answer such as "B", "(b)", "a, c", "ac" or ["a", "c"].

        Return [] if a letter is not on offer, or if there are several where one is asked for.
        """
        if isinstance(answer, Names):
            typed = " ".join(answer.names)
        elif isinstance(answer, Text):
            typed = answer.text
        else:
            return []
        words = [word for word in re.findall(r"\w+", typed.lower()) if word not in _FILLER_WORDS]
        letters = sorted(set("".join(words)))
        is_offered = set(letters) <= set(self.explanations)
        return letters if is_offered and (self.several or len(letters) == 1) else []

    def why_right(self) -> list[str]:
        """Return the explanation of each right option."""
        return [f"{letter}: {self.explanations[letter]}" for letter in self.key]

    def solution_notes(self) -> list[SolutionNote]:
        """Return every option's explanation, marked as right or wrong."""
        notes = []
        for letter, text in self.explanations.items():
            is_right = letter in self.key
            notes.append(SolutionNote(f"{'✓' if is_right else '✗'} {letter}: {text}", is_right))
        return notes


class ChoiceJudge(VariableJudge):
    """Judges one student's choice, which earns all the points or none.

    `VariableJudge` reads the variable. The methods down to `saved_reading` also run in a handout,
    where the options have no key. Only `would_earn` and `result` compare with the key.
    """

    def __init__(self, options: Options, question: str, work: Work) -> None:
        super().__init__(question, [question], work)
        self.options = options

    def form_failure(self, reading: Reading) -> Failure | None:
        """Return a failure unless the answer is a valid choice, whether right or wrong."""
        if self.options.chosen(reading.value):
            return None
        name, letters = self.question, ", ".join(self.options.explanations)
        advice = f'Give one letter from {letters}, in quotes, in the form {name} = "x".'
        if self.options.several:
            advice = f'Give a list of letters from {letters}, in the form {name} = ["x", "y"].'
        return Failure(NOT_AN_OPTION, advice=advice)

    def in_words(self, reading: Reading) -> str:
        """Return a phrase such as "the choice a, c"."""
        return f"the choice {', '.join(self.options.chosen(reading.value))}"

    def acknowledge(self, reading: Reading) -> str:
        """Return a headline such as "you chose a, c"."""
        return f"you chose {', '.join(self.options.chosen(reading.value))}"

    def are_alike(self, first: Reading, second: Reading) -> bool:
        """Return whether two readings choose the same letters, however they are typed."""
        return self.options.chosen(first.value) == self.options.chosen(second.value)

    def with_answer_saved(self, verdict: SavedVerdict) -> SavedVerdict:
        """Return the check cell's verdict with the chosen letters added."""
        return replace(verdict, chosen=self.options.chosen(self.reading.value))

    def saved_reading(self, saved_pass: SavedVerdict) -> Reading | None:
        """Return the letters that a check cell saved, or None if it saved none."""
        return Reading(Names(saved_pass.chosen)) if saved_pass.chosen else None

    def would_earn(self, reading: Reading, key: Key) -> float:
        """Return all the points if the reading has just the right letters, and otherwise 0."""
        is_right = self.options.chosen(reading.value) == self.options.key
        return key.points(self.question) if is_right else 0

    def result(self, key: Key, again: SecondLooks, earlier: Prerequisites) -> ExerciseResult | None:
        """Return the points and any failure, or None if the question is not started."""
        if not self.is_started:
            return None
        points, prompt = key.points(self.question), key.prompt(self.question)
        chosen, public_failure = self.options.chosen(self.reading.value), self.public_failure
        failure = public_failure or self._wrong_choice(chosen, prompt)
        return ExerciseResult(
            name=self.question,
            state="failed" if failure else "passed",
            possible=points,
            checks=[CheckResult("is the right choice", points, passed=not failure)],
            failure=failure,
            public_failure=public_failure,
            options=[option_as_markdown(prompt, letter) for letter in chosen] if failure else [],
        )

    def _wrong_choice(self, chosen: list[str], prompt: str) -> Failure | None:
        """Return the failure that explains a wrong choice, or None if the choice is right."""
        right, explanations = self.options.key, self.options.explanations
        if chosen == right:
            return None
        wrong = [letter for letter in chosen if letter not in right]
        left_out = [letter for letter in right if letter not in chosen]
        if wrong:
            explained = [letter for letter in wrong if explanations[letter]]
            advice = "\n".join(f"{letter}: {explanations[letter]}" for letter in explained)
            mistake = f"chose_{'_'.join(wrong)}"
        else:
            advice = "What you chose is true, but so is something that you left out."
            mistake = f"left_out_{'_'.join(left_out)}"
        texts = options_in(prompt)
        example = tuple(f"yours     {letter}. {texts.get(letter, '')}" for letter in chosen)
        return Failure(WRONG_CHOICE, example, advice, mistake)


def options_in(prompt: str) -> dict[str, str]:
    """Return each option's plain text by its letter, from a list of the form `- **a.** text`."""
    items = _OPTION.findall(prompt)
    return {letter.lower(): " ".join(text.replace("$", "").split()) for letter, text in items}


def option_as_markdown(prompt: str, letter: str) -> str:
    """Return one option in the lesson's own Markdown, or just its letter if it is not listed."""
    item = re.search(rf"(?im)^- (\*\*{letter}\.\*\*.*(?:\n .*)*)", prompt)
    return " ".join(item[1].split()) if item else letter
