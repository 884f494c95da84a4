"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

CONFIG_NAME = "course.toml"

Assignment = Annotated[str, typer.Argument(metavar="NAME", help="The assignment.")]
Graded = Annotated[Path, typer.Argument(metavar="DIR", help="The --out of `logitlab grade`.")]
Config = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help=f"Your settings. By default {CONFIG_NAME}, if it is here."),
]


def find_config(path: Path | None) -> Path | None:
    """Return the path given by --config, or else the current folder's course.toml, or None."""
    if path:
        return path
    return Path(CONFIG_NAME) if Path(CONFIG_NAME).exists() else None


def settings_line(config: Path | None) -> str:
    """Return the line that tells the user which course.toml a command uses."""
    if config is None:
        return f"No {CONFIG_NAME}: default points, no late policy."
    return f"Settings: {config.absolute()}"
