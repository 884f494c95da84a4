"""How often the line that feedback blames is the mutated one: python scripts/mutant_lines.py

Needs `pip install -e ".[mutation]"`. It takes a seeded sample of the mutants of mutate.py.
"""

import argparse
import random
from collections import Counter

from causes import grade_answer
from mutate import mutants_of

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.support.workers import in_parallel, usable_cores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=150)
    mutants = [
        {"assignment": assignment, "question": question.name, "source": source, "line": line}
        for assignment in paths.assignments()
        for question in default_bank(assignment).questions
        if question.is_function
        for line, source in mutants_of(question.model_answer)
    ]
    chosen = sorted(random.Random(0).sample(range(len(mutants)), parser.parse_args().sample))
    sample, tally = [mutants[at] for at in chosen], Counter[str]()
    results = in_parallel(grade_answer, sample, usable_cores())
    for mutant, result in zip(sample, results, strict=True):
        if (failure := result.failure) is None:
            outcome = result.state
        elif failure.line:
            outcome = "the mutated line" if failure.line == mutant["line"] else "another line"
        else:
            outcome = "a cause or a mistake" if failure.cause or failure.mistake else "nothing"
        tally[outcome] += 1
        if outcome in ("another line", "nothing") and failure:
            print(f"{outcome}: {result.name}: {mutant['line']} | {failure.cause} {failure.line}")
    print(f"Of {len(sample)} out of {len(mutants)} mutants: {dict(tally.most_common())}")


if __name__ == "__main__":
    main()
