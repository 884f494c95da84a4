"""hw6's answers about each student's own rows."""

import json
import math
import runpy
import subprocess
import sys

import pandas as pd
import pytest
from hw6.checks._form import form_fault
from hw6.checks._own_data import report
from hw6.checks._selection import FULL, SUBSETS, TERMS, Study, eliminations
from hw6.checks._survey import study_of, true_terms, truth_of
from msgspec.structs import replace

import logitref
from commands import copy_of_handout, logitlab, write_class
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.authoring.loading import load_exercise
from logitlab.build.catalogue import solved_document, variants
from logitlab.build.lesson import read_lesson
from logitlab.grading.grader import SubmissionGrader
from logitlab.intake import read_document
from logitlab.intake.submission import Document
from logitlab.kit.judging.variables import identity_in
from logitlab.kit.kernel.saved_verdicts import verdicts_in
from logitlab.kit.plain_data.values import plain
from logitlab.kit.public import from_text
from logitlab.kit.source.program import Program
from logitlab.kit.source.statements import Code
from logitlab.render.text import details

SURVEY = pd.read_csv(paths.SOLUTIONS / "hw6/data/proposals.csv")
SCRIPTS = paths.SOLUTIONS.parent / "scripts"
QUESTIONS = ["by_elimination", "by_aic", "by_bic"]

# Another id, another way to fit, and pandas columns where the model answers pass arrays.
OWN_STYLE = f"""
import statsmodels.api as sm
student_id = "Student-001"
train, test = own_rows(survey, student_id)
def report(terms, train, test):
    model = smf.glm("support ~ " + "+".join(terms), train, family=sm.families.Binomial()).fit()
    y, p = test.support, model.predict(test)
    return dict(terms=set(terms), log_loss=log_loss(y, p), auc=auc(y, p))
{read_lesson(paths.SOLUTIONS / "hw6").answer("by_elimination")}
"""


@pytest.fixture(scope="module")
def grade(sandbox):
    grader = SubmissionGrader(default_bank("hw6"), sandbox)
    return lambda document: {result.name: result for result in grader.grade(document).exercises}


@pytest.fixture(scope="module")
def own_rows():
    """The function that the handout supplies."""
    master = Program(read_lesson(paths.SOLUTIONS / "hw6").code)
    namespace = {}
    exec(f"import hashlib\nimport numpy as np\nTERMS = {list(TERMS)}", namespace)
    exec(master.bindings("own_rows")[0].code.source, namespace)
    return lambda student_id: namespace["own_rows"](SURVEY, student_id)


def answers_of(student_id):
    return {
        name: load_exercise(paths.SOLUTIONS / "hw6", name).reference(student_id)
        for name in QUESTIONS
    }


def typed(student_id, answers):
    lines = [f"{name} = {value!r}" for name, value in {"student_id": student_id, **answers}.items()]
    return Document("hw6.py", (Code("hw6.py", "\n".join(lines)),), "")


def points(results):
    return [results[name].earned for name in QUESTIONS]


def test_two_students_have_different_answers():
    mine, theirs = answers_of("student-001"), answers_of("student-002")
    for name in QUESTIONS:
        assert abs(mine[name]["log_loss"] - theirs[name]["log_loss"]) > 1e-3
        assert abs(mine[name]["auc"] - theirs[name]["auc"]) > 1e-3


def test_a_neighbours_answers_earn_nothing(grade):
    assert points(grade(typed("student-001", answers_of("student-001")))) == [3, 3, 3]
    assert points(grade(typed("student-001", answers_of("student-002")))) == [0, 0, 0]


@pytest.mark.parametrize(
    ("name", "key", "wrong", "lost"),
    [
        ("by_aic", "aic", 1000.0, 1.3),
        ("by_bic", "bic", math.nan, 1.3),
        ("by_aic", "log_loss", 0.25, 0.2),
        ("by_aic", "auc", 0.25, 0.2),
        ("by_elimination", "first_round", dict.fromkeys(TERMS, 0.5), 1),
        ("by_elimination", "removed", [], 0.8),
    ],
)
def test_each_part_earns_its_own_points_and_feedback_does_not_give_it_away(
    grade, name, key, wrong, lost
):
    right = answers_of("student-001")[name]
    document = typed("student-001", {name: right | {key: wrong}})
    source = "nan = float('nan')\n" + document.code[0].source
    result = grade(Document("hw6.py", (Code("hw6.py", source),), ""))[name]
    assert result.earned == pytest.approx(3 - lost)
    told = "\n".join(details(result))
    assert str(right[key])[:5] not in told
    assert "expected" not in told


