"""One run of a notebook: its statements in order, and calls to its answers at any point."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from ..calling.caller import Variation
from ..calling.cpu_limit import DRAWING_SECONDS
from ..environment.lacks import Limit
from ..environment.other_versions import has_newer_syntax
from ..plain_data.values import MAX_ENTRIES, Raised, Stopped, Value
from ..source.program import Cell, Program
from ..source.statements import Code, Statement
from ..suites.suite import Suite
from ..suites.verdict import describe_stop
from .processes import Child, ChildSource, libraries_named_in
from .wire import MAX_REPLY_BYTES, BadReply, Batch, Execute, Read, Reply, SetUp, frame, read_reply

STATEMENT_SECONDS = 10
GRACE_SECONDS = 1  # the child's own timer fires first; after this much more, the child is ended
# The time of a whole run, in multiples of one statement's limit. Once the first is spent, only
# what an answer needs is run. Once the second is, nothing is.
ALLOWANCES_FOR_EXPERIMENTS, ALLOWANCES_IN_ALL = 5, 10
MAX_TROUBLES_TRACED = 200  # of which it is asked whether they may affect an answer
_RESET = "run_line_magic('reset',"  # `%reset`, as IPython makes it into Python


class Step(NamedTuple):
    """One statement to run, with its place in its cell."""

    statement: Statement
    cell: int  # counted as Run All counts it
    starts_cell: bool
    ends_cell: bool


class Trouble(NamedTuple):
    """Why a statement did not run to its end."""

    statement: Statement
    message: str
    is_graders: bool  # a limit or a lack, which the student's own kernel may not have met
    cause: "Trouble | None" = None  # if it was never reached: the trouble that ended its cell


@dataclass
class Job:
    """All that the runs of one submission share."""

    source: ChildSource
    program: Program
    files: Mapping[str, bytes]
    answers: Collection[str]  # the names that will be asked for
    suites: Sequence[Suite]
    statement_seconds: float
    modules: Sequence[str] = ()  # that the student's code may import, beside the standard library
    whole_lesson: bool = False  # also the handout's cells that the student's code seems not to use
    # Nothing is forgiven: each error ends its cell, and a file is found only by its own path.
    is_strict: bool = False
    before_each_cell: Sequence[Statement] = ()  # such as a seed. A cell magic goes without it
    seconds_in_student_code: float = field(default=0.0, init=False)  # only benchmarks read it
    # The first limit that each name met when it was called or read, in any run.
    limits_met: dict[str, Limit] = field(default_factory=dict, init=False)

    @cached_property
    def _cells_to_run(self) -> set[Cell]:
        """The cells that its runs do not skip."""
        return set(self.program.cells if self.whole_lesson else self.program.cells_to_run())

    @cached_property
    def steps(self) -> list[Step]:
        """The statements to run, in order."""
        steps, answered = [], set[str]()
        place = ""  # all of a script's statements have the same one
        for number, cell in enumerate(self.program.cells, start=1):
            if cell[0].code.place != place and not cell[0].code.source.startswith("%%"):
                steps += [Step(given, number, False, False) for given in self.before_each_cell]
            place = cell[0].code.place
            for at, statement in enumerate(cell if cell in self._cells_to_run else ()):
                # An untouched stub never overrides an answer that was typed above it.
                is_over_an_answer = statement.is_stub and statement.binds & answered
                # A `%reset` below an answer is mostly left behind, and was never run.
                if not (is_over_an_answer or (answered and _RESET in statement.code.source)):
                    steps.append(Step(statement, number, at == 0, at == len(cell) - 1))
                if not statement.is_stub:
                    answered |= statement.binds.intersection(self.answers)
        return steps

    @cached_property
    def skipped(self) -> list[Statement]:
        """The statements of the lesson's cells that are skipped, as no answer seems to use them."""
        return [s for cell in self.program.cells if cell not in self._cells_to_run for s in cell]


