"""A class's book: every student's standing, from the stored facts, the marks and course.toml."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from logitlab.assignment.bank import Bank
from logitlab.classroom.grades.attempts import (
    attempts_by_key,
    best_result,
    best_try,
    tries_by_question,
)
from logitlab.classroom.grades.holding import CODES_OF_UPLOAD_DOUBTS, HoldFinder
from logitlab.classroom.grades.late_days import EarlierAssignment, earlier_assignments, lateness_of
from logitlab.classroom.grades.override_targets import record_override_targets
from logitlab.classroom.grades.standings import NOT_SUBMITTED, Standing
from logitlab.classroom.students.accounts import Account, Accounts
from logitlab.classroom.students.course import GradedClass, find_other_classes, load_roster
from logitlab.grading.results import Result
from logitlab.policy.holds import Code, Hold
from logitlab.sheets import MarkRecord
from logitlab.support.errors import UserError


def load_accounts(graded_class: GradedClass) -> Accounts:
    """Return the class's accounts, for a command that needs no grades."""
    people = graded_class.identify_people(load_roster(graded_class.config))
    people.apply_same_as(graded_class.policy.students)
    return Accounts(graded_class, people)


class Book:
    """A class's results and accounts, from which `standings` works out every grade."""

    def __init__(self, graded_class: GradedClass, bank: Bank) -> None:
        self.graded_class, self.bank = graded_class, bank
        records = {key: graded_class.folder.record(key) for key in graded_class.state.handins}
        self.records = {key: record for key, record in records.items() if record}
        self.attempts = attempts_by_key(graded_class.state, self.records)
        self._build_accounts()

    def standings(self, marks: MarkRecord, *, for_absent: bool = False) -> list[Standing]:
        """Return a standing for each row of grades.csv.

        With `for_absent`, return one for each student whom only an export lists instead.
        """
        hold_finder = HoldFinder(self.graded_class, self.accounts, self.bank, self.records)
        accounts = self.accounts.absent if for_absent else self.accounts.by_key.values()
        return [self._standing(account, marks, hold_finder) for account in accounts]

    def confirm(self, names: Collection[str], marks: MarkRecord) -> list[str]:
        """Apply --confirm: settle the holds of the named students, or all of the named codes.

        Returns a note for each name that settled nothing.
        """
        if not names:
            return []
        standings = self.standings(marks)
        confirmable = [(s, hold) for s in standings for hold in s.holds if hold.subject is not None]
        notes, settled = [], []
        for name in names:
            if keys := self._keys_named(name):
                found = [
                    hold for standing, hold in confirmable if _is_confirmed_by(hold, standing, keys)
                ]
            else:
                found = [hold for _, hold in confirmable if hold.code == name]
            if not found:
                notes.append(f"--confirm {name}: there is no hold that this could settle.")
            settled += found
        for hold in settled:
            self._settle(hold)
        if settled:
            self._build_accounts()
        return notes

    def _keys_named(self, name: str) -> set[str]:
        """Return the keys that a word of --confirm names. There are none if it is a hold's code."""
        keys = {account.key for account in self.accounts.named(name)}
        if handin := self.graded_class.state.handins.get(name):
            keys.add(handin.revises or name)
        if not keys and name not in set(Code):
            raise UserError(f"No student has the key or id {name!r}. grades.csv lists the keys.")
        return keys

    def _build_accounts(self) -> None:
        """Set `accounts`, and `earlier`: the assignments on which slip days may have been spent.

        All these classes share one roster, so that a student is the same `Person` in each.
        """
        graded_class, roster = self.graded_class, load_roster(self.graded_class.config)
        others = find_other_classes(graded_class) if graded_class.rules.has_slip_days else {}
        names = (
            earlier_assignments(graded_class, others) if graded_class.rules.has_slip_days else []
        )
        earlier_classes = [
            other
            for name in names
            for other in others.get(name, [])
            if isinstance(other, GradedClass)
        ]
        # Every class adds its people to the roster before any accounts are built.
        earlier_people = [other.identify_people(roster) for other in earlier_classes]
        own_people = graded_class.identify_people(roster)
        for people in [*earlier_people, own_people]:
            people.apply_same_as(graded_class.policy.students)
        earlier_accounts = [
            (other, Accounts(other, people))
            for other, people in zip(earlier_classes, earlier_people, strict=True)
        ]
        self.accounts = Accounts(graded_class, own_people)
        self.earlier = [
            EarlierAssignment(
                graded_class.policy.for_assignment(name),
                [(c, accounts) for c, accounts in earlier_accounts if c.state.assignment == name],
                [path for path in others.get(name, []) if isinstance(path, Path)],
            )
            for name in names
        ]
        graded_class.state.grouping = self.accounts.owners.grouping
        record_override_targets(graded_class, self.accounts.by_key.values())

    def _standing(self, account: Account, marks: MarkRecord, hold_finder: HoldFinder) -> Standing:
        """Work out one account's scores, lateness, total and holds. Every grade comes from here."""
        attempts = [self.attempts[handin.key] for handin in account.handins]
        first = attempts[0].result if attempts else Result(self.bank.assignment, NOT_SUBMITTED)
        drills = {place: answered.problem.drill for place, answered in first.problems.items()}
        rules = self.graded_class.rules.for_quiz_sheet(drills)
        tries = tries_by_question(attempts, self.bank, marks)
        scores: dict[str, float | None] = {}
        for name, own_tries in tries.items():
            first_score = own_tries[0].score
            if first_score is None:
                scores[name] = None
            else:
                scores[name] = rules.score_after_revision(
                    first_score, best_try(own_tries).score or 0
                )
        lateness = lateness_of(self.graded_class, account, self.earlier)
        slip_days = lateness.slip_days_used
        grade = rules.grade(scores, self.bank.points, account.terms, lateness.days, slip_days)
        result = best_result(first, tries)
        standing = Standing(account, rules, attempts, tries, result, lateness, grade)
        has_foreign_id = hold_finder.data_ids.is_foreign(account, result.identity)
        return replace(
            standing, holds=hold_finder.find_holds(standing), has_foreign_id=has_foreign_id
        )

    def _settle(self, hold: Hold) -> None:
        """Record in the class's state that the instructor has confirmed this hold."""
        state = self.graded_class.state
        if hold.code is Code.NEW_GROUPS:
            state.grouping = self.accounts.owners.present
        elif hold.code in CODES_OF_UPLOAD_DOUBTS and (key := hold.subject):
            state.handins[key] = structs.replace(state.handins[key], doubt=None, replaced=None)
        elif hold.confirmation not in state.confirmed:
            state.confirmed.append(hold.confirmation)


def _is_confirmed_by(hold: Hold, standing: Standing, keys: Collection[str]) -> bool:
    """Return whether confirming these students settles the hold.

    A change of groups can only be confirmed for the whole class.
    """
    is_named = standing.key in keys or (
        standing.upload_key in keys and not hold.is_confirmed_per_member
    )
    return is_named and hold.code is not Code.NEW_GROUPS
