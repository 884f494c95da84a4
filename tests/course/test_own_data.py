"""hw6's answers about each student's own rows."""

import math
import runpy

import pandas as pd
import pytest
from hw6.checks._form import form_fault
from hw6.checks._own_data import answer_with
from hw6.checks._survey import FULL, SUBSETS, TERMS, Study, eliminations, study_of

import logitref
from logitlab import paths
from logitlab.authoring.loading import load_exercise
from logitlab.bank import default_bank
from logitlab.build.catalogue import solved, variants
from logitlab.build.lesson import read_lesson
from logitlab.grading.grader import SubmissionGrader, open_sandbox
from logitlab.kit.kinds import identity_in
from logitlab.kit.program import Program
from logitlab.kit.statements import Code
from logitlab.kit.values import plain
from logitlab.render.text import details
from logitlab.submission import Document

SURVEY = pd.read_csv(paths.SOLUTIONS / "hw6/data/survey.csv")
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
def grade():
    with open_sandbox(must_confine=False) as sandbox:
        grader = SubmissionGrader(default_bank("hw6"), sandbox)
        yield lambda document: {result.name: result for result in grader.grade(document).exercises}


@pytest.fixture(scope="module")
def own_rows():
    """The function that the handout supplies."""
    master = Program(read_lesson(paths.SOLUTIONS / "hw6").code)
    namespace = {}
    exec("import hashlib\nimport numpy as np", namespace)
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


def test_a_neighbours_numbers_earn_nothing_even_with_the_same_terms(grade):
    mine, theirs = answers_of("student-001"), answers_of("student-002")
    assert any(mine[name]["terms"] == theirs[name]["terms"] for name in QUESTIONS)
    assert points(grade(typed("student-001", mine))) == [3, 3, 3]
    assert points(grade(typed("student-001", theirs))) == [0, 0, 0]


def test_right_scores_earn_nothing_with_other_terms(grade):
    answers = {name: {**a, "terms": ["region"]} for name, a in answers_of("student-001").items()}
    assert points(grade(typed("student-001", answers))) == [0, 0, 0]


@pytest.mark.parametrize(("key", "kept"), [("log_loss", 1.5), ("auc", 2.25)])
def test_each_score_counts_and_feedback_does_not_give_it_away(grade, key, kept):
    right = answers_of("student-001")["by_aic"]
    result = grade(typed("student-001", {"by_aic": {**right, key: right[key] + 0.05}}))["by_aic"]
    assert result.earned == kept
    assert key in "\n".join(details(result))
    assert str(right[key])[:5] not in "\n".join(details(result))


@pytest.mark.parametrize(
    ("as_typed", "key"),
    [("  Student-001\t", "student-001"), ("STÜDENT ÜNÖ ß", "stüdent ünö ss"), (20417, "20417")],
)
def test_handout_and_grader_read_an_id_alike_whatever_its_case_or_spaces(
    grade, own_rows, as_typed, key
):
    study = study_of(key)
    for part, rows in zip(own_rows(as_typed), [study.train, study.test], strict=True):
        pd.testing.assert_frame_equal(part, SURVEY.iloc[rows].reset_index(drop=True))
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
        (lambda a: {key: round(a[key], 3) for key in ("log_loss", "auc")}, "too few digits"),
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
        answer = answer_with(study_of(student_id), terms)
        rounded = answer | {key: round(answer[key], 4) for key in ("log_loss", "auc")}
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
    results = grade(solved(default_bank("hw6"), {**wrong, "by_elimination": OWN_STYLE}))
    assert [results[name].state for name in wrong] == ["failed", "failed"]
    assert points(results) == [3, 3, 3]
    assert results["by_bic"].followed_through == ["log_loss", "auc"]


def test_an_error_in_one_answer_leaves_the_others_standing(grade):
    results = grade(
        solved(default_bank("hw6"), {"by_aic": "by_aic = 1 / 0", "by_bic": "by_bic = ..."})
    )
    assert points(results) == [3, 0, 0]
    assert "ZeroDivisionError" in results["by_aic"].notes[0]


def test_at_a_near_tie_either_choice_counts_with_its_own_scores(grade):
    student_id = "student-0003"
    study = study_of(student_id)
    best, runner_up = (answer_with(study, terms) for terms in study.lowest(2))
    mixed = {**best, "terms": runner_up["terms"]}
    earned = [points(grade(typed(student_id, {"by_aic": a})))[1] for a in (best, runner_up, mixed)]
    assert earned == [3, 3, 0]


@pytest.mark.parametrize(("p_value", "ends"), [(0.049, 1), (0.0499, 2), (0.0501, 2), (0.051, 1)])
def test_elimination_may_go_either_way_only_on_the_brink(p_value, ends):
    found = list(eliminations(lambda _, term: p_value if term == "sex" else 0))
    assert len(found) == ends
    assert found[0] == (FULL if p_value < 0.05 else FULL - {"sex"})


def test_the_checks_choose_as_logitref_does(own_rows):
    student_id = "student-017"  # for whom the three rules disagree
    train, _ = own_rows(student_id)
    expected = [logitref.backward_elimination(train, "support", TERMS, 0.05)]
    expected += [logitref.best_subset(train, "support", TERMS, rule) for rule in ("aic", "bic")]
    assert [a["terms"] for a in answers_of(student_id).values()] == list(map(sorted, expected))


def test_the_practice_figures_are_right():
    study = Study("practice")
    study.train, study.test = list(range(700)), list(range(700, 1000))
    lesson = (paths.SOLUTIONS / "hw6/lesson.py").read_text("utf-8")
    for rule, terms in [
        ("backward elimination", next(eliminations(study.p_value))),
        ("lowest AIC", study.lowest(2)[0]),
        ("lowest BIC", study.lowest(math.log(700))[0]),
    ]:
        names = ", ".join(f"`{term}`" for term in TERMS if term in terms)
        answer = answer_with(study, terms)
        assert f"| {rule} | {names} | {answer['log_loss']:.4f} | {answer['auc']:.4f} |" in lesson


def test_the_script_makes_the_stored_survey(capsys):
    runpy.run_path(
        str(paths.SOLUTIONS.parent / "scripts" / "simulate_survey.py"), run_name="__main__"
    )
    stored = (paths.SOLUTIONS / "hw6/data/survey.csv").read_text("utf-8")
    assert capsys.readouterr().out.splitlines() == stored.splitlines()
