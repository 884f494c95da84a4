"""CPU seconds of a handout's check cell on wrong answers: python benchmarks/check_cell.py HW

The answers are those of scripts/wrong_answers.toml. Each runs in IPython, after the model answers.
"""

import argparse
import os
import sys
import time
import tomllib
from pathlib import Path
from statistics import median

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from logitlab.assignment.bank import default_bank
from logitlab.build.catalogue import one_answer_document

ROOT = Path(__file__).resolve().parents[1]


def seconds_to_check(shell: InteractiveShell, assignment: str, name: str, source: str) -> float:
    shell.reset()
    cells = [
        code.source for code in one_answer_document(default_bank(assignment), name, source).code
    ]
    for cell in ["import labkit.notebook\ngrader = labkit.notebook.Grader()", *cells]:
        shell.run_cell(cell, store_history=True)
    started = time.process_time()
    shell.user_ns["grader"].check(name)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignment")
    assignment = parser.parse_args().assignment
    answers = tomllib.loads((ROOT / "scripts/wrong_answers.toml").read_text("utf-8"))["answer"]
    os.chdir(ROOT / "assignments" / assignment)
    sys.path.insert(0, os.getcwd())
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    times = [
        seconds_to_check(shell, assignment, answer["question"], answer["source"])
        for answer in answers
        if answer["assignment"] == assignment
    ]
    print(f"{len(times)} answers: {median(times):.1f} s in the median, {max(times):.1f} s at most")


if __name__ == "__main__":
    main()
