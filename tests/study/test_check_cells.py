import json
import sys

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

from logitlab.assignment.bank import default_bank
from logitlab.assignment.editions import BESIDE_A_CHECK
from logitlab.build.catalogue import one_answer_document
from logitlab.kit.judging.live import LiveWork
from logitlab.study.checking import Checker
from logitlab.study.live import LiveAnswers


def test_check_cells_judge_what_the_kernel_holds_now(learner):
    manager, kernel = start_new_kernel(cwd=learner.notebook.parent, env=learner.environment)

    def run(code):
        shown = []

        def collect(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))

        reply = kernel.execute_interactive(code, output_hook=collect, timeout=90)["content"]
        assert reply["status"] == "ok", reply
        return "".join(shown)

    try:
        cells = nbformat.read(learner.notebook, as_version=4).cells
        run(next(cell.source for cell in cells if cell.cell_type == "code"))
        run("import numpy as np")
        run(next(cell.source for cell in cells if cell.source.startswith("def sigmoid")))
        assert "○ sigmoid  not started" in run('grader.check("sigmoid")')

        run(f"{learner.wrong_sign}\n{learner.through_sigmoid}")
        assert "it falls as z rises" in run('grader.check("sigmoid")')
        assert "Graded with a right sigmoid" in run('grader.check("log_likelihood")')
        assert run("print(sigmoid(9) < 0.5)") == "True\n"  # their own is back in its place

        run("def sigmoid(z):\n    return np.exp(z) / (1 + np.exp(z))")  # passes in public
        assert "infinity over infinity" in run('grader.check("sigmoid")')
        assert "undoes no assumption" in run('why_logs = "b"\ngrader.check("why_logs")')
        assert "keeps the peak in place" in run('why_logs = "c"\ngrader.check("why_logs")')
        assert "hint 1 of 3" in run("grader.hint(sigmoid)")
        assert "Do you mean sigmoid" in run('grader.check("sigmod")')
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    state = json.loads((learner.root / ".logitlab/state.json").read_bytes())
    assert state["hints_seen"] == {"hw1/sigmoid": 1}


def test_a_script_runs_from_anywhere_as_far_as_the_first_stub(learner):
    learner.save_script(sigmoid=learner.wrong_sign)
    done = learner.run("hw1/hw1.py", command=[sys.executable])
    assert done.returncode == 1
    assert "it falls as z rises" in done.stdout
    assert done.stdout.endswith("The lesson stops here, because it goes on to use logit.\n")


@pytest.mark.parametrize("sigmoid", ["1 / (1 + np.exp(z))", "1 / (1 + np.exp(-z))", "0.5", "..."])
def test_the_kernel_and_the_saved_file_get_the_same_verdicts(learner, sigmoid):
    body = sigmoid if sigmoid == "..." else f"return {sigmoid}"
    answers = learner.model | {
        "sigmoid": f"def sigmoid(z):\n    {body}",
        "log_likelihood": learner.through_sigmoid,
        "independence": 'independence = "b"',
    }
    learner.save_notebook(**answers)
    with Checker() as checker:
        saved = checker.check_file(learner.notebook).exercises
    namespace = {}
    learner.script.write_text("\n".join(["import numpy as np", *answers.values()]), "utf-8")
    exec(compile(learner.script.read_bytes(), learner.script, "exec"), namespace)
    bank = default_bank("hw1")
    work = LiveWork(namespace, bank.automatic(), bank.folder, bank.handout_code)
    live = [LiveAnswers(bank, work).result(q) for q in bank.questions if q.is_automatic]

    def verdict(result):
        return result.state, result.checks, result.failure, result.followed_through, result.notes

    assert list(map(verdict, live)) == list(map(verdict, saved))


def printed_by_a_script(learner, assignment, *statements):
    script = learner.root / assignment / "mine.py"
    setup = ["from logitlab.study.notebook import Tutor", f'grader = Tutor("{assignment}")']
    script.write_text("\n".join([*setup, *statements]), encoding="utf-8")
    return script, learner.run(script, command=[sys.executable]).stdout


def test_a_check_cell_and_the_terminal_use_the_same_words(learner):
    answer = "def bernoulli_mle(y):\n    ones = y[1:].sum()\n    return ones / len(y)"
    later = "def bernoulli_mle(y):\n    return 0.5"  # not in force at the check
    script, said = printed_by_a_script(
        learner, "hw1", answer, 'grader.check("bernoulli_mle")', later
    )
    *words, stuck = said.splitlines()
    assert "falls short: a right answer" in words[0]
    assert "ones = y[1:].sum()" in said
    assert "grader.hint" in stuck
    script.write_text(answer, encoding="utf-8")
    assert "\n".join(words) in learner.run("check", script).stdout


def test_a_value_from_a_wrong_function_is_worked_out_again_as_for_the_saved_file(learner):
    bank = default_bank("hw6")
    wrong = "def log_loss(y, p):\n    return 0.25"
    code = [cell.source for cell in one_answer_document(bank, "by_aic").code]
    code = [wrong if source.startswith("def log_loss(") else source for source in code]
    check = f'grader.check("by_aic"){BESIDE_A_CHECK}{bank.question("by_aic").edition}'
    _, said = printed_by_a_script(learner, "hw6", *code, check)
    assert said.startswith("✓ by_aic")
    assert "Graded with a right log_loss" in said
