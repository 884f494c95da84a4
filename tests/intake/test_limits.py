"""Each limit, in a process whose memory is too small for the input to be taken in whole."""

import json
import struct
import subprocess
import sys

import pytest

from lms_downloads import notebook, save_folder, zipped
from logitlab.intake import find_uploads
from logitlab.support.errors import UserError

MB = 1_000_000
CODE = "def sigmoid(z):\n    return z\n"
READER = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (300_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30,) * 2)
from logitlab.intake import find_uploads, read_upload
uploads = find_uploads(pathlib.Path(sys.argv[1]), "hw1").uploads
results = {u.student.key: read_upload(u, "hw1", {"hw1": ["sigmoid"]}) for u in uploads}
print(json.dumps({key: getattr(result, "reason", "read") for key, result in results.items()}))
"""


def claiming(size, data):
    """Return the zip `data`, of one file, with its directory changed to state this size."""
    at = data.rindex(b"PK\x01\x02") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


def with_entries(count, name="a"):
    """Return a zip with that many entries. Repeating one record is quicker than writing files."""
    data = zipped({name: b""})
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    directory = data[start:end] * count
    closing = data[end : end + 12] + struct.pack("<IIH", len(directory), start, 0)
    return data[:start] + directory + closing


def nested(depth):
    data = zipped({"hw1.py": CODE})
    return data if depth == 1 else zipped({"inner.zip": nested(depth - 1)})


def with_output(output):
    return notebook(CODE).replace(b'"outputs": []', b'"outputs": [' + output + b"]")


CASES = {
    "plots.ipynb": (lambda: with_output(b'"' + b"A" * 40 * MB + b'"'), "read"),
    "three-zips.zip": (lambda: nested(3), "read"),
    "four-zips.zip": (lambda: nested(4), "limit of 3 zips"),
    "expands.zip": (lambda: claiming(501 * MB, nested(1)), "limit of 500 MB"),
    "member.zip": (lambda: claiming(101 * MB, nested(1)), "limit of 100 MB"),
    "understated.zip": (lambda: claiming(9, zipped({"a.py": bytes(5 * MB)})), "damaged"),
    "entries.zip": (lambda: with_entries(600_000), "limit of 200,000 files"),
    "hidden.zip": (lambda: with_entries(200_001, ".venv/a"), "limit of 200,000 files"),
    "hidden-in-parts.zip": (
        lambda: zipped({"a.zip": with_entries(9, ".a"), "b.zip": with_entries(199_999, ".a")}),
        "b.zip is over the limit of 200,000 files",
    ),
    "packed-twice.zip": (lambda: claiming(400 * MB, nested(2)), "limit of 100 MB"),
    "few-more.zip": (lambda: with_entries(10_001), "limit of 10,000 files"),
    "scripts.zip": (lambda: zipped({f"{n}.py": CODE for n in range(201)}), "200 code files"),
    "all-code.zip": (lambda: zipped({f"{n}.py": "#" * MB for n in range(6)}), "5,000,000 char"),
    "script.py": (lambda: b"#" * (MB + 1), "1,000,000 characters"),
    "cell.ipynb": (lambda: notebook("#" * (MB + 1)), "1,000,000 characters"),
    "lines.py": (lambda: b"!ls\n" * 30_001, "30,000 lines"),
    "cells.ipynb": (lambda: notebook(*[""] * 5001), "5,000 cells"),
    "values.ipynb": (lambda: with_output(b"[]," * 6 * MB + b"NaN"), "JSON values"),
    "source.ipynb": (lambda: notebook("x").replace(b'"x"', b'"xy",' * 6 * MB + b'""'), "JSON val"),
    "deep.ipynb": (lambda: with_output(b"[" * 200_000 + b"]" * 200_000), "nested too deeply"),
}


@pytest.fixture(scope="module")
def reasons(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, (build, _) in CASES.items():
        (folder / name).write_bytes(build())
    for name in ("sparse.ipynb", "huge.zip"):
        with (folder / name).open("wb") as file:
            file.truncate(2000 * MB)
    with (folder / "large.zip").open("wb") as file:  # a zip may have anything before it
        file.seek(900 * MB)
        file.write(nested(1))
    done = subprocess.run([sys.executable, "-c", READER, folder], capture_output=True, check=True)
    for path in folder.iterdir():
        path.unlink()
    return json.loads(done.stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_AS is enforced only on Linux")
@pytest.mark.parametrize(
    ("name", "reason"),
    [
        *((name, reason) for name, (_, reason) in CASES.items()),
        ("sparse.ipynb", "100 MB"),
        ("huge.zip", "1,000 MB"),
        ("large.zip", "read"),
    ],
)
def test_each_limit_holds_under_a_memory_cap(reasons, name, reason):
    found = reasons[name.split(".")[0]]
    assert found == "read" if reason == "read" else reason in found


def test_a_download_with_too_many_files_is_refused(tmp_path):
    source = save_folder(tmp_path, {"a.zip": with_entries(200_001)}) / "a.zip"
    with pytest.raises(UserError, match="200,000 files"):
        find_uploads(source, "hw1")
