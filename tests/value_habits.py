"""What the server makes of values and choices, beside what the student had in a real kernel.

tests/histories.py explains how a notebook of tests/data/habits/values.toml is made and run. Its
student had every value and choice right, and saw no error, unless it says otherwise:

    wrong = [...]        questions that the student never had right
    as_written = [...]   questions that are right in the saved code, but never were in the kernel
    errors = true        some cells end in an error
    guesses = {question = "NAME", right = "...", wrong = ["...", "..."]}

A notebook with `guesses` holds GUESS1, GUESS2 and so on. It is run once with the right answer in
each of those places, and at most one of the runs may earn the points.
"""

import hashlib
import json
import pickle
import re
import shutil
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import jupytext
import nbformat
import numpy as np
import pandas as pd

import habits
import histories
from commands import copy_of_handout, files_in
from logitlab.assignment.bank import Bank, default_bank
from logitlab.kit.suites.suite import Suite
from own_course import OwnCourse

# As the lessons state them. Other numbers count within 0.1%.
TOLERANCES = {
    "poll_odds_ratio": 0.005,
    "poll_lower_limit": 0.02,
    "poll_probability_gap": 0.001,
    "poll_interaction": 0.01,
    "mean_minutes": 0.01,
}
VARIABLES = {"fitted_line": ["slope", "intercept"]}


class Outcome(StrEnum):
    """What became of one answer. Those in capitals are faults."""

    EARNED = "earned"
    WARNED = "lost but warned"
    HELD = "lost but held"
    WRONG = "wrong, and lost"
    ONE_GUESS = "guesses earned no more than one"
    GUESSES_HELD = "guesses held"
    LOST_SILENTLY = "LOST SILENTLY"
    HELD_NEEDLESSLY = "HELD NEEDLESSLY"
    EARNED_WRONGLY = "EARNED WRONGLY"


@dataclass
class Finding:
    """One value or choice question of one notebook."""

    question: str
    outcome: Outcome
    had_it_right: bool
    held: str  # why the grade waits, if it does
    warning: str  # the line that warned the student, if one did


@dataclass
class Assignment:
    """An assignment as the student gets it, and the server's bank for it."""

    name: str
    bank: Bank
    handout: Path
    solved: nbformat.NotebookNode
    variables: dict  # the names that each value or choice question asks for


def prepare(name, scratch):
    """Puts an assignment's handout under `scratch`. One in tests/data/habits is first released."""
    if (habits.HABITS / name).is_dir():
        course = OwnCourse(Path(scratch, name), name)
        shutil.copytree(habits.HABITS / name, course.folder)
        course.run("build", name)
        course.release()
        bank, handout = default_bank(name, course.folder.parent), course.root / "release/student"
        solved = _solve(nbformat.reads(course.handout(), 4), course.folder / "lesson.py")
    else:
        bank, handout = default_bank(name), copy_of_handout(name, Path(scratch, name))
        solved = habits.build({"assignment": name, "end": ["grader.export()"]})
    asked = [q for q in bank.questions if q.is_automatic and not isinstance(q.judged_by, Suite)]
    variables = {q.name: VARIABLES.get(q.name, [q.name]) for q in asked}
    return Assignment(name, bank, handout, solved, variables)


def _solve(handout, lesson):
    solutions = [cell.source for cell in jupytext.read(lesson).cells if "# SOLUTION" in cell.source]
    stubs = [cell for cell in handout.cells if re.search(r"(?m) = \.\.\.$", cell.source)]
    for stub, solution in zip(stubs, solutions, strict=True):
        stub.source = solution.replace("  # SOLUTION", "")
    for number, cell in enumerate(handout.cells):
        cell["id"] = f"cell-{number}"
    handout.nbformat_minor = 5
    return handout


def recorded(habit, assignment, store=None):
    """The Record of a notebook's history. `store` is a folder that keeps these from one call to
    the next, for as long as the notebook, the handout, its kit and the harness stay the same."""
    digest = hashlib.sha256(json.dumps(habit).encode() + Path(histories.__file__).read_bytes())
    digest.update(json.dumps([cell.source for cell in assignment.solved.cells]).encode())
    for name, data in sorted(files_in(assignment.handout).items()):
        if "__pycache__" not in name and not name.endswith(".ipynb"):
            digest.update(name.encode() + data)
    kept = store and Path(store, f"{digest.hexdigest()[:16]}.pickle")
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    record = histories.play(habit, assignment)
    if kept:
        kept.write_bytes(pickle.dumps(record))
    return record