def test_a_series_in_place_of_a_dict_keeps_three_quarters(grade):
    answers = {"by_elimination": answers_of("student-001")["by_elimination"]}
    change = "by_elimination |= {'first_round': pd.Series(by_elimination['first_round'])}"
    source = f"import pandas as pd\n{typed('student-001', answers).code[0].source}\n{change}"
    result = grade(Document("hw6.py", (Code("hw6.py", source),), ""))["by_elimination"]
    assert result.earned == 2.25, result.fault
    assert result.failure.cause == "form"


def test_numbers_that_were_typed_in_before_the_id_was_corrected_are_warned_of_and_held(sandbox):
    bank, name = default_bank("hw7"), "poll_odds_ratio"
    number = load_exercise(bank.folder, name).reference("studnet-001")
    script = f"import labkit.notebook as n\nstudent_id = 'studnet-001'\n{name} = {number}\n"
    script += f"shown = n.check('{name}', globals())\nprint(shown.saved_verdict, shown.paragraphs)"
    command = [sys.executable, "-B", "-c", script]
    said = subprocess.check_output(command, cwd=paths.HANDOUTS / "hw7")
    assert b"If you have changed your id" in said
    work = replace(typed("student-001", {name: float(number)}), verdicts=verdicts_in(said))
    [result] = SubmissionGrader(bank, sandbox).grade(work, only=name).exercises
    assert result.earned == 0
    assert "with the id 'studnet-001', which would earn 1.5" in result.concern


def test_a_guess_at_each_check_cell_is_not_a_search(grade):
    right = answers_of("student-001")["by_aic"]
    guess = report(study_of("student-001"), frozenset()) | {"aic": 0}
    cells = [f"by_aic = {answer}\ngrader.check('by_aic')" for answer in (right, guess)]
    cells = [
        "student_id = 'student-001'",
        "import labkit.notebook\ngrader = labkit.notebook.Grader()",
        *cells,
    ]
    code = tuple(Code(f"cell {n}", cell) for n, cell in enumerate(cells))
    assert grade(Document("hw6.ipynb", code, ""))["by_aic"].earned == 0.4


def test_no_fixed_guess_earns_more_than_a_fifth(grade):
    """scripts/own_data_trial.py grades the best guesses under every id."""
    trial = runpy.run_path(str(SCRIPTS / "own_data_trial.py"))
    found = [trial["choices"](f"student-{n:03}") for n in range(200)]
    wrong = dict.fromkeys(QUESTIONS, frozenset())
    missed = grade(read_document("hw6.py", trial["guessed"](wrong, "student-001").encode()))
    for name in QUESTIONS:
        lucky = max(sum(terms in each[name] for each in found) for terms in SUBSETS) / len(found)
        assert lucky * 3 + (1 - lucky) * missed[name].earned <= 3 / 5


def test_the_truth_is_in_the_feedback_and_not_in_the_handout(tmp_path):
    work = typed("student-001", answers_of("student-001")).code[0].source
    write_class(tmp_path / "class", {})
    (tmp_path / "class/student-001.py").write_text(work, "utf-8")
    logitlab("grade", "hw6", "class", "--out", "graded", "--jobs", 1, cwd=tmp_path)
    truth = f"depends on {', '.join(true_terms('student-001'))}, and not at all on"
    folder = tmp_path / "graded/students/student-001"
    assert truth in (folder / "feedback.html").read_text("utf-8")
    entries = json.loads((folder / "results.json").read_bytes())["tests"]
    assert [e["visibility"] for e in entries if truth in e["output"]] == ["after_published"]
    assert truth in " ".join(
        logitlab("check", "class/student-001.py", cwd=tmp_path, expect=1).split()
    )

    handout = copy_of_handout("hw6", tmp_path / "handout")
    held = "".join(
        f.read_text("utf-8") for f in handout.rglob("*") if f.suffix in (".ipynb", ".py", ".csv")
    )
    held += str(from_text((handout / "labkit/public.cases").read_bytes(), dict))
    assert "truths" not in held
    assert "Intercept," not in held
    assert "depends on party" not in held


