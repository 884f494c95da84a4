"""Commands for students."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from logitlab.support.errors import UserError

commands = typer.Typer()

DEFAULT_WORKSPACE = Path("logitlab-course")


@commands.command()
def start(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DIR]", help=f"By default the workspace you are in, or {DEFAULT_WORKSPACE}."
        ),
    ] = None,
    scripts: Annotated[
        bool | None,
        typer.Option(
            "--scripts/--notebooks",
            help="Lessons as .py files for an editor, or as notebooks (the default).",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Make a workspace for self-study, or add what one lacks. Never overwrites."""
    from logitlab.study.lessons import add_lessons
    from logitlab.study.views import show_welcome
    from logitlab.study.workspace import Workspace

    workspace = Workspace.around(Path()) if folder is None else None
    workspace = workspace or Workspace((folder or DEFAULT_WORKSPACE).resolve())
    suffix: Literal[".ipynb", ".py"] | None = None  # neither option was given
    if scripts is not None:
        suffix = ".py" if scripts else ".ipynb"
    added = add_lessons(workspace, suffix)
    show_welcome(workspace, added)


@commands.command()
def check(
    file: Annotated[
        Path, typer.Argument(metavar="[FILE]", help="A notebook or script.", show_default=False)
    ] = Path(),
    watch: Annotated[bool, typer.Option("--watch", help="Check again at every save.")] = False,
) -> None:
    """Run every check on your own work: a file, or the workspace you are in."""
    from logitlab.study import reports

    raise typer.Exit(0 if reports.check(file, watch=watch) else 1)


@commands.command()
def hint(
    exercise: Annotated[
        str | None,
        typer.Argument(metavar="[EXERCISE]", help="By default the one that `check` says is next."),
    ] = None,
    step: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Show the first N hints instead.")
    ] = None,
) -> None:
    """Show the next hint: the idea, the formula, the shape of the code, and then your own line."""
    from logitlab.study import hints
    from logitlab.study.checking import Checker
    from logitlab.study.progress import read_lesson_state, read_progress
    from logitlab.study.terminal import busy
    from logitlab.study.workspace import Workspace

    workspace = Workspace.around(Path())
    lesson = workspace.assignment_at(Path()) if workspace else None
    if exercise is None:
        if workspace is None:
            raise UserError("Outside a workspace, name the exercise: `logitlab hint NAME`.")
        with Checker() as checker, busy():
            exercise = read_progress(workspace, checker, lesson).next_question
        if exercise is None:
            raise UserError("No question is waiting for an answer. Name one to see its hints.")
    assignment, question = hints.find_question(exercise, lesson)
    if workspace and question.is_function:
        with Checker() as checker, busy():
            results = read_lesson_state(workspace, checker, assignment).exercises
        failure = next((result.failure for result in results if result.name == question.name), None)
        question = hints.with_edit_hints(question, failure)
    if workspace and step is None:
        hints.show_hints(
            question, hints.record_hint_seen(workspace, assignment, question), "run this again"
        )
    else:
        step = step or 1
        hints.show_hints(question, step, f"logitlab hint {question.name} --step {step + 1}")


@commands.command()
def solution(exercise: Annotated[str, typer.Argument(metavar="EXERCISE")]) -> None:
    """Show a model answer, a written question's response and rubric, or a helper's code."""
    from logitlab.study import hints, self_marking, solutions
    from logitlab.study.workspace import Workspace

    workspace = Workspace.around(Path())
    lesson = workspace.assignment_at(Path()) if workspace else None
    try:
        assignment, question = hints.find_question(exercise, lesson)
    except UserError:
        if solutions.show_ungraded_code(exercise, lesson):
            return
        raise
    solutions.show_solution(assignment, question)
    if workspace:
        if not question.is_automatic:
            self_marking.show_how_to_mark(f"logitlab self-mark {question.name} 1 2")
        self_marking.note_solution_seen(workspace, assignment, question)


@commands.command()
def self_mark(
    exercise: Annotated[str, typer.Argument(metavar="EXERCISE")],
    items: Annotated[
        list[int] | None,
        typer.Argument(metavar="ITEM...", help="The rubric's items that you meet, or 0 for none."),
    ] = None,
) -> None:
    """Mark your own written answer against the rubric that `solution` shows."""
    from logitlab.study.hints import find_question
    from logitlab.study.self_marking import mark_own_answer
    from logitlab.study.workspace import Workspace

    workspace = Workspace.around(Path())
    lesson = workspace.assignment_at(Path()) if workspace else None
    mark_own_answer(workspace, *find_question(exercise, lesson), items or [])


@commands.command()
def drill(
    lesson: Annotated[
        str | None,
        typer.Argument(
            metavar="[HW]",
            help="A lesson, or one drill as HW/NAME. By default the lesson whose folder you are "
            "in, or else all that you have practised.",
        ),
    ] = None,
    mastery: Annotated[
        bool, typer.Option("--mastery", help="Only show what you have mastered.")
    ] = False,
) -> None:
    """Practise on fresh problems. Misses come back until you have mastered them."""
    from logitlab.assignment import paths
    from logitlab.study import drills

    drills.drill(lesson, paths.own_solutions(None), only_mastery=mastery)