def right_values(assignment, store=None):
    """What the solved handout sets in a kernel, by question."""
    record = recorded(
        {"history": [["never check"], ["run all"]], "export": False}, assignment, store
    )
    return {name: pickle.loads(record.values[name][-1]) for name in assignment.variables}


def variants(habit):
    """The notebook, or one for each place that the right one of its guesses can take."""
    if "guesses" not in habit:
        return [habit]
    right, wrong, found = habit["guesses"]["right"], habit["guesses"]["wrong"], []
    for place in range(len(wrong) + 1):
        text = json.dumps(habit)
        for number, guess in enumerate([*wrong[:place], right, *wrong[place:]], start=1):
            text = text.replace(f"GUESS{number}", json.dumps(guess)[1:-1])
        found.append(json.loads(text))
    return found


def _same(value, right, tolerance):
    if isinstance(right, pd.DataFrame | pd.Series):
        if type(value) is not type(right) or value.shape != right.shape:
            return False
        return _same(value.to_dict(), right.to_dict(), tolerance)
    if isinstance(right, dict):
        if not isinstance(value, dict) or value.keys() != right.keys():
            return False
        return all(_same(value[key], right[key], tolerance) for key in right)
    if isinstance(right, list):
        if not isinstance(value, list | tuple | np.ndarray) or len(value) != len(right):
            return False
        return all(_same(a, b, tolerance) for a, b in zip(value, right, strict=True))
    if isinstance(right, str):
        return isinstance(value, str) and value == right
    return isinstance(value, int | float | np.number) and (
        abs(value - right) <= (tolerance or 0.001 * abs(right))
    )


def slips(habit, record, right):
    """Where the kernel contradicts what a notebook says about itself."""
    found = [] if habit.get("errors") else list(record.errors)
    for name, expected in right.items():
        values = map(pickle.loads, record.values.get(name, []))
        was_right = any(_same(value, expected, TOLERANCES.get(name)) for value in values)
        said_right = name not in habit.get("wrong", []) + habit.get("as_written", [])
        if was_right != said_right and name != habit.get("guesses", {}).get("question"):
            found.append(f"{name} was {'once' if was_right else 'never'} right in the kernel")
    return found


def _why_held(result):
    if result.dispute or result.concern:
        return result.concern or "a dispute"
    return result.state if result.fraction is None else ""


def _outcome(had_it_right, passed, held, warning):
    if passed and not had_it_right:
        return Outcome.EARNED_WRONGLY
    if held and (passed or not had_it_right):
        return Outcome.HELD_NEEDLESSLY
    if passed:
        return Outcome.EARNED
    if not had_it_right:
        return Outcome.WRONG
    if warning:
        return Outcome.WARNED
    return Outcome.HELD if held else Outcome.LOST_SILENTLY


def _of_guesses(name, results):
    held = next(filter(None, map(_why_held, results)), "")
    if sum(result.state == "passed" for result in results) > 1:
        return Finding(name, Outcome.EARNED_WRONGLY, False, held, "")
    return Finding(name, Outcome.GUESSES_HELD if held else Outcome.ONE_GUESS, False, held, "")


def classify(grader, habit, assignment, store=None):
    """Runs one notebook in a kernel and on the server. Gives a Finding for each value or choice
    question, and the notebook's slips."""
    records = [recorded(variant, assignment, store) for variant in variants(habit)]
    graded = [habits.on_server(grader, habit, record.notebook) for record in records]
    record, findings = records[0], []
    for name in assignment.variables:
        if name == habit.get("guesses", {}).get("question"):
            findings.append(_of_guesses(name, [results[name] for results in graded]))
            continue
        result, had_it_right = graded[0][name], name not in habit.get("wrong", [])
        warning = record.check_warnings.get(name) or record.export_warnings.get(name, "")
        held = _why_held(result)
        outcome = _outcome(had_it_right, result.state == "passed", held, warning)
        findings.append(Finding(name, outcome, had_it_right, held, warning))
    return findings, slips(habit, record, right_values(assignment, store))
