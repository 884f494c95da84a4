"""A drill is drawn and stress-tested, and no homework grade rests on it."""

import re
from collections import Counter
from math import exp
from pathlib import Path
from random import Random

import pytest
from bs4 import BeautifulSoup
from msgspec import json

from logitlab.assignment import paths
from logitlab.assignment.digests import result_digest, sources_digests
from logitlab.authoring import Drill, Plot, Trace
from logitlab.authoring.drill_text import fill_template
from logitlab.authoring.drills import load_drill
from logitlab.build.drill_stress import stress_test
from logitlab.kit.drills.plots import svg
from logitlab.kit.drills.problem import Problem


def two_numbers(rng):
    return {"a": rng.randint(100, 999) / 100, "b": rng.randint(100, 999) / 100}


def product(draw=two_numbers, text="{a} times {b}?", answer=lambda a, b: a * b):
    """Return a sound drill on the product of two numbers, unless a part of it is replaced."""
    return Drill(text, draw, answer=answer, tolerance=0.01)


def with_mistake(wrong):
    """Return the product drill with one known mistake, whose answer is `wrong(a, b)`."""

    def slip(a, b):
        """A slip."""
        return wrong(a, b)

    (drill := product()).mistake(slip)
    return drill


def with_conclusion(limit):
    """Return the product drill with a conclusion: whether the answer is above the limit."""
    drill = product()
    drill.conclusion(
        "Large?", ["yes", "no"], answer=lambda answer: "yes" if answer > limit else "no"
    )
    return drill


def with_a_fine_step():
    """Return a product drill with a step so small that rounding it spoils the answer."""
    drill = product(answer=lambda small, b: 1000 * small * b)

    @drill.step
    def small(a):
        """A step."""
        return a / 1000

    return drill


