"""Grade automatic mutants of the model answers: python scripts/mutate.py [HW ...]

Needs `pip install -e ".[mutation]"`. A mutant that keeps full marks is either a gap in the checks
or a right answer. The right ones are listed, with reasons, in equivalent_mutants.toml.
"""

import argparse
import ast
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from cosmic_ray.mutating import mutate_code
from cosmic_ray.operators.provider import OperatorProvider
from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.bank import Question, default_bank
from logitlab.build.catalogue import one_answer_document, solved_document
from logitlab.build.lesson import read_lesson
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.intake.submission import Document
from logitlab.kit.kinds.base import SAMPLE_ID
from logitlab.kit.kinds.value import Variable
from logitlab.kit.running.public_run import job_for
from logitlab.kit.running.run import FunctionRunner, Run
from logitlab.kit.source.program import Program
from logitlab.kit.suites.suite import Suite
from logitlab.kit.suites.trial import attempt_each
from logitlab.support.errors import UserError
from logitlab.support.workers import in_parallel, usable_cores

EQUIVALENT = Path(__file__).with_name("equivalent_mutants.toml")

# A wrong analysis can reach the right model on one student's rows, so it is tried on several.
# The last two are chosen: a slightly wrong df changes one's terms, and AIC keeps all the other's.
STUDENT_IDS = [SAMPLE_ID, "student-001", "student-002", "student-303", "student-068"]


@dataclass
class Tally:
    mutants: int = 0
    lose_points: int = 0
    equivalent: int = 0
    unexplained: int = 0
    problems: list[str] = field(default_factory=list)


def mutants_of(model: str) -> Iterator[tuple[str, str]]:
    """Each distinct mutant that is valid Python: its changed line, and its whole source."""
    model = ast.unparse(ast.parse(model))
    seen = {model}
    provider = OperatorProvider()
    # Two operators must be told which variables to work on, and put in random numbers.
    for operator in (provider[name]() for name in provider if not provider[name].arguments()):
        for occurrence in count():
            if (mutated := mutate_code(model, operator, occurrence)) is None:
                break
            try:
                source = ast.unparse(ast.parse(mutated))
            except SyntaxError:
                continue
            if source not in seen:
                seen.add(source)
                lines = zip(source.splitlines(), model.splitlines(), strict=True)
                yield next(new for new, old in lines if new != old).strip(), source


def keeps_full_marks(grader: SubmissionGrader, question: Question, source: str) -> bool:
    name = question.name
    if isinstance(question.judged_by, Suite):
        document = one_answer_document(grader.bank, name, source)
        return _passes_in_public(grader, question, document) and _earns_all(grader, name, document)
    # Later answers would only cost time.
    later = grader.questions[grader.questions.index(question) + 1 :]
    answers = {other.name: "" for other in later} | {name: source}
    if not question.judged_by.identity_variable:
        return _earns_all(grader, name, solved_document(grader.bank, answers))
    return all(
        _earns_all(
            grader, name, _as_student(grader, solved_document(grader.bank, answers), student_id)
        )
        for student_id in STUDENT_IDS
    )


def _passes_in_public(grader: SubmissionGrader, question: Question, document: Document) -> bool:
    """Most mutants fail the first worked example, which spares a whole grading."""
    suite, sandbox = question.judged_by, grader.sandbox
    program = Program(document.code, grader.handout_code)
    files, libraries = grader.bank.data_files, grader.bank.libraries
    with Run(job_for(sandbox, program, files, {suite.name: suite}, libraries, 1)) as run:
        run.go_to(len(run.job.steps))
        runner = FunctionRunner(run, suite)
        cases = (case for check in suite.checks if check.points for case in check.public)
        return all(attempt_each([case], runner)[0].passed for case in cases)


def _earns_all(grader: SubmissionGrader, name: str, document: Document) -> bool:
    [result] = grader.grade(document, only=name).exercises
    if result.state == "grader fault":
        raise RuntimeError(f"The checks of {name} failed on a mutant:\n{result.fault}")
    return result.earned == result.possible


def _as_student(grader: SubmissionGrader, document: Document, student_id: str) -> Document:
    sample, own = (f'{grader.bank.identity_variable} = "{id_}"' for id_ in (SAMPLE_ID, student_id))
    if not any(sample in cell.source for cell in document.code):
        raise UserError(f"The lesson of {grader.bank.assignment} must set {sample}.")
    code = tuple(replace(c, source=c.source.replace(sample, own)) for c in document.code)
    return replace(document, code=code)


def judge_mutants(assignment: str) -> Tally:
    listed = tomllib.loads(EQUIVALENT.read_text("utf-8")).get(assignment, {})
    equivalent = {(name, line) for name, reasons in listed.items() for line in reasons}
    bank = default_bank(assignment)
    # Without a digest nothing is shrunk. Shrinking changes only the feedback, never the score.
    bank = replace(bank, judge_digest="")
    tally = Tally()
    survivors: list[tuple[str, str]] = []
    with open_sandbox(must_confine=False) as sandbox:
        grader = SubmissionGrader(bank, sandbox, explains=False)
        for question in bank.questions:
            if not isinstance(question.judged_by, Suite | Variable):
                continue
            model = read_lesson(paths.SOLUTIONS / assignment).answer(question.name)
            if not keeps_full_marks(grader, question, model):
                raise UserError(f"The model answer to {question.name} loses points.")
            for line, source in mutants_of(model):
                tally.mutants += 1
                if keeps_full_marks(grader, question, source):
                    survivors.append((question.name, line))
    unexplained = [survivor for survivor in survivors if survivor not in equivalent]
    tally.lose_points = tally.mutants - len(survivors)
    tally.equivalent, tally.unexplained = len(survivors) - len(unexplained), len(unexplained)
    tally.problems = [f"{name} keeps full marks with: {line}" for name, line in unexplained] + [
        f"{name} lists a mutant that is gone or loses points: {line}"
        for name, line in sorted(equivalent - set(survivors))
    ]
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description="Grade automatic mutants of the model answers.")
    parser.add_argument("assignments", nargs="*", metavar="HW", help="all, if none is given")
    typed = parser.parse_args().assignments
    assignments = [paths.assignment_folder(name).name for name in typed or paths.course_questions()]
    print("     mutants  lose points  equivalent  unexplained", flush=True)
    failed = False
    tallies = in_parallel(judge_mutants, assignments, usable_cores())
    for assignment, tally in zip(assignments, tallies, strict=True):
        counts = f"{tally.mutants:8}{tally.lose_points:13}{tally.equivalent:12}"
        row = f"{assignment:4}{counts}{tally.unexplained:13}"
        print(row, *tally.problems, sep="\n  ", flush=True)
        failed |= bool(tally.problems)
    return int(failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