class Run:
    """One pass through a job's steps, which can pause at any of them for calls and readings.

    It starts a child when it needs one. If that dies, it brings a new one to the same point.
    """

    def __init__(
        self,
        job: Job,
        replacements: Mapping[str, list[str]] | None = None,
        left_out: Collection[Statement] = (),
        additions: Sequence[tuple[Statement, Code]] = (),
    ) -> None:
        """Prepare a run of the job, without the statements that are `left_out`.

        `replacements` holds the source of functions that take the place of the student's. Each of
        the `additions` is code of the grader's, to run after that statement.
        """
        self.additions = additions
        self.job, self.replacements, self.left_out = job, dict(replacements or {}), left_out
        self.position = 0  # the number of steps taken
        self.troubles: dict[Statement, Trouble] = {}
        self.seconds_of: dict[Statement, float] = {}  # has each statement that a child was sent
        self.stopped: set[Statement] = set()  # they reached a limit, or ended the child
        self._done: list[Step] = []  # what a new child must repeat
        self._failed: Step | None = None  # the latest step that ended its cell early
        # A statement was left out or met a limit, so later errors may not be the student's.
        self._grader_has_interfered = False
        self._allowances_spent = 0.0
        self._child: Child | None = None

    def take_steps(self, end: int | None = None) -> Iterator[tuple[Statement, list[str]]]:
        """Take the steps up to `end`, yielding each statement with the questions it checked."""
        for step in self.job.steps[self.position : end]:
            checked = self._take_step(step)
            for code in (code for after, code in self.additions if after is step.statement):
                self._execute(Step(Statement(code), 0, True, True))
            self.position += 1
            yield step.statement, checked

    def go_to(self, position: int) -> None:
        """Take steps until `position` of them have been taken in all."""
        for _ in self.take_steps(position):
            pass

    def _take_step(self, step: Step) -> list[str]:
        """Run one step or note why it cannot be run, and return the questions that it checked.

        An error of the student's loses the rest of its cell, as in a notebook. A trouble of the
        grader's making loses only its statement. So does each error after that, since it may follow
        from the first, unless the saved cell shows that it failed there too.
        """
        statement, code = step.statement, step.statement.code
        place = f"{code.place}, line {code.first_line}"
        if statement in self.left_out:
            self._grader_has_interfered = True
        elif self._failed and self._failed.cell == step.cell:
            cause = self.troubles[self._failed.statement]
            is_graders = cause.is_graders and self.job.is_strict
            words = f"{place} is never reached: {cause.message}"
            self.troubles[statement] = Trouble(statement, words, is_graders, cause)
        elif statement.syntax_error:
            self._note_trouble(
                step, statement.syntax_error, is_graders=has_newer_syntax(code.source)
            )
        elif not self._has_time_for(statement):
            words = f"{place} was not run: the cells above took too long"
            self._note_trouble(step, words, is_graders=True)
        else:
            reply = self._execute(step)
            match reply.outputs[0]:
                case Stopped() as stop:
                    words = describe_stop(stop, self.job.statement_seconds)
                    self._note_trouble(step, f"{place}: {words}", is_graders=True)
                case Raised(error, where, is_lack):
                    is_graders = is_lack or bool(reply.limit)
                    self._note_trouble(step, f"{where or place}: {error}", is_graders=is_graders)
                case _ if reply.limit:  # it caught the error, so the rest of its cell goes on
                    words = f"{place} met {reply.limit}"
                    self.troubles[statement] = Trouble(statement, words, is_graders=True)
                    self._grader_has_interfered = True
            return reply.checked
        return []

    def _note_trouble(self, step: Step, message: str, *, is_graders: bool) -> None:
        """Record a step's trouble, and end its cell unless the grader may be to blame."""
        self.troubles[step.statement] = Trouble(step.statement, message, is_graders)
        self._grader_has_interfered |= is_graders
        is_excused = self._grader_has_interfered and not self.job.is_strict
        if not is_excused or step.statement.code.place in self.job.program.cells_showing_errors:
            self._failed = step

    def troubles_affecting(
        self, names: Sequence[str], *, only_needed: bool = False
    ) -> list[Trouble]:
        """Return the troubles of the statements that the names may need, the likeliest first.

        First come those that the names are traced to. Unless `only_needed`, the grader's own
        troubles in other statements follow, if those could affect the names indirectly.
        """
        program, troubles = self.job.program, self.troubles
        needed = set(program.needs(names).statements)
        direct = [troubles[s] for s in troubles if s in needed]
        if only_needed:
            return direct
        others = [s for s in troubles if troubles[s].is_graders and s not in needed]
        return direct + [
            troubles[statement]
            for statement in others[:MAX_TROUBLES_TRACED]
            if any(program.may_affect(statement, name) for name in names)
        ]

    def _has_time_for(self, statement: Statement) -> bool:
        """Return whether the run has enough of its time left for this statement."""
        if self._allowances_spent < ALLOWANCES_FOR_EXPERIMENTS:
            return True
        return self._allowances_spent < ALLOWANCES_IN_ALL and statement in self._needed

    @cached_property
    def _needed(self) -> set[Statement]:
        """The statements that the answers need, and those that call the grader."""
        program = self.job.program
        checks = [statement for statement in program.statements if "grader" in statement.uses]
        return {*program.needs(self.job.answers).statements, *checks}

    def _execute(self, step: Step) -> Reply:
        """Have the child run a step, and count the time that it took."""
        statement, seconds = step.statement, self.job.statement_seconds
        request = Execute(statement.code, seconds, step.cell, step.starts_cell, step.ends_cell)
        reply, measured = self._ask(request, 1, seconds)
        self.seconds_of[statement] = max(measured, reply.seconds)
        if isinstance(reply.outputs[0], Stopped):
            self.stopped.add(statement)
            self._allowances_spent += 1
        else:
            self._done.append(step)
            self._allowances_spent += measured / seconds
        return reply

    def call(self, batch: Batch, *, is_sent: bool = False) -> tuple[Reply, float]:
        """Make a batch of calls. Return the reply, and the seconds as measured from outside.

        The reply has one value for each call, or fewer if the last is `Stopped`. `is_sent` says
        that the child has these calls already, among the `following` of an earlier batch.
        """
        limits = batch.seconds, batch.drawing_seconds
        return self._ask(batch, len(batch.calls), *limits, is_sent=is_sent)

    def read(self, name: str, max_entries: int = MAX_ENTRIES) -> Value:
        """Return a variable's value as it is now."""
        seconds = self.job.statement_seconds
        return self._ask(Read(name, max_entries, seconds), 1, seconds)[0].outputs[0]

    def runner(self, suite: Suite) -> "FunctionRunner":
        """Return a runner that calls the function as it is now, with the exercise's whole time."""
        return FunctionRunner(self, suite)

    def _ask(
        self,
        request: Execute | Batch | Read,
        count: int,
        seconds: float,
        drawing_seconds: float = 0,
        *,
        is_sent: bool = False,
    ) -> tuple[Reply, float]:
        """Send a request for `count` outputs. Return the reply, and the seconds that were measured.

        If the child dies or its reply is malformed, the reply is a single `Stopped`.
        """
        child = self._live_child()
        before = child.seconds_used
        child.allow(seconds + GRACE_SECONDS)
        if not is_sent:
            child.write(frame(request))
        try:
            max_bytes = request.max_reply_bytes if isinstance(request, Read) else MAX_REPLY_BYTES
            reply = read_reply(child.read, max_bytes)
            if reply.is_drawing:
                child.allow(seconds + drawing_seconds + GRACE_SECONDS)
                reply = read_reply(child.read)
            # Each call has one output. Only a `Stopped` may end the list early, and it comes last.
            stops = [at for at, output in enumerate(reply.outputs) if type(output) is Stopped]
            is_cut_short = stops == [len(reply.outputs) - 1] and len(reply.outputs) <= count
            if not is_cut_short and (stops or len(reply.outputs) != count):
                raise BadReply
            if not 0 <= reply.seconds < 1e6:  # also refuses nan
                raise BadReply
        except BadReply:
            self._child = None
            return Reply([Stopped(child.cause_of_death())]), child.seconds_used - before
        self.job.seconds_in_student_code += reply.seconds
        if reply.limit and not isinstance(request, Execute):
            self.job.limits_met.setdefault(request.name, reply.limit)
        last = reply.outputs[-1]
        if isinstance(last, Stopped) and last.cause != "time":  # its memory may still be full
            self.close()
        return reply, child.seconds_used - before

    def _live_child(self) -> Child:
        """Return the child. If there is none, start one and have it repeat the steps so far."""
        while self._child is None:
            self._child = self.job.source.start_child(self._libraries, self.job.files)
            forbidden = sorted(
                {routine for suite in self.job.suites for routine in suite.forbidden}
            )
            self._child.allow(self.job.statement_seconds)
            modules, is_strict = list(self.job.modules), self.job.is_strict
            self._child.write(frame(SetUp(forbidden, self.replacements, modules, is_strict)))
            to_repeat, self._done, spent = self._done, [], self._allowances_spent
            for at, step in enumerate(to_repeat):
                self._execute(step)
                if self._child is None:  # it died this time: the next child goes without this step
                    spent += 1
                    if spent < ALLOWANCES_IN_ALL:
                        self._done += to_repeat[at + 1 :]
                    break
            self._allowances_spent = spent  # repeating a step costs the student nothing
        return self._child

    @cached_property
    def _libraries(self) -> list[str]:
        """The libraries to load before the student's time starts."""
        texts = [step.statement.code.source for step in self.job.steps]
        texts += [source for sources in self.replacements.values() for source in sources]
        texts += [d.decode("latin-1") for name, d in self.job.files.items() if name.endswith(".py")]
        texts += ["pandas" for suite in self.job.suites if suite.takes_pandas]
        return libraries_named_in("\n".join(texts), self.job.modules)

    def close(self) -> None:
        """End the child. Another starts if the run is used again."""
        child, self._child = self._child, None
        if child:
            child.end()

    def forget_child(self) -> None:
        """Drop the child without ending it, for a caller that closes the child's source instead."""
        self._child = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class FunctionRunner:
    """Calls one function of a run, within its exercise's time. Each stop renews that time."""

    def __init__(self, run: Run, suite: Suite) -> None:
        self._run, self._suite = run, suite
        self.variation, self.steps = Variation(), 0
        self._announced: list[list[bytes]] = []  # batches that the child has not answered yet
        self._is_sent = False  # whether the child has those
        self._renew()

    def _renew(self) -> None:
        self._seconds: float = self._suite.seconds
        self._drawing_seconds: float = DRAWING_SECONDS

    def announce(self, batches: list[list[bytes]]) -> None:
        """Say which batches are run next, so that the child need not wait between them."""
        self._announced, self._is_sent = batches, False

    def run(self, batch: Sequence[bytes]) -> list[Value]:
        """Return one value for each call, or fewer if the last is `Stopped`."""
        name, forbidden = self._suite.name, self._suite.forbidden
        limits = self._seconds, self._drawing_seconds
        if self._announced:
            announced, *self._announced = self._announced
            assert announced == batch
        request = Batch(name, [*batch], forbidden, *limits, self.variation, self._announced)
        reply, measured = self._run.call(request, is_sent=self._is_sent)
        self._is_sent = bool(self._announced)
        self.steps += max(reply.steps, 0)
        # The child says how much of the time was drawing, but it cannot claim more than is left.
        drawn = min(max(measured - reply.seconds, 0), self._drawing_seconds)
        self._drawing_seconds -= drawn
        self._seconds = max(self._seconds - max(reply.seconds, measured - drawn), 0)
        if isinstance(reply.outputs[-1], Stopped):
            self._renew()
            self.announce([])  # the child has dropped the rest
        return reply.outputs
