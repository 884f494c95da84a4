"""An assignment of one file, whose answers are numbers, lists and tables."""

import json
from functools import cache
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest
from jupyter_client.manager import run_kernel
from msgspec.structs import replace

from logitlab.assignment.bank import default_bank
from logitlab.authoring import Value
from logitlab.build.catalogue import solved_document
from logitlab.grading.grader import SubmissionGrader
from logitlab.intake import read_document
from logitlab.kit.judging.live import LiveWork
from logitlab.kit.plain_data.values import Table, plain
from logitlab.kit.source.statements import Code
from logitlab.kit.suites.comparing import agree
from own_course import QUESTION, OwnCourse

SHOPS = "town,staff,sales\nAsh,3,10.5\nElm,5,31.25\nAsh,4,14.5\nOak,2,9.75\nElm,6,12.5\nFir,2,25\n"
OPENING = """# %% [markdown]
# # Shops

# %%
import numpy as np
import pandas as pd

shops = pd.read_csv("data/shops.csv")


def add_rates(table):
    table["rate"] = table["sales"] / table["staff"]


# %%
add_rates(shops)

# %%
np.random.seed(42)
"""
TOWNS = 'shops.groupby("town")[["staff", "sales"]].sum()'
SOLUTIONS = {
    "drawn": ("", "np.random.normal()"),
    "towns": ("points: 4", TOWNS),
    "best_total": ("", 'towns["sales"].max()'),
    "means": ("points: 4", 'shops.groupby("town")["sales"].mean()'),
    "ranked": ("points: 4", 'towns.reset_index().sort_values("sales", ignore_index=True)'),
    "small": ("points: 4", 'shops.loc[shops["staff"] < 5, ["town", "sales"]]'),
    "top_rate": ("points: 4\n# tolerance: 0.01\n# private: true", 'shops["rate"].max()'),
    "names": ("", 'list(shops["town"].unique())'),
    "scores": ("points: 4", '{"n": len(shops), "by_town": shops.groupby("town").size().to_dict()}'),
    "staff": ("", 'int(shops["staff"].sum()) * 1000'),
    "large": ("", 'pd.DataFrame({"n": np.arange(100_000), "root": np.arange(100_000) ** 0.5})'),
    "opened": ("points: 4", 'shops[["town"]].assign(day=pd.date_range("2024-04-27", periods=6))'),
    "bands": ("points: 4", 'pd.cut(shops["staff"], [0, 3, 10]).value_counts(sort=False)'),
    "pairs": ("points: 4", 'shops.groupby(["town", "staff"])["sales"].sum()'),
    "best": ("private: true", 'towns["sales"].nlargest(1).to_dict()'),
    "leader": ("points: 4", 'towns["sales"].nlargest(1)'),
    "tiny": ("", "3.2e-9"),
    "pick": ("", '"b"'),
}
LINE = "slope, intercept = np.polyfit(shops['staff'], shops['sales'], 1)  # SOLUTION"
PLOT = "# BEGIN SOLUTION\nshops.plot()\n# END SOLUTION"


def question(name, settings, solution, text="Which?\n#\n# - **a.** This.\n# - **b.** That."):
    cells = QUESTION.format(name=name, text=text, solution=solution, kind="")
    return cells.replace(f"name: {name}\n", f"name: {name}\n# {settings}\n")


def lesson_of(tmp_path, text):
    course = OwnCourse(tmp_path)
    course.write("lesson.py", text)
    course.write("data/shops.csv", SHOPS)
    course.write("requirements.txt", "numpy\npandas\nmatplotlib\n")
    return course


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    asked = [question(n, s, f"{n} = {code}  # SOLUTION") for n, (s, code) in SOLUTIONS.items()]
    asked.insert(-1, question("line", "names: [slope, intercept]\n# points: 2", LINE))
    asked.append(question("picture", "rubric: {Has a title.: 1, Has labels.: 2}", PLOT))
    course = lesson_of(tmp_path_factory.mktemp("values"), OPENING + "".join(asked))
    course.said = course.release()
    return course


