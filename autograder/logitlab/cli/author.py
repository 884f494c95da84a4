"""Commands for whoever changes the course."""

from typing import Annotated

import typer

from logitlab import paths

commands = typer.Typer()

Assignments = Annotated[
    list[str] | None, typer.Argument(metavar="[HW]...", help="hw1 to hw6. All, if none is given.")
]


def _chosen(typed: list[str] | None) -> list[str]:
    return [paths.assignment_named(name) for name in typed or paths.course_questions()]


@commands.command()
def build(
    assignments: Assignments = None,
    redraw: Annotated[bool, typer.Option("--redraw", help="Also redraw unchanged checks.")] = False,
) -> None:
    """Remake case banks and handouts after a change to the course."""
    from logitlab.build.course import rebuild

    for assignment in _chosen(assignments):
        rebuild(assignment, redraw=redraw)
        print(f"Built {assignment}.")


@commands.command()
def verify(
    assignments: Assignments = None,
    seed: Annotated[int, typer.Option(help="Draw and verify other cases than the stored.")] = 0,
) -> None:
    """Prove that right answers get full marks and known mistakes are named."""
    from logitlab.build.course import verify_all

    failed = False
    for proof in verify_all(_chosen(assignments), seed):
        failed |= bool(proof.problems)
        print(
            f"{'✗' if proof.problems else '✓'} {proof.assignment}  {proof.cases} cases, "
            f"{proof.mistakes} known mistakes, {proof.right_answers} other right answers"
        )
        for problem in proof.problems:
            print(f"  {problem}")
    raise typer.Exit(int(failed))
