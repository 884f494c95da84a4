"""A standing: one student's total, what it is out of, and its holds. Every output shows these."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from logitlab.classroom.grades.attempts import AnswerTry, best_try
from logitlab.classroom.grades.late_days import Lateness
from logitlab.classroom.marking.written_answers import Attempt
from logitlab.classroom.students.accounts import Account
from logitlab.course.people import KEY
from logitlab.grading.results import Result
from logitlab.kit.judging.results import ExerciseResult
from logitlab.policy import Grade, Rules
from logitlab.policy.entries import TOTAL
from logitlab.policy.holds import PENALTY_UNKNOWN, Code, Hold
from logitlab.sheets import Marking

NOT_SUBMITTED = "not submitted"


@dataclass(frozen=True)
class Standing:
    """One student's grade and holds, with the results and facts that they come from."""

    account: Account
    rules: Rules
    attempts: list[Attempt]  # the first, and then its revisions
    tries: dict[str, list[AnswerTry]]  # by question
    result: Result  # with the best try of each question
    lateness: Lateness
    grade: Grade
    holds: tuple[Hold, ...] = ()
    # If a whole group gets this feedback, the name to show in it. The feedback then leaves out the
    # student's own slip days.
    shared_as: str = ""
    # Unlike most of the class, they picked their data with an id that is not theirs.
    has_foreign_id: bool = False

    @property
    def key(self) -> str:
        """The student's key, as in grades.csv."""
        return self.account.key

    @property
    def name(self) -> str:
        """The name to show: the student's, or the group's in shared feedback."""
        return self.shared_as or self.account.name

    @property
    def upload_key(self) -> str:
        """The key of the first attempt that counts, which may be a partner's. "" if none does."""
        return self.account.upload_key

    @property
    def is_group(self) -> bool:
        """Whether this is the row of a group's upload. Each member has a row of their own too."""
        return self.account.person is None

    @property
    def group(self) -> str:
        """The name of the student's group, or ""."""
        return self.account.group.name if self.account.group else ""

    @property
    def is_excused(self) -> bool:
        """Whether course.toml or the gradebook excuses the student."""
        return self.account.is_excused

    @property
    def is_final(self) -> bool:
        """Whether no hold blocks the grade, so that it may go out."""
        return not any(hold.blocks for hold in self.holds)

    @property
    def status(self) -> str:
        """The `status` column of grades.csv."""
        if self.is_excused:
            return "excused"
        has_fault = any(exercise.state == "grader fault" for exercise in self.result.exercises)
        return "grader fault" if has_fault else self.result.status

    @property
    def concerns(self) -> list[Hold]:
        """The holds that need a person's look, apart from routine marking and class-wide ones."""
        return [h for h in self.holds if h.code is not Code.UNMARKED and not h.is_class_wide]

    @property
    def ids(self) -> list[str]:
        """The student's ids that hold for the whole course."""
        ids = self.account.person.ids if self.account.person else []
        return [id_.text for id_ in ids if not id_.scope and id_.issuer != KEY]

    @cached_property
    def markings(self) -> dict[str, Marking]:
        """The marks of the written answers in `result`, by question."""
        found = {name: best_try(tries).marking for name, tries in self.tries.items()}
        return {name: marking for name, marking in found.items() if marking is not None}

    @property
    def unmarked(self) -> list[str]:
        """The written questions whose marks the total waits for."""
        return list(dict.fromkeys(name for name, one in self.unscored if one.marking))

    @property
    def unscored(self) -> list[tuple[str, AnswerTry]]:
        """Each question and try that has no score yet, and whose score could change the total."""
        return [
            (name, one)
            for name, tries in self.tries.items()
            for one in tries
            if one.score is None and self.score_counts(name)
        ]

    @property
    def disputed(self) -> list[ExerciseResult]:
        """The exercises that passed in the notebook, fail here, and have no override yet."""
        names = {hold.question for hold in self.holds if hold.code is Code.DISPUTED}
        results = (e for attempt in self.attempts for e in attempt.result.exercises)
        return [exercise for exercise in results if exercise.dispute and exercise.name in names]

    def score_counts(self, name: str) -> bool:
        """Return whether the question's own score counts towards the total.

        It does not if it is worth nothing, if course.toml sets it or the total, or if the student
        is excused.
        """
        is_overridden = name in self.grade.overridden or TOTAL in self.grade.overridden
        is_set = is_overridden or name in self.rules.settings.full_credit
        return bool(self.grade.max_points.get(name)) and not is_set and not self.is_excused

    def exercise(self, name: str) -> ExerciseResult | None:
        """Return the result that explains the points lost on a question, or None if it has none.

        That is the best try's if it failed, and else the first attempt's.
        """
        failed_best = [e for e in self.result.exercises if e.name == name and e.failure]
        results = (e for attempt in self.attempts for e in attempt.result.exercises)
        return next(chain(failed_best, (e for e in results if e.name == name)), None)

    def other_markings(self, name: str) -> list[Marking]:
        """Return the marks of the revised answers to a question, other than the best try's."""
        tries = self.tries.get(name, [])
        others = (one.marking for one in tries[1:] if one is not best_try(tries))
        return [marking for marking in others if marking and marking.fraction is not None]

    def lost_on(self, name: str) -> float:
        """Return the points lost on a question. That is 0 while it has no score."""
        points = self.grade.points.get(name)
        return 0 if points is None else max(round(self.grade.max_points[name] - points, 2), 0)

    @property
    def headline(self) -> str:
        """The total, as the student reads it."""
        if self.is_excused:
            return "Excused"
        total = f"{self.grade.total:g} / {self.grade.max_total:g}"
        return total if self.is_final else f"{total} so far"

    @property
    def notes_on_total(self) -> list[str]:
        """The sentences below the headline of the student's feedback, in plain text."""
        if self.is_excused:
            return ["This assignment does not count towards your grade."]
        lines = [
            *self.notes_on_question(TOTAL),
            *self._notes_on_revision(),
            *self._notes_on_lateness(),
        ]
        if any(hold.code in PENALTY_UNKNOWN for hold in self.holds):
            lines.append(
                "Your instructor has yet to settle whether any late day counts here, so a penalty "
                "may still come off this total."
            )
        elif not self.is_final:
            lines.append("This total is not final. Part of it waits for your instructor.")
        return lines

    def notes_on_question(self, name: str) -> list[str]:
        """Return a sentence for the student if course.toml sets this score, and else none."""
        if name in self.grade.overridden:
            return [f"Your instructor set this score. {self.grade.reasons.get(name, '')}".strip()]
        if name in self.rules.settings.full_credit and name in self.tries:
            return ["Everyone has full credit for this question."]
        return []

    def note_on_revision_of(self, name: str) -> str:
        """Return a sentence on how a revision went into a question's score, or "" if none did."""
        tries, worth = self.tries.get(name, []), self.grade.max_points[name]
        if len(tries) < 2 or self.notes_on_question(name) or None in (t.score for t in tries):
            return ""
        first, revised = (round((t.score or 0) * worth, 2) for t in (tries[0], best_try(tries)))
        if revised > first:
            return f"Your first hand-in earned {first:g}, and this revision {revised:g}."
        if best_try(tries) is tries[0]:
            return "Your revision earned less here, so your first hand-in counts, and is shown."
        return "This is your revision, which earns the same as your first hand-in."

    def _notes_on_revision(self) -> list[str]:
        if len(self.attempts) < 2 or TOTAL in self.grade.overridden:
            return []
        share = f"{100 * (self.rules.settings.recover or 0):g}%"
        return [f"On each question, your revision wins back {share} of the points that it gains."]

    def _notes_on_lateness(self) -> list[str]:
        """Return the sentences on the student's slip days and late penalty."""
        grade, slip, lines = self.grade, self.lateness.slip, []
        used, days = self.lateness.slip_days_used, grade.days_late or 0
        if slip and not self.shared_as:
            if used:
                late_days, slip_days = _days_in_words(days), _days_in_words(used, "slip ")
                lines.append(f"This was {late_days} late, and used {slip_days}.")
            if slip.left is not None:
                lines.append(
                    f"Slip days: {slip.allowed - slip.left} used so far, {slip.left} left."
                )
        if grade.penalty:
            charged = f"{_days_in_words(days - used)} late"
            if used and not self.shared_as:
                charged = f"the other {_days_in_words(days - used, 'late ')}"
            lines.append(f"You earned {grade.raw_total:g}, less {grade.penalty:g} for {charged}.")
        return lines


def _days_in_words(number: int, kind: str = "") -> str:
    """Return words such as "1 day" or, with the kind "slip ", "2 slip days"."""
    return f"{number} {kind}day" if number == 1 else f"{number} {kind}days"
