"""A side of a comparison: one program, called in one way, with what it does on cases."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from gdbridge.execution.events import Log
from gdbridge.execution.execute import Batch, execute
from gdbridge.execution.replies import Reply
from gdbridge.execution.session import Session
from gdbridge.languages import usage
from gdbridge.languages.outline import Draws, Loop, Recording
from gdbridge.languages.program import Program
from gdbridge.languages.scripts import variables_of
from gdbridge.model.case import Case
from gdbridge.model.correspondence import Calling
from gdbridge.model.run import Draw, Run, Series
from gdbridge.model.value import Opaque
from gdbridge.names import match_names
from gdbridge.options import Options

A = TypeVar("A")
B = TypeVar("B")
NOT_GIVEN = Opaque("no answer")  # stands for an output that an exercise's truth leaves out


@dataclass(frozen=True)
class Declared:
    """What an exercise says of its own code."""

    steps: Sequence[str] = ()
    paths: Mapping[str, str] = field(default_factory=dict)  # for a step variable, the output that holds it whole
    has_steps: bool = True
    outputs: Sequence[str] = ()  # for the truth: the names of the exercise's outputs, in order


@dataclass(frozen=True, eq=False)
class Side:
    """A program that is ready to run. Runs are remembered for as long as their Case lives."""

    session: Session
    program: Program
    options: Options
    label: str
    calling: Calling = field(default_factory=Calling)
    declared: Declared | None = None  # set if this is an exercise's own code
    trusted: bool = False  # its calling is known, and it is never the one to be repaired
    trace: tuple[str, ...] = ()  # variables that the user wants recorded
    is_compared: bool = True  # with another program; if not, what it prints is only text, and its seeds count
    shows: bool = False  # what it prints and plots is recorded even if it returns something
    _plain: WeakKeyDictionary[Case, tuple[Run, Reply, int]] = field(default_factory=WeakKeyDictionary, init=False)
    _full: WeakKeyDictionary[Case, Run] = field(default_factory=WeakKeyDictionary, init=False)
    _seconds: list[float] = field(default_factory=lambda: [0.0], init=False)
    _returned_functions: threading.Event = field(default_factory=threading.Event, init=False)

    @cached_property
    def paths(self) -> Mapping[str, str]:
        """The step variables that the code returns whole, and that need no recording."""
        paths = self.declared.paths if self.declared else {}
        return paths if self.trusted or set(paths.values()) <= set(self.program.entry.outputs) else {}

    @cached_property
    def loops(self) -> tuple[Loop, ...]:
        """The loops whose steps are recorded."""
        if (
            self.paths
            or (self.trusted and self.declared and not self.declared.has_steps)
            or "none" in self.options.trace
        ):
            return ()
        loops = self.program.loops
        if not self.trace:
            return tuple(loops)
        naming = [loop for loop in loops if loop.sets(self.trace)] or [*filter(None, [self.program.loop])]
        return tuple(loop.including(self.trace) if loop in naming else loop for loop in loops)

    @property
    def subject(self) -> str:
        """The label at the start of a sentence. A file's name keeps its case."""
        return "T" + self.label[1:] if self.label.startswith("the ") else self.label

    @property
    def seconds(self) -> float:
        """The longest that a batch has taken."""
        return self._seconds[0]

    def variant(self, program: Program | None = None, calling: Calling | None = None) -> "Side":
        """Return a trial of other code or another calling. It may well hang, so it gets little more time than this."""
        options = replace(self.options, timeout=min(self.options.timeout, 2 + 10 * self.seconds))
        return replace(self, program=program or self.program, calling=calling or self.calling, options=options)

    def reply(self, batch: Batch, count: int, traced: bool = False, flags: bool = False) -> Reply:
        """Run a batch and return its raw columns, for work that is too large to handle case by case.

        With `flags`, the runs say which branches they enter.
        """
        reply = self._execute(batch, count, replace(self._recording, loops=self.loops * traced, branches=flags))
        self._seconds[0] = max(self.seconds, 0 if traced else reply.seconds)
        return reply

    @cached_property
    def _recording(self) -> Recording:
        """What a plain run records."""
        entry = self.program.entry
        variables = variables_of(entry) if self.program.is_script and self.is_compared else None
        kept = tuple(name for name in variables.every if name not in variables.timings) if variables else ()
        draws: Draws = "shared" if self.is_compared and usage.may_draw(self.program) else "own"
        return Recording((), self.is_compared and (self.shows or not entry.outputs), kept, draws)

    def _execute(self, batch: Batch, count: int, recording: Recording) -> Reply:
        run = partial(
            execute,
            self.session,
            self.program,
            self.calling,
            batch,
            count,
            timeout=max(
                self.options.timeout, 10 * self.seconds * (replace(recording, branches=False) != self._recording)
            ),
            answers=self.options.answers,
            recording=recording,
            python=self.options.python,
            seed=self.options.seed,
        )
        reply = run(samples=self._returned_functions.is_set())
        if not self._returned_functions.is_set() and reply.returns_functions:
            self._returned_functions.set()
            reply = run(samples=True)
        return reply

    def recorded(self, case: Case) -> tuple[Run, Log]:
        """Return a run in which each statement is recorded. It ends in an error if the record fills up."""
        reply = self._execute(_batch([case]), 1, Recording(draws=self._recording.draws, statements=True))
        return self.named(reply.run(0)), reply.log(0)

    def rerun(self, cases: Sequence[Case], traced: bool) -> list[Run]:
        """Run the cases now, remembering nothing."""
        return [self.named(run) for run in self._reply_to(cases, traced).runs()] if cases else []

    def draws(self, case: Case) -> tuple[Draw, ...]:
        """Return the requests for random numbers that the code makes on a case. Logging them takes a further run."""
        if not self.plain([case])[0].random:
            return ()
        run = self._execute(_batch([case]), 1, replace(self._recording, draws="logged")).run(0)
        return (Draw("", (), ""),) if run.error else run.draws

    def _reply_to(self, cases: Sequence[Case], traced: bool) -> Reply:
        return self.reply(_batch(cases), len(cases), traced, flags=self.is_compared and not (traced or self.trusted))

    def plain(self, cases: Sequence[Case]) -> list[Run]:
        """Return the runs of the code with no steps recorded."""
        if new := [case for case in cases if case not in self._plain]:
            reply = self._reply_to(new, traced=False)
            self._plain.update((case, (self.named(reply.run(i)), reply, i)) for i, case in enumerate(new))
        return [self._plain[case][0] for case in cases]

    def runs(self, cases: Sequence[Case]) -> list[Run]:
        """Return the plain runs, with the steps of a recorded run wherever that ended on the same bits."""
        plain = dict(zip(cases, self.plain(cases), strict=True))
        if self.loops and (new := [case for case, run in plain.items() if case not in self._full and not run.error]):
            reply = self._reply_to(new, traced=True)
            for i, case in enumerate(new):
                traced, (_, first, place) = self.named(reply.run(i)), self._plain[case]
                if not traced.error and reply.same_endings(np.array([i]), first, np.array([place])).item():
                    self._full[case] = replace(plain[case], loops=traced.loops, no_steps=traced.no_steps)
                else:
                    why = "does not end exactly the same when its steps are recorded"
                    self._full[case] = replace(plain[case], no_steps=why)
        return [self._full.get(case, run) for case, run in plain.items()]

    def named(self, run: Run) -> Run:
        """Return a run with its step variables, and a truth's outputs, under the exercise's names."""
        if not self.declared or run.error:
            return run
        if self.declared.outputs:
            run = _under_names(run, self.declared.outputs)
        paths = {name: run.outputs.get(output) for name, output in self.paths.items()}
        arrays = {
            name: np.atleast_1d(p) for name, p in paths.items() if isinstance(p, np.ndarray) and p.dtype != object
        }
        if paths and len(arrays) == len(paths):
            # A path of one entry has lost its first axis, so the shortest first axis is the true length.
            length = min(len(path) for path in arrays.values()) or 1
            steps = {n: Series(p.reshape(length, -1)) for n, p in arrays.items() if p.size and p.size % length == 0}
            return replace(run, loops=() if "none" in self.options.trace else (steps,), no_steps="")
        chosen = [(match_names(self.declared.steps, loop), loop) for loop in run.loops]
        loops = [{n: loop[names[n]] for n in self.declared.steps if n in names} or loop for names, loop in chosen]
        return replace(run, loops=tuple(loops))


def _batch(cases: Sequence[Case]) -> Batch:
    columns = {name: [case.inputs.get(name) for case in cases] for name in cases[0].inputs}
    return {name: values[:1] if all(v is values[0] for v in values) else values for name, values in columns.items()}


def _under_names(run: Run, names: Sequence[str]) -> Run:
    """Return a truth's run with just these outputs. It gives a dict of them, a tuple, or None for no answer."""
    values = list(run.outputs.values())
    if all(value is None for value in values):
        return Run(notes=run.notes)
    if len(values) == 1 and isinstance(record := values[0], Mapping) and (keys := match_names(names, record)):
        values = [record[keys[name]] if name in keys else NOT_GIVEN for name in names]
    values = [value.squeeze() if isinstance(value, np.ndarray) else value for value in values]
    return replace(run, outputs=dict.fromkeys(names, NOT_GIVEN) | dict(zip(names, values, strict=False)))


def together(first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    """Call both at once, and return both answers. The thread is a daemon, so that Ctrl-C does not wait for it."""
    other: Future[B] = Future()

    def work() -> None:
        try:
            other.set_result(second())
        except BaseException as error:
            other.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return first(), other.result()
