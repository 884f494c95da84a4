"""The stress test of a drill: draw it many times, and measure whether it is fair."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from logitlab.authoring.drills import AskedNumber, Drill, Values
from logitlab.authoring.loading import errors_located_in
from logitlab.kit.drills.problem import ConclusionBox, NumberBox, Problem
from logitlab.support.errors import UserError

DRAWS = 1_000
EXPLAINED = 100  # this many of the draws also have their solutions written out
MIN_VARIANTS = 500  # different problems among the draws
MIN_VARIANTS_A_SIDE = 150  # for practice, and again for quizzes
# Limits on the shares in a `StressReport`.
MAX_REDRAWN = 0.5
MAX_GUESS = 0.05
MAX_CONCLUSION = 0.70
MIN_ROUNDED = 0.99
ROUNDED_TO = 3  # decimals


@dataclass
class StressReport:
    """What the draws of one drill showed. Each float is a share of the draws."""

    drill: str
    variants: int = 0  # how many different problems
    redrawn: float = 0  # passed over, since two values collided or the conclusion was close
    best_guess: float = 0  # won by the best fixed number
    commonest_conclusion: float = 0  # 0 if the drill asks for no conclusion
    rounded_passes: float = 0  # still right if each step is rounded, as on paper
    problems: list[str] = field(default_factory=list)  # faults of the drill
    advice: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        figures = [
            f"{self.variants} variants",
            f"{self.redrawn:.0%} redrawn",
            f"best guess {self.best_guess:.1%}",
            f"rounded working {self.rounded_passes:.1%}",
        ]
        if self.commonest_conclusion:
            figures.append(f"commonest conclusion {self.commonest_conclusion:.0%}")
        return ", ".join(figures)


def stress_test(drill: Drill) -> StressReport:
    """Draw the drill `DRAWS` times, and report its figures and each limit that it breaks."""
    report, rng = StressReport(drill.name), Random(f"{drill.name} stress")
    redrawn: Counter[str] = Counter()
    try:
        with errors_located_in(drill.file):
            draws = [drill.sample(rng, redrawn, is_explained=n < EXPLAINED) for n in range(DRAWS)]
            passes = sum(_passes_with_rounding(drill, *draw) for draw in draws)
            report.rounded_passes = passes / DRAWS
    except UserError as error:
        report.problems.append(str(error))
        return report
    problems = [problem for _, problem in draws]
    variants = {problem.digest: problem for problem in problems}
    report.variants = len(variants)
    report.redrawn = redrawn.total() / (DRAWS + redrawn.total())
    # Take the first boxes of all the problems together, and then the second ones.
    for boxes in zip(*(problem.boxes for problem in problems), strict=True):
        if numbers := [box for box in boxes if isinstance(box, NumberBox)]:
            report.best_guess = max(report.best_guess, _share_won_by_best_guess(numbers))
        else:
            report.commonest_conclusion = max(Counter(box.key for box in boxes).values()) / DRAWS
    report.problems += _broken_limits(report, redrawn)
    sides = Counter(problem.side for problem in variants.values())
    on_smaller_side = min(sides["practice"], sides["quiz"])
    if report.variants >= MIN_VARIANTS and on_smaller_side < MIN_VARIANTS_A_SIDE:
        report.problems.append("too few variants are for practice or for quizzes. Vary the numbers")
    if not all(_has_same_keys(problem, variants[problem.digest]) for problem in problems):
        report.problems.append("two draws look the same, but have different keys")
    report.advice += _advice(drill, problems)
    return report


def preview(problem: Problem) -> str:
    """Return a problem as text for its author, with its keys, mistakes and solution."""
    lines = [problem.markdown, ""]
    if problem.plot:
        lines += [f"Plot: {problem.plot.description}", ""]
    for box in problem.boxes:
        lines.append(f"{box.label} ({box.instruction}): {box.shown_key}")
        if isinstance(box, NumberBox):
            lines += [f"  {m.value:.6g} is {m.name}: {m.sentence}" for m in box.mistakes]
    return "\n".join([*lines, "", *problem.solution])


def _broken_limits(report: StressReport, redrawn: Counter[str]) -> Iterator[str]:
    """Yield a sentence for each figure of the report that is outside its limit."""
    if report.variants < MIN_VARIANTS:
        yield f"{DRAWS} draws give {report.variants} variants, and {MIN_VARIANTS} are needed"
    if report.redrawn > MAX_REDRAWN:
        reason = redrawn.most_common(1)[0][0]
        yield f"{report.redrawn:.0%} of the draws cannot be used, most often since {reason}"
    if report.best_guess > MAX_GUESS:
        yield (
            f"one fixed guess wins {report.best_guess:.1%} of the draws, and at most "
            f"{MAX_GUESS:.0%} may. Spread the answers, or narrow the tolerance"
        )
    if report.commonest_conclusion > MAX_CONCLUSION:
        yield (
            f"one conclusion is right in {report.commonest_conclusion:.1%} of the draws, and at "
            f"most {MAX_CONCLUSION:.0%} may"
        )
    if report.rounded_passes < MIN_ROUNDED:
        yield (
            f"working rounded to {ROUNDED_TO} decimals passes {report.rounded_passes:.1%} of the "
            f"draws, and {MIN_ROUNDED:.0%} must. Widen the tolerance, or draw gentler numbers"
        )


def _share_won_by_best_guess(boxes: Sequence[NumberBox]) -> float:
    """Return the largest share of the keys that one number is within the tolerance of."""
    keys = sorted(box.key for box in boxes)
    reach = 2 * boxes[0].tolerance + 2e-9  # the width that one guess covers, with room for rounding
    return max(bisect_right(keys, key + reach) - at for at, key in enumerate(keys)) / len(keys)


def _passes_with_rounding(drill: Drill, drawn: Values, problem: Problem) -> bool:
    """Return whether a student who rounds each step, and the answer as asked, is right."""
    try:
        values = drill.compute_values(drawn, ROUNDED_TO)
    except (ArithmeticError, ValueError):  # a step was rounded to zero
        return False
    for box, name in zip(problem.boxes, ("answer", "second"), strict=False):
        if isinstance(box, ConclusionBox):
            if values[name] != box.key:
                return False
        elif not box.is_near(round(values[name], box.decimals), box.key):
            return False
    return True


def _has_same_keys(one: Problem, other: Problem) -> bool:
    pairs = zip(one.boxes, other.boxes, strict=True)
    return one is other or all(a.shown_key == b.shown_key for a, b in pairs)


def _advice(drill: Drill, problems: Sequence[Problem]) -> Iterator[str]:
    """Yield what would improve the drill: a solution, or mistakes that apply."""
    if not problems[0].solution:
        yield "would teach more with a worked solution"
    for at, asked in enumerate([drill.first, drill.second]):
        if isinstance(asked, AskedNumber):
            boxes = (problem.boxes[at] for problem in problems)
            seen = {m.name for box in boxes if isinstance(box, NumberBox) for m in box.mistakes}
            if not asked.mistakes:
                yield f"would teach more with a known mistake for {asked.label!r}"
            for rule in asked.mistakes:
                if rule.__name__ not in seen:
                    yield f"the mistake {rule.__name__} applies to no draw"
