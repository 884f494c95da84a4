"""Text that was cut from a lesson is not taken for the writing of a student who still has it."""

import json

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.grading.written import WrittenReader
from logitlab.intake import read_document

CUT_FROM_HW8 = (
    "You began this course with the probability of seven answers. The same likelihood has since "
    "fitted\nyour models, tested them, chosen between them and scored them on strangers."
)


def blank_report_followed_by(text):
    notebook = json.loads((paths.HANDOUTS / "hw8/hw8.ipynb").read_bytes())
    notebook["cells"].append({"cell_type": "markdown", "metadata": {}, "source": text})
    document = read_document("hw8.ipynb", json.dumps(notebook).encode())
    _, answers = WrittenReader(default_bank("hw8")).read(document)
    return answers["report_to_the_clinic"].text


def test_a_blank_answer_on_an_earlier_handout_stays_blank():
    assert blank_report_followed_by(CUT_FROM_HW8) == ""
    assert "I chose ridge" in blank_report_followed_by("I chose ridge, since it missed one cancer.")
