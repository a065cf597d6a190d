"""Real inputs: running a driver, and reading the calls that it has made."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from gdbridge.execution import scratch, wire
from gdbridge.execution.execute import CALL_LIMIT, execute
from gdbridge.execution.session import Session
from gdbridge.languages import usage
from gdbridge.languages.octave.closures import FUNCTION, as_formula, is_function
from gdbridge.languages.outline import Recording
from gdbridge.languages.program import Program
from gdbridge.languages.python.lambdas import from_definition, octave_name
from gdbridge.languages.python.stage import ENTRY
from gdbridge.languages.python.worker.loading import SUFFIX
from gdbridge.model.case import Case
from gdbridge.model.correspondence import Calling
from gdbridge.model.value import Formula, Opaque, Value, element_count, is_empty, with_leaves
from gdbridge.options import Options

SAMPLE_LIMIT = 8  # calls of one function that are compared
TIME_SHARE = 0.5  # of the time limit, that a driver gets


@dataclass
class Calls:
    """What one run of a driver has given, for each watched function by its place among them."""

    cases: dict[int, list[Case]] = field(default_factory=dict)  # under the names of that function's parameters
    unusable: dict[int, str] = field(default_factory=dict)  # why a call could not be kept
    failure: str = ""  # the driver's first error, or why it was stopped

    @property
    def was_stopped(self) -> bool:
        """Whether the failure is that the driver, or one of its statements, ran out of time."""
        return "was stopped" in self.failure or "was passed over" in self.failure


def record(session: Session, driver: Program, name: str, watched: Sequence[Program], options: Options) -> Calls:
    """Run a driver, and return a sample of its calls to some functions. `name` is how the user would name it."""
    folder, seconds = scratch.new_folder(), options.timeout * TIME_SHARE
    recording = Recording(draws="shared" if usage.may_draw(driver) else "own", calls=tuple(p.entry for p in watched))
    settings: dict[str, Any] = {"answers": options.answers, "python": options.python, "seed": options.seed}
    try:
        reply = execute(
            session,
            driver,
            Calling(),
            {},
            1,
            timeout=seconds,
            recording=recording,
            samples=False,
            calls=folder,
            **settings,
        )
        calls = Calls(failure=reply.run(0).error or "")
        if "time limit" in (reply.failure or ""):
            calls.failure = f"It was stopped after {seconds:.3g} s. Raise --timeout to give it longer."
        files = {tuple(map(int, file.name.split("."))): file for file in folder.iterdir()}
        for (number, count), file in sorted(files.items()):
            try:
                inputs = _inputs(wire.first_item(np.fromfile(file)), watched[number], driver)
            except ValueError as error:
                calls.unusable.setdefault(number, f"{name} calls it, but {error}")
                continue
            case = Case(f"{Path(name).stem}-{count}", inputs, driver=name)
            calls.cases.setdefault(number, []).append(case)
        calls.cases = {number: sample(cases) for number, cases in calls.cases.items()}
        return calls
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def sample(cases: Sequence[Case]) -> list[Case]:
    """Return a few of the cases, in their order: one of each kind from the smallest up, then others far apart."""
    kinds: dict[str, list[Case]] = defaultdict(list)
    for case in {wire.digest(case.inputs): case for case in reversed(cases)}.values():
        kinds[repr(with_leaves(case.inputs, _kind))].insert(0, case)
    groups = sorted(kinds.values(), key=lambda group: (group[0].size, cases.index(group[0])))
    chosen = list(filter(None, chain(*zip_longest(*map(_far_apart, groups)))))[:SAMPLE_LIMIT]
    return [case for case in cases if case in chosen]


def _kind(value: Value) -> Any:
    if isinstance(value, np.ndarray):
        return np.sign(value.real.astype(float)).item() if value.size == 1 else str(value.shape)
    return value.text if isinstance(value, Formula) else value if isinstance(value, str) else element_count(value)


def _far_apart(cases: list[Case]) -> Iterator[Case]:
    """Yield the first, the last, the middle one, and so on."""
    last = len(cases) - 1
    places = (round(last * k / parts) for parts in (1, 2, 4, 8) for k in range(parts + 1))
    return (cases[place] for place in dict.fromkeys(places))


def _inputs(call: Any, function: Program, driver: Program) -> dict[str, Value]:
    """Return a saved call's arguments by name. Raises ValueError, with the reason, if they cannot be inputs."""
    if not isinstance(call, Mapping):
        raise ValueError(f"with more than {CALL_LIMIT:,} numbers")
    entry, given = function.entry, list(call["given"])
    first_option = next((i for i, v in enumerate(given) if isinstance(v, str) and v in entry.options), len(given))
    if first_option > len(entry.parameters):
        raise ValueError("with more arguments than it has names for")
    inputs = dict(zip(entry.parameters, given[:first_option], strict=False))
    inputs |= dict(zip(map(str, given[first_option::2]), given[first_option + 1 :: 2], strict=False))
    inputs |= {name: value for name, value in call["named"].items() if not is_empty(value)}

    def leaf(value: Any) -> Value:
        if isinstance(value, Opaque):
            raise ValueError(f"with {value.what}, which cannot be an input")
        if is_function(value):
            files = [driver.source, *driver.helpers.values()] * (driver.language == "octave")
            return as_formula(_in_octave(value, driver), files)
        if isinstance(value, np.ndarray) and value.dtype == object:
            raise ValueError("with a whole number that Octave cannot hold")
        return value  # type: ignore[no-any-return]

    for name, value in inputs.items():  # as in feval('f', x)
        if isinstance(value, str) and value in driver.helpers and usage.may_call(function, name):
            inputs[name] = {FUNCTION: value, "captured": {}}
    return {name: with_leaves(value, leaf, is_function) for name, value in inputs.items() if value is not None}


def _in_octave(function: Mapping[str, Any], driver: Program) -> Mapping[str, Any]:
    """Return a recorded function with its text in Octave, and likewise those that it has captured."""
    if driver.language == "octave":
        return function
    if isinstance(function[FUNCTION], str):
        return {FUNCTION: octave_name(function[FUNCTION]), "captured": {}}
    file, line, *names = function[FUNCTION]
    if not (source := {**driver.helpers, ENTRY: driver.source}.get(file.removesuffix(SUFFIX))):
        raise ValueError("with a library's function, which Octave cannot be given")
    captured = {name: _in_octave(v, driver) if is_function(v) else v for name, v in function["captured"].items()}
    return {FUNCTION: from_definition(source, int(line), names, captured), "captured": captured}
