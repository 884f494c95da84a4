"""Draw a quiz's sheets from the drills of its homework."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from logitlab.assignment import paths
from logitlab.assignment.digests import digest
from logitlab.authoring.drills import Drill, load_drills
from logitlab.kit.drills.problem import Problem
from logitlab.quizzes.numbering import free_prefix, sheet_numbers
from logitlab.quizzes.places import MIN_POOL, Pool, Source, dealt, pools_for
from logitlab.quizzes.stored import Quiz, Sheet
from logitlab.support.errors import UserError

TRIES = 8  # to draw a problem that no sheet has yet, and then a sheet that no other is like


class Drills:
    """The drills of some homework, as they are now."""

    def __init__(self, homework: Sequence[str], own: Path | None) -> None:
        self.homework = list(homework)
        self.by_name: dict[str, Drill] = {}
        self.sources: list[Source] = []
        for name in homework:
            for drill in load_drills(paths.assignment_folder(name, own)):
                self.by_name[drill.name] = drill
                boxes = 2 if drill.second else 1
                self.sources.append(Source(name, drill.name, drill.title, drill.minutes, boxes))


def new_quiz(name: str, drills: Drills, count: int, seed: int, taken: Collection[int]) -> Quiz:
    """A quiz of `count` sheets. `taken` has the prefixes of the course's other quizzes."""
    for homework in drills.homework:
        if not any(source.homework == homework for source in drills.sources):
            raise UserError(f"{homework} has no drills. docs/drills.md says how to write them.")
    if not (pools := pools_for(drills.sources)):
        raise UserError(
            f"A quiz needs at least {MIN_POOL} drills that take the same `minutes`, so that "
            "neighbours get different problems. Add homework, or write more drills."
        )
    drawn = list(islice(_sheets(pools, drills.by_name, f"{seed} {name}", []), count))
    # Other problems get other numbers, so that an old printout cannot pass for a new one.
    content = digest(*(problem.digest for problems in drawn for problem in problems))
    numbers = sheet_numbers(free_prefix(int(content, 16), taken))
    return Quiz(name, drills.homework, pools, [list(map(Sheet, numbers, drawn))])


def with_make_up(quiz: Quiz, drills: Drills, count: int, seed: int) -> Quiz:
    """The quiz with `count` more sheets, which have the same places and new problems."""
    pools = [_still_usable(pool, drills) for pool in quiz.pools]
    sitting = f"{seed} {quiz.name} make-up {len(quiz.sittings)}"
    drawn = islice(_sheets(pools, drills.by_name, sitting, quiz.sheets.values()), count)
    numbers = islice(sheet_numbers(quiz.prefix), len(quiz.sheets), None)
    return replace(quiz, sittings=[*quiz.sittings, list(map(Sheet, numbers, drawn))])


def _still_usable(pool: Pool, drills: Drills) -> Pool:
    """Without the drills that are gone, or that no longer have the same size."""
    present = {(source.drill, source.minutes, source.boxes) for source in drills.sources}
    usable = [s for s in pool.sources if (s.drill, s.minutes, s.boxes) in present]
    if len(usable) < max(MIN_POOL, pool.places):
        lost = ", ".join(source.drill for source in pool.sources if source not in usable)
        raise UserError(
            f"A make-up would not be as hard as the quiz, since these drills are gone or have "
            f"other boxes or minutes: {lost}. Restore them, or make a quiz with another name."
        )
    return Pool(usable, pool.places)


def _sheets(
    pools: Sequence[Pool], drills: Mapping[str, Drill], seed: str, earlier: Collection[Sheet]
) -> Iterator[list[Problem]]:
    """The problems of one sheet after another. No two sheets are the same."""
    rng = random.Random(seed)
    pages = {frozenset(problem.digest for problem in sheet.problems) for sheet in earlier}
    used = {one for page in pages for one in page}

    def problem_of(source: Source) -> Problem:
        for _ in range(TRIES):
            problem = drills[source.drill].problem(rng.getrandbits(128), "quiz")
            if problem.digest not in used:
                break
        used.add(problem.digest)
        return problem

    for hands in zip(*(dealt(pool, rng) for pool in pools), strict=True):
        for _ in range(TRIES):
            problems = [problem_of(source) for hand in hands for source in hand]
            if (page := frozenset(problem.digest for problem in problems)) not in pages:
                break
        else:
            raise UserError(f"These drills vary too little for over {len(pages)} different sheets.")
        pages.add(page)
        yield problems
