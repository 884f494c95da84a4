"""Parts of the handout's data files. Feedback prints each as a line that a student can paste."""

import numpy as np
from hypothesis import strategies as st

import logitref
from logitlab.authoring import Claim, Labelled, Student, assume, equal, unordered
from logitlab.course.strategies import Inputs, dataset

MIN_GAP = 0.05  # between any two scores of a search; the text promises 0.01
NUMERIC_TERMS = ["selfLR", "ClinLR", "DoleLR", "age", "educ", "income", "TVnews"]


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


def surveys(size: int, direction: str = "") -> st.SearchStrategy[Inputs]:
    """Voters with that many numeric terms."""

    def draw(seed: int) -> Inputs:
        rng = np.random.default_rng(seed)
        start = int(rng.integers(0, 800))
        stop = start + int(rng.integers(80, 140))
        terms = rng.choice(NUMERIC_TERMS, size, replace=False).tolist()
        criterion = str(rng.choice(["aic", "bic"]))
        return case(voters(start, stop), " ".join(terms), criterion, direction)

    # Hypothesis always tries 0 first, which would be the same case under every seed.
    return st.integers(0, 2**32).filter(bool).map(draw)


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

    A set of terms says little, so most drawn cases are passed by most mistakes. The fixed cases
    were picked so that together they tell every known mistake from the right answer and from the
    others, in few fits. After changing one, let `logitlab verify` confirm that they still do.
    """
    scores = logitref.subset_scores(data.value, response, terms, criterion)
    assume(np.diff(sorted(scores.values())).min() > MIN_GAP)
    chosen = f(data, response, terms, criterion, *([direction] if direction else []))
    # Choosing none or all has a check of its own, so that a slip there costs only that share.
    assume((len(chosen.expected) in (0, len(terms))) == extreme)
    return equal(unordered(chosen), sorted(chosen.expected))
