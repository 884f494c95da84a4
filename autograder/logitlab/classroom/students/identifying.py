"""Match a class's uploads and export rows to people. In doubt, an upload is matched to nobody."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from logitlab.classroom.storage.state import StoredRow
from logitlab.course.people import (
    BRIGHTSPACE,
    CANVAS,
    KEY,
    MOODLE,
    SCHOOL,
    Id,
    Person,
    Roster,
    fold_id,
    name_letters,
    name_words,
    names_share_no_word,
)
from logitlab.intake.submission import UploadLabel
from logitlab.intake.uploads import safe_key, student_key
from logitlab.policy.settings import StudentSettings
from logitlab.sheets import ExportRow
from logitlab.sheets.table import fold_title
from logitlab.support.errors import UserError

# Issuers of internal ids, which tie a person to an upload's key and to a row's index in a class.
_UPLOAD, _ROW = "upload", "row"


@dataclass(frozen=True)
class Match:
    """How an upload fits the students whom an export lists."""

    people: tuple[Person, ...] = ()  # exactly one, unless there is a problem
    problem: str = ""  # why the upload is matched to nobody, or ""
    is_by_name: bool = False  # only the name fits, and no id
    is_conflict: bool = False  # its id is somebody's, but its name says otherwise


class ClassPeople:
    """Who is who in one class. Building it adds the class's rows and uploads to the roster.

    `scope` marks the ids that hold in this class only. With `uses_names=False`, a match by name
    alone does not join an upload to a student.
    """

    def __init__(
        self,
        roster: Roster,
        scope: str,
        rows: Sequence[StoredRow],
        uploads: Sequence[UploadLabel],
        *,
        uses_names: bool = True,
    ) -> None:
        self.roster, self.scope, self._rows, self._uses_names = roster, scope, rows, uses_names
        listed: dict[Person, ExportRow] = {}
        for at, row in enumerate(stored.row for stored in rows):
            person = roster.add(replace(row.person, ids=self._scoped(row.person.ids)), listed)
            roster.enrol_as(person, row.person.name)
            keys = Id(KEY, row_key(row), scope), Id(KEY, row_key(row))
            roster.add_ids(person, Id(_ROW, str(at), scope), *keys)
            listed[person] = row
        matcher = _Matcher(self, listed, uploads)
        self.matches = {upload.key: matcher.match(upload) for upload in uploads}  # by key
        placed: set[Person] = set()
        for upload in uploads:
            placed.add(self._add_uploader(upload, placed))

    def resolve(self, typed: str) -> list[Person]:
        """Return everyone whom this key or id may mean in this class."""
        return self.roster.resolve(typed, self.scope)

    def uploader(self, key: str) -> Person:
        """Return the person whom the upload with that key is named after."""
        return self.roster.with_any_id(Id(_UPLOAD, key, self.scope))[0]

    def uploads_of(self, person: Person) -> list[str]:
        """Return the keys of the uploads that are named after this person."""
        return [i.text for i in person.ids if (i.issuer, i.scope) == (_UPLOAD, self.scope)]

    def row_of(self, person: Person) -> StoredRow | None:
        """Return the person's row in this class's exports, if they have one."""
        ids = (i for i in person.ids if (i.issuer, i.scope) == (_ROW, self.scope))
        return next((self._rows[int(id_.text)] for id_ in ids), None)

    def listed(self) -> list[tuple[Person, StoredRow]]:
        """Return everyone whom this class's exports list, each with their row."""
        ids = (Id(_ROW, str(at), self.scope) for at in range(len(self._rows)))
        return [
            (self.roster.with_any_id(i)[0], row) for i, row in zip(ids, self._rows, strict=True)
        ]

    def with_any_id(self, id_: Id) -> list[Person]:
        """Return those with this id, which is given as a class stores it: without a scope."""
        return self.roster.with_any_id(*self._scoped([id_]))

    def with_ids_of(self, upload: UploadLabel) -> list[Person]:
        """Return everyone who has an id that the upload's name shows."""
        lms_ids = [id_ for id_ in self.ids_of(upload) if id_.issuer != SCHOOL]
        found = self.roster.with_any_id(*lms_ids)
        # Unless the upload and the export share an LMS's numbering, the ids may be of any kind.
        is_other_export = (
            bool(self._rows) and self._rows[0].row.person.ids[0].issuer != upload.system
        )
        if upload.system not in (CANVAS, MOODLE) or is_other_export:
            for text in upload.ids:
                found += self.roster.resolve(text, self.scope, by_name=False)
        return list(dict.fromkeys(found))

    def ids_of(self, upload: UploadLabel) -> list[Id]:
        """Return the ids that the upload's name shows, each with its issuer."""
        issuer = upload.system if upload.system in (CANVAS, MOODLE) else SCHOOL
        ids = [Id(issuer, text) for text in upload.ids]
        if upload.system == BRIGHTSPACE and upload.return_to:
            user_number = upload.return_to[0].partition("-")[0]  # it starts the folder's name
            ids.append(Id(BRIGHTSPACE, user_number))
        return self._scoped(ids)

    def apply_same_as(self, students: Mapping[str, StudentSettings]) -> None:
        """Make one person of each student of course.toml and the ids in their `same_as`."""
        for typed, settings in students.items():
            if not settings.same_as:
                continue
            names = typed, *settings.same_as
            found = dict.fromkeys(person for name in names for person in self._at_most_one(name))
            person = next(iter(found), None) or self.roster.add_new(Person("", []))
            for other in found:
                self.roster.join(person, other)
            self.roster.add_ids(person, *(Id(SCHOOL, name) for name in names))

    def _at_most_one(self, typed: str) -> list[Person]:
        if len(found := self.resolve(typed)) > 1:
            raise UserError(
                ambiguous_name_message(typed, "[students]", [person.label for person in found])
            )
        return found

    def _scoped(self, ids: Iterable[Id]) -> list[Id]:
        """Return the ids, with this class's scope on those that hold in one class only."""
        return [i._replace(scope=self.scope) if i.issuer in (MOODLE, KEY) else i for i in ids]

    def _add_uploader(self, upload: UploadLabel, placed: set[Person]) -> Person:
        """Find or add the person behind an upload, and give them its key.

        `placed` has the people behind the earlier uploads.
        """
        match, ids = self.matches[upload.key], self.ids_of(upload)
        if match.problem or (match.is_by_name and not self._uses_names):
            # Two files in one folder are two students, even if they are called 0123 and 123.
            others = match.people or (placed if upload.is_named_by_file_only else ())
            person = self.roster.add(
                Person("" if upload.is_named_by_file_only else upload.name, ids), others
            )
        else:
            person = match.people[0]
            for known in self.roster.with_any_id(*ids):
                if not known.is_enrolled and self.roster.can_join(person, known):
                    self.roster.join(person, known)
            if match.is_by_name or not upload.is_named_by_file_only:
                fitting = [id_ for id_ in ids if self.roster.can_join(person, Person("", [id_]))]
                self.roster.add_ids(person, *fitting)
        keys = [Id(_UPLOAD, upload.key, self.scope), Id(KEY, upload.key, self.scope)]
        self.roster.add_ids(person, *keys, Id(KEY, upload.key))
        return person


