"""Run notebooks in a real kernel and on the server, and compare their public verdicts.

python scripts/differential.py [FILE.toml ...] [--keep DIR]
"""

import argparse
import sys
from pathlib import Path

from logitlab.bank import default_bank
from logitlab.grading.grader import SubmissionGrader, open_sandbox

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import habits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", default=sorted(habits.HABITS.glob("*.toml")))
    parser.add_argument("--keep", help="a folder that keeps the kernel's runs for next time")
    options = parser.parse_args()
    notebooks = [habit for file in options.files for habit in habits.habits_in(file)]
    agreeing = 0
    for assignment in sorted({habit["assignment"] for habit in notebooks}):
        with open_sandbox(must_confine=True) as sandbox:
            grader = SubmissionGrader(default_bank(assignment), sandbox)
            for habit in (habit for habit in notebooks if habit["assignment"] == assignment):
                differing = habits.disagreements(grader, habit, options.keep)
                agreeing += not differing
                for name, result in differing.items():
                    said = result.public_failure or result.fault or result.state
                    print(
                        f"{habit['name']}, {name}: the server says {said}",
                        *result.notes,
                        flush=True,
                    )
    print(f"The verdicts agree on {agreeing} of {len(notebooks)} notebooks.")
    sys.exit(agreeing < len(notebooks))


if __name__ == "__main__":
    main()
