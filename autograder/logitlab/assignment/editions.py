"""Tell whether a student's handout asked the questions that a bank judges.

A handout lists each question's edition: a digest of its wording, and one of its checks. If only one
of them has changed, a typo or a check was mended, and it is the same question. If both have, it may
be another, so its answer is left to a person. build/editions.py works the digests out.
"""

import operator
import re

from logitlab.assignment.bank import Bank, Question

IN_EVERY_HANDOUT = "Keep this notebook in the folder it came in"
IN_EVERY_LESSON = "grader = Tutor("  # of a self-study workspace
BESIDE_A_CHECK = "  # edition "  # for a lesson, and for a script that has only the code cells
REWRITTEN_SINCE_0_1_0 = {
    "hw3": ["meaning_of_p_value", "reading_llr_p_value"],
    "hw4": ["price_of_a_term", "search_guarantees"],
    "hw5": ["useless_predictors"],
    "hw6": [
        *["what_the_scores_see", "reading_an_auc", "why_rules_disagree"],
        *["by_elimination", "by_aic", "by_bic", "recommend_a_model"],
    ],
}

_LISTED = re.compile(rf'\b(\w++)(?: |"\){BESIDE_A_CHECK})([0-9a-f]{{8}}-[0-9a-f]{{8}})\b')


def comment_start(assignment: str) -> str:
    return f"<!-- edition of {assignment}:"


def comment(bank: Bank) -> str:
    """For the handout's first cell. A comment survives any editor and any export."""
    listed = (f"{question.name} {question.edition}" for question in bank.questions)
    return "\n".join([comment_start(bank.assignment), *listed, "-->"])


def listed_in(text: str) -> dict[str, str]:
    """The edition of each question that this notebook or script names one for."""
    return dict(_LISTED.findall(text))


def of_other_edition(bank: Bank, text: str) -> list[str]:
    """The questions that this notebook's handout lacked, or may have asked differently."""
    theirs, has_opening = listed_in(text), IN_EVERY_HANDOUT in text

    def is_same(question: Question) -> bool:
        if not bank.judge_digest:  # a bank of 0.1.0 goes with its handouts, which list no editions
            return not theirs
        if not theirs:
            return not may_be_of_0_1_0(bank, question, text)
        if question.name not in theirs:  # without the whole list, its check cell may just be gone
            return not has_opening and (question.name in text or not question.is_automatic)
        return any(map(operator.eq, question.edition.split("-"), theirs[question.name].split("-")))

    return [q.name for q in bank.questions if q.name not in bank.any_edition and not is_same(q)]


def may_be_of_0_1_0(bank: Bank, question: Question, text: str) -> bool:
    """Whether a text that lists no editions may answer the question as 0.1.0 asked it.

    Bare code is taken at its word, unless it has the check cell of a question since rewritten.
    """
    if IN_EVERY_HANDOUT in text or IN_EVERY_LESSON in text:
        return True
    is_rewritten = question.name in REWRITTEN_SINCE_0_1_0.get(bank.assignment, ())
    return is_rewritten and f'grader.check("{question.name}")' in text


def with_other_checks(bank: Bank, text: str) -> list[str]:
    """The questions that this notebook's handout asked in the same words, but with other checks."""
    theirs = listed_in(text)
    return [
        question.name
        for question in bank.questions
        if question.name not in bank.any_edition
        and (listed := theirs.get(question.name, question.edition)) != question.edition
        and listed.partition("-")[0] == question.edition.partition("-")[0]
    ]
