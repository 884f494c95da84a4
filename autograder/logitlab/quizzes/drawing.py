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
from logitlab.quizzes.places import MIN_POOL, Pool, Source, drills_for_sheets, pools_for
from logitlab.quizzes.stored import Quiz, Sheet
from logitlab.support.errors import UserError

TRIES = 8  # to draw a problem that no sheet has yet, and then a sheet that no other is like


class Drills:
    """The drills of the homework that a quiz covers, loaded from the assignments' folders."""

    def __init__(self, homework: Sequence[str], own: Path | None) -> None:
        """Load the drills. `own` is the folder of the instructor's own assignments, if any."""
        self.homework = list(homework)
        self.by_name: dict[str, Drill] = {}
        self.sources: list[Source] = []
        for name in homework:
            for drill in load_drills(paths.assignment_folder(name, own)):
                self.by_name[drill.name] = drill
                boxes = 2 if drill.second else 1
                self.sources.append(Source(name, drill.name, drill.title, drill.minutes, boxes))


def new_quiz(name: str, drills: Drills, count: int, seed: int, taken: Collection[int]) -> Quiz:
    """Draw a quiz of `count` sheets. `taken` has the prefixes of the course's other quizzes."""
    for homework in drills.homework:
        if not any(source.homework == homework for source in drills.sources):
            raise UserError(f"{homework} has no drills. docs/drills.md says how to write them.")
    if not (pools := pools_for(drills.sources)):
        raise UserError(
            f"A quiz needs at least {MIN_POOL} drills that take the same `minutes`, so that "
            "neighbours get different problems. Add homework, or write more drills."
        )
    drawn = list(islice(_draw_sheets(pools, drills.by_name, f"{seed} {name}", []), count))
    # Other problems get other numbers, so that an old printout cannot pass for a new one.
    content = digest(*(problem.digest for problems in drawn for problem in problems))
    numbers = sheet_numbers(free_prefix(int(content, 16), taken))
    return Quiz(name, drills.homework, pools, [list(map(Sheet, numbers, drawn))])


def with_make_up(quiz: Quiz, drills: Drills, count: int, seed: int) -> Quiz:
    """Return the quiz with a new sitting of `count` sheets, drawn for the same places."""
    pools = [_without_changed_drills(pool, drills) for pool in quiz.pools]
    sitting = f"{seed} {quiz.name} make-up {len(quiz.sittings)}"
    drawn = islice(_draw_sheets(pools, drills.by_name, sitting, quiz.sheets.values()), count)
    numbers = islice(sheet_numbers(quiz.prefix), len(quiz.sheets), None)
    return replace(quiz, sittings=[*quiz.sittings, list(map(Sheet, numbers, drawn))])


def _without_changed_drills(pool: Pool, drills: Drills) -> Pool:
    """Return the pool without the drills that are gone, or whose minutes or boxes changed.

    Refuses a pool that is left with too few.
    """
    present = {(source.drill, source.minutes, source.boxes) for source in drills.sources}
    usable = [s for s in pool.sources if (s.drill, s.minutes, s.boxes) in present]
    if len(usable) < max(MIN_POOL, pool.places):
        lost = ", ".join(source.drill for source in pool.sources if source not in usable)
        raise UserError(
            f"A make-up would not be as hard as the quiz, since these drills are gone or have "
            f"other boxes or minutes: {lost}. Restore them, or make a quiz with another name."
        )
    return Pool(usable, pool.places)


def _draw_sheets(
    pools: Sequence[Pool], drills: Mapping[str, Drill], seed: str, earlier: Collection[Sheet]
) -> Iterator[list[Problem]]:
    """Yield the problems of one sheet after another. No sheet repeats a new or `earlier` one."""
    rng = random.Random(seed)
    used_sheets = {_digests(sheet.problems) for sheet in earlier}
    used_problems = {problem for sheet in used_sheets for problem in sheet}

    def draw_problem(source: Source) -> Problem:
        """Draw a problem that no sheet has yet, or after `TRIES` settle for a repeat."""
        for _ in range(TRIES):
            problem = drills[source.drill].problem(rng.getrandbits(128), "quiz")
            if problem.digest not in used_problems:
                break
        used_problems.add(problem.digest)
        return problem

    for sources_by_pool in zip(*(drills_for_sheets(pool, rng) for pool in pools), strict=True):
        for _ in range(TRIES):
            problems = [draw_problem(source) for sources in sources_by_pool for source in sources]
            if _digests(problems) not in used_sheets:
                break
        else:
            raise UserError(
                f"These drills vary too little for over {len(used_sheets)} different sheets."
            )
        used_sheets.add(_digests(problems))
        yield problems


def _digests(problems: Sequence[Problem]) -> frozenset[str]:
    return frozenset(problem.digest for problem in problems)
