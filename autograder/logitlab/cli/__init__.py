"""The command line. Each command imports what it needs when it runs, so `--help` is instant."""

import sys

import typer

from logitlab.cli import author, instructor, release, student
from logitlab.errors import UserError

app = typer.Typer(
    help="An autograded course on logistic regression and model selection.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (student, release, instructor, author):
    app.add_typer(group.commands)


def main() -> None:
    try:
        app()
    except UserError as error:
        print(f"logitlab: {error}", file=sys.stderr)
        sys.exit(2)
