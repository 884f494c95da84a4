"""The command that hands an assignment to a class."""

import typer

commands = typer.Typer()
