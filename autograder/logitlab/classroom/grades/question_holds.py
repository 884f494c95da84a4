"""The holds that are about one question's score. `holding.py` calls these functions."""

from collections.abc import Iterator

from logitlab.classroom.grades.attempts import best_try
from logitlab.classroom.grades.standings import Standing
from logitlab.classroom.marking.written_answers import Attempt
from logitlab.policy.entries import TOTAL
from logitlab.policy.holds import Code, Hold


def question_holds(standing: Standing, attempt: Attempt, subject: str) -> Iterator[Hold]:
    """Yield a hold for each score that is missing, or may be too low through no student's fault.

    `subject` identifies the attempt's upload, for the holds that can be confirmed.
    """
    exercises = {exercise.name: exercise for exercise in attempt.result.exercises}
    other_edition = []
    for name in filter(standing.score_counts, standing.grade.points):
        own_tries = [one for one in standing.tries.get(name, []) if one.attempt is attempt]
        exercise = exercises.get(name)
        marking = own_tries[0].marking if own_tries else None
        if not own_tries:
            if attempt is standing.attempts[0]:  # it was graded before the question was added
                yield Hold(Code.NO_SCORE, f"No score yet for {name}.", "Override it.", name)
        elif marking and marking.conflict:
            why = f"The marks for {name} disagree: {marking.conflict}."
            yield Hold(Code.MARKS_DISAGREE, why, "Enter one in marks.csv.", name)
        elif marking and marking.fraction is None:
            yield Hold(Code.UNMARKED, f"No score yet for {name}.", question=name)
            if marking.changed:
                yield Hold(Code.LOOK, f"The answer to {name} has changed since it was marked.")
            elif attempt.result.written[name] is None:
                why = f"The place for the answer to {name} was deleted."
                yield Hold(Code.LOOK, why, "Look for it in the submission.")
        elif marking and marking.unseen_rubric:
            why = f"The rubric of {name} has an item that the marker did not see."
            how = "Enter a new mark in each row of marks.csv whose `note` says so."
            yield Hold(Code.OTHER_RUBRIC, why, how, name, f"{subject} {marking.unseen_rubric}")
        elif exercise is None:
            continue
        elif exercise.state == "other edition":
            other_edition.append(name)
        elif exercise.state == "grader fault":
            # All with this fault get one sentence, which is then said only once.
            alike = ", ".join(e.name for e in exercises.values() if e.fault == exercise.fault)
            why = f"The grader failed on {alike}: {exercise.fault.strip().splitlines()[-1]}"
            yield Hold(Code.NO_SCORE, why, "Grade again, or override it.", name)
        elif exercise.dispute:
            yield Hold(Code.DISPUTED, exercise.concern, "Settle it with an override.", name)
        elif exercise.concern and name in attempt.result.problems:
            how = "Look at the sheet, mend the row, and grade its file again."
            yield Hold(Code.UNCLEAR, exercise.concern, how, name, subject)
        elif exercise.earned < exercise.possible and (exercise.concern or exercise.hit_time_limit):
            # A record of format 1 has no `concern` for a time-out.
            why = exercise.concern or f"{name} reached the time limit. Is it endless, or only slow?"
            yield Hold(Code.LIMIT, why, "Override the score.", name, subject)
    if other_edition:
        why = (
            f"The handout was another edition, which lacked or changed {', '.join(other_edition)}."
        )
        how = (
            "If the whole class had it, grade with its --release. If not, do that into another "
            "--out and give overrides. If it is the same question, use `any_edition`."
        )
        yield Hold(Code.NO_SCORE, why, how, other_edition[0])


def override_hides_revision_gain(standing: Standing, question: str) -> bool:
    """Return whether a revision does better, or is unscored, where an override hides that.

    `question` is the overridden one, or TOTAL, which hides every question.
    """
    for name, tries in standing.tries.items():
        is_hidden = question == TOTAL or (name == question and standing.lost_on(name))
        if is_hidden and len(tries) > 1:
            scores = [one.score for one in tries]
            if None in scores or (best_try(tries).score or 0) > (scores[0] or 0):
                return True
    return False
