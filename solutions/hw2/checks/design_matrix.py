from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import logitref
from logitlab.authoring import Claim, Function, Student, assume, close, equal, measure
from logitlab.course.strategies import Inputs, generators

from ._shared import STATSMODELS

exercise = Function(
    reference=logitref.design_matrix,
    seconds=6,
    forbidden=[
        *STATSMODELS,
        "patsy:dmatrix",
        "patsy:dmatrices",
        "patsy:build_design_matrices",
        "formulaic:model_matrix",
        "formulaic:Formula.get_model_matrix",
    ],
    hints=[
        "Start with a table that holds only the intercept, on the index of data. Then take the "
        "terms one at a time, and add the column or columns that each needs.",
        "The indicator of a level is 1 where the column equals that level, and 0 elsewhere. A "
        "text column with m levels gives m - 1 of them.",
        "A loop over terms, with an if for numeric or text. For text, an inner loop runs over the "
        "sorted distinct values from the second on, and an f-string makes each name.",
    ],
)

LEVELS = {
    "party": ["Dem", "Ind", "Rep"],
    "sex": ["female", "male"],
    "region": ["east", "north", "south", "west"],
}
AWKWARD_LEVELS = {
    "age_band": ["18_to_29", "30_to_64", "65_up"],
    "home town": ["de Kalb", "New York", "Zion", "el Paso"],
    "owns": ["None", "car", "Van"],
}


@st.composite
def surveys(draw: st.DrawFn) -> Inputs:
    rng = draw(generators())
    rows = int(rng.integers(4, 8))
    columns = {name: rng.choice(values, rows).tolist() for name, values in LEVELS.items()}
    columns |= {"age": rng.integers(18, 90, rows), "kids": rng.integers(0, 3, rows)}
    columns |= {"score": rng.normal(0, 2, rows).round(1)}
    names = rng.permutation(list(columns))[:5].tolist()
    terms = rng.permutation(names)[: rng.integers(1, 5)].tolist()
    return {"data": pd.DataFrame(columns)[names], "terms": terms}


@st.composite
def full_surveys(draw: st.DrawFn, levels: dict[str, list[str]] = LEVELS) -> Inputs:
    """Every column is a term and every level occurs, so that one call tells as much as many."""
    # Hypothesis draws 0 first under every seed.
    rng = np.random.default_rng(draw(st.integers(0, 2**32).filter(bool)))
    rows = int(rng.integers(6, 8))
    choices: dict[str, list[Any]] = {**levels, "kids": [0, 1, 2]}
    columns = {
        name: rng.permutation([*values, *rng.choice(values, rows - len(values))]).tolist()
        for name, values in choices.items()
    }
    columns |= {"age": rng.integers(18, 90, rows), "score": rng.normal(0, 2, rows).round(1)}
    names, terms = (rng.permutation(list(columns)).tolist() for _ in range(2))
    return {"data": pd.DataFrame(columns)[names], "terms": terms}


@st.composite
def relabelled(draw: st.DrawFn) -> Inputs:
    """Rows as sorting, filtering or `set_index` leaves them."""
    survey, rng = draw(full_surveys()), draw(generators())
    order = rng.permutation(len(survey["data"]))
    labels = [order, 3 * order + 10, [f"id{number}" for number in order]][rng.integers(3)]
    return {**survey, "data": survey["data"].set_axis(labels)}


@st.composite
def with_gaps(draw: st.DrawFn) -> Inputs:
    survey, rng = draw(surveys()), draw(generators())
    data = survey["data"]
    known = rng.permutation(len(data)) >= 2
    gaps = {"income": np.where(known, 30.0, np.nan), "note": pd.Series("ok", data.index)[~known]}
    return {**survey, "data": data.assign(**gaps)}


def table(terms: list[str], index: list[Any] | None = None, **columns: list[Any]) -> Inputs:
    return {"data": pd.DataFrame(columns, index=index), "terms": terms}


NARROW_NUMBERS = {
    "data": pd.DataFrame(
        {"age": np.array([30, 50], "int32"), "score": np.array([2.5, 0.5], "float32")}
    ),
    "terms": ["age", "score"],
}


def agrees(f: Student, data: pd.DataFrame, terms: list[str]) -> Claim:
    assume(all(data[term].nunique() > 1 for term in terms))
    return close(f(data, terms), logitref.design_matrix(data, terms))


@measure
def row_labels(design: pd.DataFrame) -> list[Any]:
    """the index of {0}"""
    return [int(i) if isinstance(i, float) and i.is_integer() else i for i in design.index]


