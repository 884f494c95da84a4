"""Cut an answer into overlapping runs of tokens, which survive new names, comments and spacing.

A token of code is a node of its syntax tree, and a token of prose is a word. In prose, a whole
formula, piece of code or row of a table is one token too, since right answers have those in common.
"""

import ast
import re
import warnings
import zlib
from collections.abc import Collection, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from logitlab.kit.source.statements import UNPARSABLE
from logitlab.kit.written.pictures import INLINE, PICTURE

Runs = frozenset[int]  # their hashes

CODE_RUN, PROSE_RUN = 12, 5  # tokens in a run

# One token of prose. Line by line: code, a formula, a row of a table, a word.
_WORD = re.compile(
    r"""( ``` [\s\S]*? (?: ``` | \Z ) | ` [^`\n]* `
        | \$\$ [^$]* \$\$ | \$ [^$\n]* \$ | \\begin\{ [\s\S]*? (?: \\end\{ | \Z )
        | ^ \| .*
        | \w+ )""",
    re.MULTILINE | re.VERBOSE,
)
_DRAWING = re.compile(r"(?is)<svg\b.*?(?:</svg>|\Z)")  # an SVG element
_EMPTIED = re.compile(r"!\[[^\[\]\n]*\]\( +\)?")  # a reference whose `data:` has become spaces


class Piece(NamedTuple):
    """A stretch of an answer's text, and whether another answer shares it."""

    text: str
    is_match: bool


def runs_of(answer: str, is_prose: bool) -> Runs:
    """Return the hash of every run in the answer. Code that cannot be parsed has none."""
    return frozenset(run for run, _ in _runs(answer, is_prose))


def without_pictures(prose: str) -> str:
    """Return a written answer with spaces in place of its pictures.

    An editor names pictures alike for everyone, so they would look like shared text.
    """
    for pattern in (INLINE, _EMPTIED, PICTURE, _DRAWING):
        prose = pattern.sub(lambda picture: " " * len(picture[0]), prose)
    return prose


def mark_shared(answer: str, is_prose: bool, shared: Collection[int]) -> list[Piece]:
    """Split the answer into pieces, marking the words or lines that lie in a `shared` run."""
    matches = {at for run, places in _runs(answer, is_prose) if run in shared for at in places}
    if is_prose:
        # Words have the odd positions. What lies between two matching words is marked too.
        matches |= {at + 1 for at in matches if at + 2 in matches}
        texts = _split_as_typed(answer)
    else:
        texts = re.split("(?<=\n)", answer)  # lines, with their ends
    pieces: list[Piece] = []
    for at, text in enumerate(texts):
        if pieces and pieces[-1].is_match == (at in matches):
            text = pieces.pop().text + text
        pieces.append(Piece(text, at in matches))
    return pieces


def _runs(answer: str, is_prose: bool) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yield each run's hash, and its tokens' positions: lines of code, or pieces of prose."""
    tokens = list(_words(answer) if is_prose else _nodes(answer))
    texts, places = [text for text, _ in tokens], tuple(place for _, place in tokens)
    length = PROSE_RUN if is_prose else CODE_RUN
    for start in range(len(tokens) - length + 1):
        run = " ".join(texts[start : start + length]).encode(errors="replace")
        yield zlib.crc32(run), places[start : start + length]


def _words(prose: str) -> Iterator[tuple[str, int]]:
    """Return each token of the prose, with its position in `_split_as_typed`."""
    pieces = _WORD.split(without_pictures(prose))
    return ((word.casefold(), at) for at, word in enumerate(pieces) if at % 2)


def _split_as_typed(prose: str) -> list[str]:
    """Split the prose into tokens and what lies between them, with the pictures left in."""
    ends = accumulate(map(len, _WORD.split(without_pictures(prose))), initial=0)
    return [prose[start:end] for start, end in pairwise(ends)]


def _nodes(source: str) -> Iterator[tuple[str, int]]:
    """Yield a token for each node of the code's syntax tree, with its line counted from 0.

    Variables all give the same token. Attributes, keywords and numbers give their own.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            pending: list[tuple[ast.AST, int]] = [(s, 0) for s in ast.parse(source).body[::-1]]
    except UNPARSABLE:  # cut short, or absurdly deep
        return
    while pending:
        node, line = pending.pop()
        line = getattr(node, "lineno", line + 1) - 1
        match node:
            case ast.Expr(ast.Constant()) | ast.arguments() | ast.expr_context():
                continue  # docstrings and signatures are the handout's
            case ast.Import() | ast.ImportFrom():
                continue
            case ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                yield name, line
            case ast.Constant(int() | float() as number) if abs(number) < 1e300:
                yield repr(float(number)), line
            case _:
                yield type(node).__name__, line
        pending += [(child, line) for child in ast.iter_child_nodes(node)][::-1]
