"""The baseline: stock `otter run`, with Hypothesis drawing as many cases live, in the kernel."""

import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.authoring import Function
from logitlab.authoring.loading import load_exercise
from logitlab.kit.suites.suite import Suite

OTTER = str(Path(sys.executable).with_name("otter"))

_TEST_FILE = """\
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from otter.test_files import test_case

from logitlab.assignment import paths
from logitlab.authoring.loading import load_exercise
from logitlab.kit.plain_data.arguments import decode
from logitlab.kit.suites.comparing import claim_holds
from logitlab.kit.plain_data.values import plain

OK_FORMAT = False
name = {name!r}
exercise = load_exercise(paths.SOLUTIONS / {assignment!r}, name)


def run(function, spec, count):
    @settings(max_examples=count, deadline=None, database=None,
              suppress_health_check=list(HealthCheck))
    @given(st.sampled_from([*spec.examples, *spec.always]) if spec.cases is None else spec.cases)
    def property_holds(inputs):
        try:
            cases = spec.make_cases(exercise.student, inputs)
        except ValueError:
            reject()
        for case in cases:
            assert claim_holds(case, [plain(function(*decode(c.arguments))) for c in case.calls])

    property_holds()
"""
_TEST_CASE = """

@test_case(points=1)
def test_{number}(env):
    run(env[name], exercise.checks[{number}], {count})
"""


def seconds_per_notebook(assignment: str, notebooks: list[Path], scratch: Path) -> float:
    """The median. The first notebook must be right, and is checked to get full marks."""
    autograder = _generate(assignment, scratch)
    seconds = []
    for notebook in notebooks:
        submission = scratch / f"{assignment}.ipynb"
        submission.write_text(json.dumps(_without_our_cells(notebook)), "utf-8")
        started = time.perf_counter()
        command = [OTTER, "run", "-a", str(autograder), "-o", str(scratch), str(submission)]
        subprocess.run(command, check=True, capture_output=True, cwd=scratch)
        seconds.append(time.perf_counter() - started)
        tests = json.loads((scratch / "results.json").read_bytes())["tests"]
        if notebook == notebooks[0]:
            scored = [test for test in tests if "max_score" in test]
            assert scored, tests
            assert all(test["score"] == test["max_score"] for test in scored), tests
    return statistics.median(seconds)


def _generate(assignment: str, scratch: Path) -> Path:
    (scratch / "tests").mkdir(parents=True)
    for question in default_bank(assignment).questions:
        if isinstance(suite := question.judged_by, Suite):
            source = _TEST_FILE.format(name=suite.name, assignment=assignment)
            exercise = load_exercise(paths.SOLUTIONS / assignment, suite.name)
            assert isinstance(exercise, Function)
            for number, spec in enumerate(exercise.checks):
                count = spec.count + spec.public + len(spec.examples) + len(spec.always)
                source += _TEST_CASE.format(number=number, count=count)
            (scratch / "tests" / f"{suite.name}.py").write_text(source, "utf-8")
    shutil.copytree(paths.SOLUTIONS / assignment / "data", scratch / "data")
    subprocess.run([OTTER, "generate", "data"], check=True, capture_output=True, cwd=scratch)
    return scratch / "autograder.zip"


def _without_our_cells(path: Path) -> object:
    """Our own check and export cells would be extra work for otter."""
    notebook = json.loads(path.read_bytes())
    notebook["cells"] = [
        cell
        for cell in notebook["cells"]
        if cell["cell_type"] != "code" or "grader" not in "".join(cell["source"])
    ]
    notebook["metadata"]["kernelspec"] = {
        "name": "python3",
        "display_name": "",
        "language": "python",
    }
    return notebook
