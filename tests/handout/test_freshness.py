"""What is committed is what `logitlab build` would write, and an instructor's terms reach it."""

import json

import pytest
from msgspec import msgpack

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.build.banks import draw_bank
from logitlab.build.handout.files import handout_files
from logitlab.kit.public import PublicCases, from_text
from logitlab.support.files import files_in

ASSIGNMENTS = list(paths.course_questions())


def unpacked(files):
    """Versions of zlib pack cases differently. They are compared as bytes, so nan equals nan."""
    cases = from_text(files["labkit/public.cases"], PublicCases)
    return files | {"labkit/public.cases": msgpack.encode(cases)}


def test_there_is_one_handout_for_each_assignment():
    assert sorted(f.name for f in paths.HANDOUTS.iterdir() if f.is_dir()) == sorted(ASSIGNMENTS)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_bank_and_the_handout_are_fresh(assignment):
    advice = f"Run `logitlab build {assignment}`."
    stored = default_bank(assignment)
    is_same = msgpack.encode(draw_bank(stored.folder, earlier=stored)) == msgpack.encode(stored)
    assert is_same, advice

    built = unpacked(handout_files(stored, in_clone=True))
    committed = unpacked(files_in(paths.HANDOUTS / assignment))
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


def test_an_instructors_points_and_time_reach_the_handout():
    files = handout_files(default_bank("hw1"), {"sigmoid": 7.5, "likelihood_in_words": 11}, 4)
    notebook = files["hw1.ipynb"].decode()
    assert "*7.5 points; 12 s of computing" in notebook
    assert "*11 points.*" in notebook
    cases = from_text(files["labkit/public.cases"], PublicCases)
    assert cases.questions["sigmoid"].seconds == 12
