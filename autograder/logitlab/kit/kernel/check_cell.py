"""What a check cell does, in a handout and in self-study. Only the `Assess` step differs."""

import difflib
import time
import warnings
from collections.abc import Callable
from dataclasses import replace

from ..environment.libraries import installed_versions
from ..judging.judge import Judge
from ..judging.live import LiveWork
from ..judging.notes import empty_helpers, misnamed
from ..public import PublicCases
from .display import Feedback
from .forecast import lacking, version_risks
from .guide import INTERRUPT, Guide
from .saved_verdicts import MAX_CODE, SavedVerdict, stored

# Words the outcome of an answer that is started, and whose cells have all been run.
Assess = Callable[[Judge, LiveWork], Feedback]

_NOT_STARTED = "Put your answer in place of the `...`, run that cell, and check again."
_AFTER_A_TIME_OUT = (
    f"Mend it before you run on, for the cells below call it with no time limit. {INTERRUPT}"
)


def check(name: str, work: LiveWork, guide: Guide, assess: Assess) -> Feedback:
    """The feedback on one question, from what the kernel holds now."""
    if name not in work.questions:
        return unknown_question(name, list(work.questions))
    with warnings.catch_warnings(action="ignore"):  # the student may have made them errors
        if obstacle := _not_in_kernel(name, work, guide):
            return obstacle
        judge = work.judge_of(name)
        if obstacle := _not_ready(judge, work, guide):
            return obstacle
        feedback = assess(judge, work)
        guide.endless.pop(name, None)
        if judge.has_run_out_of_time:
            guide.endless[name] = work.program.needs([name]).sources
        if feedback.state == "failed":
            advice = [_AFTER_A_TIME_OUT] if judge.has_run_out_of_time else []
            paragraphs = [*feedback.paragraphs, *_failed_helpers(judge, work), *advice]
            feedback = replace(feedback, paragraphs=paragraphs, png=judge.picture())
        elif not judge.public_failure:
            feedback = _forecast(judge, work, guide.cases) or feedback
        return replace(feedback, saved_verdict=stored(verdict_of(judge, work, guide.cases)))


def assess_in_public(judge: Judge, work: LiveWork) -> Feedback:
    """The `Assess` of a handout, which holds only the public cases."""
    if not judge.public_failure:
        return judge.feedback([])
    used = work.uses(judge.names)
    notes = empty_helpers(work.program, judge.names, work.asked_for)
    for other, kind in work.questions.items():
        if other == judge.question or other not in used or not kind.called:
            continue
        if not work.judge_of(other).is_started:
            notes.append(f"It uses `{other}`, which is not started. Do that one first.")
        elif work.judge_of(other).public_failure:
            notes.append(f"It uses `{other}`, which fails its own check. Mend that one first.")
    return judge.feedback(notes)


def unknown_question(name: str, known: list[str]) -> Feedback:
    """The answer to a name that is no question's."""
    advice = [f"Give the question's name, in quotes. These have checks: {', '.join(known)}."]
    if close := difflib.get_close_matches(name, known, n=1):
        advice.insert(0, f"Do you mean {close[0]}?")
    return Feedback("failed", name[:60], "has no check", paragraphs=advice)


def _not_in_kernel(name: str, work: LiveWork, guide: Guide) -> Feedback | None:
    """Why the kernel does not hold the answer that the student sees on the screen."""
    names = work.questions[name].answer_names(name)
    for answer in names:
        if unset := work.history.unset.get(answer):
            headline = "is not checked, because its cell ended in an error"
            return Feedback("failed", name, headline, [unset.error], guide.to_mend(unset))
    if names and not any(answer in work.namespace for answer in names):
        advice = ["No cell has set it since the kernel started.", *guide.to_define(names)]
        notes = misnamed(work.program, name, work.questions)
        return Feedback("not started", name, "is not defined yet", (), notes or advice)
    return None


def _not_ready(judge: Judge, work: LiveWork, guide: Guide) -> Feedback | None:
    """Why a verdict would say nothing about the answer itself."""
    name = judge.question
    if not judge.is_started:
        notes = misnamed(work.program, name, work.questions)
        return Feedback("not started", name, "not started", (), [*notes, _NOT_STARTED])
    may_lack_names = judge.public_failure and work.questions[name].called
    if may_lack_names and (steps := guide.to_define(work.uses([name]))):
        return Feedback("not started", name, "needs a cell that has not been run", (), steps)
    return None


def _failed_helpers(judge: Judge, work: LiveWork) -> list[str]:
    """A sentence for each name behind the answer that the student has failed to set."""
    return [
        f"It uses `{name}`, whose cell ended in an error ({unset.error}). Mend that cell, and run "
        "it again."
        for name, unset in work.history.unset.items()
        if name in work.uses(judge.names) and work.program.is_own(unset.statement)
    ]


def _refused_modules(judge: Judge, work: LiveWork, cases: PublicCases) -> str:
    statements = work.program.needs(judge.names).statements
    return " and ".join(lacking(statements, cases.libraries.modules))


def _forecast(judge: Judge, work: LiveWork, cases: PublicCases) -> Feedback | None:
    """A warning if an answer that passes here may not where it is graded."""
    name, statements = judge.question, work.program.needs(judge.names).statements
    if modules := _refused_modules(judge, work, cases):
        advice = f"It works here, but the grader refuses {modules}. Write it without."
        return Feedback("warning", name, f"uses {modules}", paragraphs=[advice])
    if failed := _failed_helpers(judge, work):
        return Feedback("warning", name, "works here, but with older code", (), failed)
    if risks := version_risks(cases.versions, statements, judge.outdated()):
        return Feedback("warning", name, "works here, but may not when graded", (), risks)
    return None


def verdict_of(judge: Judge, work: LiveWork, cases: PublicCases) -> SavedVerdict:
    """The public verdict, with the statement that last set each name behind the answer."""
    code, room = {}, MAX_CODE
    for name in dict.fromkeys([*judge.names, *sorted(work.uses(judge.names))]):
        for statement in work.program.bindings(name)[-1:]:
            if (room := room - len(statement.code.source)) > 0:
                code[name] = statement.code.source
    is_sound = judge.is_started and not judge.public_failure
    passed = is_sound and not _refused_modules(judge, work, cases)
    versions = installed_versions(cases.libraries.names)
    verdict = SavedVerdict(judge.question, passed, code, versions, time=time.time())
    return judge.verdict(verdict) if passed else verdict
