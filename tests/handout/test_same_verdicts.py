"""A handout in the clone judges the whole catalogue as the server does."""

import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.build.catalogue import one_answer_document, variants
from logitlab.grading.grader import SubmissionGrader
from logitlab.kit.suites import headlines
from logitlab.kit.suites.suite import Suite

IN_THE_HANDOUT = """
import json, linecache, sys
sys.modules["logitlab"] = sys.modules["logitref"] = None
import labkit.notebook

labkit.kinds.function.draw = lambda *_: b""  # to save time
if sys.argv[2] == "False":
    labkit.kinds.function.explain_failure = lambda failure, *_: failure
results = []
for name, cells in json.load(open(sys.argv[1], encoding="utf-8")):
    namespace = {"__name__": "__main__"}
    for cell in cells:
        file = f"<cell {len(linecache.cache)}>"  # a kernel keeps each cell's source in this way
        linecache.cache[file] = len(cell), None, cell.splitlines(True), file
        exec(compile(cell, file, "exec"), namespace)
    feedback = labkit.notebook.check(name, namespace)
    results.append([feedback.state, feedback.headline, feedback.example, feedback.paragraphs])
json.dump(results, open(sys.argv[1], "w", encoding="utf-8"))
"""


def without_hidden_cases(bank):
    """The server judges public cases first and alone, so the rest would only take time.

    So would shrinking, which is left out for a bank that has no digest of its judge.
    """

    def cut(suite):
        return replace(suite, checks=[replace(check, hidden=[]) for check in suite.checks])

    questions = [
        replace(q, judged_by=cut(q.judged_by)) if isinstance(q.judged_by, Suite) else q
        for q in bank.questions
    ]
    return replace(bank, questions=questions, judge_digest="")


def without_place(example):
    return [line for line in example if not line.startswith("in   ")]


@pytest.mark.parametrize("assignment", paths.course_questions())
def test_the_handout_and_the_server_agree_on_every_public_test(assignment, sandbox, tmp_path):
    whole = default_bank(assignment)
    bank, catalogue = without_hidden_cases(whole), variants(whole)
    answers = [(v.question, one_answer_document(bank, v.question, v.source)) for v in catalogue]
    jobs = [[name, [code.source for code in document.code]] for name, document in answers]
    exchange = tmp_path / "jobs.json"
    exchange.write_text(json.dumps(jobs), encoding="utf-8")
    explains = assignment == "hw1"  # the search for causes takes minutes on the others
    grader = SubmissionGrader(bank, sandbox, explains=explains)
    command = [sys.executable, "-B", "-c", IN_THE_HANDOUT, exchange, str(explains)]
    with subprocess.Popen(command, cwd=paths.HANDOUTS / assignment) as handout:
        on_server = [grader.grade(document, only=name).exercises[0] for name, document in answers]
    assert handout.returncode == 0

    in_handout = json.loads(exchange.read_bytes())
    for variant, result, feedback in zip(catalogue, on_server, in_handout, strict=True):
        state, headline, example, paragraphs = feedback
        assert result.state in ("passed", "failed"), (variant.id, result.fault)
        if failure := result.public_failure:
            assert state == "failed", variant.id
            assert headline == headlines.headline(failure.claim), variant.id
            assert without_place(example) == without_place(failure.example), variant.id
            assert "".join(paragraphs) == failure.advice, variant.id
        else:
            assert state in ("passed", "form only"), variant.id
    assert {"passed", "failed"} <= {state for state, *_ in in_handout}
