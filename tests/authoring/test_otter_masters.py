"""A master of `otter assign`, from `logitlab new` to its handout, its grades and Gradescope."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell
from otter.assign import main as otter_assign

from commands import files_in, rows
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.build import starting
from logitlab.build.banks import draw_bank
from logitlab.build.verify import model_problems
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.intake.attempts import assignment_of
from logitlab.intake.documents import read_document
from logitlab.kit.written.finding import PLACEHOLDER
from logitlab.support.errors import UserError
from own_course import OwnCourse

PAGE = Path(__file__).parents[2] / "docs/otter.md"
CONFIG = """\
solutions_pdf: true
files: [heights.txt, units.py]
autograder_files: [answer.txt]
generate: {seed: 7, points_possible: 100}"""
RIGHT = {
    "double": "def double(n):\n    return 2 * n",
    "tallest": "x = max(heights)",
    "shortest": "x = min(heights) * units.PER_METRE",
    "draw": "draw = random.random()",
}
SECRETS = ["2 * n", "max(heights)", "min(heights)", "random.random()", "seed(7)", "It has a mean"]
SECRETS += ["-4321", "answer.txt", "0.3238", "SOLUTION"]


def block(name, *cells, settings=""):
    begin = new_raw_cell(f"# BEGIN {name}\n{settings}".strip())
    return [begin, *cells, new_raw_cell(f"# END {name}")]


def question(settings, solution, *tests, text="Do it."):
    solution = new_code_cell(solution) if isinstance(solution, str) else solution
    cells = [new_markdown_cell(text), *block("SOLUTION", solution)]
    return block("QUESTION", *cells, *(block("TESTS", *tests) if tests else ()), settings=settings)


def case(source, shows=None, config=""):
    if config:
        source = f'""" # BEGIN TEST CONFIG\n{config}\n""" # END TEST CONFIG\n{source}'
    result = [new_output("execute_result", {"text/plain": shows})] if shows else []
    return new_code_cell(source, outputs=result)


def write_master(folder, config, *cells):
    folder.mkdir(exist_ok=True)
    cells = [new_raw_cell(f"# ASSIGNMENT CONFIG\n{config}"), *cells]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(
        new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / "master.ipynb"
    )
    return folder / "master.ipynb"


def filled(notebook, **answers):
    """With the right answers in place of the stubs, except for those given."""
    typed = iter((RIGHT | answers).values())
    notebook = json.loads(notebook)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        is_stub = cell["cell_type"] == "code" and "..." in source
        cell["source"] = next(typed) if is_stub else source.replace(PLACEHOLDER, "By its mean.")
    return json.dumps(notebook).encode()


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    course = OwnCourse(tmp_path_factory.mktemp("otter"))
    master = write_master(
        course.root / "otter",
        CONFIG,
        new_markdown_cell("# Heights"),
        new_code_cell("import random\nimport units\nheights = [*map(int, open('heights.txt'))]"),
        new_code_cell("print('a cell that fails on purpose'"),
        new_code_cell("## Ignore ##\nraise SystemExit"),
        *question(
            "name: q1\npoints: 3",
            "def double(n):\n    return 2 * n  # SOLUTION",
            case("double(2)", "4", "points: 1\nsuccess_message: Good.\nfailure_message: Twice!"),
            case("# HIDDEN\ndouble(-4321)", "-8642"),
        ),
        *question(
            "name: Question 1.2\nall_or_nothing: true\npoints: 2",
            "x = max(heights)  # SOLUTION",
            case("assert x in heights"),
            case("# HIDDEN\nx == int(open('answer.txt').read())", "True"),
        ),
        *question(
            "name: q1_3\ncheck_cell: false",
            "x = min(heights) * units.PER_METRE  # SOLUTION",
            case("x", "100"),
        ),
        *question(
            "name: q2",
            "random.seed(7)  # SEED\ndraw = random.random()  # SOLUTION",
            case("round(draw, 4)", "0.3238", "hidden: true"),
        ),
        new_code_cell("x = draw = None"),
        *question("name: q3\nmanual: true\npoints: 2", new_markdown_cell("It has a mean.")),
    )
    for name, text in {"heights.txt": "1\n3\n2", "units.py": "PER_METRE = 100"}.items():
        (master.parent / name).write_text(text, "utf-8")
    (master.parent / "answer.txt").write_text("3", "utf-8")
    commands = re.findall(r"(?m)^logitlab (.*)", PAGE.read_text("utf-8"))
    course.told, _ = (course.run(*command.split()) for command in commands)
    return course