def test_the_truth_is_what_the_answers_were_drawn_from():
    for student_id in ("student-001", "student-002", "student-017"):
        study, truth = study_of(student_id), truth_of(student_id)
        X, y = study.arrays(slice(None), FULL)
        beta = logitref.fit(X, y)
        true = [truth.get(name, 0) for name in logitref.design_matrix(SURVEY, TERMS)]
        assert (abs(beta - true) < 3.5 * logitref.standard_errors(beta, X)).all()


@pytest.mark.parametrize(
    ("as_typed", "key"),
    [("  Student-001\t", "student-001"), ("STÜDENT ÜNÖ ß", "stüdent ünö ss"), (20417, "20417")],
)
def test_handout_and_grader_read_an_id_alike_whatever_its_case_or_spaces(
    grade, own_rows, as_typed, key
):
    study = study_of(key)
    for part, rows in zip(own_rows(as_typed), [study.train, study.test], strict=True):
        X, y = study.arrays(rows, FULL)
        assert (logitref.design_matrix(part, TERMS).to_numpy() == X).all()
        assert (part["support"] == y).all()
    assert points(grade(typed(as_typed, answers_of(key)))) == [3, 3, 3]


@pytest.mark.parametrize("no_id", [..., "", "  ", None, 17.0, True, 10**17 + 1])
def test_handout_and_grader_refuse_the_same_ids(own_rows, no_id):
    assert identity_in(plain(no_id)) == ""
    with pytest.raises(ValueError, match="Set student_id to your own id, in quotes"):
        own_rows(no_id)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda a: {"terms": ["Intercept", *a["terms"]]}, "'Intercept' is not one of TERMS"),
        (lambda a: {"terms": ["Party"]}, "'Party' is not one of TERMS"),
        (lambda a: {"terms": ["party[T.Republican]"]}, "Name whole terms"),
        (lambda a: {"terms": a["terms"] * 2}, "twice"),
        (lambda a: {"auc": 100 * a["auc"]}, "not a percentage"),
        (lambda a: {"log_loss": -a["log_loss"]}, "positive"),
        (lambda a: {"auc": math.nan}, "between 0 and 1"),
        (lambda a: {key: round(a[key], 2) for key in ("log_loss", "auc")}, "too few digits"),
        (lambda a: {"removed": ["Age"]}, "'Age' is not one of TERMS"),
        (lambda a: {"terms": ["party"]}, "cannot be from its own terms"),
    ],
)
def test_the_form_check_refuses_what_it_can_without_the_answer(change, words):
    right = answers_of("student-001")["by_aic"]
    fault = form_fault(right | change(right), "student-001", paths.HANDOUTS / "hw6")
    assert words in fault
    assert str(right["auc"])[:5] not in fault


@pytest.mark.parametrize("student_id", [f"student-{n:03}" for n in range(1, 9)])
def test_the_form_check_passes_any_terms_with_their_own_scores(student_id):
    for terms in SUBSETS[::9]:
        answer = report(study_of(student_id), terms)
        rounded = answer | {key: round(answer[key], 3) for key in ("log_loss", "auc")}
        assert form_fault(rounded, student_id, paths.HANDOUTS / "hw6") == ""


def test_results_typed_in_under_another_id_are_blamed_on_no_mistake(grade):
    for theirs in ("student-002", "student-017"):
        for result in map(grade(typed("student-001", answers_of(theirs))).get, QUESTIONS):
            assert result.failure == result.public_failure
            assert "If you have changed the id" in result.failure.advice


