"""Reading a driver's reply as runs."""

import contextlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath

import numpy as np

from gdbridge.execution import wire
from gdbridge.execution.environments import Choice
from gdbridge.execution.events import Log, events_in, is_full
from gdbridge.execution.interpreter import Interpreter
from gdbridge.execution.printed_values import PrintReader
from gdbridge.execution.recorded_steps import recorded_steps
from gdbridge.languages import usage
from gdbridge.languages.octave.remedies import remedy
from gdbridge.languages.outline import Recording, Staged
from gdbridge.languages.program import Program
from gdbridge.languages.python.worker.loading import SUFFIX
from gdbridge.languages.scripts import variables_of
from gdbridge.languages.staging import OCTAVE_SCRIPT
from gdbridge.model.run import Draw, Origin, Run
from gdbridge.model.value import A_FUNCTION, Array, Opaque, Value

PRINTED_LIMIT = 200_000  # characters kept of what one run prints, shared among its cases


@dataclass(frozen=True, eq=False)
class Reply:
    """Columns over all cases, named out.NAME, step.LOOP.NAME, history.LOOP.NAME, prints, error and so on."""

    program: Program
    choice: Choice
    count: int
    raw: Mapping[str, wire.Column] = field(default_factory=dict)
    seconds: float = 0.0
    recording: Recording = field(default_factory=Recording)
    staged: Staged = field(default_factory=lambda: Staged({}))
    folder: str = ""
    failure: str | None = None  # why there are no columns

    @cached_property
    def columns(self) -> dict[str, wire.Column]:
        return {name: column for name, column in self.raw.items() if len(column) in (1, self.count)}

    @cached_property
    def _print_reader(self) -> PrintReader:
        return PrintReader(self.program, self.staged.print_calls)

    @cached_property
    def _notes(self) -> tuple[str, ...]:
        return self.choice.notes(self.program.source.path.name)

    def runs(self) -> list[Run]:
        return [self.run(case) for case in range(self.count)]

    def run(self, case: int) -> Run:
        if self.failure:
            return Run(error=self.failure, fatal=True, notes=self._notes)
        try:
            items = {name: column[case] for name, column in self.columns.items() if column.has(case)}
            run = self._run(items)
        except (ValueError, IndexError):  # the user's code can write to the reply
            return Run(error=f"{self.program.title} gave a result that cannot be read.", notes=self._notes)
        idioms = found if isinstance(found := items.get("old_numpy"), tuple) else ()
        if isinstance(log := items.get("draws"), tuple):
            run = replace(run, draws=tuple(map(self._draw, log)))
        notes = (*self._notes, *("{} {}.".format(*self._placed(str(idiom))) for idiom in idioms))
        return replace(run, notes=notes) if notes else run

    def log(self, case: int) -> Log:
        """Return what each statement computed in a case, or nothing if that was not recorded."""
        with contextlib.suppress(ValueError, IndexError, KeyError):
            match self.columns["records"][case]:
                case (np.ndarray() as numbers, tuple() as values):
                    return Log(events_in(numbers, values, self.staged.marks), self.staged.marks, is_full(values))
        return Log()

    def _draw(self, entry: Value) -> Draw:
        match entry:
            case (str(kind), str(place), np.ndarray() as sizes) if kind and np.isfinite(sizes).all():
                place = place if self.program.language == "octave" else self._placed(f"{place}\n\n")[0]
                return Draw(kind, tuple(int(size) for size in sizes.real.flat if size != 1), place)
        return Draw("", (), "")

    @cached_property
    def returns_functions(self) -> bool:
        """Whether any output is or holds a function that has not been called."""
        columns = (column for name, column in self.columns.items() if name.startswith("out."))
        return not self.program.is_script and any(column.holds_text(A_FUNCTION.what) for column in columns)

    def same_endings(self, cases: Array, other: "Reply", its_cases: Array) -> Array:
        """Return whether each case's outputs have the very same bits as those of a case of another reply.

        The steps of a recorded run are used only where it ends as the plain run does. Within each reply, the cases'
        outputs must be of one shape.
        """
        same = np.ones(len(cases), bool)
        for name in (name for name in {*self.columns, *other.columns} if name.startswith("out.")):
            a, b = (
                reply.columns[name].table(own) if name in reply.columns else np.zeros((len(own), 0))
                for reply, own in ((self, cases), (other, its_cases))
            )
            same &= a.shape == b.shape and (a.view(np.int64) == b.view(np.int64)).all(axis=1)
        return same

    def _run(self, items: dict[str, Value]) -> Run:
        printed = text if isinstance(text := items.get("printed"), str) else ""
        run = Run(printed=printed)
        if isinstance(log := items.get("prints"), tuple):
            outputs, origins, words, text = self._print_reader.read(log, printed)
            run = Run(outputs, origins, printed=text[-max(200, PRINTED_LIMIT // self.count) :] + printed, words=words)
        if "error" in items:
            return Run(error=self._explain(str(items["error"])), printed=run.printed)
        kept = {name[4:]: _squeezed(item) for name, item in items.items() if name.startswith("out.")}
        if self.program.is_script:
            run = _with_variables(_without_needless_plots(run), kept, self.program)
        elif isinstance(changed := items.get("changed"), str):
            run = _with_arguments(_without_needless_plots(run), kept, changed.split())
        elif kept and not run.origins and all(value is None for value in kept.values()):  # as `return print(x)` does
            run = replace(run, outputs=kept, words=self._print_reader.read((), printed).words)
        else:
            run = _with_returned(_without_needless_plots(run), kept, self.program)
        arrays = {name: item for name, item in items.items() if isinstance(item, np.ndarray) and item.dtype != object}
        loops = [recorded_steps(loop, number, arrays) for number, loop in enumerate(self.recording.loops)]
        reasons = [why for _, why in loops] or ["has no loop in which each pass feeds the next"]
        return replace(
            run,
            loops=tuple(steps for steps, _ in loops),
            no_steps=reasons[0] * all(reasons),
            given={name[6:]: item for name, item in arrays.items() if name.startswith("given.") and item.ndim == 2},
            random=bool(np.any(arrays.get("random", 0))),
            reached=frozenset(map(int, re.findall(r"\d+", str(items.get("reached", ""))))),
            ranges=arrays.get("ranges"),
        )

    def _explain(self, report: str) -> str:
        """Return the error with the user's own file and line, and no frame of ours."""
        place, message = self._placed(report)
        return f"{place}: {message}.{_remedy(message, self.choice.python)}"

    def _placed(self, report: str) -> tuple[str, str]:
        """Return the place in the user's files that a driver's report is about, and its message."""
        head, _, message = f"\n{report}".partition("\n\n")
        frames = [line.rpartition("\t")[::2] for line in head.splitlines()]
        if parse_error := re.search(r"near line (\d+)(?:, column \d+)? (?:of|in) file '?(.+?\.m)", message):
            frames.insert(0, (parse_error[2], parse_error[1]))
            said = [x.strip() for x in message.splitlines()[1:] if x.strip() and x.strip()[0] not in ">^"]
            message = said[0] if said else "syntax error"
        place = self.program.source.place(self.program.entry.line)
        for file, line in frames:
            name = PurePath(file).stem
            ends = (n for n in self.staged.origins if "/" in n and PurePath(file).as_posix().endswith(f"/{n}.m"))
            name = max(ends, key=len, default=name)
            is_staged = file.endswith(SUFFIX) or os.path.normcase(self.folder) in os.path.normcase(file)
            if name in self.staged.origins and is_staged and line.isdigit():
                source = self.staged.origins[name]
                place = source.place(min(int(line) - name.endswith(OCTAVE_SCRIPT), len(source.text.splitlines())))
                break
        message = " ".join(message.replace(self.folder + os.sep, "").split())[:600]
        message = re.sub(r" near line \d+, column \d+| Please read <https.*", "", message).rstrip(".:")
        return place, message.replace("' undefined The ", "' undefined. The ")


def _squeezed(value: Value) -> Value:
    return value.squeeze() if isinstance(value, np.ndarray) else value


def _shows_results(run: Run) -> bool:
    """Return whether a run prints or plots a value that it has computed."""
    return any(origin.is_result and not origin.is_echo for origin in run.origins.values())


def _without_needless_plots(run: Run) -> Run:
    """Return a run in which what is plotted counts as a result only if no computed value is printed."""
    if not any(origin.is_result and origin.how == "printed" for origin in run.origins.values()):
        return run
    origins = {n: replace(o, is_result=False) if o.how == "plotted" else o for n, o in run.origins.items()}
    return replace(run, origins=origins)


def _with_variables(run: Run, kept: Mapping[str, Value], script: Program) -> Run:
    """Return a script's run with its variables. They must all be accounted for only if it shows nothing."""
    variables, stand_alone = variables_of(script.entry), not _shows_results(run)
    values = {name: kept[name] for name in variables.every if not isinstance(kept.get(name, None), Opaque | None)}
    origins = {
        name: Origin("variable", name, is_result=stand_alone)
        # Beside printed results, a variable that holds text is only on its way to being printed.
        if name in variables.results and (stand_alone or not isinstance(values[name], str))
        else Origin("working", name, is_result=False)
        for name in values
    }
    return replace(run, outputs={**run.outputs, **values}, origins={**run.origins, **origins})


def _with_returned(run: Run, kept: Mapping[str, Value], program: Program) -> Run:
    """Return a function's run with what it returns, which takes the place of what it prints but not of its plots.

    A closing `return 0` or `return plt.show()` takes the place of nothing.
    """
    is_void = all(value is None for value in kept.values())
    if not kept or (run.origins and (is_void or (_shows_results(run) and usage.returns_constant(program)))):
        return run
    plotted = {name: origin for name, origin in run.origins.items() if origin.how == "plotted"}
    return replace(run, outputs={**kept, **{name: run.outputs[name] for name in plotted}}, origins=plotted)


def _with_arguments(run: Run, kept: Mapping[str, Value], changed: list[str]) -> Run:
    """Return the run of a function that returns nothing, with its arguments as it left them."""
    shown = {name: replace(origin, is_result=False) if changed else origin for name, origin in run.origins.items()}
    origins = {name: Origin("changed", name, is_result=name in changed) for name in kept}
    return replace(run, outputs={**run.outputs, **kept}, origins={**shown, **origins})


def _remedy(message: str, python: Interpreter) -> str:
    if missing := re.search(r"No module named '(\w+)'", message):
        return (
            f" Put {missing[1]}.py beside the file, or install the package with: {python.install_command(missing[1])}"
        )
    if message.startswith("NameError"):
        return " Define it in the file, or pass it as an argument."
    return remedy(message)
