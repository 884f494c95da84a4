"""The words for a failed check, wherever it is shown.

A check's title says what a right answer does. Alone beside a ✗, it would read as the diagnosis.
"""

# A failure's claim is mostly the title of a check. These are not: each says what is wrong, and so
# is shown as it is. Stored results hold these very words.
NOT_AN_OPTION = "is not one of the options"
WRONG_CHOICE = "is not the right choice"
WRONG_ANSWER = "is not the right answer"
NOT_IN_CODE = "must be in a code cell"
OWN_DATA = "is about your own data"
_FINDINGS = {
    NOT_AN_OPTION: NOT_AN_OPTION,
    WRONG_CHOICE: WRONG_CHOICE,
    WRONG_ANSWER: WRONG_ANSWER,
    NOT_IN_CODE: NOT_IN_CODE,
    OWN_DATA: "needs your id",
}


def headline(claim: str) -> str:
    """Return the words that follow the name of an answer whose first failure has this claim."""
    return _FINDINGS.get(claim) or f"falls short: {_demand(claim)}"


def also_fails(claim: str) -> str:
    """Return the sentence that opens a further failure of the same answer."""
    return f"It also falls short here: {_demand(claim)}."


def _demand(title: str) -> str:
    """Return a check's title as "a right answer ...".

    A title that does not start with a verb, such as "Edge cases", is quoted.
    """
    first, title = title.partition(" ")[0], title.removesuffix(".")
    if first.islower() and (first.endswith("s") or first in ("can", "never")):
        return f"a right answer {title}"
    return f"a right answer passes the check “{title}”"
