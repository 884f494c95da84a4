"""Copies are found among students who worked alone, and those students are left in peace."""

import random
from functools import cache

import pytest

from commands import files_in, logitlab, whole_notebook, write_class
from independent_answers import ESSAY, answers, planted_class, renamed
from logitlab.bank import default_bank
from logitlab.classroom.similarity.leads import leads, side_by_side, tasks_of

TASKS = cache(lambda assignment: tasks_of(default_bank(assignment)))


def found(work, assignment="hw4", **options):
    return [
        (lead.students, lead.is_published)
        for lead in leads(TASKS(assignment).values(), work, **options)
    ]


def small_class(size):
    rng = random.Random(size)
    return {f"student-{number:03}": answers(rng) for number in range(size)}


@pytest.mark.parametrize("seed", [100, 101, 102])
def test_every_planted_copy_is_found_among_200_with_at_most_two_false_leads(seed):
    published = {name: task.published for name, task in TASKS("hw4").items()}
    work, planted = planted_class(200, seed, published)
    leads = found(work)
    assert [copy for copy in planted if copy not in leads] == []
    assert len(leads) <= len(planted) + 2


@pytest.mark.parametrize(("size", "ring"), [(10, 2), (14, 6), (6, 6), (60, 15)])
def test_students_with_one_notebook_are_one_lead(size, ring):
    work = small_class(size)
    keys = list(work)[:ring]
    assert found(work | dict.fromkeys(keys, work[keys[0]])) == [(keys, False)]


def test_members_of_a_group_may_share_their_work():
    work = small_class(10)
    work["partner"] = work["student-000"]
    assert found(work)
    assert not found(work, may_share=lambda *pair: "partner" in pair)


@pytest.mark.parametrize("size", [2, 10, 200])
def test_short_right_answers_are_no_lead_however_alike(size):
    short = {name: TASKS("hw1")[name].published for name in ("sigmoid", "logit", "bernoulli_mle")}
    short["likelihood_in_words"] = "It is the chance of the data."
    others = {"x": {"sigmoid": "def sigmoid(z): return np.exp(z) / (1 + np.exp(z))"}}
    work = {str(n): {name: f"{code}  # {n}" for name, code in short.items()} for n in range(size)}
    assert found(work | others, "hw1") == []


def test_where_everyone_writes_one_of_a_few_versions_only_a_rare_one_is_a_lead():
    rng = random.Random(0)
    styles = [answers(rng) for _ in range(9)]
    rare = styles.pop()
    work = {f"{n:03}": {name: rng.choice(styles)[name] for name in rare} for n in range(200)}
    for key, own in work.items():
        own["aic"] += f"  # {key}"
    work["000"]["stepwise"], work["001"]["stepwise"] = (
        renamed(rare["stepwise"], rng) for _ in "ab"
    )
    assert found(work) == [(["000", "001"], False)]


def test_quoting_the_question_is_no_lead():
    work = small_class(10)
    for key in list(work)[:2]:
        work[key][ESSAY] = f"{default_bank('hw4').question(ESSAY).prompt} {work[key][ESSAY]}"
    assert found(work) == []


def test_only_what_is_shared_is_marked():
    shared = "the data are all that we have"
    versions = side_by_side(TASKS("hw4")[ESSAY], {"a": f"Well, {shared}.", "b": f"{shared} now"})
    assert [[text for text, is_match in v.pieces if is_match] for v in versions] == [[shared]] * 2
    assert "".join(text for text, _ in versions[0].pieces) == f"Well, {shared}."


def test_hw6s_model_answers_and_an_id_from_outside_the_class_are_leads(tmp_path):
    def typed(student_id):
        answer = {"terms": ["age"], "log_loss": 0.6, "auc": 0.7}
        return f"student_id = {student_id!r}\nby_aic = {answer}\n".encode()

    folder = write_class(tmp_path / "class", {"student-017": whole_notebook("hw6")})
    for key, used in [("s_1", "S_1"), ("student-002", "visitor-9"), ("s_3", "s_3")]:
        (folder / f"{key}.py").write_bytes(typed(used))
    logitlab("grade", "hw6", folder, "--out", tmp_path / "out", "--jobs", 1)
    report = files_in(tmp_path / "out")["report.html"].decode()
    listed = report.partition('<h2 id="similar">')[2].partition("<h2")[0].split("<li>")[1:]
    assert len(listed) == 2
    assert all(words in listed[0] for words in ("student-017", "published", "by_elimination"))
    assert all(words in listed[1] for words in ("student-002", "visitor-9"))