@pytest.fixture(scope="module")
def graded(lab, sandbox):
    """The result of one question, with these answers in place of the model's."""
    bank = default_bank("lab", lab.folder.parent)
    grader = SubmissionGrader(bank, sandbox, explains=False)

    def graded(name, *below, **answers):
        answers = {"large": "large = ...", "picture": "", **answers}
        document = solved_document(bank, answers, with_check_cells=True)
        cells = (*document.code, *(Code(f"below {n}", cell) for n, cell in enumerate(below)))
        results = grader.grade(type(document)("lab.ipynb", cells, "")).exercises
        assert not [result.fault for result in results if result.fault]
        return next(result for result in results if result.name == name)

    return graded


@pytest.mark.parametrize(
    ("answer", "has_numbers"),
    [
        (pd.DataFrame({"phone_number": ["a", "b"]}), False),
        (pd.DataFrame({"town": ["a", "b"], "staff": [1, 2]}), True),
        (pd.Series(["a", "b"]), False),
        (pd.Series([0.5, 2], index=["a", "b"]), True),
        ({"number": "two"}, False),
        (["a", 0.5] * 20, True),
    ],
)
def test_the_tolerance_is_stated_only_for_an_answer_with_numbers(answer, has_numbers):
    asked = SimpleNamespace(name="x", prompt="", model_answer="", is_set_again=lambda _: False)
    assert ("numbers count" in Value(answer=answer).stored(asked).rules) == has_numbers


def test_the_lesson_alone_gives_points_rules_and_a_handout_without_answers(lab):
    assert "Autograder points: 50." in lab.said
    assert "To mark by hand: picture (3)." in lab.said
    handout = lab.handout()
    assert "numbers count to within 0.1%, and whole ones exactly; the order counts" in handout
    assert "numbers count to within 0.01" in handout
    public = (lab.root / "release/student/labkit/public.cases").read_text("utf-8")
    assert not any(word in handout + public for word in ("groupby", "polyfit", "tolerance:", "Elm"))
    assert not any(kind.get("hidden") for kind in json.loads(public)["questions"].values())
    assert lab.run("verify").strip() == "✓ lab  0 cases, 0 known mistakes, 0 other right answers"


@pytest.mark.parametrize(
    ("name", "answer", "earned", "said"),
    [
        ("towns", f"{TOWNS}[::-1][['sales', 'staff']]", 4, ""),
        (
            "towns",
            f"{TOWNS}.set_axis(['Elm', 'Ash', 'Fir', 'Oak'])",
            0,
            "row 'Ash', column 'staff'",
        ),
        ("towns", f"{TOWNS}.set_axis(['sales', 'staff'], axis=1)", 0, "yours 25, expected 7"),
        ("towns", f"{TOWNS}.drop('Fir')", 0, "row 'Fir', column 'staff': yours has no such row"),
        ("towns", f"{TOWNS}.rename({{'Fir': 'Yew'}})", 0, "no such row"),
        ("towns", f"{TOWNS}.assign(more=1)", 0, "the columns"),
        ("towns", f"{TOWNS}.reset_index()", 3, "in a column, and not its index"),
        ("towns", f"{TOWNS}.reset_index(drop=True)", 3, "lost their labels"),
        ("towns", f"{TOWNS}.T", 3, "changed places"),
        ("towns", f"{TOWNS}.rename(columns=str.title)", 3, "names of its columns"),
        ("towns", f"{TOWNS}.rename(str.lower)", 3, "labels of its rows"),
        ("means", 'shops.groupby("town")["sales"].mean().sort_values().round(2)', 4, ""),
        ("means", 'shops.groupby("town")["sales"].mean().tolist()', 4, ""),
        ("means", 'shops.groupby("town")["sales"].mean().to_dict()', 3, "it is a dict"),
        ("means", 'shops.groupby("town")[["sales"]].mean()', 3, "where a Series is wanted"),
        (
            "means",
            'shops.groupby("town")["sales"].mean().round(1)',
            0,
            "yours 21.9, expected 21.875",
        ),
        ("ranked", 'towns.reset_index()[::-1].sort_values("sales")', 4, ""),  # Ash and Fir tie
        ("ranked", "towns.reset_index()", 3, "another order"),
        ("ranked", 'towns.sort_values("sales")', 3, "is its index"),
        ("small", 'shops.query("staff < 5")[["town", "sales"]].reset_index(drop=True)', 4, ""),
        ("small", 'shops.query("staff < 5")[["town", "sales"]][::-1]', 3, "another order"),
        ("small", 'shops.query("staff <= 5")[["town", "sales"]]', 0, "has 5 rows, expected 4"),
        ("top_rate", "12.495", 4, ""),
        ("top_rate", 'shops["rate"].nlargest(1)', 3, "length 1"),
        ("top_rate", 'shops["rate"].nlargest(2)', 0, "a single number"),
        ("names", '{"Oak", "Fir", "Elm", "Ash"}', 1, ""),
        ("names", '["Oak", "Fir", "Elm", "Elm"]', 0, "entry"),
        ("scores", '{"n": 6, "by_town": shops["town"].value_counts()}', 3, "it is a Series"),
        ("opened", f"{SOLUTIONS['opened'][1]}.eval('day = day.dt.date')", 4, ""),
        ("opened", f"{SOLUTIONS['opened'][1]}.astype(str)", 0, "yours '2024-04-27', expected 2024"),
        ("bands", 'pd.cut(shops["staff"], [0.0, 3.0, 10.0]).value_counts()', 4, ""),
        ("pairs", 'shops.astype({"staff": float}).groupby(["staff", "town"]).sales.sum()', 4, ""),
        ("best", '{"Oak": 43.75}', 0, "yours     {'Oak': 43.75}"),
        ("leader", 'pd.Series({"Oak": 43.75})', 0, "row 'Elm': yours has no such row"),
        ("tiny", "0.0", 0, "yours     0"),
        ("staff", "22_001", 0, "yours     22001"),
        ("large", f"{SOLUTIONS['large'][1]}.round(4)", 1, ""),
        ("large", f"{SOLUTIONS['large'][1]}.clip(upper=99_990)", 0, "position 99991, column 'n'"),
    ],
)
def test_labelled_data_is_compared_by_its_labels(graded, name, answer, earned, said):
    result = graded(name, **{name: f"{name} = {answer}"})
    assert (result.earned, result.concern) == (earned, ""), result.failure
    assert said in (" ".join([*result.failure.example, result.failure.advice]) if said else "")


