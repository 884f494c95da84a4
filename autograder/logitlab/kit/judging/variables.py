"""The base class of the judges of answers that are held in variables, such as a choice."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..kernel.display import Feedback
from ..kernel.saved_verdicts import SavedVerdict
from ..plain_data.values import MAX_ENTRIES, NOT_STARTED, Numbers, Text, Value
from ..suites.headlines import headline
from ..suites.verdict import Failure
from ..variables.scoring import join_variables
from .judge import Judge
from .results import ExerciseResult
from .work import Key

LARGEST_NUMERIC_ID = 10**15  # a number arrives as a float, which would lose a longer one's digits

_ONLY_THE_FORM = "Only the form is checked here. Whether it is right is judged after you hand in."
_WHAT_COUNTS = (
    "The saved file counts, as it runs from the top. Look for a cell that sets the answer again, "
    "or changes what it uses. Then choose Kernel > Restart Kernel and Run All Cells, and read its "
    "check."
)


class Reading(NamedTuple):
    """The answer's value at one look, and the student's id as the notebook had it then."""

    value: Value
    identity: str = ""


class VariableJudge(Judge):
    """A judge that reads the answer's variables at each look, and grades one of those readings.

    Only `self.reading` earns points, or a student could try another guess at each check cell. What
    the student's own kernel showed earns nothing, but if that was better, the grade waits for a
    person (see `find_dispute`).

    A subclass writes:
    - for the public check, `form_failure`, `acknowledge` and `in_words`;
    - for the grade, `result`;
    - for comparing with the student's kernel, `are_alike`, `would_earn` and `saved_reading`,
      and also `with_answer_saved`, which saves what `saved_reading` reads back.
    """

    identity_variable = ""  # holds the student's id, if the right answer differs by id
    max_entries = MAX_ENTRIES  # the most entries of a variable that are read
    readings: Sequence[Reading] = ()  # one for each look, in order

    @abstractmethod
    def form_failure(self, reading: Reading) -> Failure | None:
        """Run the public check: return why the reading has the wrong form, or None.

        It must not depend on whether the answer is right. The value may be `NOT_STARTED`.
        """

    @abstractmethod
    def in_words(self, reading: Reading) -> str:
        """Return a phrase for a reading of the right form, such as "the choice b"."""

    @abstractmethod
    def acknowledge(self, reading: Reading) -> str:
        """Return the check's headline for a reading of the right form, such as "you chose b"."""

    @abstractmethod
    def are_alike(self, first: Reading, second: Reading) -> bool:
        """Return whether two readings of the right form are the same answer."""

    @abstractmethod
    def saved_reading(self, saved_pass: SavedVerdict) -> Reading | None:
        """Return the reading that a passing check cell saved, or None if it saved none."""

    @abstractmethod
    def would_earn(self, reading: Reading, key: Key) -> float | None:
        """Return the points for a reading, or None if too little of it was saved to tell."""

    def headline(self, failure: Failure) -> str:
        """Return the check's headline for a reading of the wrong form."""
        return headline(failure.claim)

    def note_on_passing(self) -> str:
        """Return a sentence on what passing the public check leaves open."""
        return _ONLY_THE_FORM

    def cautions(self) -> list[str]:
        """Return any warnings for a student whose answer has the right form."""
        return []

    def look_at_check_cell(self) -> bool:
        """Take a reading, and return whether it holds an answer."""
        self.look_at_end()
        return self.readings[-1].value != NOT_STARTED

    def look_at_end(self) -> None:
        """Read the answer's variables and the id, and add that to `readings`."""
        place = self.work.place
        values = {name: place.read(name, self.max_entries) for name in self.names}
        value = join_variables(values)
        if all(part == NOT_STARTED for part in values.values()):
            value = NOT_STARTED
        identity = identity_in(place.read(self.identity_variable)) if self.identity_variable else ""
        reading = Reading(value, identity)
        if reading in self.readings:  # so that a large table is held only once
            reading = self.readings[self.readings.index(reading)]
        self.readings = [*self.readings, reading]

    @property
    def is_started(self) -> bool:
        """Whether any reading holds an answer."""
        return any(reading.value != NOT_STARTED for reading in self.readings)

    @property
    def public_failure(self) -> Failure | None:
        """Why the last answer that was read has the wrong form. None if any had the right form."""
        started = [reading for reading in self.readings if reading.value != NOT_STARTED]
        failures = [self.form_failure(reading) for reading in started or self.readings]
        return failures[-1] if all(failures) else None

    @property
    def reading(self) -> Reading:
        """The reading that is graded: the last in the right form, or else the last answer."""
        return self._last_in_right_form(self.readings) or self.started_readings()[-1]

    def started_readings(self) -> list[Reading]:
        """Return the readings that hold an answer, or else the last, with the id that counts."""
        started = [reading for reading in self.readings if reading.value != NOT_STARTED]
        return [self._under_final_id(reading) for reading in started or self.readings[-1:]]

    def _under_final_id(self, reading: Reading) -> Reading:
        """Return the reading with the one id that counts for the whole notebook."""
        return Reading(reading.value, self.work.identity if self.identity_variable else "")

    def _last_in_right_form(self, readings: Sequence[Reading]) -> Reading | None:
        latest_first = map(self._under_final_id, reversed(readings))
        return next((reading for reading in latest_first if not self.form_failure(reading)), None)

    def fits_identity(self, identity: str) -> tuple[bool, bool]:
        """Return whether, under this id, (any reading, the last reading) has the right form."""
        fits = [not self.form_failure(Reading(value, identity)) for value, _ in self.readings]
        return any(fits), fits[-1]

    def feedback(self, earlier_faults: Sequence[str]) -> Feedback:
        """Return what is wrong with the form, or else confirm the answer without judging it."""
        reading = self.reading
        if failure := self.form_failure(reading):
            notes = [failure.advice, *earlier_faults] if failure.advice else list(earlier_faults)
            return Feedback("failed", self.question, self.headline(failure), failure.example, notes)
        notes = [self.note_on_passing(), *self.cautions()]
        return Feedback("form only", self.question, self.acknowledge(reading), (), notes)

    def export_summary(self, shown: Sequence[SavedVerdict]) -> Feedback:
        """Return the export's line, with a warning if the student last saw another answer."""
        reading = self.reading
        if failure := self.form_failure(reading):  # it passed only under an id that does not count
            return Feedback("failed", self.question, self.headline(failure), (), [failure.advice])
        headline = self.acknowledge(reading)
        seen = self._seen_by_student(self._latest_pass(shown))
        if seen and not self.are_alike(seen, reading):
            warning = f"You had {self.in_words(seen)}, but what is graded is "
            warning += f"{self.in_words(reading)}."
            return Feedback("warning", self.question, headline, (), [warning, _WHAT_COUNTS])
        return Feedback("form only", self.question, headline, (), self.cautions())

    def with_answer_saved(self, verdict: SavedVerdict) -> SavedVerdict:
        """Return the check cell's verdict with the student's id added."""
        return replace(verdict, identity=self.reading.identity)

    def _latest_pass(self, verdicts: Sequence[SavedVerdict]) -> SavedVerdict | None:
        """Return this question's most recent saved pass, or None."""
        passes = [v for v in verdicts if v.question == self.question and v.passed]
        return max(reversed(passes), key=lambda saved_pass: saved_pass.time, default=None)

    def current_pass(self, verdicts: Sequence[SavedVerdict]) -> SavedVerdict | None:
        """Return the latest saved pass, unless the student has rewritten the answer since."""
        saved_pass = self._latest_pass(verdicts)
        if saved_pass and saved_pass.is_rewritten_in(self.names, self.work.program):
            return None
        return saved_pass

    def _seen_by_student(self, saved_pass: SavedVerdict | None) -> Reading | None:
        """Return the answer that the student last saw pass its check, as far as is known.

        That is the saved one, or else the last of the right form at a check cell of this run.
        """
        saved = self.saved_reading(saved_pass) if saved_pass else None
        return saved or self._last_in_right_form(self.readings[:-1])

    def contradicted_pass(self, verdicts: Sequence[SavedVerdict]) -> SavedVerdict | None:
        """Return the saved pass, if this run found no answer of the right form or another one."""
        if (saved_pass := self.current_pass(verdicts)) is None:
            return None
        if not self.is_started or self.public_failure:
            return saved_pass
        seen = self.saved_reading(saved_pass)
        return saved_pass if seen and not self.are_alike(seen, self.reading) else None

    def find_dispute(
        self, result: ExerciseResult, verdicts: Sequence[SavedVerdict], key: Key
    ) -> tuple[SavedVerdict | None, str] | None:
        """Return evidence if the answer that the student last saw would earn more, or may do."""
        saved_pass = self.current_pass(verdicts)
        if (seen := self._seen_by_student(saved_pass)) is None:
            return super().find_dispute(result, verdicts, key)
        earned, reading = self.would_earn(seen, key), self.reading
        is_in_form = not self.form_failure(reading)
        if earned is None and is_in_form and self.are_alike(seen, reading):
            return None
        if earned is not None and round(earned, 6) <= result.earned:  # which is rounded so too
            return None
        worth = "which is too large to judge" if earned is None else f"which would earn {earned:g}"
        here = self.in_words(reading) if is_in_form else "no answer of the right form"
        return saved_pass, (
            f"At its check cell it was {self.in_words(seen)}, {worth}. "
            f"Run from the top, the notebook ends with {here}."
        )


def identity_in(value: Value) -> str:
    """Return a variable's value as a student's id in standard form, or "" if it is no id."""
    match value:
        case Text(text):
            return text.strip().casefold()
        case Numbers((), [number], "int") if abs(number) < LARGEST_NUMERIC_ID:
            return f"{number:.0f}"
    return ""
