"""Read the answer to a concept question, however it was typed."""

import re
from collections.abc import Collection

from .public import Options
from .values import Names, Text, Value
from .verdict import Failure

NOT_AN_OPTION = "is not one of the options"


def chosen_options(answer: Value, options: Collection[str], several: bool) -> list[str] | None:
    """The letters in "B", "(b)", "a, c", "ac" or ["a", "c"]; None if it is no such answer."""
    match answer:
        case Text(text):
            typed = text
        case Names(names):
            typed = " ".join(names)
        case _:
            return None
    words = [word for word in re.findall(r"\w+", typed.lower()) if word not in ("and", "option")]
    letters = sorted(set("".join(words)))
    if not letters or not set(letters) <= set(options) or (len(letters) > 1 and not several):
        return None
    return letters


def choice_failure(name: str, answer: Value, options: Options) -> Failure | None:
    if chosen_options(answer, options.letters, options.several):
        return None
    return Failure(NOT_AN_OPTION, advice=how_to_answer(name, options.letters, options.several))


def how_to_answer(name: str, options: Collection[str], several: bool) -> str:
    letters = ", ".join(options)
    if several:
        return f'Give a list of letters from {letters}, in the form {name} = ["x", "y"].'
    return f'Give one letter from {letters}, in quotes, in the form {name} = "x".'
