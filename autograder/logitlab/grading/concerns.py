"""Say when lost points may be the grader's doing, so that a human looks at them."""

from collections.abc import Iterable

from msgspec.structs import replace

from logitlab.assignment.bank import Question
from logitlab.grading.key import BankKey
from logitlab.grading.second_looks import LaterRuns
from logitlab.intake.scripts import script_cells
from logitlab.intake.submission import Document
from logitlab.kit.environment.libraries import format_versions, installed_versions
from logitlab.kit.judging.results import Dispute, ExerciseResult
from logitlab.kit.judging.variables import VariableJudge
from logitlab.kit.kernel.saved_verdicts import MAX_CODE, SavedVerdict
from logitlab.kit.plain_data.printing import printable
from logitlab.kit.running.public_run import PublicRun
from logitlab.kit.source.statements import split
from logitlab.kit.suites.verdict import Failure
from logitlab.kit.written.finding import defines_in_prose


def result_for_other_edition(question: Question) -> ExerciseResult:
    """Return the ungraded result of a question that the student's handout lacked or reworded."""
    advice = "Your handout lacks this question, or asks it differently. Tell your instructor."
    failure = Failure("is from the edition of the handout that is being graded", advice=advice)
    concern = f"{question.name} is not graded: the handout was another edition."
    return ExerciseResult(
        question.name, "other edition", question.points, public_failure=failure, concern=concern
    )


def with_concerns(
    result: ExerciseResult, later: LaterRuns, document: Document, key: BankKey
) -> ExerciseResult:
    """Return the result with the reason, if any, why a person should look at its lost points."""
    if result.state in ("passed", "grader fault"):
        return replace(result, concern="")
    name, public = result.name, later.public
    judge = public.judges[name]
    if disputed := judge.find_dispute(result, document.verdicts, key):
        return _with_dispute(result, *disputed, installed_versions(key.bank.libraries.names))
    troubles = [trouble.message for trouble in public.troubles_of(name) if trouble.is_graders]
    concern = result.concern
    limits = [limit for n in judge.names if (limit := public.run.job.limits_met.get(n))]
    if limits:
        concern = f"{name} met {limits[0]}. Would it be right without that limit?"
    if troubles and not concern:
        concern = f"{name} may depend on code that the grader could not run: {troubles[0]}"
    if not concern and not judge.is_started:
        concern = _concern_about_unrun_answer(name, public, document)
    if not concern and not document.verdicts and result.state == "failed":
        concern = _concern_about_scratch(result, later, key)
    return replace(result, concern=printable(concern))


def _concern_about_scratch(result: ExerciseResult, later: LaterRuns, key: BankKey) -> str:
    """Return a concern if a variable would earn more without the student's scratch code, or "".

    With its outputs cleared, a notebook does not show in which order its cells were run. So the
    student may have run the scratch code only after the answer.
    """
    if not isinstance(later.public.judges[result.name], VariableJudge):
        return ""
    if not (scratch := later.scratch_affecting(result.name)):
        return ""
    judge = later.judge_without(result.name, scratch)
    if not isinstance(judge, VariableJudge) or judge.public_failure:
        return ""
    if (earned := judge.would_earn(judge.reading, key) or 0) <= result.earned:
        return ""
    places = " and ".join(dict.fromkeys(statement.code.place for statement in scratch))
    return (
        f"{result.name} would earn {earned:g} without the student's {places}, which may change "
        "what it uses. No saved output shows whether they ran that before the answer."
    )


def _with_dispute(
    result: ExerciseResult,
    saved_pass: SavedVerdict | None,
    comparison: str,
    grader_versions: dict[str, str],
) -> ExerciseResult:
    """Return the result with a `Dispute`: the notebook shows a better answer than was graded.

    `comparison` says how a value differs, if the answer is one. Any versions that differ between
    the student's machine and the grader's are named.
    """
    name = result.name
    student_versions = saved_pass.versions if saved_pass else grader_versions
    concern = f"{name} passed its public cases in the notebook, but not when run from the top."
    if comparison:
        concern = f"{name} was better in the notebook. {comparison}"
    differing = {
        library: version
        for library, version in student_versions.items()
        if version != grader_versions.get(library)
    }
    on_grader = {lib: grader_versions[lib] for lib in differing if lib in grader_versions}
    theirs, ours = printable(format_versions(differing)), format_versions(on_grader)
    if differing:
        concern += f" The student had {theirs}, and the grader has {ours or 'none of those'}."
    code = result.code or (saved_pass.code.get(name, "")[:MAX_CODE] if saved_pass else "")
    return replace(result, concern=concern, dispute=Dispute(theirs, ours, code, comparison))


def _concern_about_unrun_answer(question: str, public: PublicRun, document: Document) -> str:
    """Return a concern if the answer is written where no run reaches it, or ""."""
    names = public.judges[question].names
    for binding in public.bindings(question):
        parts = [s for code in script_cells(binding.code) for s in split(code)]
        readable = [s for s in parts if not (s.syntax_error or s.is_stub)]
        trouble = public.run.troubles.get(binding)
        is_set = any(statement.binds.intersection(names) for statement in readable)
        if is_set and trouble and binding not in public.run.seconds_of:
            why = trouble.message
            return f"{question} is written, but another line keeps it from running: {why}"
    if is_in_prose(names, document):
        where = "in a Markdown or raw cell, which is not run"
        return f"{question} is written {where}. Should it count?"
    return ""


def is_in_prose(names: Iterable[str], document: Document) -> bool:
    """Return whether an answer of these names is written in a Markdown or raw cell."""
    sources = [code.source for code in document.code]
    return any(defines_in_prose(name, document.text, sources) for name in names)