@pytest.mark.parametrize(("name", "right"), [("top_rate", "12.5"), ("best_total", "43.75")])
def test_a_single_or_private_answer_is_never_shown(graded, name, right):
    failure = graded(name, **{name: f"{name} = 7.25"}).failure
    assert "7.25" in str(failure)
    assert right not in str(failure)


def test_each_of_several_names_earns_its_share(graded):
    assert graded("line", line=f"{LINE}\nintercept = 'none'").earned == 1
    result = graded("line", line="slope = 1")
    assert result.public_failure.example[:2] == ("intercept", "yours     not set")
    assert graded("line", line="slope = intercept = ...").state == "not started"


def test_a_check_cell_calls_each_of_several_names_by_its_name(lab):
    bank = default_bank("lab", lab.folder.parent)
    work = LiveWork({"slope": 2, "intercept": 0.5}, bank.automatic(), bank.folder, [])
    heading = work.judge_of("line").feedback([]).heading
    assert heading == "• line  has the form asked for: slope (2) and intercept (0.5)"


@pytest.mark.parametrize("name", ["drawn", "top_rate"])
def test_a_lessons_seed_or_mutation_counts_although_it_sets_no_name(graded, name):
    assert graded(name).state == "passed"


def test_a_wrong_value_above_a_stub_is_simply_wrong(graded):
    result = graded("staff", "staff = ...", staff="staff = len(shops)")
    assert (result.state, result.concern) == ("failed", "")


def test_a_wrong_table_costs_points_once(graded):
    result = graded("best_total", towns=f"towns = {TOWNS}\ntowns['sales'] *= 2")
    assert (result.state, result.followed_through) == ("passed", ["towns"])


def test_guesses_earn_no_more_than_the_last(graded):
    guesses = [f'pick = "{letter}"\ngrader.check("pick")' for letter in "ba"]
    result = graded("pick", *guesses, pick='pick = "a"')
    assert (result.earned, result.concern) == (0, "")


@pytest.mark.parametrize("below", ["pick = shops.sample()", "%reset -f"])
def test_a_name_that_is_reused_or_wiped_later_costs_nothing(graded, below):
    assert graded("pick", below).state == "passed"


def test_without_outputs_an_answer_that_was_better_at_its_check_cell_waits(graded):
    result = graded("best_total", "best_total = round(best_total)")
    assert result.earned == 0
    assert "it was 43.75, which would earn 1" in result.concern


