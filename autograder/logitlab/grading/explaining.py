"""Once every score is settled, look for the causes of the failures that no known mistake names."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from logitlab.grading.second_looks import LaterRuns
from logitlab.kit.causes.explaining import can_be_explained, explain_failure, suite_for_explaining
from logitlab.kit.judging.results import ExerciseResult
from logitlab.kit.judging.suites import SuiteJudge
from logitlab.kit.running.run import FunctionRunner
from logitlab.kit.suites.verdict import find_failure


def explain_all(
    results: dict[str, ExerciseResult],
    judges: Mapping[str, SuiteJudge],
    needing_public_cause: Collection[str],
    later: LaterRuns,
) -> None:
    """Add a cause to each failure in `results`, where one can be found.

    Answers that need the same model answers in place share one run. Those `needing_public_cause`
    also get a cause for their public failure, from the public cases alone.
    """
    groups: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, judge in judges.items():
        failures = results[name].failure, results[name].public_failure
        if judge.can_repeat_at_end and any(map(can_be_explained, failures)):
            groups[tuple(judge.followed_through)].append(name)
    for replaced, names in groups.items():
        with later.at_end_again(names, replaced) as run:
            run.go_to(len(run.job.steps))
            # The public failures come first, before the child has seen a hidden case.
            for name in (name for name in names if name in needing_public_cause):
                trial, failure = judges[name].public_trial, results[name].public_failure
                if failure and failure == find_failure(trial):
                    bench = FunctionRunner(run, suite_for_explaining(trial))
                    failure = explain_failure(failure, trial, judges[name].own_code, bench)
                    results[name] = replace(results[name], public_failure=failure)
            for name in names:
                if failure := results[name].failure:
                    trial, code = judges[name].trial, judges[name].own_code
                    bench = FunctionRunner(run, suite_for_explaining(trial))
                    failure = explain_failure(
                        failure, trial, code, bench, has_model_answer=bool(replaced)
                    )
                    results[name] = replace(results[name], failure=failure)
