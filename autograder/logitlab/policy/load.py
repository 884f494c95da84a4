"""Reading course.toml, with errors that name the key."""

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
MAX_DOTS = 200
_LISTS_OF_IDS = [("excused",), ("same_as",)]
TIME_EXAMPLE = "2027-01-15 23:59:59"


def load_policy(path: Path | None) -> Policy:
    """The policy in the file, or the defaults if there is no path."""
    if path is None:
        return Policy()
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UserError("it is over 1 MB, far more than any course needs.")
        return _policy(_parse(webencodings.decode(data, "utf-8", errors="strict")[0]), path.parent)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def _parse(text: str) -> dict[str, Any]:
    # tomllib's memory grows with the square of a dotted key's length.
    if any(line.count(".") > MAX_DOTS for line in text.split("\n")):
        raise UserError(f"a line has over {MAX_DOTS} dots. Give each student a line.")
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise UserError("its brackets are nested too deeply.") from error
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1].strip()
        raise UserError(
            f"{error}: {line[:100]!r}. Put text and students' names in straight quotes, write "
            f"numbers like 2.5 and times like {TIME_EXAMPLE}, and give each key and table once."
        ) from error


def _policy(table: dict[str, Any], folder: Path) -> Policy:
    version = table.get("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise UserError(f"it has format {version}, and this logitlab reads {FORMAT}. Upgrade it.")
    policy: Policy = _convert(table, Policy, ())
    if policy.timezone is not None:
        policy = msgspec.structs.replace(policy, timezone=_zone_name(policy.timezone))
    assignments = {}
    for name, settings in policy.assignments.items():
        where = f"[assignments.{name}]"
        policy.check_times(settings, where)
        if name.lower() in assignments:
            raise UserError(f"{where} is there twice, in different letter case. Keep one.")
        sheets = {"adjustments": settings.adjustments, "groups": settings.groups}
        found = {key: str(folder / file) for key, file in sheets.items() if file}
        assignments[name.lower()] = msgspec.structs.replace(settings, **found)
    return msgspec.structs.replace(policy, assignments=assignments)


def _zone_name(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError) as error:
        zones = {zone.casefold(): zone for zone in available_timezones()}
        if zone := zones.get(name.strip().casefold().replace(" ", "_")):
            return zone
        hint = did_you_mean(name, sorted(zones.values())) or ' Use one like "America/Chicago".'
        raise UserError(f"timezone {name!r} is not a known time zone.{hint}") from error


def _convert(value: object, kind: Any, path: tuple[str, ...]) -> Any:
    """msgspec's conversion a table at a time, because its own errors leave out a table's keys."""
    where = ".".join(path)
    if isinstance(value, dict):
        if get_origin(kind) is dict:
            return {k: _convert(v, get_args(kind)[1], (*path, k)) for k, v in value.items()}
        if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
            fields = {field.name: field.type for field in msgspec.structs.fields(kind)}
            _refuse_unknown(value, [name for name in fields if name != "reasons"], path)
            value = _with_reasons_apart(value, where) if kind is AssignmentSettings else value
            return kind(**{k: _convert(v, fields[k], (*path, k)) for k, v in value.items()})
        raise UserError(f'{where} takes one value. Put a name with dots in quotes: "a.b" = ...')
    if isinstance(value, date | time | str) and datetime in (kind, *get_args(kind)):
        return _moment(str(value).strip(), where)
    if path[-1:] in _LISTS_OF_IDS and isinstance(value, list):  # an id may be typed as a number
        value = [str(item) if type(item) is int else item for item in value]
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        example = " Write it like { total = 18 }." if path[-2:-1] == ("overrides",) else ""
        if get_origin(kind) is tuple:
            example = f' Write a list, like {path[-1]} = ["a", "b"].'
        raise UserError(f"{where} cannot be {value!r}. {error}.{example}") from error


def _with_reasons_apart(settings: dict[str, Any], where: str) -> dict[str, Any]:
    """`{ total = 18, reason = "..." }` goes into `overrides` and `reasons`."""
    overrides, reasons = settings.get("overrides"), {}
    for student, entry in overrides.items() if isinstance(overrides, dict) else ():
        if isinstance(entry, dict) and "reason" in entry:
            reason = entry.pop("reason")
            if not entry or not isinstance(reason, str):
                raise UserError(
                    f"write {student!r} in [{where}.overrides] like "
                    '{ total = 18, reason = "Marked by hand." }.'
                )
            reasons[student] = dict.fromkeys(entry, reason)
    return settings | {"reasons": reasons}


def _refuse_unknown(table: Mapping[str, object], known: list[str], path: tuple[str, ...]) -> None:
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


def _moment(text: str, where: str) -> datetime:
    """A time in ISO order; a bare date means the end of that day."""
    try:
        moment = datetime.fromisoformat(text)
        if not 1970 <= moment.year <= 3000:
            raise ValueError(text)
    except ValueError as error:
        raise UserError(f"{where} cannot be {text!r}. Write a time like {TIME_EXAMPLE}.") from error
    return datetime.combine(moment, time.max) if len(text) <= len("2027-01-15") else moment