@exercise.check(
    points=2,
    cases=full_surveys(),
    count=3,
    examples=[
        table(["age"], vote=[1, 0], age=[30, 50]),
        table(["party"], party=["Rep", "Dem", "Ind"]),
        table(["sex", "score"], score=[0.5, 2.0, 1.0], sex=["male", "female", "male"]),
    ],
    always=[
        # A number with two values, a repeated row, and a party with a level missing.
        table(
            ["score", "party", "kids"],
            party=["Rep", "Ind", "Rep"],
            kids=[1, 0, 1],
            score=[-1.5, 0.0, -1.5],
        ),
        # The first and the last row each have a level of their own.
        table(["region"], region=["west", "north", "east", "north", "north", "south"]),
    ],
)
def definition(f: Student, data: pd.DataFrame, terms: list[str]) -> Claim:
    """has the right columns, in order"""
    return agrees(f, data.reset_index(drop=True), terms)  # shrinking leaves gaps in the index


@exercise.check(points=0.25, cases=surveys(), count=1, always=[NARROW_NUMBERS], shrink=False)
def one_numeric_term(f: Student, data: pd.DataFrame, terms: list[str]) -> list[Claim]:
    """keeps a numeric term as it is

    Numbers come in many dtypes, int32 and float32 among them. How do you tell them from text?
    """
    return [agrees(f, data, [name]) for name in ("age", "score") if name in data]


@exercise.check(points=0.5, cases=full_surveys(), count=1, shrink=False)
def one_text_term(f: Student, data: pd.DataFrame, terms: list[str]) -> list[Claim]:
    """turns a text term into indicators"""
    return [agrees(f, data, [name]) for name in LEVELS]


@exercise.check(
    points=0.5,
    cases=relabelled(),
    count=1,
    examples=[table(["sex", "age"], [7, 2, 4], sex=["male", "female", "male"], age=[30, 50, 40])],
    always=[
        table(["score", "sex"], index, sex=["male", "male", "female"], score=[0.5, 2.0, -1.5])
        for index in ([2, 0, 1], ["id1", "id2", "id0"])
    ],
)
def any_index(f: Student, data: pd.DataFrame, terms: list[str]) -> list[Claim]:
    """keeps the rows and the index of data, whatever that index is

    pandas lines up columns by their index, not by position. Does every piece of your table have
    the index of data?
    """
    return [agrees(f, data, terms), equal(row_labels(f(data, terms)), list(data.index))]


@exercise.check(points=0.25, cases=surveys(), count=2, examples=[table([], age=[30, 50])])
def no_terms(f: Student, data: pd.DataFrame, terms: list[str]) -> Claim:
    """is the intercept alone when there are no terms

    With no term to take them from, where do your table's rows come from?
    """
    return agrees(f, data, [])


@exercise.check(points=0.25, cases=with_gaps(), count=2, public=1)
def other_columns(f: Student, data: pd.DataFrame, terms: list[str]) -> Claim:
    """ignores missing values in columns that are not terms"""
    numeric = [name for name in ("age", "kids", "score") if name in data]
    return agrees(f, data.reset_index(drop=True), numeric)


@exercise.check(
    points=0.25,
    cases=full_surveys(AWKWARD_LEVELS),
    count=1,
    always=[
        table(["age_band", "age"], age=[20, 70, 40], age_band=["a_1", "Z 2", "b_3"]),
        table(["grade"], grade=["B+", "A", "AB", "B", "b"]),  # levels inside other levels
        table(["ward"], ward=["9", "10", "02"]),  # text that looks like numbers
    ],
)
def awkward_names(f: Student, data: pd.DataFrame, terms: list[str]) -> Claim:
    """copes with capitals, spaces, digits and symbols in names and levels

    Names and levels are used exactly as they are, and sorted puts capitals first. Text made of
    digits is still text. Does your code split, change or search a name or a level, or sort the
    finished names in place of the levels?
    """
    return agrees(f, data.reset_index(drop=True), terms)


def _is_text(column: Any) -> bool:
    return not pd.api.types.is_numeric_dtype(column)


def _design(
    data: pd.DataFrame,
    terms: list[str],
    kept: Any = lambda column: sorted(set(column))[1:],
    name: str = "{}[T.{}]",
    has_levels: Any = _is_text,
) -> pd.DataFrame:
    columns: dict[str, Any] = {"Intercept": 1}
    for term in terms:
        if has_levels(data[term]):
            columns |= {name.format(term, v): 1 * (data[term] == v) for v in kept(data[term])}
        else:
            columns[term] = data[term]
    return pd.DataFrame(columns, index=data.index)


