"""The command that hands an assignment to a class."""

from pathlib import Path
from typing import Annotated

import typer

from logitlab import paths
from logitlab.cli.options import Assignment, Config, find_config, settings_line

commands = typer.Typer()


@commands.command()
def release(
    assignment: Assignment,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    config: Config = None,
) -> None:
    """Make the handout, and autograder.zip for Gradescope and otter."""
    from logitlab.hosts.release import make_release

    print(settings_line(find_config(config)))
    for line in make_release(paths.assignment_named(assignment), out, find_config(config)):
        print(line)
