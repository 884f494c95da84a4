"""A standing: one student's total, what it is out of, and its holds. Every output shows these."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from logitlab.classroom.grades.attempts import Try, best
from logitlab.classroom.grades.late_days import Lateness
from logitlab.classroom.marking.written_answers import Attempt
from logitlab.classroom.students.accounts import Account
from logitlab.course.people import KEY
from logitlab.grading.results import Result
from logitlab.kit.judging.results import ExerciseResult
from logitlab.policy import Grade, Rules
from logitlab.policy.entries import TOTAL
from logitlab.policy.holds import ABOUT_LATENESS, Code, Hold
from logitlab.sheets import Marking

NOT_SUBMITTED = "not submitted"


@dataclass(frozen=True)
class Standing:
    account: Account
    rules: Rules
    attempts: list[Attempt]  # the first, and then its revisions
    tries: dict[str, list[Try]]  # by question
    result: Result  # with the best try of each question
    lateness: Lateness
    grade: Grade
    holds: tuple[Hold, ...] = ()
    shared_as: str = ""  # what to call a group that would all see it. It then says nothing of one
    has_foreign_id: bool = False  # the id that picked their data is not theirs, unlike most

    @property
    def key(self) -> str:
        return self.account.key

    @property
    def name(self) -> str:
        return self.shared_as or self.account.name

    @property
    def work(self) -> str:
        """The key of the first attempt, or "" if there is none."""
        return self.account.work

    @property
    def is_group(self) -> bool:
        """Whether this is the row of a group's upload. Each member has a row of their own too."""
        return self.account.person is None

    @property
    def group(self) -> str:
        return self.account.group.name if self.account.group else ""

    @property
    def is_excused(self) -> bool:
        return self.account.is_excused

    @property
    def is_final(self) -> bool:
        return not any(hold.blocks for hold in self.holds)

    @property
    def status(self) -> str:
        if self.is_excused:
            return "excused"
        has_fault = any(exercise.state == "grader fault" for exercise in self.result.exercises)
        return "grader fault" if has_fault else self.result.status

    @property
    def concerns(self) -> list[Hold]:
        """What a person should look at for this student, apart from routine marking."""
        return [h for h in self.holds if h.code is not Code.UNMARKED and not h.is_of_class]

    @property
    def ids(self) -> list[str]:
        """All that an instructor may call this student."""
        ids = self.account.person.ids if self.account.person else []
        return [id_.text for id_ in ids if not id_.scope and id_.issuer != KEY]

    @cached_property
    def markings(self) -> dict[str, Marking]:
        """Of the written answers in `result`, by question."""
        found = {name: best(tries).marking for name, tries in self.tries.items()}
        return {name: marking for name, marking in found.items() if marking is not None}

    @property
    def unmarked(self) -> list[str]:
        """The written questions that its total waits for."""
        return list(dict.fromkeys(name for name, one in self.unscored if one.marking))

    @property
    def unscored(self) -> list[tuple[str, Try]]:
        """The tries that have no score, and whose score could change the total."""
        return [
            (name, one)
            for name, tries in self.tries.items()
            for one in tries
            if one.score is None and self.is_open(name)
        ]

    @property
    def disputed(self) -> list[ExerciseResult]:
        """The exercises that passed in the notebook, fail here, and have no override yet."""
        names = {hold.question for hold in self.holds if hold.code is Code.DISPUTED}
        results = (e for attempt in self.attempts for e in attempt.result.exercises)
        return [exercise for exercise in results if exercise.dispute and exercise.name in names]

    def is_open(self, name: str) -> bool:
        """Whether the checks or a marker decide what this question adds to the total."""
        is_set = {name, TOTAL} & {*self.grade.overridden} or name in self.rules.settings.full_credit
        return bool(self.grade.max_points.get(name)) and not is_set and not self.is_excused

    def exercise(self, name: str) -> ExerciseResult | None:
        """The result behind the question's lost points: the first, if a revision mended it all."""
        shown = [e for e in self.result.exercises if e.name == name and e.failure]
        results = (e for attempt in self.attempts for e in attempt.result.exercises)
        return next(chain(shown, (e for e in results if e.name == name)), None)

    def other_markings(self, name: str) -> list[Marking]:
        """Of revised answers to a written question that are not shown, since they earned less."""
        tries = self.tries.get(name, [])
        others = (one.marking for one in tries[1:] if one is not best(tries))
        return [marking for marking in others if marking and marking.fraction is not None]

    def lost_on(self, name: str) -> float:
        """0 while the question has no score."""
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
    def about_total(self) -> list[str]:
        """What the student is told below the headline, in plain text."""
        if self.is_excused:
            return ["This assignment does not count towards your grade."]
        lines = [*self.about_question(TOTAL), *self._about_revision(), *self._about_lateness()]
        if any(hold.code in ABOUT_LATENESS for hold in self.holds):
            lines.append(
                "Your instructor has yet to settle whether any late day counts here, so a penalty "
                "may still come off this total."
            )
        elif not self.is_final:
            lines.append("This total is not final. Part of it waits for your instructor.")
        return lines

    def about_question(self, name: str) -> list[str]:
        """Why a score is not the one that the checks or the marker gave. Empty if it is."""
        if name in self.grade.overridden:
            return [f"Your instructor set this score. {self.grade.reasons.get(name, '')}".strip()]
        if name in self.rules.settings.full_credit and name in self.tries:
            return ["Everyone has full credit for this question."]
        return []

    def about_revision_of(self, name: str) -> str:
        """How a revision went into a question's score, or "" if it did not."""
        tries, worth = self.tries.get(name, []), self.grade.max_points[name]
        if len(tries) < 2 or self.about_question(name) or None in (t.score for t in tries):
            return ""
        first, revised = (round((t.score or 0) * worth, 2) for t in (tries[0], best(tries)))
        if revised > first:
            return f"Your first hand-in earned {first:g}, and this revision {revised:g}."
        if best(tries) is tries[0]:
            return "Your revision earned less here, so your first hand-in counts, and is shown."
        return "This is your revision, which earns the same as your first hand-in."

    def _about_revision(self) -> list[str]:
        if len(self.attempts) < 2 or TOTAL in self.grade.overridden:
            return []
        share = f"{100 * (self.rules.settings.recover or 0):g}%"
        return [f"On each question, your revision wins back {share} of the points that it gains."]

    def _about_lateness(self) -> list[str]:
        grade, slip, lines = self.grade, self.lateness.slip, []
        used, days = self.lateness.slip_days_used, grade.days_late or 0
        if slip and not self.shared_as:
            if used:
                lines.append(f"This was {_days(days)} late, and used {_days(used, 'slip ')}.")
            if slip.left is not None:
                lines.append(
                    f"Slip days: {slip.allowed - slip.left} used so far, {slip.left} left."
                )
        if grade.penalty:
            charged = f"{_days(days - used)} late"
            if used and not self.shared_as:
                charged = f"the other {_days(days - used, 'late ')}"
            lines.append(f"You earned {grade.raw_total:g}, less {grade.penalty:g} for {charged}.")
        return lines


def _days(number: int, kind: str = "") -> str:
    return f"{number} {kind}day" if number == 1 else f"{number} {kind}days"