@exercise.mistake
def baseline_kept(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours has an indicator for every level.
    Which other column do a term's indicators then add up to?"""
    return _design(data, terms, kept=lambda column: sorted(set(column)))


@exercise.mistake
def levels_as_they_appear(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours takes the levels in the order in which they first appear.
    Should shuffling the rows change the baseline?"""
    return _design(data, terms, kept=lambda column: column.unique()[1:])


@exercise.mistake
def last_level_as_baseline(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours leaves out the last level in sorted order. Which one is to be the baseline?"""
    return _design(data, terms, kept=lambda column: sorted(set(column))[:-1])


@exercise.mistake(nearly_right=True)
def names_from_get_dummies(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours has the right numbers, under names like party_Rep.
    How does the table in section 2 name an indicator?"""
    return _design(data, terms, name="{}_{}")


@exercise.mistake
def no_intercept(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours has the terms' columns and nothing else. Which column does the intercept multiply?"""
    return _design(data, terms).iloc[:, 1:]


@exercise.mistake
def intercept_of_nan(data: pd.DataFrame, terms: list[str]) -> Any:
    """Your Intercept column is all NaN.
    How many rows did your table have at the moment when you filled that column?"""
    return _design(data, terms).assign(Intercept=np.nan)


@exercise.mistake(nearly_right=True)
def numbers_before_text(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours puts all the numeric terms before the indicators, as pd.get_dummies does to a table.
    What should decide the order of the columns?"""
    return _design(data, sorted(terms, key=lambda term: _is_text(data[term])))


@exercise.mistake(nearly_right=True)
def order_of_the_table(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours has the terms in the order of the columns of data. Which list should you loop over?"""
    return _design(data, [name for name in data.columns if name in terms])


@exercise.mistake
def integers_as_levels(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours makes indicators for a column of integers. Are floats the only kind of number?"""
    return _design(data, terms, has_levels=lambda column: column.dtype != float)


@exercise.mistake
def text_left_as_it_is(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours copies a text column as it is. From pandas 3 on, the dtype of text is not object.
    How does your code tell text from numbers?"""
    return _design(data, terms, has_levels=lambda column: False)


@exercise.mistake(raises="could not convert string to float")
def text_taken_for_numbers(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours tries to turn text into floats. How does your code tell text from numbers?
    (From pandas 3 on, the dtype of text is not object.)"""
    return _design(data, terms, has_levels=lambda column: False).astype(object).astype(float)


@exercise.mistake(nearly_right=True)
def index_lost(data: pd.DataFrame, terms: list[str]) -> Any:
    """Your rows are labelled 0, 1, 2 and so on.
    How would you match them to the rows of data after some had been filtered out?"""
    return _design(data, terms).reset_index(drop=True)


@exercise.mistake(nearly_right=True)
def indexes_misaligned(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours starts from rows labelled 0, 1, 2 and so on, and pandas matches each new column to
    them by label, so values move or turn into NaN. Which index should your table start with?"""
    design = pd.DataFrame({"Intercept": np.ones(len(data))})
    for name, column in _design(data, terms).iloc[:, 1:].items():
        design[name] = column
    return design


@exercise.mistake(nearly_right=True)
def incomplete_rows_dropped(data: pd.DataFrame, terms: list[str]) -> Any:
    """Yours drops every row that has a missing value anywhere.
    Does the model use the columns in which those values are missing?"""
    return _design(data.dropna(), terms)


@exercise.right
def with_get_dummies(data: pd.DataFrame, terms: list[str]) -> Any:
    pieces: list[Any] = [pd.Series(1, index=data.index, name="Intercept")]
    for term in terms:
        if term in data.select_dtypes("number"):
            pieces.append(data[term])
        else:
            dummies = pd.get_dummies(data[term], drop_first=True)
            pieces.append(dummies.add_prefix(term + "[T.").add_suffix("]"))
    return pd.concat(pieces, axis=1)


@exercise.right
def row_by_row(data: pd.DataFrame, terms: list[str]) -> Any:
    rows = []
    for _, person in data.iterrows():
        row = {"Intercept": 1}
        for term in terms:
            if isinstance(person[term], str):
                for level in sorted(set(data[term]))[1:]:
                    row[term + "[T." + level + "]"] = 1 if person[term] == level else 0
            else:
                row[term] = person[term]
        rows.append(row)
    return pd.DataFrame(rows, index=data.index)


@exercise.right
def with_numpy(data: pd.DataFrame, terms: list[str]) -> Any:
    names, blocks = ["Intercept"], [np.ones(len(data))]
    for term in terms:
        values = data[term].to_numpy()
        if values.dtype.kind == "O":
            levels, codes = np.unique(values, return_inverse=True)
            names += [f"{term}[T.{level}]" for level in levels[1:]]
            blocks.append(np.eye(len(levels))[codes, 1:])
        else:
            names.append(term)
            blocks.append(values)
    return pd.DataFrame(np.column_stack(blocks), index=data.index, columns=names)
