"""Commands for paper quizzes: print one, and grade its typed answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from logitlab.cli.opening import open_for_command
from logitlab.cli.options import CONFIG_NAME, Config, find_config, settings_line
from logitlab.support.errors import UserError
from logitlab.support.files import quote_for_shell

if TYPE_CHECKING:
    from logitlab.quizzes.stored import Quiz

commands = typer.Typer()

MAX_SHEETS = 5000
MIN_SECRET_SEED = 10**6  # a student could try every smaller one against their own sheet


@commands.command()
def quiz(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A name for it, such as quiz1.")],
    sheets: Annotated[
        int, typer.Option(min=1, max=MAX_SHEETS, metavar="N", help="How many, with some to spare.")
    ],
    homework: Annotated[
        list[str] | None, typer.Argument(metavar="HW...", help="Whose drills it draws from.")
    ] = None,
    make_up: Annotated[
        bool, typer.Option("--make-up", help="Add new sheets to a quiz that has been printed.")
    ] = False,
    config: Config = None,
) -> None:
    """Draw a ten-minute paper quiz: numbered sheets, each different, with a key."""
    from logitlab.assignment import paths
    from logitlab.quizzes import drawing, folder

    name, config = name.lower(), find_config(config)
    print(settings_line(config))
    folder.check_quiz_name(name, config)
    topics = sorted({typed.lower() for typed in homework or []}, key=paths.course_order)
    root, old = paths.quiz_folder(config, name), folder.stored_quiz(config, name)
    if old and not make_up:
        for path in folder.write_missing(root, old):
            print(f"Wrote {path} again, since it was missing.")
        raise UserError(
            f"{name} already has {len(old.sheets)} sheets, in {root}, so none were drawn. For more "
            "sheets, add --make-up. For another quiz, choose another name."
        )
    if make_up and old is None:
        raise UserError(f"There is no quiz in {root} to make up for. Leave out --make-up.")
    if old and topics and topics != old.homework:
        raise UserError(f"{name} is on {' '.join(old.homework)}, and so is its make-up.")
    if not (old or topics):
        raise UserError(f"Say which homework it is on: logitlab quiz {name} hw1 hw2 --sheets N")
    drills = drawing.Drills(old.homework if old else topics, paths.own_solutions(config))
    if old:
        new = drawing.with_make_up(old, drills, sheets, _secret_seed(config))
    else:
        new = drawing.new_quiz(
            name, drills, sheets, _secret_seed(config), folder.prefixes_in_use(config)
        )
    folder.store(root, new)
    _print_drawn_quiz(
        new, root, unused=[drill for drill in drills.by_name if drill not in new.sources]
    )


def _secret_seed(config: Path | None) -> int:
    """Return the course's seed, or a random one if a student could guess it and print the quiz."""
    import secrets

    from logitlab.policy import load_policy

    if (seed := load_policy(config).seed) >= MIN_SECRET_SEED:
        return seed
    why = "The course's seed is easy to guess" if seed else f"There is no seed in {CONFIG_NAME}"
    print(f"{why}, so these sheets are drawn at random, and cannot be drawn again.")
    return secrets.randbits(128)


def _print_drawn_quiz(drawn: "Quiz", root: Path, unused: Sequence[str]) -> None:
    """Print what was drawn, and what to do next. `unused` are the drills that no place took."""
    from logitlab.quizzes import folder

    new_sheets = drawn.sittings[-1]
    first, last = new_sheets[0].number, new_sheets[-1].number
    print(
        f"{drawn.name}: {len(new_sheets)} sheets, numbered {first} to {last}. Each has "
        f"{len(drawn.places)} problems, for {drawn.minutes} points and about {drawn.minutes} "
        "minutes."
    )
    for place, pool in drawn.places.items():
        print(f"  {place}: one of {', '.join(source.drill for source in pool.sources)}")
    if unused and len(drawn.sittings) == 1:
        print(f"Left out, since no place takes their `minutes`: {', '.join(unused)}")
    print(f"Print on one side: {root / folder.pages_name(len(drawn.sittings) - 1)}")
    print(f"Keep the folder from students. It has the key, {folder.KEY}, and all solutions.")
    print(f"Type the answers into {folder.ANSWERS} or {folder.WORKBOOK}, and then run:")
    print(f"  logitlab grade {drawn.name} {quote_for_shell(root / folder.ANSWERS)} --out DIR")


def is_quiz(name: str, out: Path, config: Path | None) -> bool:
    """Return whether `grade` is asked for a quiz. A class that has been graded knows what it is."""
    from logitlab.classroom.storage.folder import ClassFolder
    from logitlab.classroom.storage.opening import names_a_quiz
    from logitlab.classroom.storage.state_file import load_state

    state, _ = load_state(ClassFolder(out))
    if state and state.assignment == name:
        return state.is_quiz
    return names_a_quiz(name, find_config(config))


def grade_quiz(
    name: str,
    out: Path,
    source: Path | None,
    config: Path | None,
    student: Sequence[str] = (),
    confirm: Sequence[str] = (),
    drop: Sequence[str] = (),
) -> None:
    """Do `logitlab grade` for a quiz. It runs no student's code, and so needs no confinement."""
    from logitlab.classroom.grades.book import load_accounts
    from logitlab.classroom.quiz.grading import choose_quiz, keep_quiz, score_sheets
    from logitlab.classroom.quiz.rows import RowsImport
    from logitlab.classroom.reports.publish import mark_as_shown, publish
    from logitlab.classroom.students.naming import resolve_upload_keys
    from logitlab.classroom.uploads import batch
    from logitlab.cli import summaries
    from logitlab.sheets.quiz_answers import read_answers

    with open_for_command(out, name if source else None, config) as classroom:
        if (state := classroom.state).assignment != name:
            raise UserError(f"{out} holds the grades of {state.assignment}. Use another --out.")
        printed_quiz, accounts = choose_quiz(classroom), load_accounts(classroom)
        rows = read_answers(source, printed_quiz.most_boxes) if source else []
        if source and not (rows or state.refused):
            raise UserError(f"{source} has no answers yet. Type them in, and save it.")
        known = [handin.student for handin in state.handins.values()]
        dropped = resolve_upload_keys(drop, known, accounts)
        keep_quiz(classroom, printed_quiz)
        if source:
            importer = RowsImport(classroom, printed_quiz, accounts)
            keys = importer.take(str(source.resolve()), rows, student, dropped)
        else:
            keys = (resolve_upload_keys(student, known, accounts) or set(state.handins)) - dropped
        batch.drop_uploads(classroom, dropped)
        state.is_finished = False
        classroom.save()
        classroom.add_to_roster()
        changed = score_sheets(classroom, printed_quiz)
        state.is_finished, state.choices = True, classroom.question_settings

        published = publish(classroom, confirm=confirm)
        summaries.print_grading_counts(published, "typed answers", keys, changed)
        from_earlier_runs = 0 if student else len(state.handins.keys() - keys)
        summaries.print_class_status(
            classroom, published, from_earlier_runs, repeats_ineffective_settings=True
        )
        mark_as_shown(classroom, published)
