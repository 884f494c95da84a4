"""What `start` and `check` show."""

import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from logitlab.grading.results import Result
from logitlab.kit.plain_data.printing import printable
from logitlab.render.text import details, heading
from logitlab.study.checking import bank_of
from logitlab.study.drills import has_drills_to_master, mastery_of
from logitlab.study.progress import LessonState, Progress
from logitlab.study.self_marking import passed_after_solution, written_standing
from logitlab.study.terminal import nearby, say
from logitlab.study.workspace import FORMAT, State, Workspace, assignments
from logitlab.support.files import quoted

BAR_WIDTH = 12


def show_welcome(workspace: Workspace, added: list[Path]) -> None:
    folder, suffix = nearby(workspace.root), workspace.read_state().suffix
    if added:
        names = [file.name for file in added if file.suffix == suffix]
        names += ["data files"] if len(names) < len(added) else []
        say(printable(f"✓ Added to {workspace.root}: {', '.join(names)}"))
    else:
        say(printable(f"✓ Nothing is missing from {workspace.root}, so nothing was changed."))
    first = f"{assignments()[0]}/{assignments()[0]}{suffix}"
    # In cmd, `cd` does not change to another drive.
    go = "cd" if workspace.root.drive == Path.cwd().drive else "pushd"
    steps = {"Go to your lessons": f"{go} {quoted(folder)}"} if folder != "." else {}
    if suffix == ".py":
        steps[f"Keep this running while you edit {first}, and save for feedback"] = (
            "logitlab check --watch"
        )
    else:
        if not find_spec("jupyterlab"):
            say("! JupyterLab is missing. Install the package jupyterlab as you did logitlab,")
            say("  in the same environment. Or do without it: logitlab start --scripts")
        jupyter, purpose = _jupyter_command(), "Open the first lesson"
        if sys.platform == "win32" and jupyter.startswith(("'", '"')):
            purpose += ". In PowerShell, type & before this"
        steps[purpose] = f"{jupyter} {first}"
        steps["See your progress, and what to do next"] = "logitlab check"
    steps["When you are stuck"] = "logitlab hint"
    say("\nNext:", "bold")
    for purpose, command in steps.items():  # on lines of their own, since cmd has no comments
        say(f"  {purpose}:", "dim")
        say(printable(f"    {command}"))


def _jupyter_command() -> str:
    """Another Python's Jupyter would start a kernel that has no logitlab."""
    jupyter = shutil.which("jupyter-lab")
    if jupyter and Path(jupyter).is_relative_to(sys.prefix):
        return "jupyter lab"
    return f"{quoted(sys.executable)} -m jupyterlab"


def show_file(file: Path, result: Result) -> None:
    say(printable(f"{bank_of(result.assignment).title}, in {nearby(file)}"), "bold")
    for exercise in result.exercises:
        say(heading(exercise))
        _say_all(details(exercise) + [f"    {line}" for line in exercise.fault.splitlines()])
    shown = [line for exercise in result.exercises for line in details(exercise)]
    _show_rest(result, shown, State(FORMAT))
    passed = sum(exercise.state == "passed" for exercise in result.exercises)
    earned = sum(exercise.earned for exercise in result.exercises)
    possible = sum(e.possible for e in result.exercises if e.fraction is not None)
    say(f"\n{passed} of {len(result.exercises)} pass: {earned:g} / {possible:g} points.", "bold")


def show_progress(progress: Progress) -> None:
    """The course in a line for each lesson, the current one in a few, and one failure in full."""
    width = max(len(bank_of(lesson.assignment).title) for lesson in progress.lessons)
    folded = _untouched_at_the_end(progress)
    for lesson in progress.lessons[: len(progress.lessons) - len(folded)]:
        style = "green" if lesson.is_passed else "" if lesson.has_work else "dim"
        title = bank_of(lesson.assignment).title
        parts = [f"{title:{width}}", _bar(lesson), *_remarks(lesson, progress)]
        say("  ".join(parts), "bold" if lesson is progress.current else style)
    if folded:
        say(f"{folded[0].assignment} to {folded[-1].assignment} are not started.", "dim")
    say()
    if progress.current.result:
        _show_lesson(progress.current, progress.current.result, progress.state)
    name = progress.current.assignment
    if progress.current.is_passed and has_drills_to_master(name, progress.drills):
        say(f"To practise on fresh problems: logitlab drill {name}")
    _show_next(progress)