@pytest.fixture(scope="module")
def sandbox():
    with open_sandbox(must_confine=False) as opened:
        yield opened


def graded(bank, sandbox, notebook, time_factor=1.0):
    result = SubmissionGrader(bank, sandbox, time_factor).grade(read_document("a.ipynb", notebook))
    return {exercise.name: exercise for exercise in result.exercises}


def test_new_says_what_is_not_as_under_otter(imported):
    for words in ["renamed from Question 1.2", "`solutions_pdf`", "q1_3: gets a check cell"]:
        assert words in imported.told
    assert "`generate.points_possible` is not carried, which can change scores" in imported.told


def test_the_handout_holds_no_solution_and_no_hidden_test(imported):
    files = files_in(imported.root / "release/student")
    assert {"heights.txt", "units.py", "tests/q1.py", "labkit/public.cases"} <= {
        name.replace("\\", "/") for name in files
    }
    own = [data.decode() for name, data in files.items() if not re.match(r"labkit.*\.py", name)]
    lesson = (imported.folder / "lesson.py").read_text("utf-8")
    assert "double(2)" in "".join(own)
    for secret in SECRETS:
        assert secret in lesson
        assert secret not in "".join([*own, *files])


def test_a_class_gets_otters_scores_from_either_handout(imported):
    master = imported.root / "otter/master.ipynb"
    otter_assign(str(master), str(imported.root / "dist"), no_pdfs=True, no_run_tests=True)
    otters = (imported.root / "dist/student/master.ipynb").read_text("utf-8")
    slips = {"double": "def double(n):\n    return n + 2", "tallest": "x = heights[0]"}
    grades = imported.grade(
        right=filled(imported.handout()),
        slips=filled(imported.handout(), **slips, draw="random.random()\ndraw = random.random()"),
        otters=filled(otters),
        otters_slips=filled(otters, **slips, shortest="x = ..."),
    )
    names = ["q1", "Question_1_2", "q1_3", "q2"]
    assert {student: [row[name] for name in names] for student, row in grades.items()} == {
        "right": ["3", "2", "1", "1"],
        "slips": ["1", "0", "1", "0"],
        "otters": ["3", "2", "1", "1"],
        "otters_slips": ["1", "0", "0", "1"],
    }
    assert not any(row["remarks"] for row in grades.values())
    sheet = rows(imported.root / "out/marks.csv")
    assert [(row["answer"], row["out_of"]) for row in sheet] == [("By its mean.", "2")] * 4
    feedback = imported.feedback("slips")
    assert "passes hidden test 1" in feedback
    assert "4321" not in feedback


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can confine student code")
def test_gradescope_shows_early_nothing_of_a_run_with_hidden_tests(imported, tmp_path):
    spy = "seen = []\ndef double(n):\n    seen.append(n)\n    return 2 * n"
    told = "import os\nx = f'{seen} {sorted(os.listdir())}'"
    with zipfile.ZipFile(imported.root / "release/autograder.zip") as archive:
        archive.extractall(tmp_path / "source")
    (tmp_path / "submission").mkdir()
    work = filled(imported.handout(), double=spy, shortest=told)
    (tmp_path / "submission/lab.ipynb").write_bytes(work)
    command = [sys.executable, "-P", tmp_path / "source/run_otter.py", tmp_path]
    subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(tmp_path / "source/tests")}, check=True
    )
    entries = json.loads((tmp_path / "results/results.json").read_bytes())["tests"]
    assert [entry["score"] for entry in entries if "score" in entry] == [3, 2, 0, 1]
    early = "".join(entry["output"] for entry in entries if entry["visibility"] == "visible")
    assert "[2] ['heights.txt', 'units.py']" in early
    assert "otter-grader==" in (tmp_path / "source/requirements.txt").read_text("utf-8")


