"""What course.toml says about single students and groups, and which of it applies to whom."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from msgspec import Struct

from logitlab.policy.holds import Code, Hold

TOTAL = "total"  # in an override, in place of a question's name


class Adjustment(NamedTuple):
    """One value from a sheet of adjustments, on its way into a table of course.toml."""

    row: int  # as a spreadsheet shows it
    table: str  # one of `STUDENT_TABLES`, or "reasons"
    student: str
    exercise: str  # of an override or its reason, and otherwise ""
    value: datetime | float | str


class Entry(NamedTuple):
    """One value that course.toml, or its sheet of adjustments, gives for a student or a group."""

    table: str  # as in course.toml: "extensions", "overrides", "excused", "extra_days", ...
    name: str  # the key or id, as it was typed
    value: Any
    place: str  # where it stands, for a message
    question: str = ""  # of an override
    reason: str = ""  # of an override; the student sees it

    @property
    def matters_only_if_late(self) -> bool:
        """Say whether the entry only forgives late days, and so cannot affect punctual work."""
        return self.table in ("extensions", "extra_days", "slip_days")


class Terms(Struct, frozen=True):
    """The entries of course.toml that apply to one student. `terms_for` chooses them."""

    # By table and question. Only overrides have a question.
    entries: dict[tuple[str, str], Entry] = {}
    conflicts: tuple[Hold, ...] = ()  # for entries that contradict each other

    def get(self, table: str) -> Any:
        """Return the student's value in a table other than `overrides`, or None."""
        entry = self.entries.get((table, ""))
        return entry.value if entry else None

    @property
    def overrides(self) -> dict[str, Entry]:
        """Return the student's overrides, by the name of the question or `TOTAL`."""
        return {name: e for (table, name), e in self.entries.items() if table == "overrides"}

    @property
    def has_time(self) -> bool:
        """Say whether the instructor has stated when, or how late, the work came."""
        return isinstance(self.get("handed_in"), datetime) or self.get("days_late") is not None


NO_TERMS = Terms()

# Keys of `Terms.entries`.
_DAYS_LATE, _HANDED_IN, _EXTENSION = ("days_late", ""), ("handed_in", ""), ("extensions", "")


def terms_for(
    own: Sequence[Entry], of_group: Sequence[Entry] = (), of_uploader: Sequence[Entry] = ()
) -> Terms:
    """Choose the entries that apply to one student.

    Their own come first, then their group's, then those of the partner who uploaded the work. Of
    the partner's, only those about the work itself apply, and never their reasons.
    """
    shared = [entry._replace(reason="") for entry in of_uploader if _is_about_the_work(entry)]
    chosen: dict[tuple[str, str], Entry] = {}
    conflicts: list[Hold] = []
    for entries in own, of_group, shared:
        layer = _index_entries(entries, conflicts)
        # A count of days from a later layer would undo the time or the extension already chosen.
        if _DAYS_LATE in layer and (_HANDED_IN in chosen or _EXTENSION in chosen):
            days = layer.pop(_DAYS_LATE)
            is_lateness_known = _HANDED_IN in chosen or _HANDED_IN in layer or _DAYS_LATE in chosen
            if not is_lateness_known:
                conflicts.append(_ignored_extension_hold(days, chosen[_EXTENSION]))
        chosen = layer | chosen
    return Terms(chosen, tuple(conflicts))


def _is_about_the_work(entry: Entry) -> bool:
    """Say whether an uploader's entry also applies to the partners who share the upload."""
    if entry.table == "overrides":
        return entry.question != TOTAL
    return entry.table in ("extensions", "handed_in", "days_late")


def _index_entries(entries: Sequence[Entry], conflicts: list[Hold]) -> dict[tuple[str, str], Entry]:
    """Return one student's or group's entries by table and question.

    If they are named twice, under two ids and with different values, a hold is added to
    `conflicts`.
    """
    found: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        first = found.setdefault((entry.table, entry.question), entry)
        if first.value != entry.value:
            why = f"{first.name!r} and {entry.name!r} in {entry.place} are the same student."
            code = Code.BAD_ENTRY if entry.table == "overrides" else Code.HOW_LATE
            conflicts.append(Hold(code, why, "Keep one entry.", entry.question))
        elif entry.reason and not first.reason:
            found[entry.table, entry.question] = entry
    return found


def _ignored_extension_hold(days: Entry, extension: Entry) -> Hold:
    why = f"The group's days in {days.place} ignore the extension of {extension.name!r}."
    return Hold(Code.HOW_LATE, why, "Give the time in `handed_in` instead.")
