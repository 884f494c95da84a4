"""Parts of the handout's data files. Feedback prints each as a line that a student can paste."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

import logitref
from logitlab.authoring import Claim, Labelled, Student, assume, equal, unordered
from logitlab.course.strategies import Inputs, dataset

MIN_GAP = 0.05  # between any two scores of a search; the text promises 0.01
NUMERIC_TERMS = ["selfLR", "ClinLR", "DoleLR", "age", "educ", "income", "TVnews"]
MAX_DRAWS = 3000  # a hundred usually do

Search = Callable[..., list[str]]

# Hypothesis always tries 0 first, which would be the same case under every seed.
_SEEDS = st.integers(0, 2**32).filter(bool)


def voters(start: int, stop: int, **known: tuple[int, int]) -> Inputs:
    """Rows of the election survey. A column in `known` is missing outside that range of rows."""
    data = dataset(__file__, "anes96.csv")[start:stop]
    source = f'pd.read_csv("data/anes96.csv")[{start}:{stop}]'
    if known:
        data = data.assign(**{name: data[name].loc[a:b] for name, (a, b) in known.items()})
        gaps = [f"{name}=lambda d: d.{name}.loc[{a}:{b}]" for name, (a, b) in known.items()]
        source += f".assign({', '.join(gaps)})"
    return {"data": Labelled(data, source), "response": "vote"}


def penguins(start: int, step: int, *, complete: bool = True) -> Inputs:
    data = (
        dataset(__file__, "penguins.csv").dropna()
        if complete
        else dataset(__file__, "penguins.csv")
    )
    source = f'pd.read_csv("data/penguins.csv"){".dropna()" * complete}[{start}::{step}]'
    return {"data": Labelled(data[start::step], source), "response": "male"}


def case(sample: Inputs, terms: str, criterion: str, direction: str = "") -> Inputs:
    inputs = {**sample, "terms": terms.split(), "criterion": criterion}
    return {**inputs, "direction": direction} if direction else inputs


def surveys(size: int) -> st.SearchStrategy[Inputs]:
    """Voters with that many numeric terms."""
    return _SEEDS.map(lambda seed: _survey(np.random.default_rng(seed), 120, size, "aic"))


def telling_surveys(
    size: int,
    criterion: str,
    direction: str = "",
    *,
    beside: list[Inputs],
    apart: Callable[[], list[Search]],
) -> st.SearchStrategy[Inputs]:
    """Voters with that many terms, who separate the searches that the cases `beside` do not.

    Most mistakes pass most samples, and each sample costs a student up to eight fits. So samples
    are drawn until one tells all the searches apart. The first search is the right one.
    """

    def draw(seed: int) -> Inputs:
        rng, searches = np.random.default_rng(seed), apart()
        alike = defaultdict(list)
        for search in searches:
            alike[tuple(_choice(search, inputs) for inputs in beside)].append(search)
        for _ in range(MAX_DRAWS):
            inputs = _survey(
                rng, 40, size, criterion, direction
            )  # small samples mislead more often
            is_telling = all(_differ(group, inputs) for group in alike.values())
            if is_telling and 0 < len(_choice(searches[0], inputs)) < size:
                return inputs
        raise RuntimeError("No sample tells these searches apart. Add a fixed case that does.")

    return _SEEDS.map(draw)


def _survey(
    rng: np.random.Generator, rows: int, size: int, criterion: str, direction: str = ""
) -> Inputs:
    start = int(rng.integers(0, 800))
    stop = start + rows + int(rng.integers(0, 20))
    terms = rng.choice(NUMERIC_TERMS, size, replace=False).tolist()
    return case(voters(start, stop), " ".join(terms), criterion, direction)


def _choice(search: Search, inputs: Inputs) -> frozenset[str]:
    data, *others = inputs.values()
    return frozenset(search(data.value, *others))


def _differ(searches: list[Search], inputs: Inputs) -> bool:
    seen = set()
    for search in searches:
        if (choice := _choice(search, inputs)) in seen:
            return False
        seen.add(choice)
    return True


def close_call(direction: str = "") -> Inputs:
    """The term lowers the score by only 0.06."""
    return case(voters(260, 320), "educ", "aic", direction)


def with_text(direction: str = "") -> list[Inputs]:
    """The term is worth the price of one coefficient, but not of its two."""
    return [case(penguins(2, 6), "species", "bic", direction)]


def with_gaps(direction: str = "") -> list[Inputs]:
    """Other rows, or another n, change whether the term is worth its price."""
    return [
        case(voters(0, 120, income=(60, 120), popul=(0, 100)), "income", "bic", direction),
        case(voters(620, 740, educ=(680, 740), popul=(620, 700)), "educ", "bic", direction),
    ]


def chooses_rightly(
    f: Student,
    data: Labelled,
    response: str,
    terms: list[str],
    criterion: str,
    direction: str = "",
    *,
    extreme: bool = False,
) -> Claim:
    """The claim of every check of a search.

    The fixed cases were picked to tell the known mistakes apart in few fits. After changing one,
    let `logitlab verify` confirm that they still do.
    """
    scores = logitref.subset_scores(data.value, response, terms, criterion)
    assume(np.diff(sorted(scores.values())).min() > MIN_GAP)
    chosen = f(data, response, terms, criterion, *([direction] if direction else []))
    # Choosing none or all has a check of its own, so that a slip there costs only that share.
    assume((len(chosen.expected) in (0, len(terms))) == extreme)
    return equal(unordered(chosen), sorted(chosen.expected))
