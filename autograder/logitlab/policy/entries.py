"""What course.toml says about single students and groups, and which of it applies to one."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from msgspec import Struct

from logitlab.policy.holds import Code, Hold

TOTAL = "total"  # in an override, in place of a question's name


class Entry(NamedTuple):
    """One value that course.toml, or its sheet of adjustments, gives for a student or a group."""

    table: str  # as in course.toml: "extensions", "overrides", "excused", "extra_days", ...
    name: str  # the key or id, as it was typed
    value: Any
    place: str  # where it stands, for a message
    question: str = ""  # of an override
    reason: str = ""

    @property
    def matters_only_if_late(self) -> bool:
        return self.table in ("extensions", "extra_days", "slip_days")


class Terms(Struct, frozen=True):
    """The entries that count for one student, by table and question."""

    entries: dict[tuple[str, str], Entry] = {}
    conflicts: tuple[Hold, ...] = ()

    def get(self, table: str) -> Any:
        """The value from one table, or None."""
        entry = self.entries.get((table, ""))
        return entry.value if entry else None

    @property
    def overrides(self) -> dict[str, Entry]:
        return {name: e for (table, name), e in self.entries.items() if table == "overrides"}

    @property
    def has_time(self) -> bool:
        """Whether the instructor has said when, or how late, the work came."""
        return isinstance(self.get("handed_in"), datetime) or self.get("days_late") is not None


NO_TERMS = Terms()


def terms_for(
    own: Sequence[Entry], of_group: Sequence[Entry] = (), of_uploader: Sequence[Entry] = ()
) -> Terms:
    """A student's own entries come first, then their group's, then the uploading partner's.

    Of the partner's, only those about the work itself apply, and never their reasons.
    """
    shared = [
        entry._replace(reason="")
        for entry in of_uploader
        if entry.table in ("extensions", "handed_in", "days_late")
        or (entry.table == "overrides" and entry.question != TOTAL)
    ]
    chosen: dict[tuple[str, str], Entry] = {}
    conflicts: list[Hold] = []
    for entries in own, of_group, shared:
        layer = _by_table(entries, conflicts)
        has_own_time = ("handed_in", "") in chosen
        if ("days_late", "") in layer and (has_own_time or ("extensions", "") in chosen):
            days = layer.pop(("days_late", ""))
            if not has_own_time and ("handed_in", "") not in layer and not _has_days(chosen):
                conflicts.append(_ignored_extension(days, chosen["extensions", ""]))
        chosen = layer | chosen
    return Terms(chosen, tuple(conflicts))


def _has_days(chosen: dict[tuple[str, str], Entry]) -> bool:
    return ("days_late", "") in chosen


def _by_table(entries: Sequence[Entry], conflicts: list[Hold]) -> dict[tuple[str, str], Entry]:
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


def _ignored_extension(days: Entry, extension: Entry) -> Hold:
    why = f"The group's days in {days.place} ignore the extension of {extension.name!r}."
    return Hold(Code.HOW_LATE, why, "Give the time in `handed_in` instead.")
