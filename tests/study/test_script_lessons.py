import sys

from logitlab.assignment.bank import default_bank
from logitlab.intake import read_document
from logitlab.kit.source.program import Program
from logitlab.study.lessons import lesson_text
from logitlab.study.script_form import with_script_statements


def test_a_script_shows_its_tables_and_stops_cleanly_without_an_id(learner):
    learner.run("start", "--scripts")
    script = learner.root / "hw6/hw6.py"
    text = script.read_text("utf-8")
    for question in default_bank("hw6").questions:
        if question.model_code:
            check = f'grader.check("{question.name}")'
            text = text.replace(check, question.model_answer)
    script.write_text(text, encoding="utf-8")
    done = learner.run(script, command=[sys.executable])
    assert "outcome  predicted probability" in done.stdout
    assert done.stdout.endswith("it goes on to use student_id.\n")


def test_showing_a_table_adds_nothing_to_what_grading_runs():
    text = lesson_text("hw6", ".py").replace("by_aic = ...", "by_aic = len(train)")
    assert "show(compare_on_test_rows(" in text
    handout = with_script_statements(default_bank("hw6")).handout_code
    program = Program(read_document("hw6.py", text.encode()).code, handout)
    names = {name for cell in program.cells_to_run() for s in cell for name in s.uses}
    assert "own_rows" in names
    assert not names & {"compare_on_test_rows", "draw_shares"}
