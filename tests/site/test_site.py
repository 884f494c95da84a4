"""`logitlab site` on a lab with planted secrets, and on a bundled lesson."""

import base64
import io
import re

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from commands import files_in
from logitlab.assignment.bank import default_bank
from logitlab.site import notebook
from logitlab.site.plan import plan_steps
from own_course import OwnCourse

LESSON = """\
# %% [markdown]
# # Lab <script>alert(1)</script>
#
# ## Start
#
# <details><summary>More</summary>
#
# Some **bold** and $x^2$, and [a link](https://example.org/a_b). <!-- a comment -->
#
# </details>
#
# ![A red square](square.png) ![Pasted](data:image/png;base64,@SQUARE@)
# ![](https://example.org/far.png)

# %%
import inspect, os, warnings
import matplotlib.pyplot as plt
from IPython.display import HTML
box = {"n": 1}
alias = box
print("<b>as text</b>")
HTML("<table><tr><td onclick='x()'>cell</td></tr></table><script>x()</script>")

# %%
student_id = "SECRET-id"  # SOLUTION

# %%
print(student_id)

@double: # %%
def double(x):
    # BEGIN SOLUTION
    warnings.warn("careful")  # SECRET-warned
    return x + x  # SECRET-function
    # END SOLUTION
print("SECRET".upper() + "-solution-output")
@end

# %%
# Plot: A line that
# rises.
print("doubled", double(21))
plt.plot([0, double(1)])
plt.figure()
plt.xlabel("dose")
plt.ylabel("risk")
plt.show()

# %% tags=["raises-exception"]
double(None)

# %%
print(inspect.getsource(double))

# %%
print(os.getcwd())

# %% tags=["remove-output"]
print(double(365952))

@total: # %%
total = 731904  # SOLUTION
alias["n"] = total  # SOLUTION
@end

# %%
derived = total + 1

# %%
plt.bar([0], [derived])
print(derived)

# %%
print(globals()["tot" + "al"])

# %%
print(box)

@pick: # %%
pick = "b"  # SOLUTION
@end

# %%
print("key", pick)

@essay: # %% [markdown]
# SECRET-essay
@end

@chart: # %%
# BEGIN SOLUTION
def chart():
    plt.plot([3, 1])
    print("SECRET-chart")
chart()
# END SOLUTION
@end

# %%
chart()

@spare: # %%
spare = 552817  # SOLUTION
@end

# %%
print(spare)

# %%
print("the end", double(4))
"""
SETTINGS = {"chart": "# manual: true\n", "total": "# points: 2\n"}
TESTS = """\
# %% [raw]
# # BEGIN TESTS

# %%
double(1)
#> 2

# %%
# HIDDEN
double("SECRET") == "SECRETSECRET"
#> True

# %% [raw]
# # END TESTS

"""
SECRETS = {
    *("SECRET-id", "SECRET-warned", "SECRET-function", "SECRET-solution-output", "SECRET-essay"),
    *("SECRET-chart", "SECRETSECRET", "731904", "731905", "552817", "key b", "logitlab-site-"),
}


def question(name, solution):
    return (
        f"# %% [raw]\n# # BEGIN QUESTION\n# name: {name}\n{SETTINGS.get(name, '')}\n"
        f"# %% [markdown]\n# Answer `{name}`.\n"
        + ("#\n# - **a.** No.\n# - **b.** Yes.\n" if name == "pick" else "")
        + f"\n# %% [raw]\n# # BEGIN SOLUTION\n\n{solution}\n# %% [raw]\n# # END SOLUTION\n\n"
        + (TESTS if name == "double" else "")
        + "# %% [raw]\n# # END QUESTION"
    )


def leaks(site):
    texts = [data.decode(errors="replace") for data in files_in(site).values()]
    texts += [BeautifulSoup(text, "html.parser").get_text() for text in texts if "<main>" in text]
    return {secret for secret in SECRETS for text in texts if secret in text}


def page_of(site, name):
    return BeautifulSoup((site / name / "index.html").read_bytes(), "html.parser")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = OwnCourse(tmp_path_factory.mktemp("course"))
    Image.new("RGB", (8, 8), "red").save(square := io.BytesIO(), "PNG")
    lesson = LESSON.replace("@SQUARE@", base64.b64encode(square.getvalue()).decode())
    lesson = re.sub(r"(?s)@(\w+): (.*?)@end", lambda found: question(*found.groups()), lesson)
    course.write("lesson.py", lesson)
    course.write("requirements.txt", "matplotlib\nipython\n")
    (course.folder / "files").mkdir()
    (course.folder / "files/square.png").write_bytes(square.getvalue())
    course.configure('[assignments.lab]\nleave_out = ["spare"]\npoints = { total = 7 }\n')
    course.said = course.run("site", "lab", "--out", "site")
    return course


