"""Compare the bundled drills' keys with oracles that reach them by another route."""

from collections import Counter
from inspect import signature
from random import Random

import numpy as np
import pytest

from logitlab.assignment import paths
from logitlab.authoring.drills import load_drill
from logitlab.kit.drills.problem import ConclusionBox


def drill_names(*assignments):
    """The drills of these assignments, such as "hw1/odds_and_risk"."""
    return [f"{hw}/{name}" for hw in assignments for name in paths.drills_in(paths.SOLUTIONS / hw)]


def check_keys(drill_name, oracle, draws=8):
    """Asserts that the oracle gives the keys of some seeded draws, to a tenth of the tolerance.

    The oracle's parameters name drawn values, or `problem` for the table and plot as shown.
    It returns the key, or a pair of keys for two boxes.
    """
    hw, name = drill_name.split("/")
    drill, rng = load_drill(paths.SOLUTIONS / hw, name), Random(drill_name)
    for _ in range(draws):
        drawn, problem = drill.sample(rng, Counter())
        values = {**drawn, "problem": problem}
        found = oracle(**{wanted: values[wanted] for wanted in signature(oracle).parameters})
        for box, key in zip(problem.boxes, found if drill.second else [found], strict=True):
            if isinstance(box, ConclusionBox):
                assert box.key == key, problem.markdown
            else:
                assert box.key == pytest.approx(key, abs=box.tolerance / 10), problem.markdown


def number(cell):
    """The number in a cell of a problem's table."""
    return float(cell.replace("−", "-"))


def column(problem, heading):
    """The numbers that a problem's table shows under this heading."""
    at = problem.table[0].index(heading)
    return np.array([number(row[at]) for row in problem.table[1:]])
