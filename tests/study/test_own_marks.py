"""`check` shows what only the learner vouches for, and what drills have shown."""

import json

from logitlab.assignment import paths
from logitlab.kit.drills.record import Attempt, Record, write_record
from logitlab.kit.written.finding import PLACEHOLDER
from logitlab.study.workspace import Workspace
from own_course import OwnCourse

WRITTEN = "likelihood_in_words"


def test_marks_solutions_and_mastery_are_shown_for_what_they_are(learner):
    run = OwnCourse(learner.root).run  # in this process

    def save(words, *names):
        notebook = learner.notebook_with(**{name: learner.model[name] for name in names})
        learner.notebook.write_text(notebook.replace(PLACEHOLDER, words), "utf-8")

    def line(start):
        return next(line for line in checked.splitlines() if line.startswith(start))

    assert "no answer" in run("self-mark", WRITTEN, 1, fails=True)
    save("My own words.", "sigmoid")
    run("solution", "sigmoid")
    run("solution", "logit")
    assert f"logitlab self-mark {WRITTEN}" in run("solution", WRITTEN)
    assert "or 0 for none" in run("self-mark", WRITTEN, 9, fails=True)
    assert "not a written question" in run("self-mark", "sigmoid", 1, fails=True)
    assert "0 / 3, self-marked" in run("self-mark", WRITTEN, 0)
    run("self-mark", WRITTEN, 1, 1)
    drills = paths.drills_in(paths.SOLUTIONS / "hw7")
    tries = [Attempt(f"hw7/{drills[0]}", 0, "", tries=["right"], is_over=True)] * 3
    write_record(Workspace(learner.root).drills_file, Record(1, tries))
    save("My own words.", "sigmoid", "logit")
    checked = run("check", fails=True)
    assert line("hw1").endswith("(1 after the solution)")
    assert line("hw7").endswith(f"drills mastered: 1/{len(drills)}")
    assert line("✓ logit").endswith("(after you saw the solution)")
    assert "solution" not in line("✓ sigmoid")
    assert line(f"? {WRITTEN}").endswith("1 / 3, self-marked")

    save("The model's words.", *learner.model)
    checked = run("check", fails=True)
    assert "changed since you marked it" in line(f"? {WRITTEN}")
    assert "saved after you saw the solution" in line(f"? {WRITTEN}")
    assert json.loads((learner.root / ".logitlab/state.json").read_bytes())["format"] == 1
