"""From the calls that drivers make, in either language, to cases for a reference."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdbridge.correspond.arguments import bindings
from gdbridge.correspond.functions import names_of
from gdbridge.correspond.linking import called
from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.execution.side import Side
from gdbridge.exercise.kinds import describe_inputs
from gdbridge.exercise.recorded import record, sample
from gdbridge.languages import usage
from gdbridge.languages.drivers import driver_of, functions_called
from gdbridge.languages.library import Library
from gdbridge.languages.program import Program
from gdbridge.languages.sources import read_source
from gdbridge.model.case import Case, Inputs
from gdbridge.model.correspondence import Pins
from gdbridge.model.run import Run
from gdbridge.model.value import Value, element_count
from gdbridge.names import same_name
from gdbridge.options import Options

_FEW, _TRIAL_STEPS = 20, 50  # a count that is never cut, and the most in a trial
_WORTH_A_TRIAL = 8  # times as much work
_LONG, _OVERHEAD = 1.0, 0.01  # seconds: of a call that is cut, and of any request


def named_driver(spec: str | Path, library: Library | None) -> Program:
    """Return the driver that --from names."""
    if driver := driver_of(read_source(Path(spec)), library):
        return driver
    raise GdbridgeError(f"--from {spec}: it only defines functions. Name a script, a notebook or a file of tests.")


def cases_from_drivers(
    session: Session, programs: Sequence[Program], names: Sequence[str], options: Options, pins: Pins
) -> list[Case]:
    """Return a sample of the calls that the user's drivers make to some programs, or to functions of their names.

    The first program is the reference, and `names` are those of the inputs that it takes.
    """
    found, reasons = [], []
    library = Library.around([*(program.source.path for program in programs), *map(Path, options.drivers)])
    known = [name for program in programs for name in names_of(program)]
    for spec in options.drivers:
        options.progress(f"running {spec}")
        driver = named_driver(spec, library)
        watched = [
            Program(r, driver.owner) for r in functions_called(driver) if any(same_name(r.name, n) for n in known)
        ]
        if not watched:
            reasons.append(f"{spec} does not call it.")
            continue
        calls = record(session, driver, str(spec), watched, options)
        reasons += [*(f"{reason}." for reason in calls.unusable.values()), calls.failure]
        found += [(watched[number], own) for number, own in calls.cases.items()]
    cases = as_cases(found, Side(session, programs[0], options, ""), names, pins)
    if not cases:
        raise GdbridgeError(
            f"--from gives no inputs for {programs[0].title}. {' '.join(filter(None, reasons))}".strip()
        )
    return cases


def as_cases(
    calls: Iterable[tuple[Program, Sequence[Case]]], reference: Side, names: Sequence[str], pins: Pins
) -> list[Case]:
    """Return a sample of some functions' calls, as cases for the reference, which takes the inputs `names`."""
    own = reference.program
    required = set(names) & set(own.parameters) - own.entry.optional
    cases: list[Case] = []
    flat: list[Case] = []
    for function, its in calls:
        is_own = function.source.is_file_of(own.source) and set(function.parameters) <= set(names)
        is_flat = function.language == "python" and own.language == "octave"
        renamed = its if is_own else _as_inputs(its, function, own, names, pins)
        (flat if is_flat else cases).extend(case for case in renamed if required <= case.inputs.keys())
    if not set(own.parameters) <= set(names):  # an exercise's names, and the exercise sees to the rest
        return sample([*cases, *flat])
    return [_shortened(c, reference) for c in sample([*cases, *(_turned(c, reference, cases) for c in sample(flat))])]


def _as_inputs(calls: Sequence[Case], function: Program, own: Program, names: Sequence[str], pins: Pins) -> list[Case]:
    """Return another function's calls under the reference's names for its inputs."""
    inputs = Inputs(dict.fromkeys(names, "number"), defaulted=own.entry.optional | set(own.globals))
    try:
        linked = {b.name: b.inputs for b in bindings(function, inputs, pins) if b.element is None and not b.shift}
    except GdbridgeError:  # its parameters do not fit
        return []
    return [replace(call, inputs=dict(_renamed(call.inputs, linked))) for call in calls]


def _renamed(given: Mapping[str, Value], linked: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[str, Value]]:
    for name, value in given.items():
        if len(inputs := linked.get(name, ())) == 1:
            yield inputs[0], value
        elif isinstance(value, np.ndarray) and value.size == len(inputs):  # as --map '[a b]=span' packs them
            yield from zip(inputs, value.reshape(-1, 1, 1), strict=True)


def _turned(case: Case, reference: Side, models: Sequence[Case]) -> Case:
    """Return a case with Python's vectors as rows or columns, as Octave's own calls have them.

    With no such calls, they are rows only if on columns the reference fails or gives larger results.
    """
    rows = {name: array.T for name, array in case.arrays.items() if array.shape[1] == 1 < array.size}
    if models:
        are_rows = {name for each in models for name, array in each.arrays.items() if len(array) == 1 < array.size}
        return case.changed({name: row for name, row in rows.items() if name in are_rows})
    both = [case, case.changed(rows)]
    sizes = (
        [np.inf if run.error else element_count(run.outputs) for run in _runs(reference, both)[0]] if rows else [0, 0]
    )
    return both[sizes[1] < sizes[0]]


def _shortened(case: Case, reference: Side) -> Case:
    """Return a case with fewer steps or points, if a small trial shows that it would take long."""
    kinds = describe_inputs([case], None, usage.counts(reference.program)).kinds
    counts = {n: case.arrays[n].item() for n, kind in kinds.items() if kind == "count" and case.arrays[n].item() > _FEW}
    fewer = {name: min(count // 4, _TRIAL_STEPS) for name, count in counts.items()}
    if (factor := math.prod(counts[name] / fewer[name] for name in counts)) < _WORTH_A_TRIAL:
        return case

    def cut(growth: float) -> Case:
        """Return the case with its counts at some times the trial's, each still odd or even."""
        new = {name: int(count * growth) for name, count in fewer.items()}
        return case.changed({name: np.full((1, 1), n + (n - counts[name]) % 2) for name, n in new.items()})

    _runs(reference, [cut(1)])  # the first run loads the code
    [run], seconds = _runs(reference, [cut(1)])
    if run.error or (seconds := seconds - _OVERHEAD) * factor < _LONG:
        return case
    short = cut(2 ** max(0, math.floor(math.log2(_LONG / seconds / 4))) if len(counts) == 1 else 1)
    changes = " and ".join(
        f"{name} from {count:.0f} to {short.arrays[name].item():.0f}" for name, count in counts.items()
    )
    return replace(short, notes=(f"A recorded call would take long, so it is cut down: {changes}.",))


def _runs(reference: Side, cases: Sequence[Case]) -> tuple[list[Run], float]:
    """Return the reference's runs on some cases, and how many seconds they took."""
    try:
        side = called(replace(reference), describe_inputs(cases, None, usage.counts(reference.program)))
        return side.plain(cases), side.seconds
    except GdbridgeError as error:
        return [Run(error=str(error))] * len(cases), 0


def groups_of(cases: Sequence[Case]) -> list[list[Case]]:
    """Return the cases in groups that give the same inputs, each as a number, a vector, a matrix or something else."""
    groups: dict[object, list[Case]] = {}
    for case in cases:
        groups.setdefault(frozenset(describe_inputs([case], None, ()).kinds.items()), []).append(case)
    return list(groups.values())
