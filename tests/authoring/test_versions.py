"""Was it the same question, are the cases current, and is the result current?"""

import io
import os
import shutil
import subprocess
import tokenize
from pathlib import Path

import pytest
from hypothesis import Phase, find, settings
from msgspec import msgpack

from commands import logitlab
from logitlab.assignment import paths
from logitlab.assignment.bank import read_bank
from logitlab.assignment.bare_code import normalised_code, strip_comments
from logitlab.assignment.digests import CASES_VERSION, sources_digests
from logitlab.build.banks import draw_bank
from logitlab.build.editions import lesson_checks_digest
from logitlab.build.lesson import read_lesson
from logitlab.course import strategies
from logitlab.kit.suites.suite import Suite
from logitlab.support.errors import UserError
from own_course import OwnCourse

SAMPLE = Path(__file__).parents[1] / "data/format-2-editions"  # cases-1.bank is from 0.2.0
PYTHONS = ["/usr/bin/python3", *(f"python3.{minor}" for minor in range(12, 16))]
RAISE_IT = (
    "The same checks now give other cases. If that is meant, change CASES_VERSION in digests.py, "
    f"build a copy of {SAMPLE / 'lab'}, and keep its bank there as the next cases-N.bank."
)
TESTS = """\
# # END SOLUTION

# %% [raw]
# # BEGIN TESTS

# %%
assert total > 0

# %% [raw]
# # END TESTS
"""


@pytest.fixture(scope="module")
def drawn():
    return draw_bank(SAMPLE / "lab")


@pytest.fixture
def lab(tmp_path):
    """The sample, in which `total` has only the lesson to go by."""
    lab = OwnCourse(tmp_path)
    shutil.copytree(SAMPLE / "lab", lab.folder)
    (lab.folder / "checks/total.py").unlink()
    lab.edit("lesson.py", "name: total\n", "name: total\n# tolerance: 0.1\n# hints: [Add.]\n")
    end = "(sizes)  # SOLUTION\n\n# %% [raw]\n"
    lab.edit("lesson.py", f"{end}# # END SOLUTION\n", end + TESTS)
    lab.append("\n# %% [markdown]\n# Farewell.\n\n# %%\nprint('done')\n")
    return lab


def what_decides(bank):
    """Every case and what each mistake gives, in an order that no draw affects."""
    found = []
    for suite in (q.judged_by for q in bank.questions if isinstance(q.judged_by, Suite)):
        found += [
            (check.name, check.points, c.calls, c.left, c.relation, c.right, c.rtol, c.atol)
            for check in suite.checks
            for c in check.public + check.hidden
        ]
        found += [(suite.parameters, suite.picture, suite.takes_pandas)]
        for mistake in suite.mistakes:
            for trace in mistake.public, mistake.hidden:
                found += [(mistake.id, trace.check, value) for value in trace.observed]
    return sorted(map(msgpack.encode, found))


def test_the_version_of_the_cases_is_raised_when_checks_give_other_cases(drawn):
    banks = {bank.judge_digest: bank for bank in map(read_bank, SAMPLE.glob("cases-*.bank"))}
    pinned = banks[CASES_VERSION]
    assert what_decides(drawn) == what_decides(pinned), RAISE_IT


def test_the_version_of_the_cases_is_raised_when_a_strategy_gives_other_inputs():
    inputs = strategies.cases(x=strategies.numbers(0, 1), y=strategies.arrays(-1, 1))
    simplest = find(
        inputs, lambda _: True, settings=settings(database=None, phases=[Phase.generate])
    )
    assert (simplest["x"], list(simplest["y"])) == (0.64, [0.27, -0.46]), RAISE_IT


def test_editions_are_those_that_earlier_releases_put_in_their_handouts(drawn):
    stored = read_bank(SAMPLE / "cases-1.bank")
    assert [q.edition for q in drawn.questions] == [q.edition for q in stored.questions]


def test_the_cases_of_earlier_releases_are_kept_and_not_drawn_again(monkeypatch):
    stored = read_bank(SAMPLE / "cases-1.bank")
    monkeypatch.delattr("logitlab.build.asked.draw_suite")
    assert what_decides(draw_bank(SAMPLE / "lab", earlier=stored)) == what_decides(stored)


@pytest.mark.parametrize("python", PYTHONS)
def test_every_python_reads_checks_alike(python):
    is_supported = [python, "-c", "import tomllib"]
    if not shutil.which(python) or subprocess.run(is_supported, capture_output=True).returncode:
        pytest.skip(f"{python} is not installed, or is too old")
    source = (SAMPLE / "lab/checks/_quoting.py").read_text("utf-8")
    code = (
        "import sys, logitlab.assignment.bare_code as b; print(b.normalised_code(sys.stdin.read()))"
    )
    command = [python, "-B", "-X", "utf8", "-c", code]
    said = subprocess.check_output(
        command, input=source, cwd=paths.PACKAGE.parent, encoding="utf-8"
    )
    assert said == normalised_code(source) + "\n"


