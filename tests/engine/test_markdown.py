"""A student's Markdown is shown as Jupyter shows it or as it was typed, and never altered."""

import json
import re
from collections import Counter

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from logitlab.assignment import paths
from logitlab.kit.written.finding import MARKER
from logitlab.render.markdown import render_answer, render_markdown
from logitlab.render.notebook_cells import escaped, line_for_jupyter, markdown_for_jupyter
from logitlab.render.pieces import TAGS, Lifted

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def shown(text):
    return BeautifulSoup(render_answer(text), "html.parser")


@pytest.mark.parametrize(
    "formula",
    [
        r"\begin{gathered} n = 7 \\ 4/7 = 0.57\end{gathered}",
        r"$$\begin{aligned} n &= 7 \\ 4/7 &= 0.57\end{aligned}$$",
        r"\begin{align} n &= 7 \\ 4/7 &= 0.57\end{align}",
        "$$\nn = 7 \\\\\n4/7\n= 0.57\n$$",
        r"$n = 7 \\ 4/7 = 0.57$",
    ],
)
def test_rows_stay_rows(formula):
    assert [row.get_text() for row in shown(formula).select("mtr")] == ["n=7", "4/7=0.57"]


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (r"$p \not= 0$", "p≠0"),
        (r"$\arg\max L$", "argmaxL"),
        (r"$ a*b*c_1 + d_2 $", "a∗b∗c1+d2"),  # noqa: RUF001
    ],
)
def test_a_formula_keeps_its_signs(formula, text):
    assert re.sub(r"[\s\u2061]", "", shown(formula).math.get_text()) == text


def test_text_in_a_formula_keeps_its_signs_and_spaces():
    assert shown(r"$\text{93\% of \# a\_b}$").math.get_text().split() == ["93%", "of", "#", "a_b"]


@pytest.mark.parametrize("text", ["It costs $6 at $p$.", "df$lik at ($p$)", "$6 at\n$$p$$"])
def test_a_lone_dollar_leaves_the_next_formula_whole(text):
    assert [formula.get_text() for formula in shown(text).select("math")] == ["p"]
    assert shown(text).get_text().count("$") == 1


def test_what_is_cancelled_is_struck_out():
    assert shown(r"$\cancel{7}$").select_one("menclose[notation$=strike]").get_text() == "7"


@pytest.mark.parametrize(
    "text",
    [
        "df$p and df$lik",
        "$5 and not $6",
        "p*p*p*(1-p) and 2**3 + 4**2",
        "a<b and c>d",
        r"\(x_1\) is TeX elsewhere",
        "[my scan](https://example.org/scan)",
        "<!-- a thought -->",
        '<span style="text-decoration:line-through">wrong 55</span> 93',
        "<div style='display: none'>55</div> <b style='opacity:0'>56</b> 93",
        "<font color=white>55</font> <p hidden>56</p> 93",
        r"$\nosuchcommand{7}$",
        "$93% of them$",
        r"$\frac{7 \\ 4}{2}$",
        r"$\def\a#1{\a{#1#1}}\a x$",
        "$" + "{" * 900 + "x" + "}" * 900 + "$",
        "|a|b|\n|-|-|\n|P(y|x)|0.57|",
    ],
    ids=lambda text: text[:20],
)
def test_what_would_be_altered_is_shown_as_typed(text):
    assert shown(text).get_text().strip() == text


def test_a_struck_passage_ends_where_it_was_closed():
    text = '<span style="opacity:0.9"><span style="text-decoration:line-through">a <span>b</span> c'
    assert shown(f"{text}</span> d</span>").get_text().strip() == (
        '<span style="text-decoration:line-through">a b c</span> d'
    )


def in_viewer(markdown):
    return BeautifulSoup(MarkdownIt("commonmark").render(markdown), "html.parser")


def lines_in_viewer(markdown):
    html = in_viewer(markdown)
    for line_break in html.select("br"):
        line_break.replace_with("\N{PILCROW SIGN}")
    return [" ".join(line.split()) for line in html.get_text().split("\N{PILCROW SIGN}")]


def test_a_list_in_html_keeps_its_numbering():
    text = '<ol start=3 type="a" onclick="x"><li>third</li></ol>'
    for html in shown(text), in_viewer(markdown_for_jupyter(text)):
        assert html.ol.attrs == {"start": "3", "type": "a"}


