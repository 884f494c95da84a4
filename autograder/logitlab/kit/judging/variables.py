"""What the judges of all answers that are variables share: one reading, and a net beneath it."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..kernel.display import Feedback
from ..kernel.saved_verdicts import SavedVerdict
from ..plain_data.values import MAX_ENTRIES, NOT_STARTED, Numbers, Text, Value
from ..suites.headlines import headline
from ..suites.verdict import Failure
from ..variables.scoring import whole_of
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
    """An answer at one look, and the id that the notebook held then."""

    value: Value
    identity: str = ""


class VariableJudge(Judge):
    """Only one reading earns points, or each check cell could try another guess.

    What the student last saw in a check cell earns nothing, but if it was better, the grade waits.
    """

    identity_variable = ""
    max_entries = MAX_ENTRIES
    readings: Sequence[Reading] = ()  # the last is at the end

    @abstractmethod
    def form_failure(self, reading: Reading) -> Failure | None:
        """The public check."""

    @abstractmethod
    def in_words(self, reading: Reading) -> str:
        """A reading of the right form, in a few words."""

    @abstractmethod
    def acknowledge(self, reading: Reading) -> str:
        """What a check says of a reading of the right form, after the question's name."""

    @abstractmethod
    def are_alike(self, first: Reading, second: Reading) -> bool:
        """Whether two readings of the right form are the same answer."""

    @abstractmethod
    def reading_in(self, tick: SavedVerdict) -> Reading | None:
        """What that check cell read. None if it did not save that."""

    @abstractmethod
    def would_earn(self, reading: Reading, key: Key) -> float | None:
        """None if too little of it was saved to tell."""

    def headline(self, failure: Failure) -> str:
        """What a check says of a wrong form, after the question's name."""
        return headline(failure.claim)

    def limit_of_a_tick(self) -> str:
        """Says what passing the public check leaves open."""
        return _ONLY_THE_FORM

    def cautions(self) -> list[str]:
        """What to tell a student whose answer has the right form."""
        return []

    def look_at_check_cell(self) -> bool:
        self.look_at_end()
        return self.readings[-1].value != NOT_STARTED

    def look_at_end(self) -> None:
        place = self.work.place
        values = {name: place.read(name, self.max_entries) for name in self.names}
        value = whole_of(values)
        if all(part == NOT_STARTED for part in values.values()):
            value = NOT_STARTED
        identity = identity_in(place.read(self.identity_variable)) if self.identity_variable else ""
        reading = Reading(value, identity)
        if reading in self.readings:  # so that a large table is held only once
            reading = self.readings[self.readings.index(reading)]
        self.readings = [*self.readings, reading]

    @property
    def is_started(self) -> bool:
        return any(reading.value != NOT_STARTED for reading in self.readings)

    @property
    def public_failure(self) -> Failure | None:
        started = [reading for reading in self.readings if reading.value != NOT_STARTED]
        failures = [self.form_failure(reading) for reading in started or self.readings]
        return failures[-1] if all(failures) else None

    @property
    def reading(self) -> Reading:
        """The one that counts: the last in the right form, or else the last."""
        return self._last_that_fits(self.readings) or self.started_readings()[-1]

    def started_readings(self) -> list[Reading]:
        """Those that found an answer, or else the last, under the id that counts."""
        started = [reading for reading in self.readings if reading.value != NOT_STARTED]
        return [self._under_final_id(reading) for reading in started or self.readings[-1:]]

    def _under_final_id(self, reading: Reading) -> Reading:
        return Reading(reading.value, self.work.identity if self.identity_variable else "")

    def _last_that_fits(self, readings: Sequence[Reading]) -> Reading | None:
        latest_first = map(self._under_final_id, reversed(readings))
        return next((reading for reading in latest_first if not self.form_failure(reading)), None)

    def fits_identity(self, identity: str) -> tuple[bool, bool]:
        fits = [not self.form_failure(Reading(value, identity)) for value, _ in self.readings]
        return any(fits), fits[-1]

    def feedback(self, unsound: Sequence[str]) -> Feedback:
        reading = self.reading
        if failure := self.form_failure(reading):
            notes = [*filter(None, [failure.advice]), *unsound]
            return Feedback("failed", self.question, self.headline(failure), failure.example, notes)
        notes = [self.limit_of_a_tick(), *self.cautions()]
        return Feedback("form only", self.question, self.acknowledge(reading), (), notes)

    def summary(self, shown: Sequence[SavedVerdict]) -> Feedback:
        reading = self.reading
        if failure := self.form_failure(reading):  # it passed only under an id that does not count
            return Feedback("failed", self.question, self.headline(failure), (), [failure.advice])
        headline = self.acknowledge(reading)
        seen = self._seen_by_student(self._latest_tick(shown))
        if seen and not self.are_alike(seen, reading):
            warning = f"You had {self.in_words(seen)}, but what is graded is "
            warning += f"{self.in_words(reading)}."
            return Feedback("warning", self.question, headline, (), [warning, _WHAT_COUNTS])
        return Feedback("form only", self.question, headline, (), self.cautions())

    def verdict(self, verdict: SavedVerdict) -> SavedVerdict:
        return replace(verdict, identity=self.reading.identity)

    def _latest_tick(self, verdicts: Sequence[SavedVerdict]) -> SavedVerdict | None:
        ticks = [v for v in verdicts if v.question == self.question and v.passed]
        return max(reversed(ticks), key=lambda tick: tick.time, default=None)

    def standing_tick(self, verdicts: Sequence[SavedVerdict]) -> SavedVerdict | None:
        """The latest tick, unless the student has rewritten the answer since."""
        tick = self._latest_tick(verdicts)
        return None if tick and tick.is_withdrawn(self.names, self.work.program) else tick

    def _seen_by_student(self, tick: SavedVerdict | None) -> Reading | None:
        """What the tick read or, without one, what this run found at the last check cell."""
        return (tick and self.reading_in(tick)) or self._last_that_fits(self.readings[:-1])

    def contradicted(self, verdicts: Sequence[SavedVerdict]) -> SavedVerdict | None:
        if (tick := self.standing_tick(verdicts)) is None:
            return None
        if not self.is_started or self.public_failure:
            return tick
        seen = self.reading_in(tick)
        return tick if seen and not self.are_alike(seen, self.reading) else None

    def disputed(
        self, result: ExerciseResult, verdicts: Sequence[SavedVerdict], key: Key
    ) -> tuple[SavedVerdict | None, str] | None:
        tick = self.standing_tick(verdicts)
        if (seen := self._seen_by_student(tick)) is None:
            return super().disputed(result, verdicts, key)
        earned, reading = self.would_earn(seen, key), self.reading
        is_in_form = not self.form_failure(reading)
        if earned is None and is_in_form and self.are_alike(seen, reading):
            return None
        if earned is not None and earned <= result.earned:
            return None
        worth = "which is too large to judge" if earned is None else f"which would earn {earned:g}"
        here = self.in_words(reading) if is_in_form else "no answer of the right form"
        return tick, (
            f"At its check cell it was {self.in_words(seen)}, {worth}. "
            f"Run from the top, the notebook ends with {here}."
        )


def identity_in(value: Value) -> str:
    """The id as every student's data are picked by it, or "" if the value is none."""
    match value:
        case Text(text):
            return text.strip().casefold()
        case Numbers((), [number], "int") if abs(number) < LARGEST_NUMERIC_ID:
            return f"{number:.0f}"
    return ""
