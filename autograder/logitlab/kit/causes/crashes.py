"""Put Python's commonest errors into words that say what to look for.

A sentence is said only of an error whose type and text leave no other reading. That text
comes from Python and the libraries, which offer no other source, so it is matched with patterns.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..plain_data.printing import printable
from ..plain_data.values import Crash


class _Meaning(NamedTuple):
    """What to say of one kind of error."""

    error: str  # a pattern for the start of the error as Python prints it, with its type
    words: str
    line: str = ""  # a pattern that the student's line must hold, if a library may raise it too


_RAISED_ON_PURPOSE = (
    "Your own code raises this error, on a case that a right answer handles. Why does it get there?"
)
_MISSING = {  # by `Raised.missing`
    "import": "That name should come from an import, which did not work here or has not run.",
    "version": (
        "Other versions of the library have that name, but the one used here does not. What does "
        "this version offer in its place?"
    ),
}
_NOT_IN_MODULE = r"AttributeError: module"
_INDEXES = r"[\w)\]]\["  # a line that indexes something, as in `a[0]`
_NEEDS_ONE_NUMBER = (
    r"TypeError: (only (0-dimensional|length-1|size-1) arrays can|cannot convert the series)"
)
_MEANINGS = [  # the first that matches is used
    _Meaning(
        _NEEDS_ONE_NUMBER,
        "An array stands where one number is needed. `float` and the functions of `math` take one "
        "number, and those of NumPy take whole arrays.",
        r"\b(math\.|float\()|(?<![\w.])(exp|log|sqrt|gamma)\(",
    ),
    _Meaning(_NEEDS_ONE_NUMBER, "An array stands where one number is needed."),
    _Meaning(
        r"TypeError: only integer scalar arrays",
        "An array stands where one whole number is needed, as a count or as a position in a list.",
    ),
    _Meaning(
        r"ValueError: The truth value of (an array with more|a Series|a DataFrame)",
        "`if`, `while`, `and`, `or`, `max` and `min` need one True or False, but here each entry "
        "gives its own. Should it be decided entry by entry, or for all of them together?",
        r"\b(if|elif|while|and|or|not|max|min)\b|[<>].*[<>]",
    ),
    _Meaning(
        r"ValueError: (operands could not be broadcast|could not broadcast|non-broadcastable)",
        "The two shapes do not fit entry by entry. Which shapes does your formula take them to "
        "have, and which does the exercise give?",
    ),
    _Meaning(
        r"LinAlgError: .*must be square",
        "That routine needs a square matrix. Which one should it be given?",
    ),
    _Meaning(
        r"ValueError: solve1?: Input operand 1 has a mismatch",
        "The matrix and the right-hand side do not fit each other in size.",
    ),
    _Meaning(
        r"ValueError: array split does not result in an equal division",
        "`np.split` cuts only into equal parts. What if some rows are left over?",
    ),
    _Meaning(
        r"\w+: (boolean index did not|Length of values|shape mismatch|all the input array)",
        "Two things that must fit each other in length or shape do not. Which is the odd one?",
    ),
    _Meaning(
        r"ValueError: cannot reshape array of size",
        "The new shape has room for another number of entries than the array has. Is that shape "
        "right for every input, and is the array as large as you expect?",
    ),
    _Meaning(
        r"ValueError: could not convert string to float",
        "Text has reached a routine that needs numbers.",
    ),
    _Meaning(
        r"ValueError: Pandas data cast to numpy dtype of object"
        r"|\w+: Cannot cast (ufunc '\w+' input|array data).* from dtype\('O'\)",
        "That routine needs numbers, and gets an array of dtype object. A table turns into one if "
        "it has a column of text, or True and False beside numbers.",
    ),
    _Meaning(
        r"\w+: Cannot cast ufunc '\w+' output from dtype\('float\d+'\) to dtype\('int",
        "An array of whole numbers cannot take a float in place, as by `+=`.",
        r"[-+*/]=",
    ),
    _Meaning(
        r"\w+: (exog contains inf or nans|Input \w* ?contains NaN|array must not contain infs)",
        "A missing or infinite value has reached that routine.",
    ),
    _Meaning(
        r"ValueError: .*not in list$",
        "That item is not in the list at that moment. What does the list hold?",
        r"\.(remove|index)\(",
    ),
    _Meaning(
        r"ValueError: (matmul: Input operand \d has a mismatch|shapes .* not aligned)",
        "The shapes do not fit. In a matrix product, the last size on the left must equal the "
        "first on the right. Which shapes should they have here?",
        r"@|dot\(|matmul\(",
    ),
    _Meaning(
        r"ValueError: matmul: Input operand \d does not have enough",
        "One side of a matrix product is a single number.",
    ),
    _Meaning(
        r"UnboundLocalError",
        "The function sets that name somewhere, but no line has set it yet when this one runs. Is "
        "it set only in one branch, only inside a loop, or further down? Or has a variable taken "
        "the name of a function that you call?",
    ),
    _Meaning(
        r"NameError: name '\w+' is not defined",
        "Nothing has that name here, and capitals matter. Is it misspelt, does it belong to "
        "another function or notebook, or has the line that defines or imports it not run?",
    ),
    _Meaning(
        r"TypeError: '(?!module|NoneType)[\w.]+' object is not callable",
        "Something that is not a function is called. Is a `*` missing, are square brackets meant "
        "or none at all, or has a variable taken a function's name?",
    ),
    _Meaning(
        r"TypeError: ('\w*(method|function)' object is not (subscriptable|iterable)"
        r"|(unsupported operand|.* not supported between).*'\w*(method|function)')",
        "A function stands where a value is needed. Are the round brackets of a call missing?",
    ),
    _Meaning(
        r"(TypeError|AttributeError): .*(?<!or )\bNoneType",
        "Something here is None. A function without `return` gives None, and so does a method that "
        "works in place, such as `append`, `sort` or `shuffle`.",
    ),
    _Meaning(
        r"IndexError: tuple index out of range",
        "That position does not exist. If it is one of a `shape`, the array has fewer dimensions.",
        r"shape.*\[",
    ),
    _Meaning(
        r"\w*AxisError|LinAlgError: \d-dimensional array given",
        "That routine is given an array with another number of dimensions than it needs here.",
    ),
    _Meaning(
        r"IndexError: .*out.of.(bounds|range)",
        "That position does not exist. Positions run from 0 to the length minus 1. Is the index "
        "too large, or is there less in it than you expect?",
        _INDEXES,
    ),
    _Meaning(
        r"IndexError: (too many indices|invalid index to scalar)"
        r"|TypeError: '(int|float|numpy\.\w+\d)' object is not subscriptable",
        "This has fewer dimensions than the line takes it to have.",
        _INDEXES,
    ),
    _Meaning(
        r"TypeError: (object of type '(int|float|numpy\.\w+\d)' has no len|len\(\) of unsized"
        r"|'(int|float|numpy\.\w+\d)' object is not iterable|iteration over a 0-d"
        r"|cannot unpack non-iterable (int|float|numpy\.\w+\d) )",
        "Something with entries is needed here, and this is one number.",
    ),
    _Meaning(
        r"TypeError: ('(numpy\.)?float\d*' object cannot be interpreted as an integer"
        r"|\w+ indices must be integers or slices, not (numpy\.)?float)",
        "A position or a count must be of type int, and even 2.0 is not. Where does this one come "
        "from?",
    ),
    _Meaning(
        r"IndexError: (only integers, slices|arrays used as indices)|TypeError: \w+ indices must",
        "What stands in the square brackets is not a position. A float or a name cannot be one.",
        _INDEXES,
    ),
    _Meaning(
        r"KeyError",
        "There is no such key, label or column. Is it a position, was it dropped above, or does "
        "this input not have it?",
        rf"{_INDEXES}|\.drop",
    ),
    _Meaning(
        r"ValueError: (too many|not enough) values to unpack",
        "The names on the left and the values that they are to take differ in number.",
        r"^(for )?[(\[]?\w+ *,[\w, ()\[\]]*(=| in )",
    ),
    _Meaning(
        r"AttributeError: module '[\w.]+' has no attribute",
        "That module has nothing of that name. Is it spelt otherwise, or in another module?",
    ),
    _Meaning(
        r"AttributeError: 'numpy.ndarray' object has no attribute",
        "This is a NumPy array, which has no attribute of that name. Is it one of a list's or of "
        "pandas?",
    ),
    _Meaning(
        r"AttributeError: '(float|int|list|tuple)' object has no attribute",
        "This is a plain Python value, which lacks the attributes of arrays and of pandas.",
        r"[\w)\]]\.[A-Za-z]",
    ),
    _Meaning(
        r"AttributeError: '[\w.]+' object has no attribute",
        "This kind of object has no such attribute. Is the name right, and is the object of the "
        "type that you expect?",
    ),
    _Meaning(
        r"TypeError: .*unhashable type: '(list|numpy.ndarray)'",
        "A list or an array stands where a key, a label or a member of a set is needed.",
    ),
    _Meaning(
        r"ValueError: .*(empty sequence|iterable argument is empty|zero-size array)",
        "That routine is given nothing to choose from. Should it be empty, and what happens then?",
    ),
    _Meaning(
        r"ValueError: setting an array element with a sequence",
        "Several numbers stand where an array has room for one, or its parts differ in length.",
    ),
    _Meaning(
        r"TypeError: [\w.<>]+\(\) (takes|missing \d|got an unexpected keyword|got multiple)",
        "The function is given other arguments than it takes. Its `def` line or `help` lists them.",
    ),
    _Meaning(
        r"ZeroDivisionError: .*(division|modulo)",
        "The divisor is 0 on this input. Should it be?",
        r"[/%]",
    ),
    _Meaning(
        r"ValueError: (math domain error|expected a (positive|nonnegative) input)",
        "A logarithm or a root got a number outside its range.",
        r"(log\w*|sqrt)\(",
    ),
    _Meaning(
        r"OverflowError: (math range error|.*too large|.*out of range)",
        "The number is too large for a float. Should it be so large, and can the formula avoid "
        "forming it?",
    ),
    _Meaning(
        r"LinAlgError: .*[Ss]ingular",
        "The matrix has no inverse. A column may repeat others or hold only zeros, or earlier "
        "steps may have run away.",
    ),
    _Meaning(
        r"\w+: .*(bitwise_xor|for \^|'r?xor')", "`^` is not a power in Python. That is `**`.", r"\^"
    ),
    _Meaning(
        r"TypeError: (can't multiply sequence|can only concatenate (list|str|tuple)"
        r"|(unsupported|bad) operand type.* for (unary )?[-+*/].*'(list|tuple)')",
        "Lists, tuples and strings do not do arithmetic entry by entry, and `+` joins only two of "
        "a kind.",
    ),
    _Meaning(
        r"RuntimeError: .*changed size during",
        "A collection is changed while a loop runs over it. Loop over a copy.",
    ),
    _Meaning(
        r"RecursionError",
        "Calls are nested too deeply. Does a function call itself, or has it taken the name of "
        "what it should call?",
    ),
]


def meaning_of(crash: Crash) -> str:
    """Return what the names on the failing line held, and what that kind of error means."""
    if crash.missing:
        return _MISSING[crash.missing]
    sentences = []
    # The values on the line have nothing to do with a name that does not exist.
    is_unknown_name = crash.kind == "NameError" or re.match(_NOT_IN_MODULE, crash.error)
    if crash.details and not is_unknown_name:
        sentences.append(printable(f"There, {crash.details}."))
    if words := _words_for(crash):
        sentences.append(words)
    return "\n".join(sentences)


def line_of(crash: Crash, sources: Sequence[str]) -> str:
    """Return the line that the child blames, or "" unless it really is in the student's sources."""
    is_own = any(crash.line == own.strip() for source in sources for own in source.split("\n"))
    return printable(crash.line) if is_own else ""


def _words_for(crash: Crash) -> str:
    """Return what this error means when this line raises it, or "" if that is not certain."""
    is_a_raise = re.search(r"(^|: *)raise\b", crash.line)  # alone, or as in `if x: raise ...`
    is_an_assertion = crash.kind == "AssertionError" and re.search("raise|assert", crash.line)
    if is_a_raise or is_an_assertion:
        return _RAISED_ON_PURPOSE
    for meaning in _MEANINGS:
        if re.match(meaning.error, crash.error) and re.search(meaning.line, crash.line):
            return meaning.words
    return ""
