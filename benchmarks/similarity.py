"""Copies found, false leads and time, in simulated hw4 classes with six planted copies.

python benchmarks/similarity.py [SIZE ...] [--classes 20]
"""

import argparse
import sys
import time
from pathlib import Path

from logitlab.assignment.bank import default_bank
from logitlab.classroom.similarity.leads import find_leads, tasks_of

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from independent_answers import planted_class

FIRST_SEED = 200  # the thresholds were chosen on lower ones


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[200, 2000, 10_000])
    parser.add_argument("--classes", type=int, default=20, help="of the first size")
    options = parser.parse_args()
    tasks = tasks_of(default_bank("hw4"))
    published = {name: task.published for name, task in tasks.items()}
    for size in options.sizes:
        missed, false, seconds = 0, [], []
        for number in range(options.classes if size == options.sizes[0] else 1):
            work, planted = planted_class(size, FIRST_SEED + number, published)
            started = time.process_time()
            found = find_leads(tasks.values(), work)
            seconds.append(time.process_time() - started)
            groups = [set(lead.students) for lead in found]
            missed += sum(not any(g.issuperset(keys) for g in groups) for keys, _ in planted)
            false.append(sum(group not in [set(keys) for keys, _ in planted] for group in groups))
        print(f"{size} students: {missed} missed, false leads {false}, {min(seconds):.1f} s")


if __name__ == "__main__":
    main()
