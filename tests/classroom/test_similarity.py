"""Copies are found among students who worked alone, and those students are left in peace."""

import ast
import json
import os
import random
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest

from commands import files_in, logitlab, whole_notebook, write_class
from independent_answers import ESSAY, answers, essay_by, planted_class, renamed, reworded
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.classroom.similarity.leads import find_leads, side_by_side, tasks_of
from logitlab.classroom.similarity.pairs import Answers, Pairs
from logitlab.demo import sample_class

TASKS = cache(lambda assignment: tasks_of(default_bank(assignment)))
WORKED_ALONE = Path(__file__).parents[1] / "data" / "handout-only"
COPIES = int(os.environ.get("LOGITLAB_COPIES", "40"))


def found(work, assignment="hw4", **options):
    return [
        (lead.students, lead.is_published)
        for lead in find_leads(TASKS(assignment).values(), work, **options)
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
        own[ESSAY] = essay_by(rng)
    work["000"]["stepwise"], work["001"]["stepwise"] = (
        renamed(rare["stepwise"], rng) for _ in "ab"
    )
    assert found(work) == [(["000", "001"], False)]


def with_words_changed(essay, places):
    return " ".join(f"other{at}" if at in places else w for at, w in enumerate(essay.split()))


def names_read(tree):
    return [n for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]


def with_tokens_added(code, places):
    tree = ast.parse(code)
    for at, name in enumerate(names_read(tree)):
        if at in places:
            name.id += f".other{at}"
    return ast.unparse(tree)


def ever_more_exact(original, is_prose, rng):
    """Copies with five changes, and then with one fewer each time, down to none."""
    size = len(original.split() if is_prose else names_read(ast.parse(original)))
    places, change = (
        rng.sample(range(size), 5),
        with_words_changed if is_prose else with_tokens_added,
    )
    return [change(original, places[undone:]) for undone in range(6)]


@pytest.mark.parametrize("seed", range(COPIES))
def test_a_more_exact_copy_never_scores_lower_and_stays_a_lead(seed):
    rng = random.Random(seed)
    task = TASKS("hw4")[rng.choice(["model_score", "best_subset", "stepwise", ESSAY])]
    size = rng.choice([3, 8, 12, 26, 40])
    versions = [answers(rng)[task.name] for _ in range(rng.choice([3, 8, size]))]
    texts = versions if len(versions) == size else rng.choices(versions, k=size)
    original = rng.choice([task.published, texts[0], answers(rng)[task.name]])
    texts += [original] * rng.choice([0, 0, 1, 5, 11])
    others = {f"student-{n:03}": text for n, text in enumerate(texts)} | {"source": original}
    scores, is_lead = [], []
    for copy in ever_more_exact(original, task.is_prose, rng):
        everyone = others | {"copier": copy}
        compared = Answers(task, everyone)
        if original == task.published:
            scores.append(compared.like_published("copier"))
        else:
            scores.append(Pairs(compared, ()).likeness("copier", "source"))
        work = {key: {task.name: text} for key, text in everyone.items()}
        is_lead.append(any("copier" in lead.students for lead in find_leads([task], work)))
    assert scores == sorted(scores)
    assert is_lead == sorted(is_lead)


def functions_in(sources):
    found = {}
    for source in sources:
        with suppress(SyntaxError):
            functions = [s for s in ast.parse(source).body if isinstance(s, ast.FunctionDef)]
            found |= {function.name: ast.unparse(function) for function in functions}
    return found


@pytest.mark.parametrize("places", [[], [0]], ids=["exact", "one token added"])
def test_a_renamed_copy_of_five_short_functions_is_found_in_the_demos_class(tmp_path, places):
    sample_class.write_class(tmp_path)
    work = {}
    with zipfile.ZipFile(tmp_path / sample_class.DOWNLOAD) as download:
        for file in (name for name in download.namelist() if name.endswith(".ipynb")):
            cells = json.loads(download.read(file))["cells"]
            work[file[:10]] = functions_in("".join(cell["source"]) for cell in cells)
    work["a"] = functions_in([(WORKED_ALONE / "beginner" / "hw1.py").read_text("utf-8")])
    work["b"] = {name: renamed(code, random.Random(0)) for name, code in work["a"].items()}
    work["b"]["log_likelihood"] = with_tokens_added(work["b"]["log_likelihood"], places)
    assert sorted(found(work, "hw1")) == [
        (["a", "b"], False),
        (["student020", "student021"], False),
    ]


def test_what_a_pair_shares_adds_up_over_questions_whoever_else_has_a_part_of_it():
    work = small_class(10)
    short = {"model_score": "student-000", "best_subset": "student-001"}
    for name, owner in short.items():
        work["student-008"][name] = work["student-009"][name] = work[owner][name]
    assert [{"student-008", "student-009"} <= set(keys) for keys, _ in found(work)] == [True]


@pytest.mark.parametrize("assignment", [*paths.assignments()][1:])
@pytest.mark.parametrize("size", [12, 60])
def test_a_class_that_all_has_the_published_code_is_one_lead(assignment, size):
    code = {name: t.published for name, t in TASKS(assignment).items() if not t.is_prose}
    work = {f"{n:03}": {name: f"{code[name]}  # {n}" for name in code} for n in range(size)}
    assert found(work, assignment) == [(list(work), True)]


def test_two_who_have_the_published_code_and_all_else_alike_are_also_a_pair():
    own = {name: task.published for name, task in TASKS("hw1").items()}
    assert found(dict.fromkeys("ab", own), "hw1") == [(["a", "b"], True)]
    own["likelihood_in_words"] = "It is the chance of the data."
    assert sorted(found(dict.fromkeys("ab", own), "hw1")) == [
        (["a", "b"], False),
        (["a", "b"], True),
    ]


@pytest.mark.parametrize("name", ["stepwise", ESSAY])
def test_a_class_that_all_has_one_long_published_answer_is_one_lead(name):
    rng, work = random.Random(0), small_class(30)
    for own in work.values():
        own[name] = (reworded if name == ESSAY else renamed)(TASKS("hw4")[name].published, rng)
    assert found(work) == [(list(work), True)]


@pytest.mark.parametrize(("size", "ring"), [(26, 12), (26, 26), (120, 60)])
@pytest.mark.parametrize("disguise", [lambda essay, _: essay, reworded], ids=["pasted", "reworded"])
def test_one_essay_in_much_of_a_class_is_one_lead(size, ring, disguise):
    rng, work = random.Random(0), small_class(size)
    keys, essay = list(work)[:ring], essay_by(rng)
    for key in keys:
        work[key][ESSAY] = disguise(essay, rng)
    assert found(work) == [(keys, False)]


def test_a_few_essays_that_a_whole_class_shares_are_a_lead_each():
    work = small_class(30)
    keys = list(work)
    for number, key in enumerate(keys):
        work[key][ESSAY] = work[keys[number % 3]][ESSAY]
    assert sorted(found(work)) == [(keys[start::3], False) for start in range(3)]


@pytest.mark.parametrize("assignment", paths.assignments())
def test_answers_written_from_the_handout_alone_are_no_lead(assignment):
    files = WORKED_ALONE.glob(f"*/{assignment}.py")
    work = {file.parent.name: functions_in([file.read_text("utf-8")]) for file in files}
    assert len(work) >= 3
    assert found(work, assignment) == []


@pytest.mark.parametrize(
    "picture",
    [
        "![Screenshot 2027-01-15 at 10.{0}.png](attachment:Screenshot 2027-01-15 (page {0}).png)",
        "![page {0} of my notes](data:image/png;base64,iVBOR/w0K+Ggo/AAAA+NSU/hEUg+AA/{0}"
        + "+AAB" * 200
        + ")",
        '<img src="scans/hw4/page {0}.jpg" alt="page {0} of my notes" width="600">',
        '<svg viewBox="0 0 9 {0}" xmlns="http://www.w3.org/2000/svg"><path d="M 0 {0}"/></svg>',
    ],
)
def test_references_to_pictures_are_no_lead(picture):
    work, pictures = small_class(10), "\n\n".join(map(picture.format, range(12)))
    work |= {"a": {ESSAY: pictures}, "b": {ESSAY: pictures}}
    for key in ("student-000", "student-001"):
        work[key][ESSAY] += f"\n\n{pictures}"
    assert found(work) == []
    work["student-001"][ESSAY] = work["student-000"][ESSAY]
    assert found(work) == [(["student-000", "student-001"], False)]


def test_a_derivation_that_a_whole_class_gets_right_is_no_lead():
    steps = " ".join(rf"\frac{{\partial \ell}}{{\partial \beta_{n}}} = 0 \\" for n in range(20))
    assert found({f"{n:03}": {ESSAY: f"Answer {n}: $${steps}$$"} for n in range(60)}) == []


def test_quoting_the_question_is_no_lead():
    work = small_class(10)
    for key in list(work)[:2]:
        work[key][ESSAY] = f"{default_bank('hw4').question(ESSAY).prompt} {work[key][ESSAY]}"
    assert found(work) == []


def test_only_what_is_shared_is_marked():
    shared = "the data are all that we have"
    versions = side_by_side(
        TASKS("hw4")[ESSAY], {"a": f"![a](a.png) {shared}.", "b": f"{shared} now"}
    )
    assert [[text for text, is_match in v.pieces if is_match] for v in versions] == [[shared]] * 2
    assert "".join(text for text, _ in versions[0].pieces) == f"![a](a.png) {shared}."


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