FLAWS = {
    "variants, and 500 are needed": product(lambda rng: {"a": rng.randint(1, 400), "b": 2}),
    "None of 500 draws can be used: the mistake slip collides": with_mistake(lambda a, b: a * b),
    "most often since the mistake slip collides": with_mistake(lambda a, b: max(a, 1) * min(b, 8)),
    "one fixed guess wins": product(answer=lambda a, b: max(a * b, 8)),
    "one conclusion is right in": with_conclusion(12),
    "working rounded to 3 decimals passes": with_a_fine_step(),
    "look the same, but have different keys": product(text="{a} times what?"),
    "too few variants are for practice or for quizzes": product(
        lambda rng: {"word": "".join(rng.choices("abcdef", k=5))},
        "{word}?",
        lambda word: int(word, 16),
    ),
    "Round it where it is drawn": product(lambda rng: {"a": rng.random(), "b": 2}),
    "{c} is none of the values": product(text="{a} {b} {c}"),
    "<lambda> takes 'c'": product(answer=lambda c: c),
    "double them": product(lambda rng: {"ab": 1}, "$e^{ab}$", lambda: 1),
    "Put an r before the quotes": product(text="${a} \times {b}$"),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_each_limit_can_fail(flaw):
    [problem] = stress_test(FLAWS[flaw]).problems
    assert flaw in problem


def test_no_problem_is_a_close_call_or_has_a_collision():
    drill, redrawn, rng = with_conclusion(25), Counter(), Random(0)

    @drill.mistake
    def added(a, b):
        """That is the sum."""
        return a + b

    boxes = [drill.sample(rng, redrawn)[1].boxes[0] for _ in range(3000)]
    assert len(redrawn) == 2
    assert min(abs(box.key - box.mistakes[0].value) for box in boxes) > 0.02
    assert min(abs(box.key - 25) for box in boxes) >= 0.01
    assert stress_test(drill).problems == []


def test_the_shortest_form_and_the_docs_example(course):
    page = (Path(__file__).parents[2] / "docs/drills.md").read_text("utf-8")
    course.write("drills/odds.py", re.search(r"(?s)```python\n(.*?)```", page)[1])
    said = course.run("verify", "lab", "--drill", "odds", "--strict")
    coef, change = re.search(r"\$(.*)\$. By what factor do (\d+)", said).groups()
    assert f"(to 2 decimals): {exp(float(coef) * int(change)):.2f}" in said
    assert "✓ lab/odds" in said
    assert stress_test(with_mistake(lambda a, b: -a)).advice == [
        "would teach more with a worked solution"
    ]


def test_verify_fails_on_a_drill_and_names_the_line(course):
    course.edit("drills/odds.py", "return coef * change", "return coef / (change - 3)")
    course.run("build", "lab")
    assert re.search(
        r"odds.py, line 23: ZeroDivisionError", course.run("verify", "lab", fails=True)
    )


def test_practice_and_quizzes_share_no_problem_even_after_a_rewording():
    def numbers(drill, side):
        return {tuple(re.findall(r"\d+", drill.problem(n, side).text)) for n in range(400)}

    def small(rng):
        return {"a": rng.randint(1, 9), "b": rng.randint(10, 19)}

    practice = numbers(product(small), "practice")
    quiz = numbers(product(small, "What is ${a}$ by ${b}$?"), "quiz")
    assert not practice & quiz
    assert len(practice | quiz) == 90


def test_a_seed_gives_the_same_problem_everywhere(course):
    problem = load_drill(course.folder, "gap").problem("seed", "quiz")
    assert (problem.table[1:], problem.digest) == ((("A", "490"), ("B", "736")), "8f87cedace3f1eb6")
    assert json.decode(json.encode(problem), type=Problem).digest == problem.digest


def test_drills_are_copied_but_change_no_bank_or_result(course):
    def digests():
        folder = course.folder
        return sources_digests(folder), result_digest(folder), paths.source_files(folder)

    before = digests()
    course.edit("drills/odds.py", "one year", "a year")
    course.write("drills/_helper.py", "")
    assert digests() == before
    course.run("new", "copy", "--from", "lab")
    assert paths.drills_in(course.root / "solutions/copy") == ["gap", "odds"]
    assert (course.root / "solutions/copy/drills/_helper.py").exists()


def test_values_go_into_text_and_tex_keeps_its_braces():
    template = r"{p} $\hat{p} = \frac{{p}}{{n}} - {x:()} {x:+} e^{x:.2f}$ {x} {p:.0%} ${p:.0%}$"
    assert fill_template(template, {"p": 0.1 + 0.2, "n": 40, "x": -1.5}) == (
        r"0.3 $\hat{p} = \frac{0.3}{40} - (-1.5) -1.5 e^{-1.50}$ −1.5 30% $30\%$"
    )


def test_a_plot_is_small_grey_and_true_to_its_axes():
    traces = [Trace([0, 5, 10], [0, 1, 0.5], "a < b", "line and points")]
    picture = svg(Plot('A "curve"', "x", "y", traces))
    assert len(picture) < 3000
    assert all(len(set(colour)) == 1 for colour in re.findall(r'"#(\w+)"', picture))
    page = BeautifulSoup(picture, "html.parser")
    assert page.svg["aria-label"] == 'A "curve"'
    texts = {text.string: text for text in page("text")}
    assert "a < b" in texts
    assert f"L{texts['10']['x']} {float(texts['0.5']['y']) - 4:g}" in picture


def test_a_plot_keeps_markers_off_its_axes_and_marks_zero():
    def paths_of(heights):
        picture = svg(Plot("Dots", "x", "y", [Trace([1, 2], heights, style="points")]))
        return BeautifulSoup(picture, "html.parser")("path")

    zero, _grid, axes, markers = paths_of([-1, 1])
    left, top, bottom = map(float, re.match(r"M(\S+) (\S+)V(\S+)H", axes["d"]).groups())
    x, y = map(float, re.match(r"M(\S+) ([\d.]+)m", markers["d"]).groups())
    assert x > left + 6
    assert y < bottom - 6
    assert zero["d"].startswith(f"M{left:g} {(top + y) / 2:g}H")
    assert len(paths_of([1, 2])) == 3
