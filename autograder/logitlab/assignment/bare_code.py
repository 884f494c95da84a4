"""Python code without its comments and docstrings, as the same text on every version of Python."""

import ast
import re
from collections.abc import Collection, Sequence
from itertools import groupby

# A string in any of the four kinds of quotes, or a comment. Its one group makes `split` keep them.
_STRING_OR_COMMENT = re.compile(
    r"""("{3}[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"{3}|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|"""
    r"""'{3}[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*'{3}|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|#[^\n]*)""",
    re.DOTALL,
)
_BEFORE_A_DOCSTRING = re.compile(r":\s*\n *r?\Z")  # the end of a `def` or `class` line
_LINE_END = re.compile(r"[ \n]+\n")  # with any spaces and blank lines before it
_QUOTES = ("'", '"', '"""', "'''")


def strip_comments(source: str) -> str:
    """Return the engine's own code without comments, docstrings and blank lines.

    It is quicker than `normalised_code`, since it does not parse, but relies on our formatting.
    """
    code, *rest = _STRING_OR_COMMENT.split(source)
    kept: list[str] = []
    for token, code_after in zip(rest[::2], rest[1::2], strict=True):
        starts_the_file = not kept and code.strip() in ("", "r")
        if token.startswith('"""') and (starts_the_file or _BEFORE_A_DOCSTRING.search(code)):
            code = code.removesuffix("r")  # drop the docstring, with its prefix if it is raw
        elif not token.startswith("#"):
            kept += [_LINE_END.sub("\n", code), token]
            code = ""
        code += code_after
    return "".join([*kept, _LINE_END.sub("\n", code)]).strip()


def normalised_code(source: str, prose_arguments: Collection[str] = ()) -> str:
    """Return an author's code in one fixed layout, without comments and docstrings.

    Keyword arguments that are named in `prose_arguments` are dropped too. A measure's docstring
    stays, because cases store it. Handouts hold digests of this text, so it must never change.
    """
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            node.keywords = [word for word in node.keywords if word.arg not in prose_arguments]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            decorators: Sequence[ast.AST] = getattr(node, "decorator_list", ())
            if ast.get_docstring(node) and "measure" not in map(ast.unparse, decorators):
                del node.body[0]
    text = ast.unparse(_FStrings().visit(tree)).replace('"', "'")
    return re.sub(r"\bf'''(.*?)'''", r"f'\1'", text)  # one kind of quote for one-line f-strings


class _FStrings(ast.NodeTransformer):
    """Writes each f-string out as Python 3.11.7 does. Other versions quote and escape otherwise."""

    def __init__(self, *, is_in_field: bool = False) -> None:
        self.is_in_field = is_in_field  # whether the nodes are between an f-string's braces

    # Both methods return their text as an `ast.Name`, because `ast.unparse` writes that unchanged.
    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        """Write out a string that is inside a field. Leave any other constant alone."""
        if self.is_in_field and isinstance(node.value, str):
            return ast.Name((node.kind or "") + _quoted([(node.value, False)]))
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        """Write out an f-string, with its prefix and quotes."""
        if self.is_in_field:
            return ast.Name("f" + _quoted([(_text_of(node), False)]))
        parts: list[tuple[str, bool]] = []
        for is_literal, run in groupby(node.values, lambda part: isinstance(part, ast.Constant)):
            texts = [_text_of(part) for part in run]
            if is_literal:
                parts.append(("".join(texts), True))
            else:
                parts += [(text, False) for text in texts]
        return ast.Name("f" + _quoted(parts))


def _text_of(part: ast.expr) -> str:
    """Return the text between the quotes for an f-string or a part of one, without escapes."""
    if isinstance(part, ast.JoinedStr):
        return "".join(map(_text_of, part.values))
    if isinstance(part, ast.Constant):
        return str(part.value).replace("{", "{{").replace("}", "}}")
    assert isinstance(part, ast.FormattedValue)
    # Unparse it as `VALUE if _ else _`, where it gets the same parentheses as in a field.
    value, blank = _FStrings(is_in_field=True).visit(part.value), ast.Name("_")
    code = ast.unparse(ast.IfExp(blank, value, blank)).removesuffix(" if _ else _")
    space = " " if code.startswith("{") else ""
    conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
    spec = f":{_text_of(part.format_spec)}" if part.format_spec else ""
    return f"{{{space}{code}{conversion}{spec}}}"


def _quoted(parts: list[tuple[str, bool]]) -> str:
    """Join the parts into one string literal, choosing its quotes as Python 3.11.7 does.

    Each part is a text, and whether its tabs and newlines are to be escaped.
    """
    quotes, written = list(_QUOTES), ""  # `quotes` are those that suit every part so far
    for text, escapes_spacing in parts:
        escaped = "".join(_escaped(character, escapes_spacing) for character in text)
        usable = [q for q in quotes if q not in escaped and (len(q) == 3 or "\n" not in escaped)]
        if usable:
            # Prefer a quote that the text does not end with. If there is none, escape that end.
            quotes = sorted(usable, key=lambda quote: escaped.endswith(quote[0]))
            if escaped.endswith(quotes[0][0]):
                escaped = f"{escaped[:-1]}\\{escaped[-1]}"
        else:  # take the quote and the escapes that `repr` chooses
            quotes = [q for q in quotes if q[0] == repr(text)[0]][:1]
            escaped = repr(text)[1:-1]
        if not quotes:  # none suits all the parts. The extra " makes `repr` escape each '
            return "'''" + "".join(repr(f'"{text}')[2:-1] for text, _ in parts) + "'''"
        written += escaped
    return quotes[0] + written + quotes[0]


def _escaped(character: str, escapes_spacing: bool) -> str:
    """Return the character as a literal spells it, except that quotes are never escaped."""
    if character in "'\"" or (character in "\t\n" and not escapes_spacing):
        return character
    return repr(character)[1:-1]
