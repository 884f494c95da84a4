"""Build each LMS's bulk download, as {path: bytes}, from one description of a class.

    files = canvas([Handin("Stüdent Ünö", 1001, {"hw1.ipynb": data}, late=True)])
    source = save_zip(tmp_path / "submissions.zip", files)

Several handins with one number are one student's attempts.
"""

import io
import json
import re
import zipfile
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Handin:
    name: str
    number: int  # Canvas's user id, Moodle's participant number, Gradescope's student id
    files: dict
    time: datetime = datetime(2026, 9, 24, 21, 26)
    late: bool = False
    partners: tuple = ()  # further Handins of a Gradescope group; their files are unused

    @property
    def login(self):
        return f"s_{self.number}"

    @property
    def email(self):
        return f"{self.login}@example.edu"


def latest(handins):
    """Most systems export only the current attempt."""
    return list({h.number: h for h in sorted(handins, key=lambda h: h.time)}.values())


def canvas(handins):
    files = {}
    for handin in latest(handins):
        *given, family = handin.name.split()
        name = re.sub(r"\W", "", family + "".join(given)).lower() + "_LATE" * handin.late
        for attachment, (file, data) in enumerate(handin.files.items(), start=90001):
            files[f"{name}_{handin.number}_{attachment}_{file}"] = data
    return files


def moodle(handins, joint="_/"):
    """`joint` is "_/" or "/" for a folder per student, and "_" for the flat option."""
    return {
        f"{h.name.replace('_', ' ')}_{h.number}_assignsubmission_file{joint}{file}": data
        for h in latest(handins)
        for file, data in h.files.items()
    }


def blackboard(handins, title="HW_1"):
    files = {}
    for handin in handins:
        attempt = f"{title}_{handin.login}_attempt_{handin.time:%Y-%m-%d-%H-%M-%S}"
        receipt = f"Name: {handin.name} ({handin.login})\nAssignment: {title}\n"
        files[f"{attempt}.txt"] = receipt.encode()
        files |= {f"{attempt}_{file}": data for file, data in handin.files.items()}
    return files


def brightspace(handins, joint="/"):
    """`joint` is "/" for a folder per attempt, and " - " for the flat variant."""
    files = {"index.html": b"<html></html>"}
    for handin in handins:
        time = handin.time
        when = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
        attempt = f"{handin.number}-2557 - {handin.name} - {when}"
        files |= {f"{attempt}{joint}{file}": data for file, data in handin.files.items()}
    return files


def gradescope(handins):
    files, lines = {}, ["---"]
    for handin in latest(handins):
        folder = f"submission_{handin.number + 70000}"
        lines += [f"{folder}:", "  :submitters:"]
        for member in (handin, *handin.partners):
            lines += [
                f"  - :name: {json.dumps(member.name, ensure_ascii=False)}",
                f"    :sid: {member.number}",
                f"    :email: {member.email}",
            ]
        lines += [
            f"  :created_at: {handin.time:%Y-%m-%d %H:%M:%S}.746365000 Z",
            "  :score: 0.0",
            "  :results:",
            "    tests:",
            "    - {name: sigmoid, score: 0.0}",
            "  :history: []",
        ]
        files |= {f"{folder}/{file}": data for file, data in handin.files.items()}
    files["submission_metadata.yml"] = "\n".join(lines).encode()
    return wrapped("assignment_4242_export", files)


BUILDERS = {
    "Canvas": canvas,
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "Gradescope": gradescope,
}


def wrapped(folder, files):
    return {f"{folder}/{path}": data for path, data in files.items()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def save_zip(path, files):
    path.write_bytes(zipped(files))
    return path


def save_folder(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


def notebook(*cells, **top):
    """A notebook's bytes. A cell is code as a string, or a whole cell as a dict."""
    cells = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": cell.splitlines(True)}
        if isinstance(cell, str)
        else cell
        for cell in cells
    ]
    stored = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4} | top
    return json.dumps(stored, indent=1, ensure_ascii=False).encode()


def markdown(text):
    return {"cell_type": "markdown", "metadata": {}, "source": text}
