"""Find answers that are alike in more than the task dictates. A lead, never a penalty.

Code is compared by runs of its syntax tree, so new names, comments and spacing change nothing.
Pairs are found through the runs that few students have, which keeps the work linear in the size of
the class and leaves out both short answers and the way that everyone writes it.
"""

import ast
import warnings
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

RUN_LENGTH = 12
MAX_SHARERS = 5  # a run that more students have is no lead
MIN_RARE_RUNS = 40
MIN_OVERLAP = 0.85


@dataclass(frozen=True)
class Likeness:
    first: str
    second: str  # empty for the model answers, which are public
    overlap: float  # the share of all their runs that both have


def similar_pairs(code: Mapping[str, Iterable[str]], model: Iterable[str]) -> list[Likeness]:
    """`code` holds each student's own statements, without the handout's."""
    runs = {key: array("I", _runs(sources)) for key, sources in code.items()}
    sharers = Counter(run for own in runs.values() for run in own)
    users: defaultdict[int, list[str]] = defaultdict(list)
    for key, own in runs.items():
        for run in own:
            if 1 < sharers[run] <= MAX_SHARERS:
                users[run].append(key)
    rare = Counter(pair for keys in users.values() for pair in combinations(keys, 2))
    pairs = [
        Likeness(first, second, _overlap(set(runs[first]), runs[second]))
        for (first, second), count in rare.items()
        if count >= MIN_RARE_RUNS
    ]
    model_runs = _runs(model)
    pairs += [Likeness(key, "", _overlap(model_runs, own)) for key, own in runs.items()]
    close = [pair for pair in pairs if pair.overlap >= MIN_OVERLAP]
    return sorted(close, key=lambda pair: (-pair.overlap, pair.first, pair.second))


def _overlap(first: set[int], second: Sequence[int]) -> float:
    shared = len(first.intersection(second))
    return shared / (len(first) + len(second) - shared or 1)


def _runs(sources: Iterable[str]) -> set[int]:
    runs = set()
    for source in sources:
        try:
            with warnings.catch_warnings(action="ignore"):
                tokens = list(_tokens(ast.parse(source)))
        except (SyntaxError, ValueError, RecursionError):  # it was cut short, or is absurdly deep
            continue
        for start in range(len(tokens) - RUN_LENGTH + 1):
            runs.add(zlib.crc32(" ".join(tokens[start : start + RUN_LENGTH]).encode()))
    return runs


def _tokens(tree: ast.AST) -> Iterator[str]:
    pending = [tree]
    while pending:
        node = pending.pop()
        match node:
            case ast.Expr(ast.Constant()) | ast.arguments() | ast.alias() | ast.expr_context():
                continue  # docstrings and signatures are the handout's
            case ast.Attribute(attr=name):
                yield name
            case ast.Constant(int() | float() as number) if abs(number) < 1e300:
                yield repr(float(number))
            case _:
                yield type(node).__name__
        pending += ast.iter_child_nodes(node)
