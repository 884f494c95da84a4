"""What `start` and `check` show."""

import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from logitlab.grading.results import Result
from logitlab.kit.judging.results import ExerciseResult
from logitlab.kit.plain_data.printing import printable
from logitlab.render.text import as_feedback, details
from logitlab.study.checking import bank_of
from logitlab.study.drills import has_drills_to_master, mastery_of
from logitlab.study.progress import LessonState, Progress
from logitlab.study.self_marking import describe_written_answer, passed_after_solution
from logitlab.study.terminal import STYLES, say, short_path
from logitlab.study.workspace import FORMAT, State, Workspace, assignments
from logitlab.support.files import quote_for_shell

BAR_WIDTH = 12


def show_welcome(workspace: Workspace, added: list[Path]) -> None:
    """Print which files `logitlab start` added, and the commands to run next."""
    folder, suffix = short_path(workspace.root), workspace.read_state().suffix
    if added:
        names = [file.name for file in added if file.suffix == suffix]
        if len(names) < len(added):
            names.append("data files")
        say(printable(f"✓ Added to {workspace.root}: {', '.join(names)}"), "green")
    else:
        say(
            printable(f"✓ Nothing is missing from {workspace.root}, so nothing was changed."),
            "green",
        )
    first = f"{assignments()[0]}/{assignments()[0]}{suffix}"
    # In cmd, `cd` does not change to another drive.
    go = "cd" if workspace.root.drive == Path.cwd().drive else "pushd"
    steps = {"Go to your lessons": f"{go} {quote_for_shell(folder)}"} if folder != "." else {}
    if suffix == ".py":
        steps[f"Keep this running while you edit {first}, and save for feedback"] = (
            "logitlab check --watch"
        )
    else:
        if not find_spec("jupyterlab"):
            say(
                "! JupyterLab is missing. Install the package jupyterlab as you did logitlab,",
                "yellow",
            )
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
    """Return a command that starts this Python's Jupyter. Another's kernel may lack logitlab."""
    jupyter = shutil.which("jupyter-lab")
    if jupyter and Path(jupyter).is_relative_to(sys.prefix):
        return "jupyter lab"
    return f"{quote_for_shell(sys.executable)} -m jupyterlab"


def show_file(file: Path, result: Result) -> None:
    """Print every question's result for one file, and the total."""
    say(printable(f"{bank_of(result.assignment).title}, in {short_path(file)}"), "bold")
    for exercise in result.exercises:
        _show_heading(exercise)
        _say_all(details(exercise) + [f"    {line}" for line in exercise.fault.splitlines()])
    _show_written_and_errors(result, result.exercises, State(FORMAT))
    passed = sum(exercise.state == "passed" for exercise in result.exercises)
    earned = sum(exercise.earned for exercise in result.exercises)
    possible = sum(e.possible for e in result.exercises if e.fraction is not None)
    say(f"\n{passed} of {len(result.exercises)} pass: {earned:g} / {possible:g} points.", "bold")


def show_progress(progress: Progress) -> None:
    """Print a line for each lesson, then the current one with a failure, then the next step."""
    width = max(len(bank_of(lesson.assignment).title) for lesson in progress.lessons)
    collapsed = _untouched_at_the_end(progress)
    for lesson in progress.lessons[: len(progress.lessons) - len(collapsed)]:
        title = bank_of(lesson.assignment).title
        parts = [f"{title:{width}}", _progress_bar(lesson), *_remarks(lesson, progress)]
        say("  ".join(parts), _style_of(lesson, progress))
    if collapsed:
        say(f"{collapsed[0].assignment} to {collapsed[-1].assignment} are not started.", "dim")
    say()
    if progress.current.result:
        _show_lesson(progress.current, progress.current.result, progress.state)
    name = progress.current.assignment
    if progress.current.is_passed and has_drills_to_master(name, progress.drills):
        say(f"To practise on fresh problems: logitlab drill {name}")
    _show_next(progress)


def _style_of(lesson: LessonState, progress: Progress) -> str:
    if lesson is progress.current:
        return "bold"
    if lesson.is_passed:
        return "green"
    return "" if lesson.has_work else "dim"


def _untouched_at_the_end(progress: Progress) -> list[LessonState]:
    """Return the untouched lessons at the course's end, which are to share one line.

    That leaves room on the screen for a failure below them.
    """
    collapsed: list[LessonState] = []
    for lesson in reversed(progress.lessons):
        is_begun = lesson.has_work or any(_remarks(lesson, progress))
        if is_begun or lesson.result is None or lesson in (progress.current, progress.upcoming):
            break
        collapsed.insert(0, lesson)
    return collapsed if len(collapsed) > 1 and progress.current.has_work else []


