"""Commands for instructors."""

import typer

commands = typer.Typer()