@pytest.mark.parametrize("form", [line_for_jupyter, escaped])
@pytest.mark.parametrize(
    "text",
    ["- 1 for this", " + 1 more", "* 2", "> 90% is needed", "# of tosses", "2.", "---", "[1]: 8"],
)
def test_a_comment_or_a_reason_keeps_its_first_sign_in_a_notebook(form, text):
    assert lines_in_viewer(form(text)) == [text.strip()]
    assert [tag.name for tag in in_viewer(form(text))(True)] == ["p"]


def test_a_comment_keeps_its_lines_and_its_code_in_a_notebook():
    assert lines_in_viewer(line_for_jupyter("- 1 here\r\n+ 1 **there**")) == [
        "- 1 here",
        "+ 1 there",
    ]
    html = in_viewer(line_for_jupyter("- 1 for\n```\nx = 1\n```\n> 2"))
    assert [block.get_text() for block in html.select("p, pre")] == ["- 1 for", "x = 1\n", "> 2"]


@pytest.mark.parametrize(
    "text",
    [
        "[1]: 0.008",
        "7. is the tosses\n4. is the heads",
        "n = 7\n4/7 = 0.57",
        "[my scan](https://example.org/scan)",
        '<span style="text-decoration:line-through">wrong 55</span>',
    ],
)
def test_a_notebook_shows_an_answer_as_the_page_does(text):
    assert lines_in_viewer(markdown_for_jupyter(text, keeps_lines=True)) == text.split("\n")


def test_a_notebook_gets_only_formulas_that_lose_nothing_and_lists_that_count_on():
    assert in_viewer(markdown_for_jupyter("$93% of peak$")).code.get_text() == "$93% of peak$"
    assert (
        markdown_for_jupyter(r"$$n = 7 \\ 4$$") == r"$$\begin{gathered}n = 7 \\ 4\end{gathered}$$"
    )
    assert markdown_for_jupyter("3. a\n4. $b$", keeps_lines=True) == "3. a\n4. $b$"


def test_code_and_lists_keep_their_shape():
    fenced = shown("```The peak is here\nat $p$\n```")
    assert fenced.pre.get_text() == "The peak is here\nat $p$\n"
    assert shown("```python\nx = 1\n```").pre.get_text() == "x = 1\n"
    assert shown("So:\n\n    if a*b*c:\n        $p$").pre.get_text() == "if a*b*c:\n    $p$\n"
    assert shown("- one\n    - two").select_one("li li").get_text() == "two"
    assert [item["value"] for item in shown("3. three\n7. seven").select("li")] == ["3", "7"]


@pytest.mark.parametrize("handout", sorted(paths.HANDOUTS.glob("*/*.ipynb")), ids=lambda p: p.stem)
def test_every_formula_and_fold_of_a_lesson_is_rendered(handout):
    cells = json.loads(handout.read_bytes())["cells"]
    for text in ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"):
        html = render_markdown(MARKER.sub("", text))
        assert "as-typed" not in html
        assert html.count("<details>") == text.count("<details>")
        assert html.count("<math") == sum("formula" in piece.kind for piece in Lifted(text).pieces)


SCRAPS = ["$", "$$", "`", "```", "\n", "\n\n", "    ", "*", "_", "|", "|-|-|\n", "- ", "> ", "# "]
SCRAPS += ["<", ">", "<b>", "</b>", "<div>", "<td colspan=", '"', "<!--", "-->", "<script>", " "]
SCRAPS += ["![", "](", ")", "[", "]: ", "<img src=", "\\", "\\\\", "{", "}", "%", "&", "~~", "^"]
TEXTS = st.lists(st.sampled_from([*SCRAPS, *[" 47 ", " 9 "] * 4]), max_size=14).map("".join)


@SEEDED
@given(TEXTS)
def test_no_digit_is_lost_and_no_element_gets_in(text):
    html = shown(text)
    outside_tags = re.sub(r"<td colspan=[^<>]*>", "", text)
    assert Counter(re.findall(r"\d", outside_tags)) <= Counter(html.get_text())
    for formula in html.select("math"):
        formula.decompose()
    assert all(tag.name in TAGS and set(tag.attrs) <= {"class", "colspan"} for tag in html(True))


@SEEDED
@given(TEXTS)
def test_a_notebooks_cell_has_the_same_digits_and_no_element_either(text):
    viewer = MarkdownIt("commonmark")
    plain = BeautifulSoup(viewer.render(escaped(text.strip())), "html.parser").get_text()
    assert "".join(plain.split()) == "".join(text.split()) or "    " in text
    if not any("formula" in piece.kind for piece in Lifted(text).pieces):
        assert not BeautifulSoup(viewer.render(markdown_for_jupyter(text)), "html.parser").select(
            "script, img"
        )