def test_the_id_is_the_one_that_the_answers_were_computed_with(grade):
    [answers] = typed("student-001", answers_of("student-001")).code
    own, _, rest = answers.source.partition("\n")
    cells = ["student_id = 'x'", own, "for student_id in 'ab': pass", rest, "student_id = 'y'"]
    code = tuple(Code(f"cell {n}", cell) for n, cell in enumerate(cells))
    assert points(grade(Document("hw6.ipynb", code, ""))) == [3, 3, 3]


def test_answers_without_an_id_are_told_to_set_it(grade):
    [answers] = typed("", answers_of("student-001")).code
    untouched = Code("hw6.py", answers.source.replace("student_id = ''", "student_id = ..."))
    results = grade(Document("hw6.py", (untouched,), ""))
    assert points(results) == [0, 0, 0]
    assert "Set student_id to your own id" in results["by_aic"].failure.advice


def test_wrong_scoring_functions_cost_their_points_once(grade):
    wrong = {
        v.question: v.source
        for v in variants(default_bank("hw6"))
        if v.id in ("sum_for_mean", "accuracy")
    }
    results = grade(solved_document(default_bank("hw6"), {**wrong, "by_elimination": OWN_STYLE}))
    assert [results[name].state for name in wrong] == ["failed", "failed"]
    assert points(results) == [3, 3, 3]
    assert results["by_bic"].followed_through == ["log_loss", "auc"]


def test_an_error_in_one_answer_leaves_the_others_standing(grade):
    results = grade(
        solved_document(default_bank("hw6"), {"by_aic": "by_aic = 1 / 0", "by_bic": "by_bic = ..."})
    )
    assert points(results) == [3, 0, 0]
    assert "ZeroDivisionError" in results["by_aic"].notes[0]


def test_at_a_near_tie_either_choice_counts_with_its_own_scores(grade):
    student_id = "student-014"
    study = study_of(student_id)
    best, runner_up = (report(study, t) | {"aic": aic} for t, aic in study.at_price(2).items())
    mixed = {**best, "terms": runner_up["terms"]}
    earned = [points(grade(typed(student_id, {"by_aic": a})))[1] for a in (best, runner_up, mixed)]
    assert earned == [3, 3, 2.6]


@pytest.mark.parametrize(("p_value", "ends"), [(0.049, 1), (0.0499, 2), (0.0501, 2), (0.051, 1)])
def test_elimination_may_go_either_way_only_on_the_brink(p_value, ends):
    found = list(eliminations(lambda _, term: p_value if term == "sex" else 0))
    assert len(found) == ends
    assert found[0] == (() if p_value < 0.05 else ("sex",))


def test_the_checks_choose_as_logitref_does(own_rows):
    student_id = "student-017"  # for whom the three rules disagree
    train, _ = own_rows(student_id)
    expected = [logitref.backward_elimination(train, "support", TERMS, 0.05)]
    expected += [logitref.best_subset(train, "support", TERMS, rule) for rule in ("aic", "bic")]
    assert [a["terms"] for a in answers_of(student_id).values()] == list(map(sorted, expected))


def test_the_practice_figures_are_right():
    study, bank = Study(SURVEY.iloc[:1000], "practice"), default_bank("hw6")
    told = {name: " ".join(bank.question(name).prompt.split()) for name in QUESTIONS}
    for term in ("sex", "region"):
        assert f"{study.p_value(FULL, term):.3f} for `{term}`" in told["by_elimination"]
    [removed] = eliminations(study.p_value)
    assert "removed are `{}`, `{}` and `{}`.".format(*removed) in told["by_elimination"]
    for name, price in [("by_aic", 2), ("by_bic", math.log(700))]:
        [(terms, score)] = study.at_price(price).items()
        named = told[name].partition(f"is {score:.2f}, for")[2]
        assert {term for term in TERMS if term in named} == terms


def test_the_script_makes_the_stored_survey(tmp_path):
    names = ["data/proposals.csv", "checks/truths.csv"]
    for name in names:
        (tmp_path / name).parent.mkdir()
    runpy.run_path(str(SCRIPTS / "simulate_survey.py"))["simulate"](tmp_path)
    for name in names:
        assert (tmp_path / name).read_bytes() == (paths.SOLUTIONS / "hw6" / name).read_bytes()
