"""What a check cell does, in a handout and in self-study. Only the `Assess` step differs."""

import difflib
import time
from collections.abc import Callable
from dataclasses import replace

from ..calling.warning_settings import our_warnings_hidden
from ..environment.libraries import installed_versions
from ..judging.judge import Judge
from ..judging.live import LiveWork
from ..judging.notes import notes_on_empty_helpers, notes_on_misnamed
from ..public import PublicCases
from .display import Feedback
from .forecast import refused_imports, version_risks
from .guide import INTERRUPT, Guide
from .saved_verdicts import MAX_CODE, SavedVerdict, encode_verdict

# Makes the feedback on an answer that is started, and whose cells have all been run.
Assess = Callable[[Judge, LiveWork], Feedback]

_MAX_NAME_SHOWN = 60  # characters of an unknown question's name
_NOT_STARTED = "Put your answer in place of the `...`, run that cell, and check again."
_AFTER_A_TIME_OUT = (
    f"Mend it before you run on, for the cells below call it with no time limit. {INTERRUPT}"
)


def check(name: str, work: LiveWork, guide: Guide, assess: Assess) -> Feedback:
    """Return the feedback on one question, from what the kernel holds now."""
    if name not in work.questions:
        return unknown_question(name, list(work.questions))
    with our_warnings_hidden():
        if obstacle := _why_not_in_kernel(name, work, guide):
            return obstacle
        judge = work.judge_of(name)
        if obstacle := _why_not_ready(judge, work, guide):
            return obstacle
        feedback = assess(judge, work)
        guide.timed_out.pop(name, None)
        if judge.has_run_out_of_time:
            guide.timed_out[name] = work.program.needs([name]).sources
        if feedback.state == "failed":
            advice = [_AFTER_A_TIME_OUT] if judge.has_run_out_of_time else []
            paragraphs = [*feedback.paragraphs, *_notes_on_failed_cells(judge, work), *advice]
            feedback = replace(feedback, paragraphs=paragraphs, png=judge.picture())
        elif not judge.public_failure:
            feedback = _warning_about_grading(judge, work, guide.cases) or feedback
        return replace(feedback, saved_verdict=encode_verdict(verdict_of(judge, work, guide.cases)))


def assess_in_public(judge: Judge, work: LiveWork) -> Feedback:
    """Return the public check's feedback. A failure also names faulty code that the answer uses.

    This is the `Assess` of a handout, which holds only the public cases.
    """
    if not judge.public_failure:
        return judge.feedback([])
    used = work.uses(judge.names)
    notes = notes_on_empty_helpers(work.program, judge.names, work.asked_for)
    for other, kind in work.questions.items():
        if other == judge.question or other not in used or not kind.function_suite:
            continue
        if not work.judge_of(other).is_started:
            notes.append(f"It uses `{other}`, which is not started. Do that one first.")
        elif work.judge_of(other).public_failure:
            notes.append(f"It uses `{other}`, which fails its own check. Mend that one first.")
    return judge.feedback(notes)


def unknown_question(name: str, known: list[str]) -> Feedback:
    """Return the feedback for a name that is no question's, with the names that are `known`."""
    advice = [f"Give the question's name, in quotes. These have checks: {', '.join(known)}."]
    if close := difflib.get_close_matches(name, known, n=1):
        advice.insert(0, f"Do you mean {close[0]}?")
    return Feedback("failed", name[:_MAX_NAME_SHOWN], "has no check", paragraphs=advice)


def _why_not_in_kernel(name: str, work: LiveWork, guide: Guide) -> Feedback | None:
    """Return feedback if the answer's cell has failed or has not been run, and otherwise None."""
    names = work.questions[name].answer_names(name)
    for answer in names:
        if unset := work.history.unset.get(answer):
            headline = "is not checked, because its cell ended in an error"
            return Feedback("failed", name, headline, [unset.error], guide.how_to_mend(unset))
    if names and not any(answer in work.namespace for answer in names):
        advice = ["No cell has set it since the kernel started.", *guide.how_to_define(names)]
        notes = notes_on_misnamed(work.program, name, work.questions)
        return Feedback("not started", name, "is not defined yet", (), notes or advice)
    return None


def _why_not_ready(judge: Judge, work: LiveWork, guide: Guide) -> Feedback | None:
    """Return feedback if the answer is not started, or fails and needs a cell that was not run."""
    name = judge.question
    if not judge.is_started:
        notes = notes_on_misnamed(work.program, name, work.questions)
        return Feedback("not started", name, "not started", (), [*notes, _NOT_STARTED])
    may_lack_names = judge.public_failure and work.questions[name].function_suite
    if may_lack_names and (steps := guide.how_to_define(work.uses([name]))):
        return Feedback("not started", name, "needs a cell that has not been run", (), steps)
    return None


def _notes_on_failed_cells(judge: Judge, work: LiveWork) -> list[str]:
    """Return a sentence for each name that the answer uses, if the student's cell for it failed."""
    return [
        f"It uses `{name}`, whose cell ended in an error ({unset.error}). Mend that cell, and run "
        "it again."
        for name, unset in work.history.unset.items()
        if name in work.uses(judge.names) and work.program.is_own(unset.statement)
    ]


def _refused_modules(judge: Judge, work: LiveWork, cases: PublicCases) -> str:
    """Return the answer's imports that the grader refuses, as "a and b", or "" if none."""
    statements = work.program.needs(judge.names).statements
    return " and ".join(refused_imports(statements, cases.libraries.modules))


def _warning_about_grading(judge: Judge, work: LiveWork, cases: PublicCases) -> Feedback | None:
    """Return a warning if an answer that passes here may fail when graded, and otherwise None."""
    name, statements = judge.question, work.program.needs(judge.names).statements
    if modules := _refused_modules(judge, work, cases):
        advice = f"It works here, but the grader refuses {modules}. Write it without."
        return Feedback("warning", name, f"uses {modules}", paragraphs=[advice])
    if failed := _notes_on_failed_cells(judge, work):
        return Feedback("warning", name, "works here, but with older code", (), failed)
    if risks := version_risks(cases.versions, statements, judge.deprecation_warnings()):
        return Feedback("warning", name, "works here, but may not when graded", (), risks)
    return None


def verdict_of(judge: Judge, work: LiveWork, cases: PublicCases) -> SavedVerdict:
    """Return the public check's verdict, with the code behind the answer, for the notebook."""
    code = _last_statements(judge, work)
    passes_here = judge.is_started and not judge.public_failure
    passed = passes_here and not _refused_modules(judge, work, cases)
    versions = installed_versions(cases.libraries.names)
    verdict = SavedVerdict(judge.question, passed, code, versions, time=time.time())
    return judge.with_answer_saved(verdict) if passed else verdict


def _last_statements(judge: Judge, work: LiveWork) -> dict[str, str]:
    """Return the source that last set the answer and each name it uses, as far as there is room."""
    code, room = {}, MAX_CODE
    for name in dict.fromkeys([*judge.names, *sorted(work.uses(judge.names))]):
        if bindings := work.program.bindings(name):
            source = bindings[-1].code.source
            room -= len(source)
            if room > 0:
                code[name] = source
    return code
