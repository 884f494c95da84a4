"""Numbers count as people write them, and a text that could mean two things gets no verdict."""

import pytest

from logitlab.kit.drills.judging import judge, judge_box
from logitlab.kit.drills.plain_text import encodable, plain_text
from logitlab.kit.drills.problem import ConclusionBox, Mistake, NumberBox, Problem


def box(key, kind="number", *mistakes):
    """Return a box for a number, with a known mistake at each of these values."""
    known = tuple(Mistake(f"m{value}", value, "") for value in mistakes)
    return NumberBox("Answer", kind, key, 0 if kind == "whole" else 0.01, known)


@pytest.mark.parametrize(
    ("key", "kind", "state", "texts"),
    [
        (
            0.43,
            "number",
            "right",
            ["0.43", "0,43", ".43", ",43", "3/7", " 3 / 7 ", "+0.44", "0,430"],
        ),
        (0.43, "number", "right", ["43e-2", "4,3E-1", "0.42", "1,5/3,5"]),
        (0.43, "number", "wrong", ["43", "-0.43", "0.441", "0.419", "1,234"]),
        (0.43, "number", "unclear", ["43%", "0.4.3", "3/0", "1 1/2", "nan", "inf", "1e999", "-"]),
        (
            0.43,
            "number",
            "unclear",
            ["0.4+0.03", "2027-03-07", "07-Mar", "3/7/2027", "0_43", "--1"],
        ),
        (0.43, "number", "unclear", ["0 43", "0.43 or 0.5", "<0.43", "9" * 5000]),
        (102, "number", "unclear", ["10²"]),
        (-0.4, "number", "right", ["−0.4", "–,4", "- 0.4", "-2/5"]),
        (0.43, "share", "right", ["43%", "43\N{NO-BREAK SPACE}%", "42,9%", "0.43", "3/7"]),
        (0.43, "share", "wrong", ["0.43%", "57", "57%", "86/2"]),
        (0.43, "share", "unclear", ["43", "42,9"]),
        (1.234, "number", "right", ["1.234", "1,23", "1,2340"]),
        (1.234, "number", "unclear", ["1,234"]),
        (1234, "number", "unclear", ["1,234"]),
        (1234.5, "number", "right", ["1,234.5", "1.234,5", "1 234,5", "1234,500"]),
        (1234, "whole", "right", ["1,234", "1.234", "1234.0", "1 234"]),
        (12, "whole", "wrong", ["12.4", "11"]),
        (12, "whole", "unclear", ["12,000"]),
        (12, "whole", "blank", ["", "  "]),
    ],
)
def test_how_a_text_is_judged(key, kind, state, texts):
    verdicts = {text: judge_box(box(key, kind), text) for text in texts}
    assert {text: v.state for text, v in verdicts.items()} == dict.fromkeys(texts, state)
    assert all(bool(v.message) == (state == "unclear") for v in verdicts.values())


def test_a_mistake_is_named_only_if_it_alone_fits():
    assert judge_box(box(0.43, "share", 0.6), "60%").mistake.value == 0.6
    assert judge_box(box(0.43, "share", 0.6), "0.62").mistake is None
    assert judge_box(box(0.43, "share", 1.5), "1.5").mistake.value == 1.5
    assert judge_box(box(0.43, "share", 1.5, 0.015), "1.5").mistake is None
    # 2 is far more likely some odds than 2%, so it shows no mistake of 0.02.
    assert judge_box(box(0.43, "share", 0.02), "2").mistake is None


@pytest.mark.parametrize("tolerance", [2, 1, 0.5, 0.1, 0.05, 0.01, 0.005, 0.001])
def test_the_key_as_shown_is_right(tolerance):
    for thousandths in range(-1500, 1500, 7):
        asked = NumberBox("", "number", thousandths / 997, tolerance)
        assert judge_box(asked, asked.shown_key).state == "right"


def test_a_conclusion_earns_only_with_its_number():
    problem = Problem("", "", (box(2), ConclusionBox("", ("no", "none", "yes"), "yes")), ())
    tries = [["2", "Yes."], ["2", "y"], ["2", "no"], ["2", ""], ["3", "yes"], ["", "yes"]]
    assert [judge(problem, typed).credit for typed in tries] == [1, 1, 0.5, 0.5, 0, 0]
    for text in ("n", "yes no", "1"):
        assert judge(problem, ["2", text]).verdicts[1].state == "unclear"
    assert judge(Problem("", "", (box(2), box(3)), ()), ["1", "3"]).credit == 0.5


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"e^{-0.4} \times 2", "e^(-0.4) × 2"),
        (r"\frac{1}{1 + e^{-z}}", "1 / (1 + e^(-z))"),
        (r"3 / \frac{a}{b}", "3 / (a / b)"),
        (r"\frac{1}{2}x", "(1 / 2)x"),
        (r"\frac{1}{2p}", "1 / (2p)"),
        (r"\frac{1}{p\,q}", "1 / (p q)"),
        (r"\frac{1}{np}", "1 / (np)"),
        (r"\frac{1}{2}^3", "(1 / 2)^3"),
        (r"p^{3}(1-p)^{12}", "p^3 (1-p)^12"),
        (r"\hat\beta_1 \pm 1.96\,\text{SE}", "β-hat₁ ± 1.96 SE"),
        (r"k\ln n - 2\ell", "k ln n - 2\N{SCRIPT SMALL L}"),
        (r"t^* = -1 -2 \times -3", "t* = -1 - 2 × -3"),
        (r"\sqrt{p(1-p)/n}", "√(p(1-p)/n)"),
        (r"\chi^2 \le 5\%", "χ² ≤ 5%"),
    ],
)
def test_a_formula_in_a_terminal(tex, text):
    assert plain_text(f"${tex}$") == text


def test_a_terminal_loses_no_sign_and_gets_no_control_codes():
    text = plain_text("**Is** $\\chi^2 \\ge \\beta_0$ at −2 * 3 * 4, for \\$5?\x1b[2J")
    assert encodable(text, "ascii") == "Is chi^2 >= beta_0 at -2 * 3 * 4, for $5? [2J"
