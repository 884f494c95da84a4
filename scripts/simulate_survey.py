"""Simulate hw6's survey: python scripts/simulate_survey.py > solutions/hw6/data/survey.csv

The log-odds of support come from a fit to the Pew Research Center's February 2017 Political Survey,
without its two rarest party levels, which could separate in a student's sample. The people are
invented, and region, household and tv_hours have no bearing on anything.
"""

import csv
import math
import random
import sys

ROWS = 5000
SEED = 197  # one under which the three rules choose differently for the master's sample student

INTERCEPT = -4.5635
PARTY = {"Democrat": 0.0, "Independent": 2.2604, "Republican": 4.2985}
SEX = {"Female": 0.0, "Male": 0.7288}
PER_YEAR = 0.0272


def respondent(rng: random.Random) -> dict[str, str | int]:
    [party] = rng.choices(list(PARTY), weights=[35, 36, 29])
    [sex] = rng.choices(list(SEX))
    age = round(rng.triangular(18, 92, 44))
    log_odds = INTERCEPT + PARTY[party] + SEX[sex] + PER_YEAR * age
    return {
        "support": int(rng.random() < 1 / (1 + math.exp(-log_odds))),
        "party": party,
        "sex": sex,
        "age": age,
        "region": rng.choices(["East", "North", "South", "West"])[0],
        "household": rng.choices(range(1, 7), weights=[27, 34, 16, 13, 6, 4])[0],
        "tv_hours": round(rng.triangular(0, 40, 10)),
    }


def main() -> None:
    rng = random.Random(SEED)
    rows = [respondent(rng) for _ in range(ROWS)]
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


if __name__ == "__main__":
    main()
