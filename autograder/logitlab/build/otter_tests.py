"""Have otter read the test cells of a lesson's question."""

import ast
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, convert
from nbformat.v4 import new_code_cell, new_output
from otter.assign import Assignment
from otter.assign.question_config import QuestionConfig
from otter.assign.tests_manager import AssignmentTestsManager
from otter.nbmeta_config import NBMetadataConfig
from otter.test_files import ExceptionTestFile, OKTestFile

from logitlab.build.lesson import Lesson
from logitlab.kit.kinds.otter import OtterTest, OtterTests, Tested
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code
from logitlab.kit.written.cells import join_lines
from logitlab.kit.written.finding import defines_in_prose
from logitlab.support.errors import UserError

# A lesson has no outputs, so what a test must print stands below its code, each line after `#>`.
_OUTPUT = re.compile(r"(?m)(?:^#>.*\n?)+\s*\Z")
_FOR_OTHER_KINDS = {"manual", "names", "ordered", "private", "rubric", "tolerance"}


def with_output(cell: Any) -> str:
    """Return a master's test cell as source, with its expected output below as `#>` lines."""
    parts = (o.get("text") or o.get("data", {}).get("text/plain") for o in cell.outputs)
    lines = "".join(map(join_lines, parts)).removesuffix("\n").split("\n")
    if not any(lines):
        lines = []
    output = [f"#> {line}" if line else "#>" for line in lines]
    return "\n".join([cell.source.rstrip(), *output])


class _Settings(Struct):
    """What a question's first cell may say. otter reads its points."""

    all_or_nothing: bool = False
    hints: list[str] = []
    seconds: Annotated[float, Meta(gt=0, le=3600)] = 30


def tested_by_otter(lesson: Lesson, name: str) -> Tested:
    """Return the exercise of a question that has a block of otter's tests."""
    if unused := sorted(lesson.settings[name].keys() & _FOR_OTHER_KINDS):
        raise UserError(f"{name} has a block of tests, so `{unused[0]}` does nothing. Delete one.")
    try:
        settings = convert(lesson.settings[name], _Settings)
        tests = _read_tests(lesson.tests[name], lesson.settings[name], lesson.config.ok_format)
    except Exception as error:  # otter has no error type of its own for a malformed test
        raise UserError(f"The tests or settings of {name} cannot be read: {error}") from error
    names = _answer_names(lesson, name, tests)
    kind = OtterTests(tests, lesson.config, names, settings.all_or_nothing, settings.seconds)
    return Tested(kind, settings.hints)


def _answer_names(lesson: Lesson, question: str, tests: list[OtterTest]) -> list[str]:
    """Return the names that the student has to set, and that the tests use.

    The grader tells by them whether an answer is started.
    """
    solution = Program(Code("", source) for source in lesson.solution_code(question)).statements
    given = set(lesson.given_statements())
    # An import is no answer, but a function with an import inside it is.
    own = [
        s for s in solution if s.code.source not in given and (s.holds_function or not s.imports)
    ]
    used = set(re.findall(r"\w+", " ".join(test.code for test in tests)))
    names = sorted({name for statement in own for name in statement.binds & used})
    # An example in the lesson's text would pass for an answer that was typed into Markdown.
    prose = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")
    return [name for name in names if not defines_in_prose(name, prose, [])]


def _read_tests(
    cells: Sequence[Any], settings: Mapping[str, Any], ok_format: bool
) -> list[OtterTest]:
    """Return the tests, with the points that otter gives each. otter's errors pass through."""
    question = QuestionConfig({key: settings[key] for key in ("name", "points") if key in settings})
    manager = AssignmentTestsManager(Assignment({"tests": {"ok_format": ok_format}}))
    for cell in cells:
        manager.read_test(_as_cell_with_output(cell.source), question)
    written = NBMetadataConfig({})
    manager.write_tests(written, "")
    file = written.tests[question.name]
    if ok_format:
        return [_to_stored_test(case, case.body) for case in OKTestFile.from_spec(file).test_cases]
    functions = {}
    for node in ast.parse(file).body:
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = []
            functions[node.name] = ast.unparse(node)
    cases = ExceptionTestFile.from_string(file).test_cases
    return [_to_stored_test(case, functions[case.body.test_func.__name__]) for case in cases]


def _as_cell_with_output(source: str) -> Any:
    """Return a test as a master's cell has it, with its `#>` lines as the cell's output."""
    found = _OUTPUT.search(source)
    text = re.sub(r"(?m)^#> ?", "", found[0].rstrip("\n")) if found else ""
    return new_code_cell(_OUTPUT.sub("", source), outputs=[new_output("stream", text=text)])


def _to_stored_test(case: Any, code: str) -> OtterTest:
    messages = str(case.success_message or ""), str(case.failure_message or "")
    return OtterTest(code.strip("\n"), float(case.points), bool(case.hidden), *messages)
