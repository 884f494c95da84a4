"""Make one assignment's handout and autograder.zip under an instructor's course.toml."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank
from logitlab.assignment.digests import digest
from logitlab.build.assignments import course_bank
from logitlab.build.handout.files import handout_files
from logitlab.build.handout.notebook import supplied_questions
from logitlab.build.handout.setup import python_notices
from logitlab.build.verify import model_problems
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.hosts.autograder_zip import autograder_zip, in_folder, zip_files
from logitlab.hosts.bundle import BANK, autograded_points
from logitlab.hosts.release_folder import write_release
from logitlab.hosts.runner import seconds_for_all
from logitlab.intake import read_document
from logitlab.intake.submission import Document
from logitlab.kit.source.program import Program
from logitlab.policy import Policy, Rules
from logitlab.sheets.course_settings import policy_for
from logitlab.support.errors import UserError
from logitlab.support.files import write_atomically

# Gradescope's timeout and memory.
DEFAULT_MINUTES, MAX_MINUTES = 10, 40
DEFAULT_MEMORY_MB = 768
FITTING_MEMORY_MB = 300  # up to this limit for a student's code, grading fits the default
# How often the grader was seen to wait out a function's time limit, if it alone hangs or all do.
WAITS_IF_ONE_HANGS, WAITS_IF_ALL_HANG = 8, 4


def make_release(assignment: str, out: Path, config: Path | None) -> list[str]:
    """Write the handout and autograder.zip into `out`, and return the lines to tell the instructor.

    `config` is the course.toml, if there is one.
    """
    policy, own = policy_for(assignment, config), paths.own_solutions(config)
    names, rules = paths.course_names(own), policy.for_assignment(assignment)
    whole = bank_for_course(assignment, policy, config, policy.seed)
    bank = whole.with_settings(rules.settings.leave_out, rules.settings.any_edition)
    points = rules.max_points(bank.points)

    handout = handout_files(bank, points, policy.limits.time_factor)
    passed_blank = try_out_handout(bank, policy, handout[f"{assignment}.ipynb"])
    files = in_folder("student", handout)
    files[f"{assignment}-student.zip"] = zip_files(in_folder(assignment, handout))
    files["autograder.zip"] = autograder_zip(
        whole, policy, names | {assignment: sorted(bank.answer_names)}
    )
    earlier = _back_up_earlier_release(out, files["autograder.zip"])
    write_release(out, files)

    autograded = autograded_points(bank)
    written = ", ".join(f"{name} ({p:g})" for name, p in points.items() if name not in autograded)
    lines = []
    if not bank.folder.is_relative_to(paths.SOLUTIONS):
        lines.append(f"Assignment: {bank.folder}")
    lines += [
        f"Hand out {out / f'{assignment}-student.zip'}, which holds {out / 'student'}.",
        f"Give {out / 'autograder.zip'} to Gradescope or otter, and never to students.",
        f"Autograder points: {sum(points[name] for name in autograded):g}.",
    ]
    if written:
        lines.append(f"To mark by hand: {written}.")
    if given := ", ".join(supplied_questions(bank)):
        lines.append(f"Left out, but later cells need them, so their answers are given: {given}.")
    if earlier:
        lines.append(f"The release that was here is kept as {earlier}, for `grade --release`.")
    lines += [f"{name}: the untouched handout passes its tests." for name in passed_blank]
    return [*lines, *_advice_on_settings(policy, bank)]


def bank_for_course(assignment: str, policy: Policy, config: Path | None, seed: int) -> Bank:
    """Return the assignment's bank for this seed, before `leave_out` is applied.

    Raise `UserError` if course.toml names an assignment or a question that does not exist.
    """
    own = paths.own_solutions(config)
    if strays := policy.stray_assignments([*paths.assignments(own), *paths.quizzes(config)]):
        raise UserError(f"{config}: {strays[0]}")
    whole = course_bank(assignment, seed, own)
    policy.for_assignment(assignment).refuse_stray_names(list(whole.points), config)
    return whole


def try_out_handout(bank: Bank, policy: Policy, notebook: bytes) -> list[str]:
    """Grade the model answers and the untouched handout, under the class's own limits.

    Raise `UserError` if a model answer loses points, or if the handout gives an answer away.
    Otherwise return the questions that the untouched handout passes without holding their answers.
    """
    untouched = read_document(f"{bank.assignment}.ipynb", notebook)
    assert isinstance(untouched, Document)
    factor = policy.limits.time_factor
    with open_sandbox(must_confine=False, memory_mb=policy.limits.memory_mb) as sandbox:
        problems = list(model_problems(SubmissionGrader(bank, sandbox, factor, explains=False)))
        # With no code known as the handout's, none of its cells is skipped.
        grader = SubmissionGrader(replace(bank, handout_code=[]), sandbox, factor, explains=False)
        passed = _questions_passed(grader, untouched)
    problems += [
        f"{name}: the untouched handout earns full marks"
        for name in passed
        if bank.question(name).model_answer and not grader.kinds[name].may_pass_unanswered
    ]
    if problems:
        listed = "".join(f"\n  {problem}" for problem in problems)
        raise UserError(f"{bank.assignment} is not released:{listed}")
    return passed


def _questions_passed(grader: SubmissionGrader, untouched: Document) -> list[str]:
    """Return the questions on which the untouched handout earns full marks."""
    if any(kind.has_own_run for kind in grader.kinds.values()):  # one run serves all of those
        results = grader.grade(untouched).exercises
    else:  # only a question whose answer the handout sets is worth a run
        program, results = Program(untouched.code), []
        for name, kind in grader.kinds.items():
            if any(program.bindings(answer) for answer in kind.answer_names(name)):
                results += grader.grade(untouched, only=name).exercises
    return [result.name for result in results if result.state == "passed"]


def _back_up_earlier_release(out: Path, new: bytes) -> Path | None:
    """Copy the autograder.zip in `out` if its bank differs from `new`'s, and return the copy.

    Students may have that release's handout, so it may still be needed for grading.
    """

    def bank_in(data: bytes) -> bytes:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return archive.read(BANK.as_posix())

    with suppress(OSError, KeyError, zipfile.BadZipFile):
        old = (out / "autograder.zip").read_bytes()
        if bank_in(old) != bank_in(new):
            backup = out / "earlier" / f"autograder-{digest(old)[:8]}.zip"
            write_atomically(backup, old)
            return backup
    return None


def _advice_on_settings(policy: Policy, bank: Bank) -> Iterator[str]:
    """Yield what the instructor should know of course.toml, or should set on Gradescope."""
    rules = policy.for_assignment(bank.assignment)
    if unscored := [name for name in bank.points if rules.settings.points.get(name) == 0]:
        yield f"In the handout, for no points: {', '.join(unscored)}. To drop one, use `leave_out`."
    yield from python_notices(bank)
    if not policy.seed:
        yield "With seed 0, the hidden cases are the public ones. Set a `seed` in course.toml."
    if not_applied := list(_settings_gradescope_cannot_apply(rules, bank)):
        yield "Gradescope cannot apply these. For them, give its export to `logitlab grade`:"
        yield from (f"  {line}" for line in not_applied)
    if policy.limits.time_factor > 1:
        minutes = min(DEFAULT_MINUTES * policy.limits.time_factor, MAX_MINUTES)
        yield f"Set Gradescope's timeout to at least {minutes:g} minutes. It allows {MAX_MINUTES}."
    if policy.limits.memory_mb > FITTING_MEMORY_MB:
        needed = DEFAULT_MEMORY_MB + policy.limits.memory_mb - FITTING_MEMORY_MB
        yield f"Give Gradescope's container {needed} MB of memory or more."
    if not _hangs_fit_half_a_cpu(bank, policy.limits.time_factor):
        yield (
            "Give Gradescope's container 1 CPU or more. On its default half, an answer that hangs "
            "can use up the time, which leaves exercises without a score."
        )


def _hangs_fit_half_a_cpu(bank: Bank, time_factor: float) -> bool:
    """Return whether grading would end in time on half a CPU, even if answers never return."""
    limits = [
        kind.function_suite.seconds
        for kind in bank.automatic(time_factor).values()
        if kind.function_suite
    ]
    waited = max(WAITS_IF_ONE_HANGS * max(limits, default=0), WAITS_IF_ALL_HANG * sum(limits))
    return 2 * waited < seconds_for_all(time_factor)  # on half a CPU, a limit lasts twice as long


def _settings_gradescope_cannot_apply(rules: Rules, bank: Bank) -> Iterator[str]:
    """Yield a line for each setting that autograder.zip leaves out, or applies only in part."""
    settings, autograded = rules.settings, autograded_points(bank).keys()
    overridden = {name for entry in settings.overrides.values() for name in entry}
    if names := sorted(overridden - autograded):
        yield f"Overrides of {', '.join(names)} are not in the zip."
    if names := sorted(set(settings.full_credit) & bank.points.keys() - autograded):
        yield f"`full_credit` for {', '.join(names)}, which staff mark there."
    if rules.takes_slip_days:
        yield "Slip days, since it sees one assignment. So the zip takes off no late penalty."
    elif rules.late.costs_points and not settings.due:
        table = rules.table_name()
        yield f"The late policy: {table} has no `due`, so hand-in times cost no penalty."
    elif rules.late.costs_points:
        yield "Late penalties on written marks. They come off the autograded points only."
    if settings.excused:
        yield "`excused`: those students get a score like any other."
    if settings.recover is not None:
        yield "`recover`: a revision replaces the first score in full."
    if settings.groups:
        yield "The list of `groups`: only Gradescope's own groups count."
