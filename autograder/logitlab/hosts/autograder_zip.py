"""Pack the engine, one bank and the instructor's policy for Gradescope and otter."""

import io
import stat
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, encode_bank
from logitlab.hosts import bundle
from logitlab.hosts.requirements import pinned_requirements
from logitlab.policy import Policy
from logitlab.policy.settings import AssignmentLate, StudentSettings
from logitlab.render.gradescope import not_graded
from logitlab.support.files import files_in

_TEMPLATES = paths.PACKAGE / "hosts" / "templates"
_NOT_FOR_GRADING = ("bundled/", "build/template/", "hosts/templates/")


def autograder_zip(whole: Bank, policy: Policy, names: dict[str, list[str]]) -> bytes:
    """Return the contents of autograder.zip.

    `whole` is the bank with no question left out. `names` is `paths.course_names`, by which the zip
    recognises an upload for another assignment.
    """
    snapshot = paths.source_files(whole.folder)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    files = {
        name: data.replace(b"\r\n", b"\n").replace(b"@PYTHON@", python.encode())
        for name, data in files_in(_TEMPLATES).items()
    }
    files["requirements.txt"] = grading_requirements(whole)
    settings = bundle.Settings(policy_for_gradescope(policy, whole), names)
    files[bundle.SETTINGS.as_posix()] = json.format(json.encode(settings))
    files[bundle.BANK.as_posix()] = encode_bank(whole)
    unfinished = not_graded("The grader did not finish. Its printed output may say why.")
    files[f"{bundle.ENGINE}/not_graded.json"] = json.encode(unfinished)
    files["files/"] = b""  # otter's Dockerfile copies this folder, and Podman stops without it
    return zip_files(
        files | in_folder(bundle.ENGINE, engine_files()) | in_folder(bundle.SNAPSHOT, snapshot)
    )


def grading_requirements(bank: Bank) -> bytes:
    """Return the requirements.txt for a machine that grades this assignment."""
    for_kinds = [name for kind in bank.automatic().values() for name in kind.requirements]
    pins = pinned_requirements(bank.libraries, files_in(bank.folder / "checks").values(), for_kinds)
    return "".join(f"{pin}\n" for pin in pins).encode()


def policy_for_gradescope(policy: Policy, bank: Bank) -> Policy:
    """Return the part of course.toml that Gradescope can apply to this assignment.

    Overrides are kept only for autograded questions, because staff give the other marks on
    Gradescope itself. With slip days the late penalty is dropped, since a slip day might cover it.
    """
    rules = policy.for_assignment(bank.assignment)
    autograded = bundle.autograded_points(bank).keys() - set(rules.settings.leave_out)
    overrides = {
        student: {name: points for name, points in entry.items() if name in autograded}
        for student, entry in rules.settings.overrides.items()
    }
    settings = replace(
        rules.settings, overrides=overrides, reasons={}, excused=(), adjustments="", groups=""
    )
    if rules.takes_slip_days:
        settings = replace(settings, late=AssignmentLate(percent_per_day=0))
    students = {
        name: StudentSettings(own.extra_days)
        for student, own in policy.students.items()
        for name in (student, *own.same_as)
        if own.extra_days
    }
    return replace(policy, students=students, assignments={bank.assignment: settings})


def engine_files() -> dict[str, bytes]:
    """Return the files of `logitlab` and `logitref` for grading, laid out as in the wheel."""
    package = files_in(paths.PACKAGE)
    package = {name: package[name] for name in package if not name.startswith(_NOT_FOR_GRADING)}
    reference = files_in(paths.reference_folder())
    return in_folder("logitlab", package) | in_folder("logitref", reference)


def in_folder(folder: Path | str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the same files with `folder` put before each path."""
    return {Path(folder, name).as_posix(): data for name, data in files.items()}


def zip_files(files: Mapping[str, bytes]) -> bytes:
    """Return a zip of the files, always with the same bytes for the same files.

    A name that ends in / is an empty folder. A file that starts with #! is executable.
    """
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode would be ignored
            if entry.is_dir():
                mode = stat.S_IFDIR | 0o755
            else:
                mode = stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)
            entry.external_attr = mode << 16  # where a zip keeps a Unix mode
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
