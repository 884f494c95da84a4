"""A class keeps a copy of its assignment, so a latecomer gets the checks that the class got."""

import zipfile
from collections import Counter
from itertools import islice
from pathlib import Path, PurePosixPath

from msgspec import DecodeError, json
from msgspec.structs import replace

from logitlab import paths
from logitlab.bank import Bank, decode_bank, encode_bank, is_fresh
from logitlab.build.assignments import course_bank
from logitlab.classroom import keeping
from logitlab.classroom.setup import OpenClass
from logitlab.editions import with_other_checks
from logitlab.errors import UserError
from logitlab.files import files_in, write_atomically
from logitlab.hosts import bundle
from logitlab.intake import read_upload
from logitlab.submission import Document

HANDOUTS_READ = 9  # enough to tell which one the class had


def keep_snapshot(room: OpenClass, *, renew: bool, release: Path | None) -> None:
    """Gives the class a snapshot: the `release`'s, else its own, else the present assignment.

    `renew` passes over the class's own.
    """
    folder, name, seed = room.folder, room.state.assignment, room.policy.seed
    kept = folder.stored_bank() if folder.bank.exists() and not renew else None
    if release:
        _store(room, *_released(room, release))
    elif kept is None or kept.seed != seed:
        bank = course_bank(name, seed, room.own_solutions)
        if kept:
            _refuse_other_checks(kept, bank)
        elif not renew:
            _refuse_checks_not_released(room, bank)
        _store(room, encode_bank(bank), bank, paths.source_files(bank.folder))
        if not bank.folder.is_relative_to(paths.SOLUTIONS):
            room.notes.append(f"The class keeps a copy of {name} from {bank.folder}.")
    elif not (kept.folder / paths.BANK).exists():
        if kept.judge_digest:
            raise UserError(f"{kept.folder} is gone. Restore it, or regrade with --new-cases.")
        _store(room, folder.bank.read_bytes(), kept, {})
    else:
        present = paths.assignments(room.own_solutions).get(name)
        if present and not is_fresh(replace(kept, location=str(present))):
            room.notes.append(
                f"{name} or logitlab has changed since this class was first graded. The class "
                "keeps its own checks and cases; --new-cases regrades everyone on the present ones."
            )


def _refuse_other_checks(kept: Bank, present: Bank) -> None:
    """A new seed draws from the present checks, and must not bring in changed ones unasked."""
    then, now = ([(q.name, q.checks_digest) for q in bank.questions] for bank in (kept, present))
    if kept.judge_digest and then != now:  # format 1 kept no checks to compare with
        raise UserError(
            f"A new seed draws cases from the present checks of {kept.assignment}, which are not "
            f"those that the class was graded on. Add --new-cases, or set `seed = {kept.seed}`."
        )


def _refuse_checks_not_released(room: OpenClass, present: Bank) -> None:
    """Only the instructor knows whether a changed check was meant for this class."""
    bank, names = present.as_set(*room.question_settings), {present.assignment: [*present.points]}
    uploads = (keeping.kept(room.folder, h.student, h.current) for h in room.state.handins.values())
    documents = (read_upload(upload, bank.assignment, names) for upload in uploads if upload)
    texts = [*islice((d.text for d in documents if isinstance(d, Document)), HANDOUTS_READ)]
    counts = Counter(name for text in texts for name in with_other_checks(bank, text))
    if changed := [name for name, count in counts.items() if 2 * count >= len(texts)]:
        raise UserError(
            f"The checks of {', '.join(changed)} have changed since this class's handout was made. "
            "To grade on the checks that were released, add --release and that release's folder. "
            "To grade on the present ones, add --new-cases."
        )


def _store(room: OpenClass, stored: bytes, bank: Bank, files: dict[str, bytes]) -> None:
    """The class changes to the new snapshot in the last step, or not at all."""
    current = stored
    if not files:  # format 1 kept only the cases, so the rest comes from the assignment
        present = course_bank(bank.assignment, 0, room.own_solutions)
        current = encode_bank(replace(bank, libraries=present.libraries))
        files = paths.source_files(present.folder) | files_in(present.folder / paths.FORMAT_1)
    snapshot = room.folder.snapshot(stored)
    for name, data in {**files, paths.BANK: current}.items():
        write_atomically(snapshot / name, data)
    write_atomically(room.folder.bank, stored)


def _released(room: OpenClass, release: Path) -> tuple[bytes, Bank, dict[str, bytes]]:
    file = release / "autograder.zip" if release.is_dir() else release
    try:
        with zipfile.ZipFile(file) as archive:
            stored = archive.read(bundle.BANK.as_posix())
            settings = json.decode(archive.read(bundle.SETTINGS.as_posix()), type=bundle.Settings)
            inside = [PurePosixPath(name) for name in archive.namelist() if name[-1] != "/"]
            files = {
                str(path.relative_to(bundle.SNAPSHOT)): archive.read(str(path))
                for path in inside
                if path.is_relative_to(bundle.SNAPSHOT) and ".." not in path.parts
            }
    except (OSError, KeyError, DecodeError, zipfile.BadZipFile) as error:
        raise UserError(f"{file} is no autograder.zip from `logitlab release`.") from error
    bank = decode_bank(stored, file, Path())
    if bank.assignment != room.state.assignment:
        raise UserError(f"{file} is a release of {bank.assignment}.")
    if bank.seed != room.policy.seed:
        raise UserError(f"{file} was made with `seed = {bank.seed}`. Set that in course.toml.")
    left_out = settings.policy.for_assignment(bank.assignment).settings.leave_out
    if not set(left_out) <= set(room.rules.settings.leave_out):
        setting = f"leave_out = {json.encode(left_out).decode()}"
        raise UserError(f"{file} was made with `{setting}`. Set that in course.toml.")
    return stored, bank, files
