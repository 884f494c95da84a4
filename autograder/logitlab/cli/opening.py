"""Open a class folder for one command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from logitlab.cli.options import find_config, settings_line
from logitlab.support.errors import UserError

if TYPE_CHECKING:
    from logitlab.classroom.storage.opening import OpenClass


@contextmanager
def open_for_command(
    root: Path, assignment: str | None, config: Path | None, usage: str = ""
) -> Iterator["OpenClass"]:
    """Open a class, print which settings it uses, and print its notes when the block ends.

    With an `assignment`, the folder may be new. `usage` is shown if `root` is a file.
    """
    from logitlab.classroom.storage.folder import ClassFolder
    from logitlab.classroom.storage.opening import open_class
    from logitlab.cli import summaries

    if assignment is None and root.is_file():
        ending = f": {usage}" if usage else "."
        raise UserError(f"{root} is a file. The graded folder comes first{ending}")
    with open_class(ClassFolder(root), assignment, config, find_config(None)) as classroom:
        print(settings_line(classroom.config))
        try:
            yield classroom
        finally:
            summaries.print_notes(classroom)