def test_without_outputs_an_answer_that_a_scratch_cell_spoils_waits(graded):
    total = "best_total = 0\n\nshops.query('staff > 2', inplace=True)"
    assert not graded("staff", best_total=total).concern  # an answer's own cell is no scratch
    result = graded("staff", "shops = shops[1:]", f"staff = {SOLUTIONS['staff'][1]}", staff="")
    assert result.earned == 0
    assert "would earn 1 without the student's below 0" in result.concern


@pytest.fixture(scope="module")
def sitting(lab, sandbox):
    """Runs cells in a kernel in one order, and saves them in another."""
    folder = lab.root / "release/student"
    grader = SubmissionGrader(default_bank("lab", lab.folder.parent), sandbox, explains=False)
    cells = nbformat.read(folder / "lab.ipynb", as_version=4).cells
    opening = [cell.source for cell in cells if cell.cell_type == "code"][:3]
    with run_kernel(cwd=folder) as kernel:

        def run(source):
            messages = []
            reply = kernel.execute_interactive(source, output_hook=messages.append, timeout=120)
            assert reply["content"]["status"] == "ok", reply["content"]
            shown = [m for m in messages if m["msg_type"] == "execute_result"]
            return [nbformat.v4.output_from_msg(message) for message in shown]

        @cache
        def sitting(ran, saved):
            outputs = {source: run(source) for source in (*opening, *ran)}
            cells = [
                nbformat.v4.new_code_cell(source, outputs=outputs.get(source, []))
                for source in (*opening, *saved)
            ]
            nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "lab.ipynb")
            # No editor will answer.
            run("import labkit.handing_in.saved_notebook as module\nmodule.SECONDS_TO_SAVE = 0")
            strict = "import warnings\nwarnings.filterwarnings('error')\n"
            [export] = run(f"{strict}grader.export('lab.ipynb')")
            document = read_document("lab.ipynb", (folder / "lab.ipynb").read_bytes())
            results = {result.name: result for result in grader.grade(document).exercises}
            texts = {source: [o.data["text/plain"] for o in outputs[source]] for source in ran}
            return texts, export.data["text/plain"], results

        yield sitting


def check(name):
    return f'grader.check("{name}")'


def test_what_a_check_cell_read_is_shown_saved_and_compared_with_the_saved_file(sitting):
    answer = {name: f"{name} = {code}" for name, (_, code) in SOLUTIONS.items()}
    answer["staff"] = "staff = len(shops)"  # wrong, in the kernel and in the file
    names = ["towns", "staff", "large", "pick"]
    cells = [cell for name in names for cell in (answer[name], check(name))]
    scratch, later = "shops = shops[1:]", ["large = large.clip(upper=5)", 'pick = "a"']
    unchecked = answer["means"]
    texts, export, results = sitting((*cells, unchecked), (scratch, *cells, unchecked, *later))
    assert "a 4 × 2 table whose first row has 'staff': 7, 'sales': 25" in texts[check("towns")][0]
    assert all(f"! {name}  " in export for name in [*names, "means"])
    assert "You had the choice b, but what is graded is the choice a." in export
    held = {name for name, result in results.items() if result.dispute}
    assert held == {"towns", "large", "pick"}
    assert not any(results[name].earned for name in names)
    assert "which would earn 4" in results["towns"].concern
    assert "The student had" not in results["towns"].concern


def test_a_choice_that_the_student_has_rewritten_since_its_check_is_not_held(sitting):
    _, export, results = sitting(('pick = "b"', check("pick")), ('pick = "a"', check("pick")))
    assert "! pick  you chose a" in export
    assert (results["pick"].earned, results["pick"].concern) == (0, "")


def test_a_name_that_a_later_question_sets_again_counts_as_it_was_checked(tmp_path):
    first = question("first", "names: [total]", "total = 1  # SOLUTION")
    second = question("second", "names: [total]", "total = total + 2  # SOLUTION")
    course = lesson_of(tmp_path, f"# %% [markdown]\n# # Again\n{first}{second}")
    course.release()
    cells = ["total = 1", check("first"), "total = 3", check("second"), check("first")]
    work = nbformat.reads(course.handout(), as_version=4)
    work.cells[2:] = map(nbformat.v4.new_code_cell, cells)
    right = nbformat.writes(work)
    wrong = right.replace("total = 1", "total = 5").replace("total = 3", "total += 2")
    rows = course.grade(ann=right.encode(), bob=wrong.encode()).values()
    assert [(row["first"], row["second"], row["complete"]) for row in rows] == [
        ("1", "1", "yes"),
        ("0", "1", "yes"),
    ]


