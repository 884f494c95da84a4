"""No handout holds an answer, its own assignment's or another's."""

import ast
import json
import re
import shutil
import textwrap
from functools import cache
from pathlib import Path

import pytest
from msgspec import msgpack, to_builtins
from msgspec.structs import replace

import logitref
from commands import copy_of_handout
from logitlab.assignment import paths
from logitlab.assignment.bank import default_bank
from logitlab.build.catalogue import variants
from logitlab.build.handout.practice import practice_files
from logitlab.kit.kinds.choice import Options
from logitlab.kit.kinds.written import Rubric
from logitlab.kit.public import PublicCases, from_text, to_text

ASSIGNMENTS = list(paths.course_questions())
EXPECTED_FILE = (
    r"hw\d+\.ipynb|README\.md|pyproject\.toml|requirements\.txt|data/[\w-]+\.csv"
    r"|(tests|labkit)/\w+\.py"
    r"|labkit/(calling|causes|drills|environment|handing_in|judging|kernel|kinds)/\w+\.py"
    r"|labkit/(plain_data|running|source|suites|variables|written)/\w+\.py"
)
CASES = "labkit/public.cases"
TELLING_LINE = 40  # characters without spaces; shorter lines, like z = X @ beta, are common goods


def squeezed(text):
    return re.sub(r"\s+", "", text).replace("'", '"')


def traces_of(source):
    """Each function's body and each long line of it, as typed and as `ast` would write them."""
    for function in ast.walk(ast.parse(source)):
        if isinstance(function, ast.FunctionDef):
            body = function.body[bool(ast.get_docstring(function)) :]
            for write in (ast.unparse, lambda node: ast.get_source_segment(source, node)):
                statements = [squeezed(write(node)) for node in body]
                yield from (s for s in statements if len(s) >= TELLING_LINE)
                if len("".join(statements)) >= 15:
                    yield "".join(statements)


def sentences(text):
    return [squeezed(s) for s in re.split(r"(?<=[.?])\s", text) if len(s.split()) >= 12]


@cache
def bank_of(assignment):
    return default_bank(assignment)


@cache
def secrets():
    """Each piece of text that would give something away, with its kind."""
    found = {}
    for file in Path(logitref.__file__).parent.glob("*.py"):
        found |= dict.fromkeys(traces_of(file.read_text("utf-8")), "reference code")
    found |= dict.fromkeys(["importlogitref", "fromlogitref"], "reference code")
    for question in (q for assignment in ASSIGNMENTS for q in bank_of(assignment).questions):
        judged_by = question.judged_by
        if isinstance(judged_by, Rubric):
            texts = [question.model_answer, *(criterion for _, criterion in judged_by.criteria)]
            told = squeezed(question.prompt)
            traces = [s for text in texts for s in sentences(text) if s not in told]
            found |= dict.fromkeys(traces, "model response")
        elif isinstance(judged_by, Options):
            traces = [s for text in judged_by.explanations.values() for s in sentences(text)]
            found |= dict.fromkeys([squeezed(question.model_answer), *traces], "concept key")
        else:
            traces = [squeezed(question.model_answer), *traces_of(question.model_answer)]
            found |= dict.fromkeys(traces, "model answer")
    return found


def readable(file):
    text = file.read_bytes().decode(errors="replace")
    if file.suffix == ".cases":  # packed parts unpacked, and no character escaped
        text = msgpack.encode(from_text(file.read_bytes(), dict)).decode(errors="replace")
    if file.suffix == ".ipynb":
        text += "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return text


@cache
def secrets_in(text):
    """Most files are the same in every handout, and are searched once."""
    text = squeezed(text)
    return [(kind, trace) for trace, kind in secrets().items() if trace in text]


def leaks(folder, assignment):
    found = set()
    for file in folder.rglob("*"):
        name = file.relative_to(folder).as_posix()
        if file.is_dir() or "__pycache__" in name:
            continue
        if name != CASES and not re.fullmatch(EXPECTED_FILE, name):
            found.add(("stray file", name, ""))
        found |= {(kind, name, trace) for kind, trace in secrets_in(readable(file))}
    return found | {(kind, CASES, name) for kind, name in leaks_in_cases(folder, assignment)}


def fields(value):
    if isinstance(value, dict):
        return set(value).union(*map(fields, value.values()))
    return set().union(*map(fields, value)) if isinstance(value, list | tuple) else set()


