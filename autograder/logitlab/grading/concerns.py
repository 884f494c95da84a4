"""Say when lost points may be the grader's doing, so that a human looks at them."""

from msgspec.structs import replace

from logitlab.bank import Bank, Question
from logitlab.grading.results import Dispute, ExerciseResult
from logitlab.intake.scripts import script_cells
from logitlab.kit.libraries import installed_versions, listed
from logitlab.kit.printing import printable
from logitlab.kit.running.public_run import PublicRun
from logitlab.kit.saved_verdicts import MAX_CODE
from logitlab.kit.statements import split
from logitlab.kit.verdict import Failure
from logitlab.kit.written import defines_in_prose
from logitlab.submission import Document


def from_other_edition(question: Question) -> ExerciseResult:
    advice = "Your handout lacks this question, or asks it differently. Tell your instructor."
    failure = Failure("is from the edition of the handout that is being graded", advice=advice)
    concern = f"{question.name} is not graded: the handout was another edition."
    return ExerciseResult(
        question.name, "other edition", question.points, public_failure=failure, concern=concern
    )


def with_concerns(
    result: ExerciseResult, public: PublicRun, document: Document, bank: Bank
) -> ExerciseResult:
    if result.state in ("passed", "grader fault"):
        return replace(result, concern="")
    if dispute := _dispute(result, public, document, bank):
        concern = (
            f"{result.name} passed its public cases in the notebook ({dispute.in_notebook}), but "
            f"the same code gives another result here ({dispute.in_grader})."
        )
        return replace(result, concern=concern, dispute=dispute)
    name = result.name
    troubles = [trouble.message for trouble in public.troubles_of(name) if trouble.is_graders]
    concern = result.concern
    if troubles and not concern:
        concern = f"{name} may depend on code that the grader could not run: {troubles[0]}"
    if not concern and not public.is_started(name):
        concern = _never_run(name, public, document)
    return replace(result, concern=printable(concern))


def _dispute(
    result: ExerciseResult, public: PublicRun, document: Document, bank: Bank
) -> Dispute | None:
    if (tick := public.contradicted(result.name, document.verdicts)) is None:
        return None
    code = result.code or tick.code.get(result.name, "")[:MAX_CODE]
    return Dispute(
        printable(listed(tick.versions)), listed(installed_versions(bank.libraries.names)), code
    )


def _never_run(name: str, public: PublicRun, document: Document) -> str:
    """An answer that Python could read, but that stands where no run reaches it."""
    for binding in public.run.job.program.bindings(name):
        parts = [s for code in script_cells(binding.code) for s in split(code)]
        is_readable = any(name in s.binds and not (s.syntax_error or s.is_stub) for s in parts)
        trouble = public.run.troubles.get(binding)
        if is_readable and trouble and binding not in public.run.seconds_of:
            return f"{name} is written, but another line keeps it from running: {trouble.message}"
    if is_in_prose(name, document):
        return f"{name} is written in a Markdown or raw cell, which is not run. Should it count?"
    return ""


def is_in_prose(name: str, document: Document) -> bool:
    """Whether the answer is written in a Markdown or raw cell."""
    return defines_in_prose(name, document.text, [code.source for code in document.code])
