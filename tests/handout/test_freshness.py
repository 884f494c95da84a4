"""What is committed is what `logitlab build` would write, and an instructor's terms reach it."""

import json
import zlib

import pytest
from msgspec import msgpack

from logitlab import paths
from logitlab.bank import Bank, default_bank
from logitlab.build.banks import draw_bank
from logitlab.build.handout import write_handout
from logitlab.kit.public import decode_public

ASSIGNMENTS = list(paths.course_questions())


def contents(folder):
    """Cases are compared unpacked, since versions of zlib pack them differently."""
    files = [f for f in folder.rglob("*") if f.is_file() and "__pycache__" not in f.parts]
    return {
        file.relative_to(folder): (
            zlib.decompress(file.read_bytes()) if file.suffix == ".cases" else file.read_bytes()
        )
        for file in files
    }


def test_there_is_one_handout_for_each_assignment():
    assert sorted(f.name for f in paths.HANDOUTS.iterdir() if f.is_dir()) == sorted(ASSIGNMENTS)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_bank_and_the_handout_are_fresh(assignment, tmp_path):
    advice = f"Run `logitlab build {assignment}`."
    stored = default_bank(assignment)
    rebuilt = msgpack.encode(draw_bank(assignment, earlier=stored))
    # Read back, so that 1 and 1.0 are one; compared as bytes, so that nan equals nan.
    is_same = msgpack.encode(msgpack.decode(rebuilt, type=Bank)) == msgpack.encode(stored)
    assert is_same, advice

    write_handout(stored, tmp_path)
    built, committed = contents(tmp_path), contents(paths.HANDOUTS / assignment)
    assert [f for f in built | committed if built.get(f) != committed.get(f)] == [], advice


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_cells_that_the_grading_relies_on_are_tagged_and_locked(assignment):
    cells = json.loads((paths.HANDOUTS / assignment / f"{assignment}.ipynb").read_bytes())["cells"]

    def tagged(tag):
        return [cell for cell in cells if tag in cell["metadata"].get("tags", [])]

    assert tagged("setup") == [cells[1]]
    assert tagged("class-only") == [cells[0], *cells[-2:]]
    for cell in cells:
        if any(mark in "".join(cell["source"]) for mark in ("<!-- answer", "<!-- end of answer")):
            assert cell["metadata"]["editable"] is cell["metadata"]["deletable"] is False


def test_an_instructors_points_and_time_reach_the_handout(tmp_path):
    write_handout(default_bank("hw1"), tmp_path, {"sigmoid": 7.5, "likelihood_in_words": 11}, 4)
    notebook = (tmp_path / "hw1.ipynb").read_text("utf-8")
    assert "*7.5 points; 12 s of computing" in notebook
    assert "*11 points.*" in notebook
    cases = decode_public((tmp_path / "labkit/public.cases").read_bytes())
    assert cases.questions["sigmoid"].seconds == 12
