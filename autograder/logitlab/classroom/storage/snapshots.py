"""A class keeps a copy of its assignment, so a latecomer gets the checks that the class got."""

import zipfile
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from msgspec import DecodeError, json
from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, decode_bank, encode_bank, is_fresh
from logitlab.assignment.editions import of_other_edition, with_other_checks
from logitlab.build.assignments import course_bank
from logitlab.classroom.storage import kept_uploads
from logitlab.classroom.storage.opening import OpenClass
from logitlab.hosts import bundle
from logitlab.intake import read_upload
from logitlab.intake.submission import Document
from logitlab.support.errors import UserError
from logitlab.support.files import files_in, quoted, write_atomically

HANDOUTS_READ = 9  # enough to tell which one the class had


def keep_snapshot(room: OpenClass, *, renew: bool, release: Path | None) -> None:
    """Gives the class a snapshot: the `release`'s, else its own, else the present assignment.

    `renew` passes over the class's own.
    """
    folder, name, seed = room.folder, room.state.assignment, room.policy.seed
    kept = folder.stored_bank() if folder.bank.exists() and not renew else None
    if release:
        stored, bank, files = _released(room, release)
        _refuse_if_an_earlier_fits(room, release, bank)
        _store(room, stored, bank, files)
    elif kept and kept.seed != seed and not kept.judge_digest:
        _keep_format_1(room, kept)
        room.notes.append(
            f"This class is from logitlab 0.1.0, and keeps its cases of seed {kept.seed}. "
            "--new-cases draws new ones, from the present checks."
        )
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
        _keep_format_1(room, kept)
    else:
        present = paths.assignments(room.own_solutions).get(name)
        if present and not is_fresh(replace(kept, location=str(present))):
            room.notes.append(
                f"{name} or logitlab has changed since this class was first graded. The class "
                "keeps its own checks and cases; --new-cases regrades everyone on the present ones."
            )


def _keep_format_1(room: OpenClass, kept: Bank) -> None:
    if not (kept.folder / paths.BANK).exists():
        _store(room, room.folder.bank.read_bytes(), kept, {})


def _refuse_other_checks(kept: Bank, present: Bank) -> None:
    """A new seed draws from the present checks, and must not bring in changed ones unasked."""
    then, now = ([(q.name, q.checks_digest) for q in bank.questions] for bank in (kept, present))
    if then != now:
        raise UserError(
            f"A new seed draws cases from the present checks of {kept.assignment}, which are not "
            f"those that the class was graded on. Add --new-cases, or set `seed = {kept.seed}`."
        )


def _refuse_checks_not_released(room: OpenClass, present: Bank) -> None:
    """Only the instructor knows whether a changed check was meant for this class."""
    bank, texts = present.as_set(*room.question_settings), _handouts(room, present)
    counts = Counter(name for text in texts for name in with_other_checks(bank, text))
    if changed := [name for name, count in counts.items() if 2 * count >= len(texts)]:
        raise UserError(
            f"The checks of {', '.join(changed)} have changed since this class's handout was made. "
            "To grade on the checks that were released, add --release and that release's folder. "
            "To grade on the present ones, add --new-cases."
        )


def _refuse_if_an_earlier_fits(room: OpenClass, release: Path, bank: Bank) -> None:
    """Releasing again into a folder sets aside the release that students may have had."""
    if not (earlier := sorted(release.glob("earlier/*.zip"))):
        return
    texts = _handouts(room, bank)

    def misfits(candidate: Bank) -> int:
        as_set = candidate.as_set(*room.question_settings)
        return sum(
            len({*of_other_edition(as_set, t), *with_other_checks(as_set, t)}) for t in texts
        )

    counts = {release: misfits(bank)}
    for file in earlier if counts[release] else ():
        with suppress(UserError):
            counts[file] = misfits(_read_release(file)[1])
    if (closest := min(counts, key=lambda path: counts[path])) != release:
        raise UserError(
            f"{release} was released again after this class got its handout. To grade on the "
            f"release that they had, add --release {quoted(closest)}. For the newest, add "
            f"--release {quoted(release / 'autograder.zip')}."
        )


def _handouts(room: OpenClass, bank: Bank) -> list[str]:
    """The text of a few of the class's notebooks."""
    names = {bank.assignment: [*bank.points]}
    uploads = (
        kept_uploads.kept(room.folder, h.student, h.current) for h in room.state.handins.values()
    )
    documents = (read_upload(upload, bank.assignment, names) for upload in uploads if upload)
    return [*islice((d.text for d in documents if isinstance(d, Document)), HANDOUTS_READ)]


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
    room.forget_bank()


def _released(room: OpenClass, release: Path) -> tuple[bytes, Bank, dict[str, bytes]]:
    file = release / "autograder.zip" if release.is_dir() else release
    stored, bank, files, settings = _read_release(file)
    if bank.assignment != room.state.assignment:
        raise UserError(f"{file} is a release of {bank.assignment}.")
    if bank.seed != room.policy.seed:
        raise UserError(f"{file} was made with `seed = {bank.seed}`. Set that in course.toml.")
    left_out = settings.policy.for_assignment(bank.assignment).settings.leave_out
    if not set(left_out) <= set(room.rules.settings.leave_out):
        setting = f"leave_out = {json.encode(left_out).decode()}"
        raise UserError(f"{file} was made with `{setting}`. Set that in course.toml.")
    return stored, bank, files


def _read_release(file: Path) -> tuple[bytes, Bank, dict[str, bytes], bundle.Settings]:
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
    return stored, decode_bank(stored, file, Path()), files, settings
