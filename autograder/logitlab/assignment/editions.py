"""Tell whether a student's handout asked the questions that a bank judges.

A handout lists each question's edition: a digest of its wording, and one of its checks. If only one
of them has changed, a typo or a check was mended, and it is the same question. If both have, it may
be another, so its answer is left to a person. build/editions.py works the digests out.

There is one exception. A value or a choice may rest on a number in the lesson's text above it,
which no digest covers. So if only its checks have changed, it counts as the same question only if
the notebook holds that text word for word. A function gets its numbers as arguments.
"""

import re

from logitlab.assignment import paths
from logitlab.assignment.bank import Bank, Question
from logitlab.assignment.outline import read_outline

# Notebooks that students already have hold these three texts, so they must not change.
IN_EVERY_HANDOUT = "Keep this notebook in the folder it came in"
IN_EVERY_LESSON = "grader = Tutor("  # of a self-study workspace
BESIDE_A_CHECK = "  # edition "  # for a lesson, and for a script that has only the code cells
# The handouts of logitlab 0.1.0 list no editions, and ask something else under these names.
REWRITTEN_SINCE_0_1_0 = {
    "hw3": ["meaning_of_p_value", "reading_llr_p_value"],
    "hw4": ["price_of_a_term", "search_guarantees"],
    "hw5": ["useless_predictors"],
    "hw6": [
        *["what_the_scores_see", "reading_an_auc", "why_rules_disagree"],
        *["by_elimination", "by_aic", "by_bic", "recommend_a_model"],
    ],
}

# A name and its edition: `NAME EDITION` in the first cell, or `NAME")  # edition EDITION`.
_LISTED = re.compile(rf'\b(\w++)(?: |"\){BESIDE_A_CHECK})([0-9a-f]{{8}}-[0-9a-f]{{8}})\b')


def comment_start(assignment: str) -> str:
    """Return the first line of the comment that lists an assignment's editions."""
    return f"<!-- edition of {assignment}:"


def comment(bank: Bank) -> str:
    """Return the HTML comment that lists each question's edition in a handout's first cell.

    It is a comment because that survives any editor and any export.
    """
    listed = (f"{question.name} {question.edition}" for question in bank.questions)
    return "\n".join([comment_start(bank.assignment), *listed, "-->"])


def editions_listed_in(text: str) -> dict[str, str]:
    """Return the editions that a notebook or script lists, by the question's name."""
    return dict(_LISTED.findall(text))


def questions_of_other_edition(bank: Bank, text: str) -> list[str]:
    """Return the questions that this notebook's handout lacked, or may have asked differently."""
    listed, has_first_cell = editions_listed_in(text), IN_EVERY_HANDOUT in text

    def is_same(question: Question) -> bool:
        if not bank.judge_digest:  # a bank of 0.1.0 goes with its handouts, which list no editions
            return not listed
        if not listed:
            return not may_be_of_0_1_0(bank, question, text)
        if question.name not in listed:
            # The first cell lists every question. Without it, the check cell may just be deleted.
            return not has_first_cell and (question.name in text or not question.is_automatic)
        wording, _, checks = question.edition.partition("-")
        their_wording, _, their_checks = listed[question.name].partition("-")
        if checks == their_checks:
            return True
        if wording != their_wording:
            return False
        return question.is_function or _has_prose_above(bank, question, text)

    return [q.name for q in bank.questions if q.name not in bank.any_edition and not is_same(q)]


def _has_prose_above(bank: Bank, question: Question, text: str) -> bool:
    """Return whether the text holds all of the lesson's prose above the question, word for word."""
    if not (lesson := bank.folder / paths.LESSON).is_file():  # the bank was read from a zip
        return True
    cells, words = read_outline(lesson).prose_above.get(question.name, []), _bare_words(text)
    return all(_bare_words(cell) in words for cell in cells)


def _bare_words(text: str) -> str:
    """Return the words with one space around each, and without the marks that make a comment."""
    words = re.sub(r"""#|r?\"{3}|r?'{3}""", " ", text).split()
    return " ".join(["", *words, ""])


def may_be_of_0_1_0(bank: Bank, question: Question, text: str) -> bool:
    """Return whether a text that lists no editions may answer the question as 0.1.0 asked it.

    That is so for any handout or self-study lesson, since later ones list editions. Other code
    counts as current, unless it has the check cell of a question that was rewritten since.
    """
    if IN_EVERY_HANDOUT in text or IN_EVERY_LESSON in text:
        return True
    is_rewritten = question.name in REWRITTEN_SINCE_0_1_0.get(bank.assignment, ())
    return is_rewritten and f'grader.check("{question.name}")' in text


def questions_with_other_checks(bank: Bank, text: str) -> list[str]:
    """Return the questions that this notebook's handout worded alike, but checked differently."""
    listed, names = editions_listed_in(text), []
    for question in bank.questions:
        if question.name in listed and question.name not in bank.any_edition:
            wording, _, checks = question.edition.partition("-")
            their_wording, _, their_checks = listed[question.name].partition("-")
            if wording == their_wording and checks != their_checks:
                names.append(question.name)
    return names
