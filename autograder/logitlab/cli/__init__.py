"""The command line. Start at `instructor.grade`.

The commands are in student.py, instructor.py, team.py, quiz.py, author.py and site.py, and a
command's docstring is its --help. summaries.py words what the commands on a class print.

This is the top layer: it may import any package, and none imports it. Each command imports what it
needs when it runs, so `--help` is instant.
"""

import atexit
import gc
import sys
from io import TextIOWrapper

import typer

from logitlab.cli import author, instructor, quiz, site, student, team
from logitlab.kit.environment.machine_fault import MachineFault, is_shortage
from logitlab.support.errors import UserError
from logitlab.support.garbage import collect_garbage_rarely

app = typer.Typer(
    help="An autograded course on logistic regression and model selection.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (student, instructor, quiz, team, site, author):
    app.add_typer(group.commands)


def main() -> None:
    """Run the command.

    A `UserError` or a fault of the machine ends it with a message and code 2.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every terminal has every character
    # Where JupyterLab is installed, nbformat would spend seconds on importing this parser of URLs.
    # None in `sys.modules` makes that import fail, and it goes on without.
    vars(sys)["modules"].setdefault("rfc3987_syntax", None)
    collect_garbage_rarely()
    atexit.register(gc.freeze)  # and not at all on the way out
    try:
        app()
    except UserError as error:
        print(f"logitlab: {error}", file=sys.stderr)
        sys.exit(2)
    except (MachineFault, OSError) as error:
        if isinstance(error, OSError) and not is_shortage(error):
            raise
        print(f"logitlab: {error}\nMend that, and run the command again.", file=sys.stderr)
        sys.exit(2)
