"""The students of a course, and the roster that turns any of their ids into a person."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from msgspec import Struct

# The issuers of ids. Two ids are the same only if their issuers are.
SCHOOL = "school"  # a login, an email address or a student number
CANVAS = "Canvas"  # its user id
BRIGHTSPACE = "Brightspace"  # the first number of a download's folder, which no export shows
MOODLE = "Moodle"  # a participant's number, which holds for one assignment
KEY = "key"  # the `student` column of grades.csv
_ONE_ID_PER_PERSON = (CANVAS, BRIGHTSPACE, MOODLE)  # nobody has two ids from one of these


class Id(NamedTuple):
    """One id of a student, such as a login or Canvas's number for them."""

    issuer: str  # one of the constants above, or one that a class uses for its own records
    text: str
    scope: str = ""  # the one class in which it is valid, or "" for the whole course


class Person(Struct, eq=False):
    """A student. Two records are the same student only if they are the same object."""

    name: str
    ids: list[Id]
    is_enrolled: bool = False  # whether a gradebook's export lists them

    @property
    def label(self) -> str:
        """Return their name and first id, for a message."""
        return f"{self.name} ({self.ids[0].text})" if self.name else self.ids[0].text

    @property
    def is_anonymous(self) -> bool:
        """Say whether they have no id by which another assignment could know them."""
        return all(id_.scope or id_.issuer == KEY for id_ in self.ids)


@cache
def fold_id(text: str) -> str:
    """Return an id in the form in which ids are compared.

    That ignores letter case, spacing, a leading #, and the zeros that a spreadsheet would drop.
    """
    folded = _fold_case(text)
    return (folded.lstrip("0") or "0") if folded.isdecimal() else folded


@cache
def _fold_case(text: str) -> str:
    """Do what `fold_id` does, but keep leading zeros."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split()).removeprefix("#")


@cache
def name_words(name: str) -> tuple[str, ...]:
    """Return a name's words, sorted, in lower case and without accents or punctuation."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return tuple(sorted(re.findall(r"[^\W_]+", plain.casefold())))


def name_letters(name: str) -> list[str]:
    """Return a name's letters, sorted, to compare it with one whose words are run together.

    Canvas writes names in that way in its downloads.
    """
    return sorted("".join(name_words(name)))


def names_share_no_word(name: str, other: str) -> bool:
    """Say whether two names have no word in common. An empty name is like any other."""
    words, others = set(name_words(name)), set(name_words(other))
    return bool(words and others) and words.isdisjoint(others)


