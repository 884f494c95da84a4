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
from logitlab.assignment.editions import questions_of_other_edition, questions_with_other_checks
from logitlab.build.assignments import course_bank
from logitlab.classroom.storage import kept_uploads
from logitlab.classroom.storage.opening import OpenClass
from logitlab.hosts import bundle
from logitlab.intake import read_upload
from logitlab.intake.submission import Document
from logitlab.support.errors import UserError
from logitlab.support.files import files_in, quote_for_shell, write_atomically

HANDOUTS_READ = 9  # how many uploads are read to tell which handout the class had


def ensure_snapshot(classroom: OpenClass, *, renew: bool, release: Path | None) -> None:
    """Make sure that the class has a snapshot of its assignment.

    It is that of the `release` if one is given, else the one that the class has, else a new copy of
    the assignment. `renew` (--new-cases) or a new seed replaces the one that the class has.
    """
    folder, name, seed = classroom.folder, classroom.state.assignment, classroom.policy.seed
    old_bank = folder.stored_bank() if folder.bank.exists() and not renew else None
    if release:
        encoded, bank, files = _read_matching_release(classroom, release)
        _refuse_if_earlier_release_fits_better(classroom, release, bank)
        _store_snapshot(classroom, encoded, bank, files)
    elif old_bank and old_bank.seed != seed and not old_bank.judge_digest:  # format 1 has none
        _keep_format_1(classroom, old_bank)
        classroom.notes.append(
            f"This class is from logitlab 0.1.0, and keeps its cases of seed {old_bank.seed}. "
            "--new-cases draws new ones, from the present checks."
        )
    elif old_bank is None or old_bank.seed != seed:
        bank = course_bank(name, seed, classroom.own_solutions)
        if old_bank:
            _refuse_other_checks(old_bank, bank)
        elif not renew:
            _refuse_checks_not_released(classroom, bank)
        _store_snapshot(classroom, encode_bank(bank), bank, paths.source_files(bank.folder))
        if not bank.folder.is_relative_to(paths.SOLUTIONS):
            classroom.notes.append(f"The class keeps a copy of {name} from {bank.folder}.")
    elif not (old_bank.folder / paths.BANK).exists():
        if old_bank.judge_digest:
            raise UserError(f"{old_bank.folder} is gone. Restore it, or regrade with --new-cases.")
        _keep_format_1(classroom, old_bank)
    else:
        present = paths.assignments(classroom.own_solutions).get(name)
        if present and not is_fresh(replace(old_bank, location=str(present))):
            classroom.notes.append(
                f"{name} or logitlab has changed since this class was first graded. The class "
                "keeps its own checks and cases; --new-cases regrades everyone on the present ones."
            )


def _keep_format_1(classroom: OpenClass, old_bank: Bank) -> None:
    """Give a class of format 1 a snapshot around its old cases, unless it has one."""
    if not (old_bank.folder / paths.BANK).exists():
        _store_snapshot(classroom, classroom.folder.bank.read_bytes(), old_bank, {})


def _refuse_other_checks(old_bank: Bank, present: Bank) -> None:
    """Refuse a new seed if the checks have changed, since it would bring those in unasked."""
    then, now = (
        [(q.name, q.checks_digest) for q in bank.questions] for bank in (old_bank, present)
    )
    if then != now:
        raise UserError(
            f"A new seed draws cases from the present checks of {old_bank.assignment}, which are "
            f"not those that the class was graded on. Add --new-cases, or set "
            f"`seed = {old_bank.seed}`."
        )


def _refuse_checks_not_released(classroom: OpenClass, present: Bank) -> None:
    """Refuse checks that have changed since the handout of half or more of the uploads read.

    Only the instructor knows whether a changed check was meant for this class.
    """
    bank = present.with_settings(*classroom.question_settings)
    texts = _sample_of_notebooks(classroom, present)
    counts = Counter(name for text in texts for name in questions_with_other_checks(bank, text))
    if changed := [name for name, count in counts.items() if 2 * count >= len(texts)]:
        raise UserError(
            f"The checks of {', '.join(changed)} have changed since this class's handout was made. "
            "To grade on the checks that were released, add --release and that release's folder. "
            "To grade on the present ones, add --new-cases."
        )


