"""What the markers found in a class's answers to a written question."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.marking.written_answers import answer_parts, answers_to_mark
from logitlab.kit.kinds.written import Rubric
from logitlab.render.cells import parts_html
from logitlab.render.pictures import Unshown
from logitlab.sheets import Marking
from logitlab.sheets.marks.ticks import item_text, ticks_for_items

EXAMPLES = 3  # for each rubric item

# Stands for each picture, to keep the report small.
_ELSEWHERE = Unshown("is on the student's feedback page")


@dataclass(frozen=True)
class Example:
    """One student's answer, safe to put into a page."""

    standing: Standing
    html: str


@dataclass(frozen=True)
class Criterion:
    """A rubric item, over the students for whom it is known whether they earned it."""

    text: str
    known: int  # how many such students there are
    missed: list[str]  # the keys of those who did not earn it
    examples: list[Example]  # a few different answers that missed it


@dataclass(frozen=True)
class Comment:
    """Words of a marker's, and the students who got them."""

    text: str
    students: list[str]


@dataclass(frozen=True)
class MarkerFindings:
    """What the markers found on a written question, over the students whose answer has a mark."""

    count: int
    criteria: list[Criterion]
    comments: list[Comment]  # the commonest first
    typed: list[str]  # students with a mark that does not tell which items they earned


def marker_findings(name: str, rubric: Rubric, students: Sequence[Standing]) -> MarkerFindings:
    """Sum up one question's rubric items and comments. Students without a mark are left out."""
    students = [s for s in students if name in s.markings and s.markings[name].fraction is not None]
    earned = {s.key: _items_earned(s.markings[name], rubric) for s in students}
    criteria = []
    for at, (_, text) in enumerate(rubric.criteria):
        known = [standing for standing in students if at in earned[standing.key]]
        missed = [standing for standing in known if not earned[standing.key][at]]
        keys = [standing.key for standing in missed]
        criteria.append(Criterion(text, len(known), keys, _examples(name, missed)))
    typed = [key for key, items in earned.items() if not items]
    return MarkerFindings(len(students), criteria, _comments(name, students), typed)


def _items_earned(marking: Marking, rubric: Rubric) -> dict[int, bool]:
    """Return whether a mark earned each rubric item, by the item's index, where that is known.

    A mark of zero or of all the points tells that without any ticks.
    """
    is_all_or_nothing = marking.fraction in (0, 1) and not marking.is_set_by_hand
    if is_all_or_nothing and all(points > 0 for points, _ in rubric.criteria):
        return dict.fromkeys(range(len(rubric.criteria)), marking.fraction == 1)
    texts = [item_text(text) for _, text in rubric.criteria]
    if all_known := ticks_for_items(marking.items, texts):
        return dict(enumerate(all_known))
    ticks = dict(marking.items)  # the rubric has changed since, or nothing was ticked
    return {at: ticks[text] for at, text in enumerate(texts) if text in ticks}


def _examples(name: str, missed: Sequence[Standing]) -> list[Example]:
    """Return a few different answers that missed a rubric item.

    They are those with the highest marks, in which that fault is least mixed with others.
    """
    by_answer: dict[str, Standing] = {}
    for standing in sorted(missed, key=lambda s: -(s.markings[name].fraction or 0)):
        by_answer.setdefault(answers_to_mark(standing.result)[name], standing)
    return [
        Example(standing, parts_html(answer_parts(standing.result, name), lambda _: _ELSEWHERE))
        for standing in list(by_answer.values())[:EXAMPLES]
    ]


def _comments(name: str, students: Sequence[Standing]) -> list[Comment]:
    """Return the markers' comments with who got each, the commonest first.

    A marker reuses comments line by line, so lines are counted apart. Lines that the same students
    got are joined again.
    """
    given_to: defaultdict[str, list[str]] = defaultdict(list)
    for standing in students:
        comment = standing.markings[name].comment
        has_block = "$$" in comment or "```" in comment
        lines = [comment] if has_block else comment.splitlines()  # a block must stay whole
        for line in dict.fromkeys(map(str.strip, lines)):
            if line:
                given_to[line].append(standing.key)
    lines_for: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for line, keys in given_to.items():
        lines_for[tuple(keys)].append(line)
    comments = [Comment("\n".join(lines), list(keys)) for keys, lines in lines_for.items()]
    return sorted(comments, key=lambda comment: -len(comment.students))
