"""Write hw10's data from the RAND file that comes with statsmodels.

    python scripts/extract_rand_data.py

statsmodels' `randhie` has a row for each person in each year, and no column that says who it is.
The file that it was cut from, which is installed beside it, has one.
"""

from importlib.resources import files

import numpy as np
import pandas as pd

from logitlab.assignment import paths

NAMES = {
    "site": "site",
    "xage": "age",
    "female": "female",
    "educdec": "schooling",
    "income": "income",
    "num": "family_size",
    "physlm": "limitation",
    "disea": "disease_score",
    "mhi": "mental_health",
    "mdvis": "visits",
    "totadm": "admissions",
    "drugdol": "drug_cost",
    "outpdol": "outpatient_cost",
    "inpdol": "hospital_cost",
    "meddol": "total_cost",
    "hlthg": "good_health",
    "hlthf": "fair_health",
    "hlthp": "poor_health",
}
RATINGS = ["good_health", "fair_health", "poor_health"]
DECIMALS = {"schooling": 1, "limitation": 2, "disease_score": 1, "mental_health": 1}
NEWCOMERS_SHARE = 0.25


def main() -> None:
    """Keep each adult's first year, and set a quarter of the families aside."""
    source = pd.read_csv(str(files("statsmodels.datasets.randhie") / "src" / "randhie.csv"))
    adults = source[(source["year"] == 1) & (source["child"] == 0)]
    # No column names the family, but its members share these three.
    family = adults.groupby(["site", "plan", "income"]).ngroup().to_numpy()
    is_new = (np.random.default_rng(0).random(family.max() + 1) < NEWCOMERS_SHARE)[family]

    people = adults[list(NAMES)].rename(columns=NAMES)
    people["age"] = np.floor(people["age"])
    people = people.round({name: DECIMALS.get(name, 0) for name in people})
    folder, style = paths.SOLUTIONS / "hw10", {"index": False, "float_format": "%g"}
    people[~is_new].to_csv(folder / "data" / "members.csv", **style)
    people[is_new].drop(columns=RATINGS).to_csv(folder / "data" / "newcomers.csv", **style)
    people.loc[is_new, RATINGS].to_csv(folder / "checks" / "newcomers_health.csv", **style)


if __name__ == "__main__":
    main()
