"""The people of a course, and the one way from an id to a person."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from msgspec import Struct

# Who gave an id. Two ids are the same only if their issuers are.
SCHOOL = "school"  # a login, an email address or a student number
CANVAS = "Canvas"  # its user id
BRIGHTSPACE = "Brightspace"  # the first number of a download's folder, which no export shows
MOODLE = "Moodle"  # a participant's number, which holds for one assignment
KEY = "key"  # the `student` column of grades.csv
_ONE_EACH = (CANVAS, BRIGHTSPACE, MOODLE)  # nobody has two ids from one of these


class Id(NamedTuple):
    issuer: str
    text: str
    scope: str = ""  # the class in which it holds, or "" for the whole course


class Person(Struct, eq=False):
    """A student. Two records are the same student only if they are the same object."""

    name: str
    ids: list[Id]
    is_enrolled: bool = False  # whether a gradebook's export lists them

    @property
    def label(self) -> str:
        """Their name and first id, for a message."""
        return f"{self.name} ({self.ids[0].text})" if self.name else self.ids[0].text

    @property
    def is_anonymous(self) -> bool:
        """Whether they have no id by which another assignment could know them."""
        return all(id_.scope or id_.issuer == KEY for id_ in self.ids)


@cache
def fold_id(text: str) -> str:
    """An id without its letter case, its spacing, and the zeros that a spreadsheet would drop."""
    folded = _fold_case(text)
    return (folded.lstrip("0") or "0") if folded.isdecimal() else folded


@cache
def _fold_case(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split()).removeprefix("#")


@cache
def name_words(name: str) -> tuple[str, ...]:
    """A name without its order, letter case, accents and punctuation."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return tuple(sorted(re.findall(r"[^\W_]+", plain.casefold())))


def name_letters(name: str) -> list[str]:
    """Equal for a name and the same name with its words run together, as in Canvas's downloads."""
    return sorted("".join(name_words(name)))


def are_unlike(name: str, other: str) -> bool:
    """Whether two names have no word in common. An empty name is like any other."""
    words, others = set(name_words(name)), set(name_words(other))
    return bool(words and others) and words.isdisjoint(others)


