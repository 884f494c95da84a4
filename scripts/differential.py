"""Run notebooks in a real kernel and on the server, and compare the two.

For functions it compares the public verdicts. For the values and choices of values.toml it says
whether a point was lost, and if so whether the student was warned or the grade waits.

python scripts/differential.py [FILE.toml ...] [--only PATTERN ...] [--keep DIR] [--jobs N]
"""

import argparse
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

from logitlab.assignment.bank import default_bank
from logitlab.grading.grader import SubmissionGrader, open_sandbox

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import habits
import value_habits
from value_habits import Outcome

VALUES = "values.toml"


def by_assignment(notebooks: list[dict]) -> dict[str, list[dict]]:
    """The notebooks of each assignment."""
    names = sorted({habit["assignment"] for habit in notebooks})
    return {name: [habit for habit in notebooks if habit["assignment"] == name] for name in names}


def compare_functions(notebooks: list[dict], store: str, pool: ThreadPoolExecutor) -> bool:
    """Prints each public verdict that differs, and says whether all agree."""
    agreeing = 0
    for assignment, group in by_assignment(notebooks).items():
        runs = [pool.submit(habits.in_kernel, habit, store) for habit in group]
        with open_sandbox(must_confine=True) as sandbox:
            grader = SubmissionGrader(default_bank(assignment), sandbox)
            for habit, run in zip(group, runs, strict=True):
                run.result()
                differing = habits.disagreements(grader, habit, store)
                agreeing += not differing
                for name, result in differing.items():
                    said = result.public_failure or result.fault or result.state
                    print(f"{habit['name']}, {name}: the server says {said}", *result.notes)
    print(f"The verdicts agree on {agreeing} of {len(notebooks)} notebooks.")
    return agreeing == len(notebooks)


def compare_values(notebooks: list[dict], store: str, pool: ThreadPoolExecutor) -> bool:
    """Prints what became of each value and choice, and says whether that is good enough."""
    found, slips = [], 0
    for name, group in by_assignment(notebooks).items():
        with tempfile.TemporaryDirectory() as scratch:
            assignment = value_habits.prepare(name, scratch)
            runs = [
                [pool.submit(value_habits.recorded, one, assignment, store) for one in variants]
                for variants in map(value_habits.variants, group)
            ]
            with open_sandbox(must_confine=True) as sandbox:
                grader = SubmissionGrader(assignment.bank, sandbox)
                for habit, its_runs in zip(group, runs, strict=True):
                    for run in its_runs:
                        run.result()
                    findings, its_slips = value_habits.classify(grader, habit, assignment, store)
                    print_notebook(habit["name"], findings, its_slips)
                    found.append(findings)
                    slips += len(its_slips)
    affected = print_totals(found)
    if slips:
        print(f"The kernel contradicts the notebooks in {slips} places. Mend those first.")
    faults = slips + affected[Outcome.LOST_SILENTLY] + affected[Outcome.EARNED_WRONGLY]
    return not faults and affected[Outcome.HELD_NEEDLESSLY] * 20 < len(found)


def print_notebook(name: str, findings: list[value_habits.Finding], slips: list[str]) -> None:
    """Prints all but the answers that earned their points without a warning."""
    print(name)
    for finding in findings:
        if finding.outcome != Outcome.EARNED or finding.warning:
            parts = [f"{finding.question}: {finding.outcome}", finding.warning, finding.held]
            print("   ", " | ".join(part[:200] for part in parts if part))
    for slip in slips:
        print(f"    SLIP IN THE NOTEBOOK: {slip}")


def print_totals(found: list[list[value_habits.Finding]]) -> Counter:
    """Prints how many answers and notebooks had each outcome, and gives the count of notebooks."""

    def row(title, test):
        counts = [sum(map(test, findings)) for findings in found]
        notebooks = sum(count > 0 for count in counts)
        print(f"{title:<36}{sum(counts):>8}{notebooks:>11}")
        return notebooks

    print(f"\n{'':<36}{'answers':>8}{'notebooks':>11}")
    row("all", lambda f: True)
    affected = Counter({o: row(o, lambda f, o=o: f.outcome == o) for o in Outcome})
    row("had it right", lambda f: f.had_it_right)
    row("held, of those that had it right", lambda f: f.had_it_right and bool(f.held))
    row("warned, but earned", lambda f: f.outcome == Outcome.EARNED and bool(f.warning))
    return affected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(habits.HABITS.glob("*.toml")))
    parser.add_argument("--only", nargs="+", default=["*"], help="notebooks' names, as in 'hw7-*'")
    parser.add_argument("--keep", help="a folder that keeps the kernel's runs for next time")
    parser.add_argument("--jobs", type=int, default=1, help="how many kernels run at once")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    chosen = {compare_functions: [], compare_values: []}
    for file in options.files:
        for habit in habits.habits_in(file):
            if any(fnmatch(habit["name"], pattern) for pattern in options.only):
                chosen[compare_values if file.name == VALUES else compare_functions].append(habit)
    if not any(chosen.values()):
        parser.error("no notebook has such a name")
    with tempfile.TemporaryDirectory() as scratch:
        store = options.keep or scratch
        Path(store).mkdir(parents=True, exist_ok=True)
        pool = ThreadPoolExecutor(options.jobs)
        try:
            good = [compare(group, store, pool) for compare, group in chosen.items() if group]
        finally:
            pool.shutdown(cancel_futures=True)
    sys.exit(not all(good))


if __name__ == "__main__":
    main()
