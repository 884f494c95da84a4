import pytest

from own_course import OwnCourse


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    course = OwnCourse(tmp_path_factory.mktemp("course"))
    course.run("new", "lab")
    course.release()
    return course


@pytest.fixture
def course(released, tmp_path):
    """What `logitlab new lab` writes, released."""
    return released.copy_to(tmp_path / "course")