class Roster:
    """All known students. Only a shared id makes two records one person, never a name."""

    def __init__(self, people: Iterable[Person] = ()) -> None:
        self.people: dict[Person, None] = {}  # in the order in which they became known
        self.unconfirmed: set[Person] = set()  # those whom only the instructor has named
        # Two indexes, by `fold_id` and by `name_words`. The inner dicts serve as ordered sets.
        self._by_id: defaultdict[str, dict[tuple[Id, Person], None]] = defaultdict(dict)
        self._by_name: defaultdict[tuple[str, ...], dict[Person, None]] = defaultdict(dict)
        for person in people:
            self.add_new(person)

    def resolve(self, typed: str, scope: str = "", *, by_name: bool = True) -> list[Person]:
        """Return everyone whom an instructor may mean by this key or id, in the class `scope`.

        A key of that class comes first, then any id, then a key from another class, and last a
        full name from an export.
        """
        ids = [Id(SCHOOL, typed), Id(CANVAS, typed), Id(MOODLE, typed, scope)]
        if found := self.with_any_id(Id(KEY, typed, scope)) or self.with_any_id(*ids):
            # A record that rests only on a file's name gives way to anyone else with that id.
            return [person for person in found if not _is_only_a_file_name(person)] or found
        if found := self.with_any_id(Id(KEY, typed)):
            return found
        return self.named(typed) if by_name else []

    def with_any_id(self, *ids: Id) -> list[Person]:
        """Return the people who have any of these ids.

        123 also finds 0123, but only if nobody has one of the ids exactly as it is spelt.
        """
        exact: list[Person] = []
        alike: list[Person] = []
        for id_ in ids:
            for own, person in self._by_id.get(fold_id(id_.text), ()):
                if (own.issuer, own.scope) == (id_.issuer, id_.scope):
                    if _fold_case(own.text) == _fold_case(id_.text):
                        exact.append(person)
                    else:
                        alike.append(person)
        return list(dict.fromkeys(exact or alike))

    def with_login_in_email(self, login: str) -> list[Person]:
        """Return the people whose email address starts with this login and an @.

        A number finds nobody, since it may be another student's id.
        """
        if fold_id(login).isdecimal():
            return []
        start = f"{fold_id(login)}@"
        addresses = (text for text in self._by_id if text.startswith(start))
        return self.with_any_id(*(Id(SCHOOL, address) for address in addresses))

    def named(self, name: str) -> list[Person]:
        """Return the people whom a gradebook's export lists under this name."""
        return list(self._by_name.get(name_words(name), ()))

    def find(self, record: Person, others: Collection[Person] = ()) -> Person | None:
        """Return the person who best matches the record's ids, or None. `others` are ruled out."""
        return next(iter(self._matching_people(record, others)), None)

    def add(self, record: Person, others: Collection[Person] = ()) -> Person:
        """Merge a record into the person that `find` gives, or else add it. Return the person.

        The record may show that further people are that same student. Those whom no export lists
        are merged in too.
        """
        if not (fits := self._matching_people(record, others)):
            return self.add_new(record)
        self._merge_into(fits[0], record)
        for other in fits[1:]:
            if not other.is_enrolled and self.can_join(fits[0], other):
                self.join(fits[0], other)
        return fits[0]

    def add_new(self, record: Person) -> Person:
        """Add a copy of the record as a new person, and return that person."""
        person = Person("", [])
        self.people[person] = None
        self._merge_into(person, record)
        return person

    def add_unconfirmed(self, typed: str) -> Person:
        """Add a person for an id that the instructor typed, and no download or export has."""
        person = self.add_new(Person("", [Id(SCHOOL, typed)]))
        self.unconfirmed.add(person)
        return person

    def can_join(self, person: Person, other: Person) -> bool:
        """Say whether the two could be one student: no LMS knows them by different numbers."""
        ours, theirs = _lms_numbers(person), _lms_numbers(other)
        return all(ours[system] & theirs[system] for system in ours.keys() & theirs.keys())

    def join(self, person: Person, other: Person) -> None:
        """Merge `other` into `person`, and remove `other` from the roster."""
        if other is not person:
            del self.people[other]
            self._by_name[name_words(other.name)].pop(other, None)
            for id_ in other.ids:
                del self._by_id[fold_id(id_.text)][id_, other]
            self._merge_into(person, other)

    def add_ids(self, person: Person, *ids: Id) -> None:
        """Add these ids to those that the person has."""
        for id_ in ids:
            if id_ not in person.ids:
                person.ids.append(id_)
                self._by_id[fold_id(id_.text)][id_, person] = None

    def enrol_as(self, person: Person, name: str) -> None:
        """Note that an export lists the person, and give them the name that it has, if any."""
        self._by_name[name_words(person.name)].pop(person, None)
        person.name, person.is_enrolled = name or person.name, True
        if words := name_words(person.name):
            self._by_name[words][person] = None

    def _matching_people(self, record: Person, others: Collection[Person]) -> list[Person]:
        """Return those who share an id with the record and may be its student, the best first."""
        # Another class may have used the same key for somebody else.
        ids = [id_ for id_ in record.ids if id_.issuer != KEY or id_.scope]
        shared_ids = Counter(person for id_ in ids for person in self.with_any_id(id_))

        def rank(person: Person) -> tuple[bool, int, bool]:
            """Put first those in an export, then those with most ids, then the same name."""
            return not person.is_enrolled, -shared_ids[person], person.name != record.name

        fits = [
            person
            for person, count in shared_ids.items()
            if person not in others and self._may_be(person, record, count)
        ]
        return sorted(fits, key=rank)

    def _merge_into(self, person: Person, record: Person) -> None:
        """Give the person the record's ids, and its name unless they have a better one."""
        self.add_ids(person, *record.ids)
        if record.is_enrolled and not (person.is_enrolled and person.name):
            self.enrol_as(person, record.name)
        person.name = person.name or record.name

    def _may_be(self, person: Person, record: Person, shared_ids: int) -> bool:
        """Say whether a person who shares that many ids with the record may be its student.

        Two students can have the same number in different columns. So if one number is all that
        is shared, the names must not be unlike.
        """
        numbers = [i for i in record.ids if i.issuer == SCHOOL and i.text.isdecimal()]
        shares_only_a_number = shared_ids == 1 and person in self.with_any_id(*numbers)
        if shares_only_a_number and names_share_no_word(person.name, record.name):
            return False
        return self.can_join(person, record)


def _lms_numbers(person: Person) -> dict[tuple[str, str], set[str]]:
    """Return the numbers that each LMS has given the person, by issuer and scope."""
    found = defaultdict(set)
    for id_ in person.ids:
        if id_.issuer in _ONE_ID_PER_PERSON:
            found[id_.issuer, id_.scope].add(fold_id(id_.text))
    return found


def _is_only_a_file_name(person: Person) -> bool:
    """Say whether all that is known of them is one school id, as a loose file's name gives."""
    ids = [id_ for id_ in person.ids if id_.issuer != KEY and not id_.scope]
    return not person.name and [id_.issuer for id_ in ids] == [SCHOOL] and not person.is_enrolled