def leaks_in_cases(folder, assignment):
    stored = (folder / CASES).read_bytes()
    cases = from_text(stored, PublicCases)
    if fields(from_text(stored, dict)) != fields(to_builtins(cases)):
        yield "stray field", ""
    for question in bank_of(assignment).questions:
        part = cases.questions.get(question.name)
        if isinstance(part, Options):
            if part.key or [*part.explanations.items()] != [
                (x, "") for x in sorted(part.explanations)
            ]:
                yield "concept key", question.name
        elif part:
            suite = getattr(part, "suite", part)
            checks = getattr(question.judged_by, "suite", question.judged_by).checks
            public = {msgpack.encode(case) for check in checks for case in check.public}
            held = {
                msgpack.encode(c) for check in suite.checks for c in check.public + check.hidden
            }
            if held - public or any(mistake.hidden for mistake in suite.mistakes):
                yield "hidden case", question.name


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_handout_gives_nothing_away(assignment, tmp_path):
    assert leaks(copy_of_handout(assignment, tmp_path / "handout"), assignment) == set()


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_stored_cases_hold_no_code_of_a_right_answer(assignment):
    text = squeezed(readable(paths.HANDOUTS / assignment / CASES))
    right = [variant for variant in variants(bank_of(assignment)) if variant.is_right]
    assert [trace for v in right for trace in traces_of(v.source) if trace in text] == []


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_problems_for_practice_give_nothing_away(assignment, tmp_path):
    for data in practice_files(paths.SOLUTIONS / assignment).values():
        (file := tmp_path / "practice.cases").write_bytes(data)
        assert secrets_in(readable(file)) == []


def hw1(name):
    return next(question for question in bank_of("hw1").questions if question.name == name)


def in_notebook(folder, text):
    notebook = json.loads((folder / "hw1.ipynb").read_bytes())
    notebook["cells"][5]["source"] += text.splitlines(keepends=True)
    (folder / "hw1.ipynb").write_text(json.dumps(notebook), encoding="utf-8")


def in_file(file, text):
    with file.open("a", encoding="utf-8") as opened:
        opened.write(text)


def in_cases(folder, name, change):
    cases = from_text((folder / CASES).read_bytes(), PublicCases)
    cases.questions[name] = change(cases.questions[name])
    (folder / CASES).write_bytes(to_text(cases))


def answer_as_hint(suite):
    hint = hw1("sigmoid").model_answer.splitlines()[-1]
    return replace(suite, mistakes=[replace(suite.mistakes[0], hint=hint)])


def hidden_case_as_public(suite):
    checks = [replace(suite.checks[0], public=hw1("sigmoid").judged_by.checks[-1].hidden[:1])]
    return replace(suite, checks=checks)


def right_option_first(options):
    return replace(options, explanations=dict.fromkeys("cabd", ""))


def key_as_field(folder):
    raw = json.loads((folder / CASES).read_bytes())
    raw["questions"]["why_logs"]["right"] = ["c"]
    (folder / CASES).write_text(json.dumps(raw), encoding="utf-8")


REFERENCE = Path(logitref.__file__).with_name("likelihood.py").read_text("utf-8")
PLANTS = [
    ("model answer", lambda f: in_notebook(f, hw1("log_likelihood").model_answer)),
    ("model answer", lambda f: in_file(f / "tests/logit.py", hw1("bernoulli_mle").model_answer)),
    ("model answer", lambda f: in_cases(f, "sigmoid", answer_as_hint)),
    ("reference code", lambda f: in_file(f / "labkit/notebook.py", REFERENCE)),
    ("hidden case", lambda f: in_cases(f, "sigmoid", lambda _: hw1("sigmoid").judged_by)),
    ("hidden case", lambda f: in_cases(f, "sigmoid", hidden_case_as_public)),
    ("concept key", lambda f: in_notebook(f, "why_logs='c'")),
    ("concept key", lambda f: in_cases(f, "why_logs", lambda o: replace(o, key=["c"]))),
    ("concept key", lambda f: in_cases(f, "why_logs", right_option_first)),
    ("stray field", key_as_field),
    (
        "model response",
        lambda f: in_notebook(f, textwrap.fill(hw1("likelihood_in_words").model_answer, 50)),
    ),
    ("stray file", lambda f: shutil.copy(paths.SOLUTIONS / "hw1/cases.bank", f / "data")),
]


@pytest.mark.parametrize(("kind", "plant"), PLANTS)
def test_the_search_finds_what_is_planted(kind, plant, tmp_path):
    folder = shutil.copytree(paths.HANDOUTS / "hw1", tmp_path / "hw1")
    plant(folder)
    new = leaks(folder, "hw1") - leaks(paths.HANDOUTS / "hw1", "hw1")
    assert kind in {found for found, _, _ in new}