def test_no_planted_secret_is_in_the_site(course):
    assert leaks(course.root / "site") == set()
    page = page_of(course.root / "site", "lab")
    assert [image["alt"] for image in page.select("img")] == [
        *("A red square", "Pasted", "A line that rises.", "Plot: risk against dose")
    ]
    assert len(list((course.root / "site/lab").iterdir())) == 1 + 4
    withheld = [note.parent.pre.get_text().split("\n")[0] for note in page.select(".cell > .note")]
    assert withheld == [
        *("print(student_id)", "print(inspect.getsource(double))", "print(os.getcwd())"),
        "print(double(365952))",
        *("derived = total + 1", "plt.bar([0], [derived])", 'print(globals()["tot" + "al"])'),
        *('print("key", pick)', "chart()", "print(spare)"),
    ]


def test_the_search_finds_the_secrets_if_every_cell_is_run_and_shown(course, monkeypatch):
    def careless(*arguments):
        steps = plan_steps(*arguments)
        for step in steps:
            step.output_status, step.to_run, step.may_fail = "shown", [step.solved], True
        return steps

    monkeypatch.setattr(notebook, "plan_steps", careless)
    monkeypatch.setattr(notebook, "try_out_handout", lambda *_: [])  # to save time
    course.run("site", "lab", "--out", "careless")
    not_in_outputs = {"SECRET-essay", "SECRETSECRET", "logitlab-site-"}
    assert leaks(course.root / "careless") == SECRETS - not_in_outputs


def test_a_page_has_the_handout_and_its_outputs_as_safe_html(course):
    page = page_of(course.root / "site", "lab")
    assert [out.get_text().strip() for out in page.select(".result") if not out.img] == [
        *("<b>as text</b>", "cell", "doubled 42", "UserWarning: careful", "UserWarning: careful"),
        "TypeError: unsupported operand type(s) for +: 'NoneType' and 'NoneType'",
        "{'n': 1}",  # names do not show that `box` gets the answer, but that never ran
        *("the end 8", "UserWarning: careful"),
    ]
    text = page.main.get_text()
    assert all(part in text for part in ("total = ...", "7 points", "Given: spare"))
    assert not any(part in text for part in ("grader", "Hand in", "Type your", "<!--", "edition"))
    assert page.select("script, [onclick], b, [src^=http]") == []
    assert len(page.select("main details :is(strong, math, [href='https://example.org/a_b'])")) == 3
    assert "no description: lab (1)" in course.said
    assert "cannot show: https://example.org/far.png" in course.said


def test_a_lesson_that_fails_changes_nothing(course, tmp_path):
    copy = course.copy_to(tmp_path / "copy")
    copy.configure("")
    pick = question("pick", '# %%\npick = "b"  # SOLUTION\n')
    copy.write("lesson.py", f"{pick}\n\n# %%\nratio = 1 / 0\n")
    copy.run("build", "lab")  # which does not run that cell
    said = copy.run("site", "lab", "--out", "site", fails=True)
    assert "starts with `ratio = 1 / 0`, fails with ZeroDivisionError" in said
    assert files_in(copy.root / "site") == files_in(course.root / "site")


def test_a_bundled_lesson_takes_the_place_of_a_withdrawn_one(course, tmp_path):
    copy = course.copy_to(tmp_path / "copy")
    (copy.root / "site/notes.txt").write_text("mine", "utf-8")
    said = copy.run("site", "hw0", "--out", "site")
    assert "Took away lab." in said
    assert "so they stay: notes.txt." in said
    assert not (copy.root / "site/lab").exists()
    assert (copy.root / "site/notes.txt").read_text("utf-8") == "mine"

    page = page_of(copy.root / "site", "hw0")
    assert page.select(".result img")
    assert all(image["alt"] for image in page.select("img"))
    text, bank = page.get_text(), default_bank("hw0")
    for question in bank.questions:
        assert question.model_answer.splitlines()[-1].strip() not in text
