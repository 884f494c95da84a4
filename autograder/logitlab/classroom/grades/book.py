"""A class's book: from the stored facts, the marks and course.toml to every student's standing."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from logitlab.assignment.bank import Bank
from logitlab.classroom.grades.attempts import attempts_in, best, best_result, tries_of
from logitlab.classroom.grades.holding import ABOUT_THE_HANDIN, Holding
from logitlab.classroom.grades.late_days import EarlierAssignment, earlier_assignments, lateness_of
from logitlab.classroom.grades.override_targets import note_occasions
from logitlab.classroom.grades.standings import NOT_SUBMITTED, Standing
from logitlab.classroom.students.accounts import Account, Accounts
from logitlab.classroom.students.course import GradedClass, load_roster, other_classes
from logitlab.grading.results import Result
from logitlab.policy.holds import Code, Hold
from logitlab.sheets import MarkRecord
from logitlab.support.errors import UserError


def accounts_of(graded: GradedClass) -> Accounts:
    """The class's accounts, for a command that needs no grades."""
    people = graded.people_in(load_roster(graded.config))
    people.join_as_stated(graded.policy.students)
    return Accounts(graded, people)


class Book:
    """Reads a class's results. `standings` then says where everyone stands."""

    def __init__(self, graded: GradedClass, bank: Bank) -> None:
        self.graded, self.bank = graded, bank
        records = {key: graded.folder.record(key) for key in graded.state.handins}
        self.records = {key: record for key, record in records.items() if record}
        self.attempts = attempts_in(graded.state, self.records)
        self._open_accounts()

    def standings(self, marks: MarkRecord, *, of_absent: bool = False) -> list[Standing]:
        """One for each row of grades.csv, or else for each student whom only an export has."""
        holding = Holding(self.graded, self.accounts, self.bank, self.records)
        accounts = self.accounts.absent if of_absent else self.accounts.by_key.values()
        return [self._standing(account, marks, holding) for account in accounts]

    def confirm(self, names: Collection[str], marks: MarkRecord) -> list[str]:
        """Settle the holds of the students who are named, or all holds of the kinds that are.

        Returns a note for each name that settled nothing.
        """
        standings, notes, settled = self.standings(marks) if names else [], [], []
        for name in names:
            keys = self._keys_named(name)
            found = [
                hold
                for standing in standings
                for hold in standing.holds
                if hold.subject is not None
                and (_is_for(hold, standing, keys) if keys else hold.code == name)
            ]
            if not found:
                notes.append(f"--confirm {name}: there is no hold that this could settle.")
            settled += found
        for hold in settled:
            self._settle(hold)
        if settled:
            self._open_accounts()
        return notes

    def _keys_named(self, name: str) -> set[str]:
        keys = {account.key for account in self.accounts.named(name)}
        if handin := self.graded.state.handins.get(name):
            keys.add(handin.revises or name)
        if not keys and name not in set(Code):
            raise UserError(f"No student has the key or id {name!r}. grades.csv lists the keys.")
        return keys

    def _open_accounts(self) -> None:
        """Slip days need the earlier classes too, and all of them must share one roster."""
        graded, roster = self.graded, load_roster(self.graded.config)
        others = other_classes(graded) if graded.rules.has_slip_days else {}
        names = earlier_assignments(graded, others) if graded.rules.has_slip_days else []
        present = [c for name in names for c in others.get(name, []) if isinstance(c, GradedClass)]
        classes = [*present, graded]
        views = [one.people_in(roster) for one in classes]
        for people in views:
            people.join_as_stated(graded.policy.students)
        *theirs, (_, self.accounts) = [
            (one, Accounts(one, people)) for one, people in zip(classes, views, strict=True)
        ]
        self.earlier = [
            EarlierAssignment(
                graded.policy.for_assignment(name),
                [pair for pair in theirs if pair[0].state.assignment == name],
                [path for path in others.get(name, []) if isinstance(path, Path)],
            )
            for name in names
        ]
        graded.state.grouping = self.accounts.owners.grouping
        note_occasions(graded, self.accounts.by_key.values())

    def _standing(self, account: Account, marks: MarkRecord, holding: Holding) -> Standing:
        """The one way from facts to a total, what it is out of, and its holds."""
        attempts = [self.attempts[handin.key] for handin in account.handins]
        first = attempts[0].result if attempts else Result(self.bank.assignment, NOT_SUBMITTED)
        drills = {place: answered.problem.drill for place, answered in first.problems.items()}
        rules = self.graded.rules.for_sheet(drills)
        tries = tries_of(attempts, self.bank, marks)
        scores = {
            name: None
            if own[0].score is None
            else rules.recovered(own[0].score, best(own).score or 0)
            for name, own in tries.items()
        }
        lateness = lateness_of(self.graded, account, self.earlier)
        slip_days = lateness.slip_days_used
        grade = rules.grade(scores, self.bank.points, account.terms, lateness.days, slip_days)
        result = best_result(first, tries)
        standing = Standing(account, rules, attempts, tries, result, lateness, grade)
        has_foreign_id = holding.data_ids.is_foreign(account, result.identity)
        return replace(standing, holds=holding.holds_of(standing), has_foreign_id=has_foreign_id)

    def _settle(self, hold: Hold) -> None:
        state = self.graded.state
        if hold.code is Code.NEW_GROUPS:
            state.grouping = self.accounts.owners.present
        elif hold.code in ABOUT_THE_HANDIN and (key := hold.subject):
            state.handins[key] = structs.replace(state.handins[key], doubt=None, replaced=None)
        elif hold.confirmation not in state.confirmed:
            state.confirmed.append(hold.confirmation)


def _is_for(hold: Hold, standing: Standing, keys: Collection[str]) -> bool:
    """Whether confirming these students settles the hold. New groups take the whole class."""
    is_named = standing.key in keys or (standing.work in keys and not hold.is_personal)
    return is_named and hold.code is not Code.NEW_GROUPS