class Roster:
    """Everyone who is known. Only a shared id makes two records one person, never a name."""

    def __init__(self, people: Iterable[Person] = ()) -> None:
        self.people: dict[Person, None] = {}  # in the order in which they became known
        self.assumed: set[Person] = set()  # those whom only the instructor has named
        self._by_id: defaultdict[str, dict[tuple[Id, Person], None]] = defaultdict(dict)
        self._by_name: defaultdict[tuple[str, ...], dict[Person, None]] = defaultdict(dict)
        for person in people:
            self.add_new(person)

    def resolve(self, typed: str, scope: str = "", *, by_name: bool = True) -> list[Person]:
        """Everyone whom an instructor may mean by this key or id, in the class `scope`.

        A key of that class comes first, then any id, then a key from another class, and last a
        full name from an export.
        """
        ids = [Id(SCHOOL, typed), Id(CANVAS, typed), Id(MOODLE, typed, scope)]
        found = self.having(Id(KEY, typed, scope)) or self.having(*ids)
        # Somebody known only by a file's name is whoever else has that id.
        found = [person for person in found if not _is_only_a_stem(person)] or found
        return found or self.having(Id(KEY, typed)) or (self.named(typed) if by_name else [])

    def having(self, *ids: Id) -> list[Person]:
        """Those with any of these ids. If 0123 and 123 both exist, the spelling decides."""
        exact: list[Person] = []
        alike: list[Person] = []
        for id_ in ids:
            for own, person in self._by_id.get(fold_id(id_.text), ()):
                if (own.issuer, own.scope) == (id_.issuer, id_.scope):
                    is_exact = _fold_case(own.text) == _fold_case(id_.text)
                    (exact if is_exact else alike).append(person)
        return list(dict.fromkeys(exact or alike))

    def named(self, name: str) -> list[Person]:
        """Those whom an export lists under this name."""
        return list(self._by_name.get(name_words(name), ()))

    def find(self, seen: Person, others: Collection[Person] = ()) -> Person | None:
        """The person who has these ids, and is none of the `others`."""
        return next(iter(self._fitting(seen, others)), None)

    def add(self, seen: Person, others: Collection[Person] = ()) -> Person:
        """The person that `find` gives, now with all these ids, or else a new one."""
        if not (fits := self._fitting(seen, others)):
            return self.add_new(seen)
        self._extend(fits[0], seen)
        for other in fits[1:]:
            if not other.is_enrolled and self.can_join(fits[0], other):
                self.join(fits[0], other)
        return fits[0]

    def add_new(self, seen: Person) -> Person:
        """Add a copy of the record as a person of their own."""
        person = Person("", [])
        self.people[person] = None
        self._extend(person, seen)
        return person

    def assume(self, typed: str) -> Person:
        """A person for an id that the instructor typed, and that no download or export has."""
        person = self.add_new(Person("", [Id(SCHOOL, typed)]))
        self.assumed.add(person)
        return person

    def can_join(self, person: Person, other: Person) -> bool:
        """False if one system knows the two by different ids."""
        ours, theirs = _numbers(person), _numbers(other)
        return all(ours[system] & theirs[system] for system in ours.keys() & theirs.keys())

    def join(self, person: Person, other: Person) -> None:
        """Make two records one. `other` leaves the roster."""
        if other is not person:
            del self.people[other]
            self._by_name[name_words(other.name)].pop(other, None)
            for id_ in other.ids:
                del self._by_id[fold_id(id_.text)][id_, other]
            self._extend(person, other)

    def give(self, person: Person, *ids: Id) -> None:
        """Add ids to a person's own."""
        for id_ in ids:
            if id_ not in person.ids:
                person.ids.append(id_)
                self._by_id[fold_id(id_.text)][id_, person] = None

    def rename(self, person: Person, name: str) -> None:
        """Call a person what an export calls them."""
        self._by_name[name_words(person.name)].pop(person, None)
        person.name, person.is_enrolled = name or person.name, True
        if words := name_words(person.name):
            self._by_name[words][person] = None

    def _fitting(self, seen: Person, others: Collection[Person]) -> list[Person]:
        """The best fit first. A key from another class is no proof."""
        ids = [id_ for id_ in seen.ids if id_.issuer != KEY or id_.scope]
        shared = Counter(person for id_ in ids for person in self.having(id_))
        fits = [p for p in shared if p not in others and self._may_be(p, seen, shared[p])]
        return sorted(fits, key=lambda p: (not p.is_enrolled, -shared[p], p.name != seen.name))

    def _extend(self, person: Person, seen: Person) -> None:
        self.give(person, *seen.ids)
        if seen.is_enrolled and not (person.is_enrolled and person.name):
            self.rename(person, seen.name)
        person.name = person.name or seen.name

    def _may_be(self, person: Person, seen: Person, shared: int) -> bool:
        """One number alone may be two students', in two columns. Their names then tell."""
        numbers = [i for i in seen.ids if i.issuer == SCHOOL and i.text.isdecimal()]
        is_by_number = shared == 1 and person in self.having(*numbers)
        return self.can_join(person, seen) and not (
            is_by_number and are_unlike(person.name, seen.name)
        )


def _numbers(person: Person) -> dict[tuple[str, str], set[str]]:
    found = defaultdict(set)
    for id_ in person.ids:
        if id_.issuer in _ONE_EACH:
            found[id_.issuer, id_.scope].add(fold_id(id_.text))
    return found


def _is_only_a_stem(person: Person) -> bool:
    ids = [id_ for id_ in person.ids if id_.issuer != KEY and not id_.scope]
    return not person.name and [id_.issuer for id_ in ids] == [SCHOOL] and not person.is_enrolled
