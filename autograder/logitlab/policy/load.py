"""Read course.toml into a `Policy`, with errors that name the faulty key."""

import re
import tomllib
from collections.abc import Mapping
from datetime import date, datetime, time
from pathlib import Path
from typing import Any, get_args, get_origin
from zoneinfo import ZoneInfo, available_timezones

import msgspec
import webencodings

from logitlab.policy.course import Policy
from logitlab.policy.settings import FORMAT, AssignmentSettings, did_you_mean
from logitlab.support.errors import UserError

MAX_BYTES = 1_000_000
MAX_DOTS = 200  # in one line
_LISTS_OF_IDS = ("excused", "same_as")
TIME_EXAMPLE = "2027-01-15 23:59:59"


def load_policy(path: Path | None) -> Policy:
    """Return the policy in the file, or the defaults if `path` is None."""
    if path is None:
        return Policy()
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UserError("it is over 1 MB, far more than any course needs.")
        text, _ = webencodings.decode(data, "utf-8", errors="strict")  # obeys a byte-order mark
        return _build_policy(_parse_toml(text), path.parent)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def _parse_toml(text: str) -> dict[str, Any]:
    # tomllib's memory grows with the square of a dotted key's length.
    if any(line.count(".") > MAX_DOTS for line in text.split("\n")):
        raise UserError(f"a line has over {MAX_DOTS} dots. Give each student a line.")
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise UserError("its brackets are nested too deeply.") from error
    except ValueError as error:
        # Before Python 3.14, tomllib gives the line's number only in the text of its error.
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1].strip()
        raise UserError(
            f"{error}: {line[:100]!r}. Put text and students' names in straight quotes, write "
            f"numbers like 2.5 and times like {TIME_EXAMPLE}, and give each key and table once."
        ) from error


def _build_policy(table: dict[str, Any], folder: Path) -> Policy:
    """Check the parsed file, and return it as a `Policy`.

    Assignments' names become lower case, and the sheets that they name are looked for in `folder`.
    """
    version = table.get("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise UserError(f"it has format {version}, and this logitlab reads {FORMAT}. Upgrade it.")
    policy: Policy = _convert(table, Policy, ())
    if policy.timezone is not None:
        policy = msgspec.structs.replace(policy, timezone=_known_zone_name(policy.timezone))
    assignments = {}
    for name, settings in policy.assignments.items():
        where = f"[assignments.{name}]"
        policy.check_times(settings, where)
        if name.lower() in assignments:
            raise UserError(f"{where} is there twice, in different letter case. Keep one.")
        sheets = {"adjustments": settings.adjustments, "groups": settings.groups}
        paths = {key: str(folder / file) for key, file in sheets.items() if file}
        assignments[name.lower()] = msgspec.structs.replace(settings, **paths)
    return msgspec.structs.replace(policy, assignments=assignments)


def _known_zone_name(name: str) -> str:
    """Return the official spelling of a time zone, such as America/New_York, or refuse it."""
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError) as error:
        zones = {zone.casefold(): zone for zone in available_timezones()}
        if zone := zones.get(name.strip().casefold().replace(" ", "_")):
            return zone
        hint = did_you_mean(name, sorted(zones.values())) or ' Use one like "America/Chicago".'
        raise UserError(f"timezone {name!r} is not a known time zone.{hint}") from error


def _convert(value: object, kind: Any, path: tuple[str, ...]) -> Any:
    """Convert a parsed value to the type `kind`. `path` has the keys that lead to it.

    msgspec could convert the whole file at once, but its errors leave out a table's keys.
    """
    if isinstance(value, dict):
        return _convert_table(value, kind, path)
    where = ".".join(path)
    if isinstance(value, date | time | str) and datetime in (kind, *get_args(kind)):
        return _parse_iso_time(str(value).strip(), where)
    if path[-1] in _LISTS_OF_IDS and isinstance(value, list):  # an id may be typed as a number
        value = [str(item) if type(item) is int else item for item in value]
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        example = ""
        if get_origin(kind) is tuple:
            example = f' Write a list, like {path[-1]} = ["a", "b"].'
        elif len(path) > 1 and path[-2] == "overrides":
            example = " Write it like { total = 18 }."
        raise UserError(f"{where} cannot be {value!r}. {error}.{example}") from error


def _convert_table(table: dict[str, Any], kind: Any, path: tuple[str, ...]) -> Any:
    """Convert a table of the file to `kind`, which must be a dict or a Struct."""
    where = ".".join(path)
    if get_origin(kind) is dict:
        _, value_kind = get_args(kind)
        return {key: _convert(value, value_kind, (*path, key)) for key, value in table.items()}
    if not (isinstance(kind, type) and issubclass(kind, msgspec.Struct)):
        raise UserError(f'{where} takes one value. Put a name with dots in quotes: "a.b" = ...')
    fields = {field.name: field.type for field in msgspec.structs.fields(kind)}
    # `reasons` is no key of the file: it is filled from the overrides.
    _refuse_unknown_keys(table, [name for name in fields if name != "reasons"], path)
    if kind is AssignmentSettings:
        table = _split_off_reasons(table, where)
    return kind(**{key: _convert(value, fields[key], (*path, key)) for key, value in table.items()})


def _split_off_reasons(settings: dict[str, Any], where: str) -> dict[str, Any]:
    """Move the reason out of each override like `{ total = 18, reason = "..." }` into `reasons`."""
    overrides = settings.get("overrides")
    if not isinstance(overrides, dict):
        return settings
    reasons = {}
    for student, entry in overrides.items():
        if isinstance(entry, dict) and "reason" in entry:
            reason = entry.pop("reason")
            if not entry or not isinstance(reason, str):
                raise UserError(
                    f"write {student!r} in [{where}.overrides] like "
                    '{ total = 18, reason = "Marked by hand." }.'
                )
            reasons[student] = dict.fromkeys(entry, reason)
    return settings | {"reasons": reasons}


def _refuse_unknown_keys(
    table: Mapping[str, object], known: list[str], path: tuple[str, ...]
) -> None:
    """Refuse the first key that is not `known`, with a hint at what may have been meant."""
    for key, value in table.items():
        if key in known:
            continue
        if key in Policy.__struct_fields__:
            hint = " It applies to the whole course: move it to the top of the file."
        elif path[:1] == ("students",) and isinstance(value, dict):
            hint = ' Put an id with dots in quotes: [students."a.b"].'
        elif not (hint := did_you_mean(key, known)):
            hint = f" The keys here are {', '.join(known)}."
            if not path and isinstance(value, dict):
                hint += f" Did you mean [assignments.{key}]?"
        raise UserError(f"unknown key {'.'.join((*path, key))!r}.{hint}")


def _parse_iso_time(text: str, where: str) -> datetime:
    """Read a time such as 2027-01-15 23:59. A date alone means the end of that day."""
    try:
        moment = datetime.fromisoformat(text)
        if not 1970 <= moment.year <= 3000:
            raise ValueError(text)
    except ValueError as error:
        raise UserError(f"{where} cannot be {text!r}. Write a time like {TIME_EXAMPLE}.") from error
    is_date_only = len(text) <= len("2027-01-15")
    return datetime.combine(moment, time.max) if is_date_only else moment
