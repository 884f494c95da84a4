"""No rule that ignores meaning does much better than chance on the course's concept questions."""

import re
from collections import Counter
from statistics import fmean, median

import pytest

from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.kit.kinds.choice import Options, options_in

QUESTIONS = [
    (options_in(question.prompt), question.prompt.partition("\n- **")[0], question.judged_by)
    for assignment in paths.assignments()
    for question in default_bank(assignment).questions
    if isinstance(question.judged_by, Options)
]
SINGLE = [question for question in QUESTIONS if not question[2].several]
SEVERAL = [question for question in QUESTIONS if question[2].several]

HEDGES = "may might can could tends? about roughly often usually likely some average probably"
ABSOLUTES = "always never only must every all none cannot exactly any whatever proves? certain"


def words(text):
    return set(re.findall(r"[a-z]{4,}", text.lower()))


def count_of(listed):
    pattern = re.compile(rf"\b({'|'.join(listed.split())})\b", re.IGNORECASE)
    return lambda letter, options, stem: len(pattern.findall(options[letter]))


def shared_with_others(letter, options, stem):
    return sum(len(words(options[letter]) & words(options[o])) for o in options if o != letter)


FEATURES = {
    "length": lambda letter, options, stem: len(options[letter]),
    "position": lambda letter, options, stem: ord(letter),
    "hedges": count_of(HEDGES),
    "absolutes": count_of(ABSOLUTES),
    "negations": count_of("not no nothing neither"),
    "words of the question": lambda letter, options, stem: len(
        words(options[letter]) & words(stem)
    ),
    "words of the other options": shared_with_others,
}
RULES = [(feature, sign) for feature in FEATURES for sign in (1, -1)]


def values(feature, sign, options, stem):
    return {letter: sign * FEATURES[feature](letter, options, stem) for letter in options}


@pytest.mark.parametrize(("feature", "sign"), RULES)
def test_choosing_the_option_with_most_or_least_of_something(feature, sign):
    """Chance is a quarter. A tie is settled by lot."""
    chances = []
    for options, stem, judged_by in SINGLE:
        found = values(feature, sign, options, stem)
        chosen = [letter for letter in found if found[letter] == max(found.values())]
        chances.append((judged_by.key[0] in chosen) / len(chosen))
    assert fmean(chances) <= 0.4


@pytest.mark.parametrize(("feature", "sign"), RULES)
def test_ticking_the_options_with_more_or_less_of_something(feature, sign):
    """By chance, half the options are judged rightly, and one whole question in 31."""
    verdicts = []
    for options, stem, judged_by in SEVERAL:
        found = values(feature, sign, options, stem)
        middle = median(found.values())
        verdicts.append([(found[x] > middle) == (x in judged_by.key) for x in options])
    assert fmean(right for question in verdicts for right in question) <= 0.62
    assert sum(map(all, verdicts)) <= 2


def test_no_letter_and_no_number_of_right_options_is_usual():
    letters = Counter(judged_by.key[0] for _, _, judged_by in SINGLE)
    assert max(letters.values()) <= 0.33 * len(SINGLE)
    keys = [judged_by.key for _, _, judged_by in SEVERAL]
    assert max(Counter(map(len, keys)).values()) <= 0.35 * len(keys)
    assert max(Counter(map(tuple, keys)).values()) <= 2
    for letter in "abcde":
        assert 0.3 <= fmean(letter in key for key in keys) <= 0.7
