"""Check the id with which a notebook picked its data, where each student gets their own data."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from logitlab.classroom.storage.folder import StoredResult
from logitlab.classroom.students.accounts import Account, Accounts
from logitlab.course.people import CANVAS, SCHOOL, Person, fold_id
from logitlab.policy.holds import Code, Hold

MAX_NAMED = 5  # other users of an id, in one message


class DataIds:
    """Compares the ids that a class's notebooks used with the roster."""

    def __init__(self, accounts: Accounts, records: Mapping[str, StoredResult]) -> None:
        self._accounts = accounts
        self._id_by_key: dict[str, str] = {}  # the id in each first attempt, by its key
        for key, account in accounts.by_key.items():
            if account.upload_key == key and key in records and records[key].result.identity:
                self._id_by_key[key] = records[key].result.identity
        self._keys_by_id: defaultdict[str, list[str]] = defaultdict(list)
        for key, identity in self._id_by_key.items():
            self._keys_by_id[identity].append(key)

    def holds(
        self, account: Account, identity: str, questions: list[str], subject: str
    ) -> Iterator[Hold]:
        """Yield a blocking hold if the id is somebody else's, or a warning if it is only shared.

        `questions` are those whose answers depend on the id. `subject` is the hold's.
        """
        if owner := self._other_owner(account, identity):
            why = f"The id {identity!r}, which picked the data, belongs to {owner.label}."
            how = f"Override {', '.join(questions)}."
            yield Hold(Code.OTHERS_ID, why, how, subject=subject)
            return
        partners = (
            [*account.group.group_uploads, *account.group.member_uploads] if account.group else []
        )
        users = self._keys_by_id.get(identity, [])[: MAX_NAMED + len(partners) + 1]
        if sharers := [key for key in users if key not in (account.upload_key, *partners)]:
            why = f"The id {identity!r} was also used by {', '.join(sharers[:MAX_NAMED])}."
            yield Hold(Code.SHARED_ID, why, subject=subject)

    def is_foreign(self, account: Account, identity: str) -> bool:
        """Return whether the id is not theirs or a partner's, while most use their own."""
        return bool(identity) and self._most_use_own_id and not _is_own(account, identity)

    @cached_property
    def _most_use_own_id(self) -> bool:
        """Whether most notebooks used an id that the roster has for their student."""
        accounts = self._accounts.by_key
        own = sum(_is_own(accounts[key], identity) for key, identity in self._id_by_key.items())
        return 2 * own > len(self._id_by_key)

    def _other_owner(self, account: Account, identity: str) -> Person | None:
        """Return the other student whose id this is, if there is one."""
        if not identity or _is_own(account, identity):
            return None
        owners = self._people_by_id.get(fold_id(identity), [])
        return next((owner for owner in owners if self._is_different_student(account, owner)), None)

    def _is_different_student(self, account: Account, owner: Person) -> bool:
        """Return whether the id's owner is surely not the student behind this account.

        An upload that no export has tied to a student may be the owner's own.
        """
        if self._accounts.people.uploads_of(owner):
            return True
        people = _people_of(account)
        if people and owner.is_enrolled and all(person.is_enrolled for person in people):
            return True
        return self._most_use_own_id and not any(map(self._accounts.is_anonymous, people))

    @cached_property
    def _people_by_id(self) -> dict[str, list[Person]]:
        found = defaultdict(list)
        for person in self._accounts.people.roster.people:
            for text in _spellings(_ids_of(person)):
                found[text].append(person)
        return found


def _people_of(account: Account) -> list[Person]:
    """Return the account's student and the members of their group."""
    members = account.group.members if account.group else []
    return [*members, account.person] if account.person else members


def _is_own(account: Account, identity: str) -> bool:
    """Return whether the id is that of the account's student, upload or partner."""
    ids = [account.key, *(account.handin.student.ids if account.handin else ())]
    ids += [text for person in _people_of(account) for text in _ids_of(person)]
    return fold_id(identity) in _spellings(ids)


def _ids_of(person: Person) -> list[str]:
    """Return the ids that a student may know as theirs."""
    return [id_.text for id_ in person.ids if id_.issuer in (SCHOOL, CANVAS)]


def _spellings(ids: list[str]) -> set[str]:
    """Return each id, and the login in each email address, folded for comparing."""
    return {fold_id(part) for text in ids for part in (text, text.partition("@")[0])}