def tokens(source):
    """By Python's own reading, without comments, blank lines and strings that stand alone."""
    lines = [[]]
    for token in tokenize.generate_tokens(io.StringIO(source + "\n").readline):
        if token.type == tokenize.NEWLINE:
            lines.append([])
        elif token.string.strip() and token.type != tokenize.COMMENT:
            lines[-1].append((token.string, 0 if lines[-1] else token.start[1]))
    return [line for line in lines if len(line) > 1 or (line and line[0][0][-3:] != '"""')]


def test_stripping_takes_no_code_out_of_the_engine_or_the_reference():
    for file in [*paths.PACKAGE.rglob("*.py"), *paths.reference_folder().glob("*.py")]:
        source = file.read_text("utf-8")
        assert tokens(strip_comments(source)) == tokens(source), file


def test_prose_in_the_engine_makes_no_bank_stale_and_regrades_nobody(course, tmp_path):
    course.grade(ann=course.work())
    packages = tmp_path / "new/packages"
    for package in paths.PACKAGE, paths.reference_folder():
        for file in shutil.copytree(package, packages / package.name).glob("**/*.py"):
            if file.name in ("trial.py", "cases.py", "grader.py", "likelihood.py"):
                source = file.read_text("utf-8").replace('    """', '    """Well. ', 1)
                source = source.replace('"""', '"""So. ', 1).replace("\ndef ", "\n# It's #1.\ndef ")
                file.write_text(source.replace(":\n", ":  # a remark\n", 1) + "\n# End\n", "utf-8")
    env = os.environ | {"PYTHONPATH": str(packages)}
    said = logitlab("grade", "lab", "--out", "out", cwd=course.root, env=env)
    assert "0 graded, 1 unchanged" in said
    assert "has changed" not in said


@pytest.mark.parametrize(
    ("file", "old", "new", "is_stale", "has_other_checks"),
    [
        ("lesson.py", "Farewell", "Goodbye", False, False),
        ("lesson.py", "Add up", "Sum", True, False),
        ("lesson.py", "[Add.]", "[Sum.]", True, False),
        ("lesson.py", "total = sum", "# Add them.\ntotal = sum", True, False),
        ("lesson.py", "'done'", "'over'", True, False),
        ("lesson.py", "sum(sizes)", "max(sizes)", True, True),
        ("lesson.py", "range(3)", "range(4)", True, True),
        ("lesson.py", "tolerance: 0.1", "tolerance: 0.2", True, True),
        ("lesson.py", "total > 0", "total > 1", True, True),
        ("data/points.csv", "3,4", "3,5", True, True),
    ],
)
def test_a_question_without_a_checks_file_follows_its_lesson(
    lab, file, old, new, is_stale, has_other_checks
):
    def versions():
        checks = lesson_checks_digest(lab.folder, read_lesson(lab.folder), "total")
        return sources_digests(lab.folder), checks

    assert "total" in paths.course_questions(lab.folder.parent)["lab"]
    sources, checks = versions()
    lab.edit(file, old, new)
    assert (versions()[0] != sources, versions()[1] != checks) == (is_stale, has_other_checks)


def test_two_questions_settings_can_change_on_two_branches(lab):
    before = sources_digests(lab.folder)
    lab.edit("lesson.py", "[Add.]", "[Sum.]")
    assert [name for name, now in sources_digests(lab.folder).items() if now != before[name]] == [
        "total"
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("# %% [raw]", '#%% Start [raw] tags=["a"]'),
        ("name: total", 'name: "total"  # the sum'),
        ("# name: pick", "# points: 2\n# name: pick"),
        ("# Farewell.", "# # BEGIN QUESTION\n# name: only_prose"),
    ],
)
def test_the_quick_reading_of_a_lesson_finds_the_questions_that_jupytext_does(lab, old, new):
    lab.edit("lesson.py", old, new)
    names = ["echo", "pick", "scaled", "total", "why"]
    assert paths.questions_in(lab.folder) == sorted(read_lesson(lab.folder).prompts) == names


def test_a_question_that_the_quick_reading_would_miss_is_refused(lab):
    lab.edit("lesson.py", "name: pick", "{name: pick}")
    with pytest.raises(UserError, match="start the question pick with"):
        draw_bank(lab.folder)