def test_the_handouts_check_and_export_run_the_public_tests(imported, tmp_path):
    with zipfile.ZipFile(imported.root / "release/lab-student.zip") as archive:
        archive.extractall(tmp_path)
    wrong = "def double(n):\n    return n + 1"
    (tmp_path / "lab/lab.ipynb").write_bytes(filled(imported.handout(), double=wrong))
    script = f"""\
import labkit.notebook, labkit.handing_in.saved_notebook
labkit.handing_in.saved_notebook.SECONDS_TO_SAVE = 0
grader = labkit.notebook.Grader()
{wrong}
print(grader.check("q1"))
{RIGHT["double"]}
print(grader.check("q1"), grader.export(), sep="\\n")"""
    command = [sys.executable, "-X", "utf8", "-c", script]
    done = subprocess.run(command, cwd=tmp_path / "lab", capture_output=True, encoding="utf-8")
    said = " ".join(done.stdout.split())
    assert "double(2) yours 3 expected 4 Twice!" in said, done.stderr
    assert "✓ q1 passes 1 public test Good. 1 hidden test will be run" in said
    assert (
        "✗ q1 falls short: a right answer passes public test 1 ✓ Question_1_2 passes 1 public test"
        in said
    )
    assert "• q2 has no public test" in said


@pytest.mark.parametrize(
    ("body", "concern"),
    [
        ("while n < 0: pass", "limit"),
        ("if n < 0: bytearray(10**9)", "memory"),
        ("try: bytearray(10**9 * (n < 0))\n    except MemoryError: return 0", "memory"),
        ("if n < 0: import rich", "rich is not available"),
        ("if n < 0: open('elsewhere/heights.txt')", "FileNotFoundError"),
        ("if n < 0: 1 / 0", ""),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_a_limit_or_refusal_in_a_test_holds_the_grade(imported, sandbox, body, concern):
    work = filled(imported.handout(), double=f"def double(n):\n    {body}\n    return 2 * n")
    bank = default_bank("lab", imported.folder.parent)
    results = graded(bank, sandbox, work, 0.02 if "while" in body else 1)
    assert [result.earned for result in results.values()] == [1, 2, 1, 1]
    assert concern in results["q1"].concern
    assert bool(results["q1"].concern) == bool(concern)


def test_a_refusal_ends_its_cell_and_holds_only_what_may_depend_on_it(imported, sandbox):
    answers = {
        "double": "double = abs\nimport rich",
        "tallest": "import rich\nx = 3",
        "draw": "no_such_name\ndraw = random.random()",
    }
    bank = default_bank("lab", imported.folder.parent)
    results = graded(bank, sandbox, filled(imported.handout(), **answers)).values()
    assert [(r.earned, bool(r.concern)) for r in results] == [(0, 0), (0, 1), (1, 0), (0, 0)]


def test_the_author_sees_the_hidden_test_that_the_model_answer_fails(imported, sandbox, tmp_path):
    course = imported.copy_to(tmp_path / "course")
    course.edit("lesson.py", "#> -8642", "#> 1")
    [problem] = model_problems(SubmissionGrader(draw_bank(course.folder), sandbox))
    assert "double(-4321) yours -8642 expected 1" in " ".join(problem.split())


def test_a_checks_file_takes_the_place_of_one_questions_tests(imported, sandbox, tmp_path):
    course = imported.copy_to(tmp_path / "course")
    checks = "from logitlab.authoring import Value\nexercise = Value(names=[{!r}], points=5)"
    course.write("checks/q1_3.py", checks.format("x"))
    bank = draw_bank(course.folder)
    work = json.loads(filled(course.handout(), shortest="x = 100.0"))
    results = graded(bank, sandbox, json.dumps(work | {"cells": work["cells"][1:]}).encode())
    assert [result.earned for result in results.values()] == [3, 2, 5, 1]
    course.write("checks/q2.py", checks.format("draw"))
    with pytest.raises(UserError, match="random numbers without a seed"):
        draw_bank(course.folder)


def test_functions_that_raise_are_tests_too(sandbox, tmp_path):
    tests = [
        case("def test_sum(total):\n    assert total > 0\n    assert total < 9, 'Too large.'"),
        case("# HIDDEN\ndef test_all(env):\n    assert env['total'] == 6\ntest_all(globals())"),
    ]
    cells = question("name: q1\npoints: [1, 2]", "total = 6  # SOLUTION", *tests)
    config = "tests: {ok_format: false}\ngenerate: {show_hidden: true}\n"
    config += "seed: {variable: start, autograder_value: 5, student_value: 90}"
    master = write_master(tmp_path / "master", config, new_code_cell("start = 5"), *cells)
    folder, _ = starting.start_assignment("lab", tmp_path, str(master))
    bank = draw_bank(folder)
    assert bank.handout_code == ["start = 90"]

    def result(answer):
        cells = [new_code_cell("start = 90"), new_code_cell(f"total = {answer}")]
        return graded(bank, sandbox, nbformat.writes(new_notebook(cells=cells)).encode())["q1"]

    assert [result(answer).earned for answer in ("start + 1", "5", "...")] == [3, 1, 0]
    failure = result("10").failure
    assert failure.example == ("assert total < 9, 'Too large.'", "Too large.")
    assert failure.others[0].example == ("assert env['total'] == 6", "is false")


def test_two_masters_with_the_same_question_names_are_told_apart(tmp_path):
    for name in ("mean", "spread"):
        cells = [question(f"name: q{n}", f"{name}_{n} = 1  # SOLUTION", case("1")) for n in (1, 2)]
        master = write_master(tmp_path / name, "name: lab", *cells[0], *cells[1])
        starting.start_assignment(name, tmp_path / "own", str(master))
    script = b'mean_1 = 1\ngrader.check("q1")\nmean_2 = ...\ngrader.check("q2")'
    names = paths.course_names(tmp_path / "own")
    assert assignment_of(read_document("a.py", script), names, "spread") == "mean"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([new_code_cell("x = 1")], "no question with tests"),
        (block("SOLUTION", new_code_cell("x = 1")), "otter cannot read .* outside a question"),
        (question("name: q1", "x = 1  # SOLUTION", case("x"))[:-1], "q1 is never ended"),
        (question("name: q1", "x = 1", case("x", "1")), "would show the model answer to q1"),
        (question("name: q1\nmanual: true", "x = 1"), "would show the model answer to q1"),
        (question("name: q1\npoints: [1, 2]", "x = 1  # SOLUTION", case("x")), "q1 cannot be read"),
    ],
)
def test_a_master_that_cannot_be_handed_out_is_refused(tmp_path, cells, message):
    master = write_master(tmp_path / "master", "name: lab", *cells)
    with pytest.raises(UserError, match=message):
        draw_bank(starting.start_assignment("lab", tmp_path, str(master))[0])


def test_a_seed_line_without_a_seed_is_refused(course):
    course.edit("lesson.py", "print(temperatures)", "import random\nrandom.seed(1)  # SEED")
    assert "Delete `# SEED`" in course.run("build", fails=True)


def test_unmarked_code_beside_a_written_answer_is_refused(course):
    solution = "top = max(temperatures)  # SOLUTION\n\n# %%\nprint(top - min(temperatures))"
    course.add_question("why", "Show it.", solution, "exercise = Written(rubric=[(1, 'Shown')])")
    assert "would show the model answer to why" in course.run("build", fails=True)


def test_an_interrupted_new_can_be_run_again(tmp_path, monkeypatch):
    def write_one(path, data, write=starting.write_atomically):
        write(path, data)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(starting, "write_atomically", write_one)
        starting.start_assignment("lab", tmp_path / "solutions", None)
    assert not any((tmp_path / "solutions").iterdir())
    (tmp_path / "solutions/.lab.partial/checks").mkdir(parents=True)  # as a killed one leaves it
    (tmp_path / "solutions/.lab.partial/checks/stray.py").touch()
    OwnCourse(tmp_path).run("new", "lab")
    assert "stray" not in paths.names_with_checks(tmp_path / "solutions/lab")
