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
    """`whole` has nothing left out. `names` gives the questions of every assignment."""
    snapshot = paths.source_files(whole.folder)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    files = {
        name: data.replace(b"\r\n", b"\n").replace(b"@PYTHON@", python.encode())
        for name, data in files_in(_TEMPLATES).items()
    }
    files["requirements.txt"] = grading_requirements(whole)
    settings = bundle.Settings(carried_policy(policy, whole), names)
    files[bundle.SETTINGS.as_posix()] = json.format(json.encode(settings))
    files[bundle.BANK.as_posix()] = encode_bank(whole)
    unfinished = not_graded("The grader did not finish. Its printed output may say why.")
    files[f"{bundle.ENGINE}/not_graded.json"] = json.encode(unfinished)
    files["files/"] = b""  # otter's Dockerfile copies this folder, and Podman stops without it
    return zipped(files | inside(bundle.ENGINE, engine_files()) | inside(bundle.SNAPSHOT, snapshot))


def grading_requirements(bank: Bank) -> bytes:
    """The requirements.txt of a machine that grades this assignment."""
    for_kinds = [name for kind in bank.automatic().values() for name in kind.requirements]
    pins = pinned_requirements(bank.libraries, files_in(bank.folder / "checks").values(), for_kinds)
    return "".join(f"{pin}\n" for pin in pins).encode()


def carried_policy(policy: Policy, bank: Bank) -> Policy:
    """What Gradescope can apply to this assignment.

    That is no override which would also count a mark given there, and no penalty which a slip day
    might cover.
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
    """Both packages, laid out as in the wheel."""
    package = files_in(paths.PACKAGE)
    package = {name: package[name] for name in package if not name.startswith(_NOT_FOR_GRADING)}
    reference = files_in(paths.reference_folder())
    return inside("logitlab", package) | inside("logitref", reference)


def inside(folder: Path | str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {Path(folder, name).as_posix(): data for name, data in files.items()}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes. A name that ends in / is an empty folder."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode would be ignored
            if entry.is_dir():
                mode = stat.S_IFDIR | 0o755
            else:
                mode = stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)
            entry.external_attr = mode << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
