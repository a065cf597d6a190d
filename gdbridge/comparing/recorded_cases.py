"""From the calls that drivers make, in either language, to cases for a reference."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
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
from gdbridge.model.value import Value, element_count
from gdbridge.names import same_name
from gdbridge.options import Options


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
    cases, reasons = [], []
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
        for number, own in calls.cases.items():
            cases += as_inputs(own, watched[number], Side(session, programs[0], options, ""), names, pins)
    if not cases:
        raise GdbridgeError(
            f"--from gives no inputs for {programs[0].title}. {' '.join(filter(None, reasons))}".strip()
        )
    return sample(cases)


def as_inputs(
    calls: Sequence[Case], function: Program, reference: Side, names: Sequence[str], pins: Pins
) -> list[Case]:
    """Return the calls of a function as cases for the reference. Those that leave it without an input are dropped."""
    own = reference.program
    if function.source.is_file_of(own.source) and set(function.parameters) <= set(names):
        return list(calls)
    inputs = Inputs(dict.fromkeys(names, "number"), defaulted=own.entry.optional | set(own.globals))
    cases = []
    with contextlib.suppress(GdbridgeError):  # its parameters do not fit
        linked = {b.name: b.inputs for b in bindings(function, inputs, pins) if b.element is None and not b.shift}
        cases = [replace(call, inputs=dict(_renamed(call.inputs, linked))) for call in calls]
    cases = [case for case in cases if set(names) - inputs.defaulted <= case.inputs.keys()]
    is_flat = function.language == "python" and own.language == "octave" and set(own.parameters) <= set(names)
    return [_turned(case, reference) for case in cases] if is_flat else cases


def _renamed(given: Mapping[str, Value], linked: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[str, Value]]:
    for name, value in given.items():
        if len(inputs := linked.get(name, ())) == 1:
            yield inputs[0], value
        elif isinstance(value, np.ndarray) and value.size == len(inputs):  # as --map '[a b]=span' packs them
            yield from zip(inputs, value.reshape(-1, 1, 1), strict=True)


def _turned(case: Case, reference: Side) -> Case:
    """Return a case with Python's vectors as rows, if on columns the reference fails or gives larger results."""
    columns = {
        n: v.T for n, v in case.inputs.items() if isinstance(v, np.ndarray) and v.shape[1:] == (1,) and v.size > 1
    }
    if not columns:
        return case
    both = [case, case.changed(columns)]
    try:
        runs = called(reference, describe_inputs(both, None, usage.counts(reference.program))).plain(both)
    except GdbridgeError:
        return case
    sizes = [np.inf if run.error else element_count(run.outputs) for run in runs]
    return both[sizes[1] < sizes[0]]


def groups_of(cases: Sequence[Case]) -> list[list[Case]]:
    """Return the cases in groups that give the same inputs, each as a number, a vector, a matrix or something else."""
    groups: dict[object, list[Case]] = {}
    for case in cases:
        groups.setdefault(frozenset(describe_inputs([case], None, ()).kinds.items()), []).append(case)
    return list(groups.values())
