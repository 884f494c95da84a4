"""Have otter run one test. A child gets only this function's text, so it imports for itself."""

from typing import Any


def run_otters_test(
    code: str, ok_format: bool, namespace: dict[str, object] | None = None
) -> object:
    """Run a test, and return True if it passes, or else lines that say what was wrong.

    `code` is a doctest if `ok_format`, and otherwise defines a test function. Any error but a
    failed `assert` is raised.
    """
    import doctest
    import traceback
    from unittest.mock import patch

    from IPython.core.getipython import get_ipython
    from otter.test_files import test_case
    from otter.test_files.ok_test import run_doctest

    shell: Any = get_ipython()
    namespace = shell.user_ns if namespace is None else namespace
    if not ok_format:
        defined: dict[str, Any] = {}
        exec(compile(code, "<test>", "exec"), defined)
        try:
            test_case()(defined.popitem()[1]).call_func(namespace)
        except AssertionError as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = [frame.lineno or 1 for frame in frames if frame.filename == "<test>"][-1]
            return [code.split("\n")[line - 1].strip(), *f"{str(error) or 'is false'}".split("\n")]
        return True
    faults: list[Any] = []

    def note_fault(runner: object, out: object, test: object, example: "Any", got: "Any") -> None:
        if not isinstance(got, str) and not isinstance(got[1], Exception):
            raise got[1]  # doctest would swallow `OutOfTime`
        faults.append((example, got if isinstance(got, str) else got[1]))

    hooks: Any = dict.fromkeys(["report_failure", "report_unexpected_exception"], note_fault)
    with patch.multiple(doctest.DocTestRunner, **hooks):
        if run_doctest("test", code, namespace)[0]:
            return True
    example, got = faults[0]
    if isinstance(got, str):
        got = f"yours     {got.rstrip() or 'nothing'}\nexpected  {example.want or 'nothing'}"
    elif not isinstance(got, AssertionError):
        raise got
    return f"{example.source}{str(got) or 'is false'}".rstrip().split("\n")
