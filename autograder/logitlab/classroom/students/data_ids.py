"""Whose id picked the data that a student worked on, where each student has their own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from logitlab.classroom.storage.folder import StoredResult
from logitlab.classroom.students.accounts import Account, Accounts
from logitlab.course.people import CANVAS, SCHOOL, Person, fold_id
from logitlab.policy.holds import Code, Hold

MAX_NAMED = 5


class DataIds:
    """The ids that a class's notebooks used, against the roster."""

    def __init__(self, accounts: Accounts, records: Mapping[str, StoredResult]) -> None:
        self._accounts = accounts
        self._used = {  # by the key of each first attempt
            key: identity
            for key, account in accounts.by_key.items()
            if account.work == key and key in records
            if (identity := records[key].result.identity)
        }
        self._users: defaultdict[str, list[str]] = defaultdict(list)
        for key, identity in self._used.items():
            self._users[identity].append(key)

    def holds(
        self, account: Account, identity: str, questions: list[str], subject: str
    ) -> Iterator[Hold]:
        """The grade waits if the id is somebody else's. If it is only shared, it is pointed out.

        `questions` are those whose answers depend on it.
        """
        if owner := self._other_owner(account, identity):
            why = f"The id {identity!r}, which picked the data, belongs to {owner.label}."
            how = f"Override {', '.join(questions)}."
            yield Hold(Code.OTHERS_ID, why, how, subject=subject)
            return
        partners = [*account.group.named, *account.group.own] if account.group else []
        users = self._users.get(identity, [])[: MAX_NAMED + len(partners) + 1]
        if sharers := [key for key in users if key not in (account.work, *partners)]:
            why = f"The id {identity!r} was also used by {', '.join(sharers[:MAX_NAMED])}."
            yield Hold(Code.SHARED_ID, why, subject=subject)

    def is_foreign(self, account: Account, identity: str) -> bool:
        """Whether the id is not theirs or a partner's, in a class where most use their own."""
        return bool(identity) and self._are_ids_known and not _is_own(account, identity)

    @cached_property
    def _are_ids_known(self) -> bool:
        accounts = self._accounts.by_key
        own = sum(_is_own(accounts[key], identity) for key, identity in self._used.items())
        return 2 * own > len(self._used)

    def _other_owner(self, account: Account, identity: str) -> Person | None:
        if not identity or _is_own(account, identity):
            return None
        owners = self._people_by_id.get(fold_id(identity), [])
        return next((owner for owner in owners if self._is_another(account, owner)), None)

    def _is_another(self, account: Account, owner: Person) -> bool:
        """An upload that no export has tied to a student may be this very person's."""
        if self._accounts.people.uploads_of(owner):
            return True
        people = _people_of(account)
        if people and owner.is_enrolled and all(person.is_enrolled for person in people):
            return True
        return self._are_ids_known and not any(map(self._accounts.is_anonymous, people))

    @cached_property
    def _people_by_id(self) -> dict[str, list[Person]]:
        found = defaultdict(list)
        for person in self._accounts.people.roster.people:
            for text in _spellings(_ids_of(person)):
                found[text].append(person)
        return found


def _people_of(account: Account) -> list[Person]:
    members = account.group.members if account.group else []
    return [*members, account.person] if account.person else members


def _is_own(account: Account, identity: str) -> bool:
    ids = [account.key, *(account.handin.student.ids if account.handin else ())]
    ids += [text for person in _people_of(account) for text in _ids_of(person)]
    return fold_id(identity) in _spellings(ids)


def _ids_of(person: Person) -> list[str]:
    """Those that a student may know as theirs."""
    return [id_.text for id_ in person.ids if id_.issuer in (SCHOOL, CANVAS)]


def _spellings(ids: list[str]) -> set[str]:
    """Each id, and the login in an email address."""
    return {fold_id(part) for text in ids for part in (text, text.partition("@")[0])}
