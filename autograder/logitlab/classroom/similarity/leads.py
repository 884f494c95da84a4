"""Join the likenesses of all questions into leads, each about a pair or a ring of students.

A ring is a set of students who are linked through pairs that are alike.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from logitlab.assignment.bank import Bank
from logitlab.classroom.similarity.candidates import Pair
from logitlab.classroom.similarity.pairs import (
    LEAD_THRESHOLD,
    MAX_RING,
    Answers,
    Pairs,
    Task,
    long_likeness,
)
from logitlab.classroom.similarity.runs import Piece, mark_shared, runs_of, without_pictures

Work = Mapping[str, Mapping[str, str]]  # by student's key, then by question
Likeness = dict[str, float]  # by question

PUBLISHED = ""  # stands for the published answers, in place of a student's key

MIN_QUESTION_LIKENESS = 0.35  # a lower likeness on one question adds nothing to a lead
MIN_WHOLE = 400  # the fewest characters of wholly identical work that make a lead


class Lead(NamedTuple):
    """Students whose answers to these questions are unusually alike, for a person to look at."""

    students: list[str]
    questions: list[str]
    is_published: bool  # they are like the model answers, and not just like each other
    strength: float  # the sum of its likenesses over the questions


class Version(NamedTuple):
    """One student's answer, with the shared pieces marked."""

    student: str
    pieces: list[Piece]


def tasks_of(bank: Bank) -> dict[str, Task]:
    """Return a task for each of the bank's questions, by name."""
    handout_runs = frozenset(
        run for source in bank.handout_code for run in runs_of(source, is_prose=False)
    )
    tasks = {}
    for question in bank.questions:
        is_prose = not question.is_automatic
        given = runs_of(question.prompt, is_prose=True) if is_prose else handout_runs
        tasks[question.name] = Task(question.name, is_prose, question.model_answer, given)
    return tasks


def find_leads(
    tasks: Collection[Task], work: Work, may_share: Callable[[str, str], bool] = str.__eq__
) -> list[Lead]:
    """Find the leads in a class's work, the strongest first.

    Two students who `may_share`, as partners in a group do, make no lead.
    """
    questions = [
        Answers(task, {key: own[task.name] for key, own in work.items() if own.get(task.name)})
        for task in tasks
    ]
    copiers = {key: like for key in work if (like := _like_published(questions, key))}
    linked = _like_each_other(questions, copiers)
    # Wholly identical work is a lead on every question, unless it is only the published answers.
    for pair in _identical_pairs(work):
        has_own_work = any(q.runs.get(pair[0], frozenset()) - q.published for q in questions)
        if has_own_work or pair[0] not in copiers:
            answered = (name for name, answer in work[pair[0]].items() if answer)
            found_so_far = linked.get(pair, {})
            linked[pair] = {name: max(found_so_far.get(name, 0), 1) for name in answered}

    pairs = [pair for pair in linked if not may_share(*pair)]
    ring_of = _ring_of_each(pairs)
    rings: defaultdict[str, dict[Pair, Likeness]] = defaultdict(dict)
    for pair in pairs:
        rings[ring_of[pair[0]]][pair] = linked[pair]
    # Students who are like the published answers on the same questions make one lead.
    by_questions: defaultdict[frozenset[str], dict[Pair, Likeness]] = defaultdict(dict)
    for key, likeness in copiers.items():
        by_questions[frozenset(likeness)][PUBLISHED, key] = likeness
    found = [_lead(tasks, links) for links in [*rings.values(), *by_questions.values()]]
    return sorted(found, key=lambda lead: (-lead.strength, lead.students))


def side_by_side(task: Task, answers: Mapping[str, str]) -> list[Version]:
    """Return the answers, with what any two of them share marked."""
    counts = Counter(run for answer in answers.values() for run in runs_of(answer, task.is_prose))
    shared = {run for run, count in counts.items() if count > 1} - task.given
    return [
        Version(key, mark_shared(answer, task.is_prose, shared)) for key, answer in answers.items()
    ]


def _if_lead(likeness: Likeness) -> Likeness:
    """Return the likenesses that count if together they make a lead, and else none."""
    counted = {name: score for name, score in likeness.items() if score >= MIN_QUESTION_LIKENESS}
    return counted if sum(counted.values()) >= LEAD_THRESHOLD else {}


def _like_published(questions: Sequence[Answers], key: str) -> Likeness:
    """Return a student's likeness to the published answers, if it makes a lead, and else none."""
    answered = [question for question in questions if key in question.runs]
    found = _if_lead({q.task.name: q.like_published(key) for q in answered})
    # Anyone may write one short function as the model does, but not all of them.
    code = [question for question in questions if not question.task.is_prose]
    own = frozenset[int]().union(*(question.runs.get(key, ()) for question in code))
    model = frozenset[int]().union(*(question.published for question in code))
    if together := long_likeness(own, model, is_prose=False):
        for question in code:
            if shared := question.runs.get(key, frozenset()) & question.published:
                name, share = question.task.name, len(shared) / len(own & model)
                found[name] = max(found.get(name, 0), together * share)
    return found


def _like_each_other(
    questions: Sequence[Answers], copiers: Mapping[str, Likeness]
) -> dict[Pair, Likeness]:
    """Return the pairs that are alike enough for a lead, with their likeness on each question.

    A pair that stands out on any question is compared on them all.
    """
    compared = {
        q.task.name: Pairs(q, {key for key in copiers if q.task.name in copiers[key]})
        for q in questions
    }
    suspects = {
        pair
        for pairs in compared.values()
        for pair in pairs.candidates
        if pairs.likeness(*pair) >= MIN_QUESTION_LIKENESS
    }
    found = {
        pair: _if_lead({name: pairs.likeness(*pair) for name, pairs in compared.items()})
        for pair in suspects
    }
    return {pair: likeness for pair, likeness in found.items() if likeness}


def _lead(tasks: Iterable[Task], links: Mapping[Pair, Likeness]) -> Lead:
    """Make one lead of linked pairs. On each question, it is as strong as its strongest pair."""
    keys = {key for pair in links for key in pair}
    strongest = {t.name: max(likeness.get(t.name, 0) for likeness in links.values()) for t in tasks}
    questions = [name for name in strongest if strongest[name]]
    return Lead(sorted(keys - {PUBLISHED}), questions, PUBLISHED in keys, sum(strongest.values()))


def _identical_pairs(work: Work) -> Iterator[Pair]:
    """Yield pairs whose every answer is the same to the letter, unless that is usual here."""
    owners = defaultdict(list)
    for key, own in sorted(work.items()):
        texts = map(without_pictures, own.values())
        if len(whole := " ".join(" ".join(texts).split())) >= MIN_WHOLE:
            owners[whole].append(key)
    rings = [keys for keys in owners.values() if len(keys) > 1]
    if len(rings) == 1 or sum(map(len, rings)) <= max(MAX_RING, len(work) // 4):
        yield from ((first, other) for first, *others in rings for other in others)


def _ring_of_each(pairs: Sequence[Pair]) -> dict[str, str]:
    """Return for each student the key of one who stands for their whole ring."""
    neighbours = defaultdict(list)
    for first, second in pairs:
        neighbours[first].append(second)
        neighbours[second].append(first)
    ring_of: dict[str, str] = {}
    for start in neighbours:
        pending = [start]
        while pending:
            if (key := pending.pop()) not in ring_of:
                ring_of[key] = start
                pending += neighbours[key]
    return ring_of
