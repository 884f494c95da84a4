"""Gather a handout: its notebook, data, set-up files, drills, kit and public cases."""

import json
from collections.abc import Mapping

from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank
from logitlab.build.handout.notebook import notebook_files
from logitlab.build.handout.practice import practice_files
from logitlab.build.handout.setup import set_up
from logitlab.kit import public
from logitlab.kit.environment.libraries import installed_versions
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code
from logitlab.support.files import files_in

_KIT_OF_THE_CLONE = b'''\
"""In a clone, all handouts share one kit. `logitlab release` makes a handout that holds its own."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parents[2].parent / "autograder" / "logitlab" / "kit")]
if not Path(__path__[0]).is_dir():
    raise ImportError(
        "This handout works only inside its clone of logitlab. Move it back, or use one that "
        "`logitlab release` has made."
    )
'''


def handout_files(
    bank: Bank,
    points: Mapping[str, float] | None = None,
    time_factor: float = 1.0,
    *,
    in_clone: bool = False,
) -> dict[str, bytes]:
    """Return all the files of a handout, by their paths in it.

    `points` holds what an instructor has made some or all of the questions worth. A released
    handout holds a copy of the kit, and pins each library to the version installed here. One that
    is `in_clone` imports the clone's kit, pins nothing, and has no drills.
    """
    setup = set_up(bank, in_clone=in_clone)
    if in_clone:
        kit, practice, versions = {"labkit/__init__.py": _KIT_OF_THE_CLONE}, {}, {}
    else:
        kit = files_in(paths.PACKAGE / "kit", "labkit")
        practice = practice_files(bank.folder)
        versions = installed_versions(bank.libraries.names)
    notebook = notebook_files(bank, points or {}, time_factor, setup, has_drills=bool(practice))
    cells = json.loads(notebook[f"{bank.assignment}.ipynb"])["cells"]
    code = (Code("", "".join(cell["source"])) for cell in cells if cell["cell_type"] == "code")
    shown = {statement.code.source for statement in Program(code).statements}
    # `handout_code` has the answers of left-out questions. Keep only those that the notebook shows.
    bank = replace(bank, handout_code=[source for source in bank.handout_code if source in shown])
    cases = _public_cases(bank, time_factor, versions)
    return {
        **notebook,
        **setup.files,
        **bank.data_files,
        **practice,
        **kit,
        f"labkit/{public.FILE_NAME}": public.to_text(cases),
    }


def _public_cases(bank: Bank, time_factor: float, versions: dict[str, str]) -> public.PublicCases:
    """Return the part of the bank that a handout's check cells get."""
    kinds = bank.automatic(time_factor)
    return public.PublicCases(
        bank.assignment,
        questions={name: kind.public() for name, kind in kinds.items()},
        written=list(bank.rubrics),
        handout_code=bank.handout_code,
        data_files=list(bank.data_files),
        libraries=bank.libraries,
        time_factor=time_factor,
        versions=versions,
    )
