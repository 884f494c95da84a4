"""Cut an answer into overlapping runs of tokens, which new names, comments and spacing leave alone.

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

CODE_RUN, PROSE_RUN = 12, 5  # tokens

_WORD = re.compile(
    r"""( ``` [\s\S]*? (?: ``` | \Z ) | ` [^`\n]* `
        | \$\$ [^$]* \$\$ | \$ [^$\n]* \$ | \\begin\{ [\s\S]*? (?: \\end\{ | \Z )
        | ^ \| .*
        | \w+ )""",
    re.MULTILINE | re.VERBOSE,
)
_DRAWING = re.compile(r"(?is)<svg\b.*?(?:</svg>|\Z)")
_EMPTIED = re.compile(r"!\[[^\[\]\n]*\]\( +\)?")  # a reference whose `data:` has become spaces


class Piece(NamedTuple):
    text: str
    is_match: bool


def runs_of(answer: str, is_prose: bool) -> Runs:
    """Every run in the answer. Code that cannot be parsed has none."""
    return frozenset(run for run, _ in _runs(answer, is_prose))


def without_pictures(prose: str) -> str:
    """A written answer with spaces over its pictures, which an editor names alike for everyone."""
    for pattern in (INLINE, _EMPTIED, PICTURE, _DRAWING):
        prose = pattern.sub(lambda picture: " " * len(picture[0]), prose)
    return prose


def marked(answer: str, is_prose: bool, shared: Collection[int]) -> list[Piece]:
    """The answer's words or lines, with those marked that lie in a shared run."""
    matches = {at for run, places in _runs(answer, is_prose) if run in shared for at in places}
    if is_prose:  # the words are at the odd places, and what lies between two matches is one too
        matches |= {at + 1 for at in matches if at + 2 in matches}
    pieces: list[Piece] = []
    for at, text in enumerate(_split_as_typed(answer) if is_prose else re.split("(?<=\n)", answer)):
        if pieces and pieces[-1].is_match == (at in matches):
            text = pieces.pop().text + text
        pieces.append(Piece(text, at in matches))
    return pieces


def _runs(answer: str, is_prose: bool) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each run's hash, and the places of its tokens."""
    tokens = list(_words(answer) if is_prose else _nodes(answer))
    texts, places = [text for text, _ in tokens], tuple(place for _, place in tokens)
    length = PROSE_RUN if is_prose else CODE_RUN
    for start in range(len(tokens) - length + 1):
        run = " ".join(texts[start : start + length]).encode(errors="replace")
        yield zlib.crc32(run), places[start : start + length]


def _words(prose: str) -> Iterator[tuple[str, int]]:
    pieces = _WORD.split(without_pictures(prose))
    return ((word.casefold(), at) for at, word in enumerate(pieces) if at % 2)


def _split_as_typed(prose: str) -> list[str]:
    """The pieces that `_words` numbers, with the pictures left in."""
    ends = accumulate(map(len, _WORD.split(without_pictures(prose))), initial=0)
    return [prose[start:end] for start, end in pairwise(ends)]


def _nodes(source: str) -> Iterator[tuple[str, int]]:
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
