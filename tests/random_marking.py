"""A marker who clicks, types, reloads and opens tabs at random, while the instructor deals anew.

What was given is worked out here from the actions, and what was saved by logitlab's own reader.
"""

import random
import shutil
from dataclasses import dataclass, field

import pytest

from browsers import wait_for
from lms_courses import WRITTEN
from logitlab.sheets import MarkRecord, read_marks
from markers import Marker, course_of, hand_in, key_of, numbered_answers


@dataclass
class Work:
    ticks: set = field(default_factory=set)
    typed: float | None = None  # as a share of the points
    comments: set = field(default_factory=set)
    is_given: bool = False

    @property
    def share(self):
        return len(self.ticks) / 3 if self.typed is None else self.typed


class RandomMarker:
    def __init__(self, new_profile, root, seed):
        self.new_profile, self.rng, self.size = new_profile, random.Random(seed), 4
        self.course = course_of(root, self.size, "ta1")
        self.tabs = [Marker(new_profile(), self.course)]
        self.work, self.listed, self.words, self.sheet = {}, [], 0, None
        self.times_saved = 0

    def run(self, steps):
        actions = self.rng.choices(list(ACTIONS), list(ACTIONS.values()), k=steps)
        for action in [*actions, RandomMarker.give, RandomMarker.save]:
            print(action.__name__)
            action(self)
            self.check()

    @property
    def tab(self):
        return self.tabs[-1]

    def current(self):
        return self.work.setdefault(self.tab.number(), Work())

    def key_or_click(self, key, selector):
        if self.rng.random() < 0.5:
            self.tab.js("document.activeElement.blur()")
            self.tab.press(key)
        else:
            self.tab.click(selector)

    def new_words(self):
        self.words += 1
        return f"c{self.words}"

    def tick(self):
        item = self.rng.randint(1, 3)
        self.current().ticks ^= {item}
        self.key_or_click(str(item), f".rubric .choice:nth-child({item}) label")

    def give(self):
        self.current().is_given = True
        self.key_or_click("Enter", "#next")

    def take_back(self):
        self.current().is_given = False
        self.key_or_click("x", "#take-back")

    def step(self):
        self.key_or_click(*self.rng.choice([("ArrowLeft", "#back"), ("ArrowRight", "#skip")]))

    def type_mark(self):
        work, share = self.current(), self.rng.choice([0.25, 0.5])
        self.key_or_click("m", "#points")
        self.tab.type(f"{share * float(self.tab.text('#out-of').split()[1]):g}")
        assert "Saved" not in self.tab.notice()
        if self.rng.random() < 0.2:
            self.tab.press("Escape")
        else:
            work.typed, work.is_given = share, True
            self.rng.choice([lambda: self.tab.press("Enter"), lambda: self.tab.click("#next")])()

    def comment(self):
        if self.listed and self.rng.random() < 0.6:
            self.current().comments ^= {text := self.rng.choice(self.listed)}
            self.tab.click(f"[data-comment={text}] label")
        else:
            self.listed.append(text := self.new_words())
            self.current().comments.add(text)
            self.tab.write(text)

    def edit_comment(self):
        if not self.listed:
            return
        self.listed.remove(old := self.rng.choice(self.listed))
        self.tab.click(f"[data-comment={old}] .edit")
        new = set()
        if self.rng.random() < 0.5:
            self.tab.click("#withdraw")
        else:
            self.listed.append(text := self.new_words())
            new = {text}
            self.tab.js("document.querySelector('#editor-text').select()")
            self.tab.press(*text, "Enter")
        for work in self.work.values():
            if old in work.comments:
                work.comments = work.comments - {old} | new

    def save(self):
        if any(work.is_given for work in self.work.values()):
            self.sheet = self.tab.save(lambda: self.key_or_click("s", "#save"))

    def send(self):
        if self.sheet:
            self.course.run("marks", "graded", self.sheet)

    def deal_again(self):
        self.size = min(self.size + 1, 9)
        self.course.settings(f"assignments.hw1.points.{WRITTEN} = {self.rng.choice([3, 6])}")
        hand_in(self.course, numbered_answers(self.size))
        self.course.run("share", "graded", "ta1")

    def reload(self):
        self.tab.reload()

    def other_tab(self):
        stored = self.storage()
        if len(self.tabs) < 3:
            self.tabs.append(self.tab.second_tab())
        else:
            self.tabs.append(self.tabs.pop(self.rng.randrange(2)))
            self.tab.bring_to_front()
        wait_for(lambda: self.storage() == stored)  # a person is slower than the browser

    def other_computer(self):
        if any(work.is_given for work in self.work.values()):
            self.save()
            self.tabs = [Marker(self.new_profile(), self.course)]
            self.tab.load(self.sheet)
            self.listed = [t for t in self.listed if self.tab.count(f"[data-comment={t}]")]

    def storage(self):
        return self.tab.js(
            "Object.entries(localStorage).filter(([k]) => k.includes('/row/')).sort()"
        )

    def check(self):
        """The record and the latest sheet, together, have exactly what was given."""
        notice = self.tab.notice()
        if "Saved" not in notice and "has read all" not in notice:
            return
        self.times_saved += 1
        copy = self.course.root / "record.jsonl"
        copy.unlink(missing_ok=True)
        if (kept := self.course.out / "state/marks.jsonl").exists():
            shutil.copy(kept, copy)
        record = MarkRecord(copy)
        if "Saved" in notice:
            record.add(read_marks(self.sheet, record, {}).marks)
        for number, work in self.work.items():
            found = record.marking(WRITTEN, key_of(number), f"Answer {number}")
            assert not found.conflict
            if work.is_given:
                assert found.fraction == pytest.approx(work.share, abs=1e-4), number
                assert set(found.comment.split()) == work.comments, number
            else:
                assert found.fraction is None, number


ACTIONS = {
    RandomMarker.tick: 5,
    RandomMarker.give: 3,
    RandomMarker.take_back: 1,
    RandomMarker.step: 4,
    RandomMarker.type_mark: 1,
    RandomMarker.comment: 3,
    RandomMarker.edit_comment: 1,
    RandomMarker.save: 4,
    RandomMarker.send: 1,
    RandomMarker.deal_again: 1,
    RandomMarker.reload: 1,
    RandomMarker.other_tab: 2,
    RandomMarker.other_computer: 0.3,
}
