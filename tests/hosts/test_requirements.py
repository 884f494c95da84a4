import json

import pytest

from logitlab.hosts.requirements import pinned_requirements
from logitlab.kit.environment.libraries import Libraries

WHEEL = "https://example.edu/ourlib-1.2-py3-none-any.whl"
REPOSITORY = {
    "url": "https://example.edu/course.git",
    "vcs_info": {"vcs": "git", "commit_id": "0a1b2c", "requested_revision": "main"},
    "subdirectory": "lib",
}


@pytest.mark.parametrize(
    ("origin", "pin"),
    [
        ({"url": WHEEL, "archive_info": {}}, f"ourlib @ {WHEEL}"),
        (REPOSITORY, "ourlib @ git+https://example.edu/course.git@0a1b2c#subdirectory=lib"),
        ({"url": "file:///home/conda/work", "dir_info": {}}, "ourlib==1.2"),
    ],
)
def test_a_library_from_an_address_is_not_asked_of_the_registry(tmp_path, monkeypatch, origin, pin):
    record = tmp_path / "ourlib-1.2.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: ourlib\nVersion: 1.2\n", "utf-8")
    (record / "direct_url.json").write_text(json.dumps(origin), "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert pin in pinned_requirements(Libraries(("ourlib",), ("ourlib",)), [])