def _untouched_at_the_end(progress: Progress) -> list[LessonState]:
    """The last lessons that share one line, so that a failure fits on the screen below them."""
    folded: list[LessonState] = []
    for lesson in reversed(progress.lessons):
        is_begun = lesson.has_work or any(_remarks(lesson, progress))
        if is_begun or lesson.result is None or lesson in (progress.current, progress.upcoming):
            break
        folded.insert(0, lesson)
    return folded if len(folded) > 1 and progress.current.has_work else []


def _remarks(lesson: LessonState, progress: Progress) -> Iterator[str]:
    if lesson.result and (helped := passed_after_solution(progress.state, lesson.result)):
        yield f"({len(helped)} after the solution)"
    if mastery := mastery_of(lesson.assignment, progress.drills):
        yield mastery


def _bar(lesson: LessonState) -> str:
    if lesson.result is None or lesson.result.status != "graded":
        return lesson.result.status if lesson.result else "missing"
    passed, total = sum(e.state == "passed" for e in lesson.judged), len(lesson.judged)
    filled = BAR_WIDTH * passed // total
    form = f"  ({lesson.file.name})" if lesson.passed_over and lesson.has_work else ""
    unjudged = len(lesson.exercises) - total
    if unjudged:
        form += f"  ({unjudged} not judged)"
    return f"{'█' * filled}{'░' * (BAR_WIDTH - filled)}  {passed}/{total}{form}"


def _show_lesson(lesson: LessonState, result: Result, state: State) -> None:
    which = ""
    if other := lesson.passed_over:
        why = "was saved earlier" if other.has_work else "has no answers"
        which = f" (not {other.file.name}, which {why})"
    say(printable(f"Read {nearby(lesson.file)}{which}"), "bold")
    if result.status != "graded":
        say(printable(f"! {result.reason}"))
        return
    shown, waiting, helped = [], [], passed_after_solution(state, result)
    for exercise in result.exercises:
        if exercise.state == "not started" and not exercise.notes:
            waiting.append(exercise.name)
            continue
        say(
            heading(exercise)
            + ("  (after you saw the solution)" if exercise.name in helped else "")
        )
        if exercise.state != "failed" or exercise is lesson.next_exercise:
            _say_all(details(exercise))
            shown += details(exercise)
    if waiting:
        say(f"○ not started: {', '.join(waiting)}")
    _show_rest(result, shown, state, with_written=lesson.is_passed)


def _show_rest(
    result: Result, shown: list[str], state: State, *, with_written: bool = True
) -> None:
    for name, answer in result.written.items():
        if answer and (with_written or f"{result.assignment}/{name}" in state.self_marks):
            say(f"? {name}  {written_standing(state, result, name)}")
        elif answer == "" and with_written:
            say(f"○ {name}  not written")
    for error in result.syntax_errors:
        if not any(error in line for line in shown):
            say(f"! {error}")


def _show_next(progress: Progress) -> None:
    current, upcoming = progress.current, progress.upcoming
    if current.is_passed and current.unwritten:
        name = current.unwritten[0]
        step = f"write your answer to {name}, then compare it: logitlab solution {name}"
        if upcoming:
            step += f"\nAfter that comes {upcoming.assignment}."
    elif upcoming is None:
        _show_end(progress.lessons)
        return
    else:
        step = printable(_step_in(upcoming))
    say(f"Next: {step}", "bold")


def _show_end(lessons: list[LessonState]) -> None:
    """Every check passes, but no check sees a blank written answer or a broken line elsewhere."""
    broken = [each.file for each in lessons if each.result and each.result.syntax_errors]
    blank = [f"{each.assignment}/{name}" for each in lessons for name in each.unwritten]
    if not broken and not blank:
        say("✓ Every check of the course passes. Well done!", "bold green")
        return
    say("Every check of the course passes, but something is left.", "bold")
    for file in broken:
        say(printable(f"! Mend the syntax error: logitlab check {quoted(nearby(file))}"))
    if blank:
        say(f"○ not written: {', '.join(blank)}")


def _step_in(lesson: LessonState) -> str:
    file, exercise = nearby(lesson.file), lesson.next_exercise
    if lesson.result is None or exercise is None:
        return f"{lesson.assignment} is missing. Get a fresh copy: logitlab start"
    if lesson.result.status != "graded":
        return f"save {file} again, or move it away and get a fresh copy: logitlab start"
    if exercise.state == "grader fault":
        return f"see what went wrong in the grader: logitlab check {quoted(file)}"
    verb = "mend" if exercise.state == "failed" else "answer"
    return f"{verb} {exercise.name} in {file}. Stuck? logitlab hint"


def _say_all(lines: list[str]) -> None:
    for line in lines:
        say(line)
