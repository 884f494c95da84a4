"""Commands for students."""

import typer

commands = typer.Typer()
