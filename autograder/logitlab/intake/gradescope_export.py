"""Read the download from Gradescope's "Export submissions", in which a YAML file has the names."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
import yaml
from msgspec import Struct
from msgspec.structs import replace

from logitlab.intake.entries import Entry, clean_name, open_entry
from logitlab.intake.limits import Rejected
from logitlab.intake.lms import Recognised
from logitlab.intake.submission import UploadLabel
from logitlab.intake.uploads import Upload, student_key
from logitlab.support.errors import UserError

_METADATA = "submission_metadata.yml"
_LOADER: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # all text: the id 0123 stays 0123
_DUMPER: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_MAX_DEPTH = 200


# Ruby wrote the file, so each key starts with a colon.
class _Submitter(Struct, rename=lambda field: f":{field}"):
    name: str = ""
    email: str = ""
    sid: str = ""


class _Submission(Struct, rename=lambda field: f":{field}"):
    submitters: list[_Submitter] | str = ""  # YAML's null arrives as text
    created_at: str = ""


def read_gradescope(entries: list[Entry]) -> Recognised:
    """Give each submission's folder to every student whom the metadata lists for it."""
    by_name = {entry.name: entry for entry in entries}
    metadata = by_name.pop(_METADATA, None)
    if metadata is None or metadata.kind != "file":
        return Recognised([], entries)
    pieces = []
    for name, submission in _read_metadata(metadata).items():
        entry = by_name.pop(name, None)
        if entry and entry.kind == "folder":
            entry = replace(entry, name="")
        for student in _labels(clean_name(name), submission):
            pieces.append(Upload(student, (entry,) if entry else ()))
    return Recognised(pieces, list(by_name.values()))


def _labels(folder: str, submission: _Submission) -> Iterator[UploadLabel]:
    """Yield a label for each student of a submission, or one for the folder if it names none."""
    time = _parse_time(submission.created_at)
    if isinstance(submission.submitters, str) or not submission.submitters:
        yield UploadLabel(folder, submitted_at=time, remarks=("Gradescope names no submitter",))
        return
    size = len(submission.submitters)
    remarks = (f"group of {size} in {folder}",) if size > 1 else ()
    for member in submission.submitters:
        name, email, sid = (
            "" if text in ("~", "null") else clean_name(text)
            for text in (member.name, member.email, member.sid)
        )
        key = email.lower() or student_key(name, sid or folder)
        ids = tuple(text for text in (sid, email) if text)
        yield UploadLabel(key, name, ids, time, remarks=remarks)


def _parse_time(text: str) -> datetime | None:
    """Read a YAML time such as "2026-10-02 00:05:00.7 Z". Return None for any other text."""
    with suppress(ValueError):
        time = datetime.fromisoformat(re.sub(r" (?=Z|[+-]\d)", "", text))
        return time if time.tzinfo else time.replace(tzinfo=UTC)  # YAML's rule
    return None


def _read_metadata(entry: Entry) -> dict[str, _Submission]:
    """Return who made each submission and when, by the name of its folder."""
    try:
        with open_entry(entry) as file:
            trimmed = yaml.emit(_without_results(yaml.parse(file, _LOADER)), Dumper=_DUMPER)
        return msgspec.convert(yaml.load(trimmed, _LOADER), dict[str, _Submission])
    except (yaml.YAMLError, msgspec.ValidationError, Rejected, RecursionError) as error:
        raise UserError(
            f"Gradescope's {_METADATA} cannot be read: {error}\nExport the submissions again."
        ) from error


def _without_results(events: Iterable[yaml.Event]) -> Iterator[yaml.Event]:
    """Filter YAML's events so that each submission's results and history come out empty.

    Those are nearly all of a large file. They are the collections at depth 2, where only the list
    of submitters is kept.
    """
    depth, skipping, previous = 0, False, None
    for event in events:
        if isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
            skipping = skipping and depth > 2
        if not skipping:
            yield event
        if isinstance(event, yaml.CollectionStartEvent):
            skipping = skipping or (depth == 2 and previous != ":submitters")
            depth += 1
            if depth > _MAX_DEPTH:
                raise yaml.YAMLError(f"it is nested more than {_MAX_DEPTH} levels deep")
        previous = getattr(event, "value", None)
