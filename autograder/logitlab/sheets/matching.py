"""Finding each student of a download in a gradebook. In doubt, nobody is matched."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from logitlab.sheets.exports import Person
from logitlab.sheets.table import fold
from logitlab.submission import Submitter

_SEVERAL = "Several submissions fit row {row}. Keep one: delete the other's folder under students/."


class Match(Struct, frozen=True):
    people: tuple[Person, ...]  # exactly one, unless there is a problem
    problem: str = ""
    by_name: bool = False


def match_students(
    students: Sequence[Submitter], people: Sequence[Person], system: str
) -> list[Match]:
    """One match for each student, in order. No two sound matches share a row."""
    namesakes = Counter(_name(student) for student in students)
    roster = _Roster(people, system, namesakes)
    by_id = [roster.by_id(student) for student in students]
    usable = {_kind(id_) for person in people for id_ in person.ids}
    sound = sum(match is not None and not match.problem for match in by_id)
    if system == "Brightspace" and 2 * sound <= len(students):
        usable.discard("number")  # its folders carry numbers that its gradebook does not
    matches = [
        match or roster.by_name(student, usable)
        for student, match in zip(students, by_id, strict=True)
    ]
    claims = Counter(match.people for match in matches if not match.problem)
    return [
        Match(match.people, _SEVERAL.format(row=match.people[0].row))
        if not match.problem and claims[match.people] > 1
        else match
        for match in matches
    ]


class _Roster:
    def __init__(
        self, people: Sequence[Person], system: str, namesakes: Counter[tuple[str, ...]]
    ) -> None:
        self.system = system
        self.namesakes = namesakes  # in the download
        self.has_teams = system == "Moodle" and any(p.group for p in people)
        self.with_name_and_id: dict[str, list[Person]] = defaultdict(list)
        self.with_id: dict[str, list[Person]] = defaultdict(list)
        self.with_name: dict[tuple[str, ...], list[Person]] = defaultdict(list)
        for person in people:
            for id_ in set(map(_id, person.ids)):
                self.with_id[id_].append(person)
            if name := _words(person.name):
                self.with_name[name].append(person)
            if system == "Canvas":
                self.with_name_and_id[fold(person.name + person.ids[0])].append(person)

    def by_id(self, student: Submitter) -> Match | None:
        # A Canvas quiz joins name and id, so a name's last digits may have been read as the id's.
        if len(joined := self.with_name_and_id.get(fold(student.key), [])) == 1:
            return Match((joined[0],))
        found = {p: id_ for id_ in student.ids for p in self.with_id.get(_id(id_), [])}
        exact = [p for p in found if set(p.ids) & set(student.ids)]
        people = tuple(exact if all(map(str.isdecimal, found.values())) and exact else found)
        named = self.with_name.get(_name(student), [])
        if not people:
            return None
        if len(people) > 1:
            # One number may be in two columns: a Canvas ID, and another student's SIS ID.
            agreeing = tuple(
                p for p in people if _letters(_words(p.name)) == _letters(_name(student))
            )
            if len(agreeing) == 1:
                return Match(agreeing)
            return Match(people, f"The ids fit {_rows(people)}.")
        if named and people[0] not in named:
            return Match(
                (*people, *named), f"The id fits {_rows(people)}, but the name {_rows(named)}."
            )
        if self._is_coincidence(student, people[0], found[people[0]]):
            return Match(people, f"The id fits {_rows(people)}, which has quite another name.")
        return Match(people)

    def _is_coincidence(self, student: Submitter, person: Person, id_: str) -> bool:
        """The number of a Moodle group or a Brightspace folder may also be somebody's id."""
        if self.system not in ("Moodle", "Brightspace") or not id_.isdecimal():
            return False
        ours, theirs = set(_words(student.name)) - {id_}, set(_words(person.name))
        if not ours or ours == theirs - {id_}:
            return False
        if self.has_teams:
            return True
        if person.alias and not theirs:  # under blind marking, all uploads have one name
            return fold(student.name) != fold(person.alias) and self.namesakes[_name(student)] < 2
        return bool(theirs) and ours.isdisjoint(theirs)

    def by_name(self, student: Submitter, usable: set[str]) -> Match:
        name = _name(student)
        # A file's stem comes as an id even when it is the student's name.
        ids = [id_ for id_ in student.ids if len(name) < 2 or _words(id_) != name]
        if known := [id_ for id_ in ids if _kind(id_) in usable]:
            return Match((), f"No row has the id {' or '.join(map(repr, known))}.")
        people = tuple(self.with_name.get(name, []))
        if not people:
            return Match((), "No row has this id or name.")
        if len(people) > 1 or self.namesakes[name] > 1:
            return Match(people, f"No id matches, and namesakes share {_rows(people)}.")
        return Match(people, by_name=True)


def _id(text: str) -> str:
    """Leading zeros do not count, because spreadsheets drop them."""
    text = unicodedata.normalize("NFC", text).strip().removeprefix("#").casefold()
    return text.lstrip("0") if text.isdecimal() else text


def _kind(id_: str) -> str:
    if "@" in id_:
        return "email"
    return "number" if re.fullmatch(r"[\d-]+", id_) else "login"


def _name(student: Submitter) -> tuple[str, ...]:
    return _words(student.name or student.key)


def _words(name: str) -> tuple[str, ...]:
    """A name without its order, letter case, accents and punctuation."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return tuple(sorted(re.findall(r"[^\W_]+", plain.casefold())))


def _letters(words: tuple[str, ...]) -> list[str]:
    """Canvas runs a name's words together in its downloads."""
    return sorted("".join(words))


def _rows(people: Sequence[Person]) -> str:
    return " and ".join(f"row {person.row}" for person in people)