def _remarks(lesson: LessonState, progress: Progress) -> Iterator[str]:
    """Yield what follows a lesson's bar: passes after seeing a solution, and drills mastered."""
    if lesson.result and (helped := passed_after_solution(progress.state, lesson.result)):
        yield f"({len(helped)} after the solution)"
    if mastery := mastery_of(lesson.assignment, progress.drills):
        yield mastery


def _progress_bar(lesson: LessonState) -> str:
    """Return a lesson's progress bar with its count, or a word for why it was not graded."""
    if lesson.result is None or lesson.result.status != "graded":
        return lesson.result.status if lesson.result else "missing"
    passed, total = sum(e.state == "passed" for e in lesson.judged), len(lesson.judged)
    filled = BAR_WIDTH * passed // total
    form = f"  ({lesson.file.name})" if lesson.other_form and lesson.has_work else ""
    unjudged = len(lesson.exercises) - total
    if unjudged:
        form += f"  ({unjudged} not judged)"
    return f"{'█' * filled}{'░' * (BAR_WIDTH - filled)}  {passed}/{total}{form}"


def _show_lesson(lesson: LessonState, result: Result, state: State) -> None:
    """Print one lesson's questions. Of those that failed, only the next to mend is in full."""
    which = ""
    if other := lesson.other_form:
        why = "was saved earlier" if other.has_work else "has no answers"
        which = f" (not {other.file.name}, which {why})"
    say(printable(f"Read {short_path(lesson.file)}{which}"), "bold")
    if result.status != "graded":
        say(printable(f"! {result.reason}"), "yellow")
        return
    shown_in_full, waiting, helped = [], [], passed_after_solution(state, result)
    for exercise in result.exercises:
        if exercise.state == "not started" and not exercise.notes:
            waiting.append(exercise.name)
            continue
        remark = "  (after you saw the solution)" if exercise.name in helped else ""
        _show_heading(exercise, remark)
        if exercise.state != "failed" or exercise is lesson.next_exercise:
            _say_all(details(exercise))
            shown_in_full.append(exercise)
    if waiting:
        say(f"○ not started: {', '.join(waiting)}", "dim")
    _show_written_and_errors(result, shown_in_full, state, with_written=lesson.is_passed)


def _show_heading(exercise: ExerciseResult, remark: str = "") -> None:
    """Print the line with an exercise's mark and score, in the colour of its state."""
    feedback = as_feedback(exercise)
    say(feedback.heading + remark, STYLES[feedback.state])


def _show_written_and_errors(
    result: Result, shown_in_full: list[ExerciseResult], state: State, *, with_written: bool = True
) -> None:
    """Print the written answers' states, and the syntax errors that no exercise has shown already.

    Without `with_written`, only the answers that the learner has marked are printed.
    """
    for name, answer in result.written.items():
        if answer and (with_written or f"{result.assignment}/{name}" in state.self_marks):
            say(f"? {name}  {describe_written_answer(state, result, name)}", "yellow")
        elif answer == "" and with_written:
            say(f"○ {name}  not written", "dim")
    told = {at for e in shown_in_full if e.state != "passed" for at in e.syntax_errors_told}
    for at, error in enumerate(result.syntax_errors):
        if at not in told:
            say(f"! {error}", "yellow")


def _show_next(progress: Progress) -> None:
    """Print the learner's next step."""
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
        step = printable(_next_step_in(upcoming))
    say(f"Next: {step}", "bold")


def _show_end(lessons: list[LessonState]) -> None:
    """Print the ending once every check passes, with any blank answer or syntax error left."""
    broken = [each.file for each in lessons if each.result and each.result.syntax_errors]
    blank = [f"{each.assignment}/{name}" for each in lessons for name in each.unwritten]
    if not broken and not blank:
        say("✓ Every check of the course passes. Well done!", "bold green")
        return
    say("Every check of the course passes, but something is left.", "bold")
    for file in broken:
        command = f"logitlab check {quote_for_shell(short_path(file))}"
        say(printable(f"! Mend the syntax error: {command}"), "yellow")
    if blank:
        say(f"○ not written: {', '.join(blank)}", "dim")


def _next_step_in(lesson: LessonState) -> str:
    """Return the next step in a lesson that is not passed."""
    file, exercise = short_path(lesson.file), lesson.next_exercise
    if lesson.result is None or exercise is None:
        return f"{lesson.assignment} is missing. Get a fresh copy: logitlab start"
    if lesson.result.status != "graded":
        return f"save {file} again, or move it away and get a fresh copy: logitlab start"
    if exercise.state == "grader fault":
        return f"see what went wrong in the grader: logitlab check {quote_for_shell(file)}"
    verb = "mend" if exercise.state == "failed" else "answer"
    return f"{verb} {exercise.name} in {file}. Stuck? logitlab hint"


def _say_all(lines: list[str]) -> None:
    for line in lines:
        say(line)