def row_key(row: ExportRow) -> str:
    """Return the key of a student who has no upload of their own, made from their row."""
    return safe_key(student_key(row.person.name, row.id))


def ambiguous_name_message(typed: str, place: str, labels: Sequence[str]) -> str:
    """Return the error message for a name that fits several students."""
    return (
        f"{typed!r} in {place} fits {len(labels)} students, among them {labels[0]} and "
        f"{labels[1]}. Use a key or id that only one has."
    )


class _Matcher:
    """Finds an upload's student among those whom any export of the course has listed."""

    def __init__(
        self,
        people: ClassPeople,
        listed: Mapping[Person, ExportRow],
        uploads: Sequence[UploadLabel],
    ) -> None:
        self.people, self.listed = people, listed
        enrolled = [person for person in people.roster.people if person.is_enrolled]
        self.namesakes = Counter(map(_name_words_of, uploads))  # how many uploads have each name
        self.has_teams = any(row.group for row in listed.values())
        self.id_kinds = {  # the kinds of id that the exports have
            _id_kind(i.text) for p in enrolled for i in p.ids if i.issuer in (SCHOOL, CANVAS)
        }
        # A Canvas quiz joins name and id, so a name's last digits may have been read as the id's.
        self.by_name_and_id = {
            fold_title(person.name + id_.text): person
            for person in enrolled
            for id_ in person.ids
            if id_.issuer == CANVAS
        }
        self.fitting_people = {  # by key, the enrolled students who have one of the upload's ids
            upload.key: [person for person in people.with_ids_of(upload) if person.is_enrolled]
            for upload in uploads
        }
        self.accounted_for = {  # students for whom an upload has both their id and their name
            person
            for upload in uploads
            for person in self.fitting_people[upload.key]
            if name_words(person.name) == _name_words_of(upload)
        }
        self.most_ids_fit = 2 * sum(map(bool, self.fitting_people.values())) > len(uploads)

    def match(self, upload: UploadLabel) -> Match:
        """Match an upload by its ids if any fits, and else by its name."""
        if joined := self.by_name_and_id.get(fold_title(upload.key)):
            return Match((joined,))
        return (
            self._match_by_id(upload)
            if self.fitting_people[upload.key]
            else self._match_by_name(upload)
        )

    def _match_by_id(self, upload: UploadLabel) -> Match:
        """Match an upload whose id is a student's, unless its name points to somebody else."""
        fitting_people = tuple(self.fitting_people[upload.key])
        if len(fitting_people) > 1:
            # One number may be in two columns: a Canvas ID, and another student's SIS ID.
            agreeing = tuple(
                p for p in fitting_people if name_letters(p.name) == name_letters(upload.name)
            )
            if len(agreeing) == 1:
                return Match(agreeing)
            return Match(fitting_people, f"The ids fit {_labels(fitting_people)}.")
        named = [p for p in self.people.roster.named(upload.name) if p in self.listed]
        if fitting_people[0] not in named and (
            others := [p for p in named if p not in self.accounted_for]
        ):
            problem = f"The id fits {_labels(fitting_people)}, but the name {_labels(others)}."
            return Match((*fitting_people, *others), problem, is_conflict=True)
        if self._is_coincidence(upload, fitting_people[0]):
            problem = f"The id fits {_labels(fitting_people)}, who has quite another name."
            return Match(fitting_people, problem, is_conflict=not self.has_teams)
        return Match(fitting_people)

    def _is_coincidence(self, upload: UploadLabel, person: Person) -> bool:
        """Return whether the names suggest that the upload has this person's id only by chance.

        The number of a Moodle group or a Brightspace folder may also be somebody's id.
        """
        if upload.system not in (MOODLE, BRIGHTSPACE) or not "".join(upload.ids).isdecimal():
            return False
        if (words := name_words(person.name)) and set(words) <= set(_name_words_of(upload)):
            return False
        row = self.listed.get(person)
        if row and row.alias and self.has_teams:
            return True
        if (
            row
            and row.alias
            and (not row.person.name or self.namesakes[_name_words_of(upload)] > 1)
        ):
            # Under blind marking, all uploads have one name.
            return (
                fold_title(upload.name) != fold_title(row.alias)
                and self.namesakes[_name_words_of(upload)] < 2
            )
        is_blind = row is not None and fold_title(upload.name) == fold_title(row.alias)
        return names_share_no_word(upload.name, person.name) and not is_blind

    def _match_by_name(self, upload: UploadLabel) -> Match:
        """Match by name an upload whose ids fit nobody.

        If it has an id of a kind that the exports hold, its student is not listed, so no name is
        tried.
        """
        name = _name_words_of(upload)
        # A file's stem comes as an id even when it is the student's name.
        ids = [text for text in upload.ids if len(name) < 2 or name_words(text) != name]
        if upload.system == BRIGHTSPACE and not self.most_ids_fit:
            ids = [text for text in ids if _id_kind(text) != "number"]
        if upload.system == MOODLE or any(_id_kind(text) in self.id_kinds for text in ids):
            listed = " or ".join(map(repr, upload.ids or [upload.key]))
            return Match((), f"No row has the id {listed}.")
        named = tuple(self.people.roster.named(upload.name or upload.key))
        if not named:
            return Match((), "No row has this id or name.")
        if len(named) > 1 or self.namesakes[name] > 1:
            return Match(named, f"No id matches, and namesakes share {_labels(named)}.")
        return Match(named, is_by_name=True)


def _id_kind(text: str) -> str:
    """Return the kind of an id: "email", "number" or "login"."""
    if "@" in text:
        return "email"
    return "number" if re.fullmatch(r"[\d-]+", fold_id(text)) else "login"


def _name_words_of(upload: UploadLabel) -> tuple[str, ...]:
    return name_words(upload.name or upload.key)


def _labels(people: Iterable[Person]) -> str:
    return " and ".join(person.label for person in people)
