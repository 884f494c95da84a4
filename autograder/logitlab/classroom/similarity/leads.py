"""Join the likenesses of all questions into leads, each about one pair or ring of students."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from logitlab.bank import Bank
from logitlab.classroom.similarity.pairs import MAX_RING, PUBLISHED, Task, alike
from logitlab.classroom.similarity.runs import Piece, marked, runs_of

Work = Mapping[str, Mapping[str, str]]  # by student's key, then by question

WORTH_ADDING, ENOUGH = 0.35, 1.15  # of a pair's likeness on one question, and on all together
MIN_WHOLE = 400  # characters of work that is the same throughout


class Lead(NamedTuple):
    students: list[str]
    questions: list[str]
    is_published: bool  # they are like the model answers, and not just like each other
    strength: float


class Version(NamedTuple):
    student: str
    pieces: list[Piece]


def tasks_of(bank: Bank) -> dict[str, Task]:
    """Every question whose answer leaves room for a style."""
    code = frozenset(run for source in bank.handout_code for run in runs_of(source, False))
    return {
        q.name: Task(q.name, False, q.model_answer, code)
        if q.is_automatic
        else Task(q.name, True, q.model_answer, frozenset(runs_of(q.prompt, True)))
        for q in bank.questions
    }


def leads(
    tasks: Iterable[Task], work: Work, may_share: Callable[[str, str], bool] = str.__eq__
) -> list[Lead]:
    """The strongest first. Two students who `may_share`, as in a group, are no lead."""
    likeness: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for task in tasks:
        answers = {key: own[task.name] for key, own in work.items() if own.get(task.name)}
        for pair, score in alike(task, answers).items():
            if score >= WORTH_ADDING:
                likeness[pair][task.name] = score
    linked = {pair: scores for pair, scores in likeness.items() if sum(scores.values()) >= ENOUGH}
    with_model = {key for first, key in linked if first == PUBLISHED}
    for pair in _same_throughout(work):
        if not with_model.issuperset(pair):
            answered = (name for name, answer in work[pair[0]].items() if answer)
            linked[pair] = dict.fromkeys(answered, 1.0) | linked.get(pair, {})

    scores_in: defaultdict[tuple[bool, object], Counter[str]] = defaultdict(Counter)
    students_in: defaultdict[tuple[bool, object], set[str]] = defaultdict(set)
    pairs = [pair for pair in linked if pair[0] != PUBLISHED and not may_share(*pair)]
    ring_of = _rings(pairs)
    for pair in [*pairs, *((PUBLISHED, key) for key in with_model)]:
        is_published = pair[0] == PUBLISHED
        lead = is_published, tuple(linked[pair]) if is_published else ring_of[pair[0]]
        scores_in[lead] |= Counter(linked[pair])
        students_in[lead].update(key for key in pair if key != PUBLISHED)
    found = [
        Lead(sorted(students_in[lead]), list(scores), lead[0], scores.total())
        for lead, scores in scores_in.items()
    ]
    return sorted(found, key=lambda lead: (-lead.strength, lead.students))


def side_by_side(task: Task, answers: Mapping[str, str]) -> list[Version]:
    """The answers, with what any two of them share marked."""
    counts = Counter(run for answer in answers.values() for run in runs_of(answer, task.is_prose))
    shared = {run for run, count in counts.items() if count > 1} - task.given
    return [Version(key, marked(answer, task.is_prose, shared)) for key, answer in answers.items()]


def _same_throughout(work: Work) -> Iterator[tuple[str, str]]:
    """Pairs whose every answer is the same to the letter, unless that is usual in this class."""
    owners = defaultdict(list)
    for key, own in sorted(work.items()):
        if len(whole := " ".join(" ".join(own.values()).split())) >= MIN_WHOLE:
            owners[whole].append(key)
    rings = [keys for keys in owners.values() if len(keys) > 1]
    if len(rings) == 1 or sum(map(len, rings)) <= max(MAX_RING, len(work) // 4):
        yield from ((first, other) for first, *others in rings for other in others)


def _rings(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    """For each student, one that stands for all who are linked to them."""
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
