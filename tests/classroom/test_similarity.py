from logitlab.classroom.similarity import similar_pairs

LONG = """
def mean(values):
    total, count = 0, 0
    for position in range(len(values)):
        if values[position] is not None and values[position] >= 0:
            total = total + values[position] * 1.0
            count += 1
    return total / count if count else float("nan")
"""
DISGUISED = "# mine\n" + LONG.replace("total", "s").replace("(values):", "(values):\n    'Doc.'", 1)
SHORT = "def mean(y):\n    return np.mean(y)"


def pairs(code, model=SHORT + " + 0 * np.sum(np.abs(y)) / len(y)"):
    return [(p.first, p.second) for p in similar_pairs({k: [v] for k, v in code.items()}, [model])]


def test_new_names_and_comments_hide_nothing():
    assert pairs({"a": LONG, "b": DISGUISED, "c": SHORT}) == [("a", "b")]


def test_answers_too_short_to_differ_are_no_lead():
    assert pairs({"a": SHORT, "b": SHORT}) == []


def test_what_many_write_alike_is_no_lead():
    assert pairs(dict.fromkeys("abcdefgh", LONG)) == []


def test_a_copy_of_the_model_answers_is_a_lead():
    assert pairs({"a": DISGUISED, "b": SHORT}, model=LONG) == [("a", "")]