def test_an_answer_by_id_comes_from_the_lesson_too(tmp_path):
    own = '# %%\nstudent_id = "student-017"  # SOLUTION\n'
    letters = "letters = list(str(student_id).strip().casefold().encode())  # SOLUTION"
    course = lesson_of(
        tmp_path, f"# %% [markdown]\n# # Ids\n\n{own}{question('letters', '', letters)}"
    )
    course.release()
    mine, typed = 'student_id = "Ann"', "letters = [98, 111, 98]"
    table = course.grade(
        ann=course.work(student_id=mine, letters=letters),
        bob=course.work(student_id='student_id = "bo"', letters=typed),
    )
    assert [row["letters"] for row in table.values()] == ["1", "0"]


def test_a_table_may_be_a_known_mistake_or_have_checks_of_its_own(tmp_path):
    course = lesson_of(tmp_path, OPENING + question("towns", "", f"towns = {TOWNS}  # SOLUTION"))
    mistake = f'''
import pandas as pd
from logitlab.authoring import *
from logitlab.course.strategies import dataset
shops = dataset(__file__, "shops.csv")
exercise = Value()
@exercise.mistake
def means():
    """Yours are the means."""
    return {TOWNS.replace("sum", "mean")}
'''
    course.write("checks/towns.py", mistake)
    course.run("build")
    assert "1 known mistakes" in course.run("verify")
    own = "@exercise.check()\ndef sales(yours):\n"
    own += "    return close(yours['sales'], yours.expected['sales'])\n"
    course.write("checks/towns.py", mistake + own)
    course.release()
    swapped = f"towns = {TOWNS}.set_axis(['Elm', 'Ash', 'Fir', 'Oak'])"
    work = {"ann": course.work(towns=f"towns = {TOWNS}[::-1]"), "bob": course.work(towns=swapped)}
    assert [row["towns"] for row in course.grade(**work).values()] == ["1", "0"]


NOTES = """# %% [markdown]
# # Notes

# %%
import pandas as pd

notes = pd.DataFrame({"text": ["x" * 600 + end for end in "ABCB"], "town": list("acbc")})
"""
LOWER = 'notes.assign(text=notes["text"].str.lower())'


def earned_by(bank, sandbox, name, *answers):
    grader = SubmissionGrader(bank, sandbox, explains=False)
    documents = [solved_document(bank, {name: f"{name} = {answer}"}) for answer in answers]
    return [grader.grade(document, only=name).exercises[0].earned for document in documents]


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    counts = "notes['town'].value_counts()  # SOLUTION"
    asked = [
        question("lower", "ordered: false", f"lower = {LOWER}  # SOLUTION"),
        question("start", "", "start = notes['text'].str[:500]  # SOLUTION"),
        question("repeats", "", "repeats = notes['text'].value_counts()  # SOLUTION"),
        question("counts", "", f"counts = {counts}", "Count the towns, in any order."),
        question("ranked", "ordered: true", f"ranked = {counts}", "Put the commonest first."),
    ]
    course = lesson_of(tmp_path_factory.mktemp("notes"), NOTES + "".join(asked))
    course.run("build")
    return default_bank("lab", course.folder.parent)


def test_a_long_text_is_compared_to_its_end(notes, sandbox):
    assert earned_by(notes, sandbox, "lower", f"{LOWER}[::-1]", "notes.copy()") == [1, 0]
    starts = "['x' * 500] * 4", "notes['text']"
    assert earned_by(notes, sandbox, "start", *starts) == [1, 0]


