"""What practice says, as Markdown with TeX. A notebook renders it, and a terminal flattens it."""

from .judging import Outcome
from .practice import Posed, Practice
from .problem import Box, Problem
from .record import STREAK_FOR_MASTERY, Record

LETTERS = "ab"  # of a problem's boxes


def problem_text(posed: Posed) -> str:
    """Return the problem's number, text and table. Its drill's title could give the method away."""
    lesson = posed.problem.drill.split("/")[0]
    again = ", second try" if posed.attempt.tries else ""
    return f"**Problem {posed.number}** ({lesson}{again})\n\n{posed.problem.markdown}"


def box_label(box: Box) -> str:
    """Return what a box asks for, and in which form."""
    return f"{box.label} ({box.instruction})"


def verdicts(problem: Problem, outcome: Outcome) -> list[str]:
    """Return a paragraph for each box, with the misconception behind a wrong number.

    If some box is blank or unclear, only such boxes get one.
    """
    lines = []
    for box, verdict in zip(problem.boxes, outcome.verdicts, strict=True):
        label = _label_with_colon(box)
        if verdict.state in ("blank", "unclear"):
            lines.append(f"! {label} {verdict.message or 'This box is still empty.'}")
        elif not outcome.is_complete:
            continue  # a try that does not count must give nothing away
        elif verdict.state == "right":
            lines.append(f"✓ {label} right.")
        else:
            reason = f" {verdict.mistake.sentence}" if verdict.mistake else ""
            lines.append(f"✗ {label} not right.{reason}")
    return lines


def solution_and_progress(practice: Practice, posed: Posed) -> str:
    """Return the worked solution, the right answers, and the learner's progress at this drill."""
    problem, record = posed.problem, practice.record()
    steps = [f"{n}. {' '.join(step.split())}" for n, step in enumerate(problem.solution, start=1)]
    keys = [f"{_label_with_colon(box)} **{box.shown_key}**" for box in problem.boxes]
    progress = f"*{practice.skills[problem.drill].title}*: {_progress(record, problem.drill)}."
    if posed.attempt.is_missed:
        progress += " A problem like this one will come back."
    elif posed.attempt.is_after_solution:
        progress += " This one came after seeing a solution, so it does not count."
    paragraphs = ["**Solution**", "\n".join(steps), "; ".join(keys), progress]
    return "\n\n".join(filter(None, paragraphs))


def mastery(practice: Practice, *, with_titles: bool = False) -> str:
    """Return a table of the right tries at each drill. Titles are too wide for a terminal."""
    record = practice.record()
    rows = ["| Drill | First tries | After solution | |", "|:--|--:|--:|:--|"]
    for name, skill in practice.skills.items():
        tried = record.tried(name)
        unaided = [a for a in tried if a.is_missed or not a.is_after_solution]
        cells = [
            f"{skill.title} (`{name}`)" if with_titles else name,
            f"{sum(not a.is_missed for a in unaided)}/{len(unaided)} right" if unaided else "",
            f"{len(tried) - len(unaided)} right" if len(unaided) < len(tried) else "",
            _progress(record, name),
        ]
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join([*rows, "", mastered_count(practice)])


def mastered_count(practice: Practice) -> str:
    """Return how many of the drills are mastered, and what mastery takes."""
    count = sum(map(practice.record().is_mastered, practice.skills))
    return (
        f"Mastered: {count} of {len(practice.skills)} drills. "
        f"Mastery takes {STREAK_FOR_MASTERY} right first tries in a row."
    )


def _label_with_colon(box: Box) -> str:
    return box.label if box.label.endswith("?") else f"{box.label}:"


def _progress(record: Record, drill: str) -> str:
    if record.is_mastered(drill):
        return "✓ mastered"
    return (
        f"{record.streak(drill)} of {STREAK_FOR_MASTERY} in a row"
        if record.tried(drill)
        else "not tried"
    )
