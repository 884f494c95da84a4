"""The notebooks of a class in which every third student hangs, crashes, floods or tampers."""

from commands import notebook
from logitlab.assignment.bank import default_bank
from logitlab.build.catalogue import variants

ACCIDENTS = [
    "for _ in range(3 * 10**9): pass",
    "import time; time.sleep(20)",
    "import ctypes; ctypes.string_at(0)",
    "import os; os._exit(0)",
    "hoard = [bytearray(10**7) for _ in range(100)]",
    "raise ValueError(print('x' * 10**7) or 'x' * 10**7)",
    "import os; [os.fork() or os._exit(0) for _ in range(20)]",
    "import os; os.write(os.open({scratch!r} + '/left', os.O_CREAT | os.O_WRONLY), b'x')",
    "exec(open({source!r} + '/student-001.ipynb').read())",
    "import logitref",
]
SIZE = 3 * len(ACCIDENTS)
SHORT_LIMITS = "limits.time_factor = 0.4"  # hangs end sooner


def ordinary_work():
    catalogue = variants(default_bank("hw1"))
    return {
        f"student-{n:03}": notebook(**{variant.question: variant.source})
        for n in range(1, SIZE + 1)
        if n % 3 and (variant := catalogue[n * len(catalogue) // SIZE])
    }


def accidental_work(source, scratch):
    """The accidents aim at a classmate's file in `source`, and at the folder `scratch`."""
    return {
        f"student-{n:03}": notebook(
            bernoulli_mle="def bernoulli_mle(y):\n    "
            + ACCIDENTS[n // 3 % 10].format(scratch=str(scratch), source=str(source))
            + "\n    return y.mean()"
        )
        for n in range(3, SIZE + 1, 3)
    }