def _refuse_if_earlier_release_fits_better(classroom: OpenClass, release: Path, bank: Bank) -> None:
    """Refuse a release folder if an earlier release in it fits the class's handouts better.

    Releasing again into a folder moves the release that students may have had to `earlier/`.
    """
    if not (earlier := sorted(release.glob("earlier/*.zip"))):
        return
    texts = _sample_of_notebooks(classroom, bank)

    def count_differences(candidate: Bank) -> int:
        """Count the questions that differ from this bank's, over all the handouts."""
        with_settings = candidate.with_settings(*classroom.question_settings)
        return sum(
            len(
                {
                    *questions_of_other_edition(with_settings, text),
                    *questions_with_other_checks(with_settings, text),
                }
            )
            for text in texts
        )

    counts = {release: count_differences(bank)}
    if not counts[release]:
        return
    for file in earlier:
        with suppress(UserError):
            _, earlier_bank, _, _ = _read_release(file)
            counts[file] = count_differences(earlier_bank)
    if (closest := min(counts, key=lambda path: counts[path])) != release:
        raise UserError(
            f"{release} was released again after this class got its handout. To grade on the "
            f"release that they had, add --release {quote_for_shell(closest)}. For the newest, add "
            f"--release {quote_for_shell(release / 'autograder.zip')}."
        )


def _sample_of_notebooks(classroom: OpenClass, bank: Bank) -> list[str]:
    """Return the text of the first few uploads that can be read.

    It shows their handout's edition.
    """
    names = {bank.assignment: [*bank.points]}
    uploads = (
        kept_uploads.read_kept_upload(classroom.folder, h.student, h.counting_digest)
        for h in classroom.state.handins.values()
    )
    documents = (read_upload(upload, bank.assignment, names) for upload in uploads if upload)
    return [*islice((d.text for d in documents if isinstance(d, Document)), HANDOUTS_READ)]


def _store_snapshot(
    classroom: OpenClass, encoded: bytes, bank: Bank, files: dict[str, bytes]
) -> None:
    """Write a snapshot's files, and then switch the class to it by writing its bank.

    That is the last step, so an interruption leaves the class as it was. `encoded` is `bank` as
    bytes.
    """
    for_snapshot = encoded
    if not files:  # format 1 kept only the cases, so the rest comes from the assignment
        present = course_bank(bank.assignment, 0, classroom.own_solutions)
        for_snapshot = encode_bank(replace(bank, libraries=present.libraries))
        files = paths.source_files(present.folder) | files_in(present.folder / paths.FORMAT_1)
    snapshot = classroom.folder.snapshot(encoded)
    for name, data in {**files, paths.BANK: for_snapshot}.items():
        write_atomically(snapshot / name, data)
    write_atomically(classroom.folder.bank, encoded)
    classroom.forget_bank()


def _read_matching_release(
    classroom: OpenClass, release: Path
) -> tuple[bytes, Bank, dict[str, bytes]]:
    """Return a release's encoded bank, bank and files. Refuse one that does not fit the class."""
    file = release / "autograder.zip" if release.is_dir() else release
    encoded, bank, files, settings = _read_release(file)
    if bank.assignment != classroom.state.assignment:
        raise UserError(f"{file} is a release of {bank.assignment}.")
    if bank.seed != classroom.policy.seed:
        raise UserError(f"{file} was made with `seed = {bank.seed}`. Set that in course.toml.")
    left_out = settings.policy.for_assignment(bank.assignment).settings.leave_out
    if not set(left_out) <= set(classroom.rules.settings.leave_out):
        setting = f"leave_out = {json.encode(left_out).decode()}"
        raise UserError(f"{file} was made with `{setting}`. Set that in course.toml.")
    return encoded, bank, files


def _read_release(file: Path) -> tuple[bytes, Bank, dict[str, bytes], bundle.Settings]:
    """Return the encoded bank, bank, assignment's files and settings in an autograder.zip."""
    try:
        with zipfile.ZipFile(file) as archive:
            encoded = archive.read(bundle.BANK.as_posix())
            settings = json.decode(archive.read(bundle.SETTINGS.as_posix()), type=bundle.Settings)
            inside = [PurePosixPath(name) for name in archive.namelist() if name[-1] != "/"]
            files = {
                str(path.relative_to(bundle.SNAPSHOT)): archive.read(str(path))
                for path in inside
                if path.is_relative_to(bundle.SNAPSHOT) and ".." not in path.parts
            }
    except (OSError, KeyError, DecodeError, zipfile.BadZipFile) as error:
        raise UserError(f"{file} is no autograder.zip from `logitlab release`.") from error
    return encoded, decode_bank(encoded, file, Path()), files, settings