@pytest.mark.parametrize(
    ("name", "answer"),
    [("lower", f"{LOWER}[::-1]"), ("repeats", "notes['text'].value_counts()")],
)
def test_a_bank_that_holds_only_the_start_of_a_long_text_takes_a_right_answer(
    notes, sandbox, name, answer
):
    def cut(columns):
        return [[c[:500] if isinstance(c, str) else c for c in column] for column in columns]

    asked = notes.question(name)
    right = asked.judged_by.hidden
    right = replace(right, cells=cut(right.cells), labels=cut(right.labels))
    old = replace(
        notes, questions=[replace(asked, judged_by=replace(asked.judged_by, hidden=right))]
    )
    assert earned_by(old, sandbox, name, answer, f"{answer}[1:]") == [1, 0]


def test_a_functions_table_is_compared_to_the_end_of_any_text_that_its_case_holds():
    right, wrong = (plain(pd.DataFrame({"text": ["x" * 600 + end]})) for end in "ab")
    assert not agree(wrong, right, [0], [0])
    assert agree(right, Table(["text"], [0.0], [["x" * 500]]), [0], [0])


def test_counts_need_an_order_only_if_asked_and_ties_have_none(notes, sandbox):
    orders = [f"notes['town'].value_counts()[list('{order}')]" for order in ("cab", "cba", "abc")]
    assert earned_by(notes, sandbox, "ranked", *orders) == [1, 1, 0.75]
    assert earned_by(notes, sandbox, "counts", *orders) == [1, 1, 1]
    assert notes.question("counts").judged_by.rules.endswith("any order will do")


@pytest.mark.parametrize(
    ("text", "solution"),
    [
        ("Count the towns, the commonest first.", "notes['town'].value_counts()"),
        ("Count the towns, in alphabetical order.", "notes.groupby('town').size()"),
        ("List the towns in order of appearance.", "list(notes['town'].unique())"),
    ],
)
def test_a_question_that_speaks_of_an_order_must_say_whether_it_counts(tmp_path, text, solution):
    course = lesson_of(tmp_path, NOTES + question("q1", "", f"q1 = {solution}  # SOLUTION", text))
    assert "`ordered: true`" in course.run("build", fails=True)


@pytest.mark.parametrize(
    ("settings", "solution", "said"),
    [
        ("", "def double(x):\n    return 2 * x  # SOLUTION", "write `name: double`"),
        ("", "a = b = 1  # SOLUTION", "give it `names: [a, b]`"),
        ("", "def q1(x):\n    return x  # SOLUTION", "Write checks/q1.py"),
        ("", "q1 = object()  # SOLUTION", "an object of type object, which cannot be compared"),
        ("", "q1 = {'x' * 600: 1}  # SOLUTION", "which cannot be compared"),
        ("", "q1 = 1 / 0  # SOLUTION", "ZeroDivisionError"),
        ("", "q1 = [1].sort()  # SOLUTION", "sets q1 to None"),
        ("", "q1 = 0.1 + 0.2 - 0.3  # SOLUTION", "Give it a `tolerance`"),
        ("", "q1 = (1 +\n      2)  # SOLUTION", "the handout would show the model answer"),
        ("", "import random\nq1 = random.random()  # SOLUTION", "without a seed"),
        ("", "import pandas as pd\nq1 = pd.Series([1, 2, 2]).idxmax()  # SOLUTION", "also be 2"),
        (
            "ordered: true",  # b and c tie, and b comes first from either end
            "import pandas as pd\nq1 = pd.Series(list('aaabccb')).value_counts()  # SOLUTION",
            "how ties are broken",
        ),
        ("tolerance: lots", "q1 = 1  # SOLUTION", "tolerance"),
    ],
)
def test_a_slip_in_the_lesson_is_named_and_nothing_is_released(tmp_path, settings, solution, said):
    course = lesson_of(
        tmp_path, "# %% [markdown]\n# # Slips\n" + question("q1", settings, solution)
    )
    assert said in course.run("release", "lab", "--out", "release", fails=True)
    assert not (tmp_path / "release").exists()


def test_a_handout_that_gives_an_answer_further_down_is_not_released(course):
    course.append("\n# %%\nweekly_spread = 21 - 9\n")
    said = course.run("release", "lab", "--out", "x", fails=True)
    assert "weekly_spread: the untouched handout earns full marks" in said


def test_a_model_answer_that_loses_points_is_not_released_even_after_a_build(course):
    course.edit("checks/weekly_spread.py", "answer=12", "answer=13")
    course.run("build")
    assert "the model answer loses points" in course.run("release", "lab", "--out", "x", fails=True)
    assert "Advice" not in course.run("verify", fails=True)
