"""What the judge tells the fork server when it starts."""

from msgspec import Struct


class ServerSettings(Struct):
    private: list[str]  # the paths that children must not read
    memory_mb: int
    must_confine: bool
