"""Commands for whoever changes the course."""

from pathlib import Path
from typing import Annotated

import typer

from logitlab.assignment import paths
from logitlab.cli.options import Assignment, Config, find_config
from logitlab.support.errors import UserError

commands = typer.Typer()

Assignments = Annotated[
    list[str] | None,
    typer.Argument(metavar="[NAME]...", help="By default your own or, if you have none, all."),
]


def _chosen_assignments(typed: list[str] | None, own: Path) -> dict[str, Path]:
    """Return the folders of the named assignments. With no names: the author's own, or else all."""
    known = paths.assignments(own)
    names = typed or [name for name, folder in known.items() if folder.parent == own] or known
    return {name.lower(): paths.assignment_folder(name, own) for name in names}


@commands.command()
def new(
    assignment: Assignment,
    original: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="NAME", help="An assignment to copy, or otter's master.ipynb."
        ),
    ] = None,
    config: Config = None,
) -> None:
    """Start an assignment of your own, in solutions/ beside course.toml."""
    from logitlab.build.starting import start_assignment
    from logitlab.kit.plain_data.printing import printable

    folder, notes = start_assignment(assignment, paths.own_solutions(find_config(config)), original)
    if notes:
        print("Not as under otter:", *map(printable, notes), sep="\n  ")
    print(f"Wrote {folder}. After any change to it, run:")
    print(f"  logitlab build {folder.name}\n  logitlab verify {folder.name}")


@commands.command()
def build(
    assignments: Assignments = None,
    redraw: Annotated[bool, typer.Option("--redraw", help="Also redraw unchanged checks.")] = False,
    config: Config = None,
) -> None:
    """Draw an assignment's cases after a change to it."""
    from logitlab.build.assignments import build as build_one

    own = paths.own_solutions(find_config(config))
    for name, folder in _chosen_assignments(assignments, own).items():
        build_one(folder, redraw=redraw)
        print(f"Built {name}.")


@commands.command()
def verify(
    assignments: Assignments = None,
    seed: Annotated[int, typer.Option(help="Draw and verify other cases than the stored.")] = 0,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on advice too.")] = False,
    drills: Annotated[
        bool, typer.Option("--drills", help="Only test the drills, and show their figures.")
    ] = False,
    drill: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only test this drill, and show a problem.")
    ] = None,
    config: Config = None,
) -> None:
    """Prove that the lesson runs, right answers get full marks and known mistakes are named."""
    from logitlab.build.assignments import verify_all

    own, failed = paths.own_solutions(find_config(config)), False
    folders = _chosen_assignments(assignments, own)
    if drills or drill:
        raise typer.Exit(int(_verify_drills(folders, drill, seed, strict)))
    for report in verify_all(list(folders), own, seed):
        is_failed = bool(report.problems or (strict and report.advice))
        failed |= is_failed
        print(
            f"{'✗' if is_failed else '✓'} {report.assignment}  {report.cases} cases, "
            f"{report.mistakes} known mistakes, {report.right_answers} other right answers"
            + (f", drills: {report.drills}" if report.drills else "")
        )
        for line in [*report.problems, *(f"Advice on {advice}" for advice in report.advice)]:
            print(f"  {line}")
    raise typer.Exit(int(failed))


def _verify_drills(folders: dict[str, Path], only: str | None, seed: int, strict: bool) -> bool:
    """Test the folders' drills, or `only` one, and print their figures.

    Return whether any failed.
    """
    from logitlab.authoring.drills import load_drill
    from logitlab.build.drill_stress import preview, stress_test

    chosen = [
        (folder, name)
        for folder in folders.values()
        for name in paths.drills_in(folder)
        if only in (None, name)
    ]
    if not chosen:
        raise UserError(f"There is no drills/{only or '*'}.py in {', '.join(folders)}.")
    failed = False
    for folder, name in chosen:
        drill = load_drill(folder, name)
        found = stress_test(drill)
        is_failed = bool(found.problems or (strict and found.advice))
        failed |= is_failed
        if only and found.variants:
            print(preview(drill.problem(seed, "practice")), end="\n\n")
        print(f"{'✗' if is_failed else '✓'} {found.drill}  {found if found.variants else ''}")
        for line in [*found.problems, *(f"Advice: {advice}" for advice in found.advice)]:
            print(f"  {line}")
    return failed
