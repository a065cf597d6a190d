"""From an exercise and the options to the cases that run."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.execution.frozen import load_frozen
from gdbridge.exercise.datafile import Table, read_points
from gdbridge.exercise.definition import CaseEntry, Exercise, Input
from gdbridge.exercise.generate import DEFAULT_COUNT, generated_cases
from gdbridge.exercise.inputs import as_value
from gdbridge.exercise.kinds import describe_inputs
from gdbridge.exercise.variations import VARIED_COUNT, kept_by_default, varied_cases
from gdbridge.languages.octave.spelling import as_text
from gdbridge.model.case import Case
from gdbridge.model.value import Array, Value, is_whole
from gdbridge.names import alike, closest, listed, match_names
from gdbridge.options import Options


def select_cases(
    exercise: Exercise, options: Options, counts: Collection[str] = (), recorded: Sequence[Case] = ()
) -> list[Case]:
    """Return all of an exercise's cases and generated ones, or those that --set, --data, --case or --from give.

    --generate adds variations of the first of those, in which the inputs that the code uses as `counts` stay.
    """
    if exercise.frozen:
        return _frozen_cases(exercise, exercise.frozen, options)
    if not options.picks_one_case:
        own = [entry_case(exercise, entry) for entry in exercise.cases]
        count = DEFAULT_COUNT if options.generate is None else options.generate
        return own + generated_cases(exercise, own[0], count, options.seed)
    cases = [named_case(exercise, None if recorded else options.case, options.seed)]
    if recorded:
        first = cases[0].inputs
        cases = [replace(c, inputs=_filled(exercise, first, c.inputs, None)) for c in picked(recorded, options.case)]
    if options.inputs or options.data:
        data = read_points(Path(options.data)) if options.data else None
        given = given_inputs(options.inputs, exercise.input_names)
        has_y = any(declared.data for declared in exercise.inputs.values() if declared.data != "features")
        name, notes = data.path.name if data else "given", _columns_taken(data) * has_y
        cases = [
            Case(c.name if recorded else name, _filled(exercise, c.inputs, given, data), notes=notes, driver=c.driver)
            for c in cases
        ]
    fixed = {name for name, kind in describe_inputs(cases, exercise, counts).kinds.items() if kind == "count"}
    fixed |= {name for name, declared in exercise.inputs.items() if declared.whole}
    count = VARIED_COUNT * bool(recorded) if options.generate is None else options.generate
    return [*cases, *varied_cases(cases[0], count, options.seed, kept_by_default(cases[0], fixed))]


def _frozen_cases(exercise: Exercise, file: str, options: Options) -> list[Case]:
    if options.inputs or options.data or options.drivers or options.generate or options.seed:
        raise GdbridgeError(
            f"{exercise.path} is frozen, so its cases are fixed. Leave out the options that change them."
        )
    cases = picked(load_frozen(exercise.code(file)).cases, options.case)
    return [case for case in cases if options.case or options.generate is None or not case.generated]


def picked(recorded: Sequence[Case], name: str | None) -> list[Case]:
    """Return the recorded cases, or the one that --case names."""
    names = [case.name for case in recorded]
    if name and name not in names:
        raise GdbridgeError(f"--case: there is no case {name}. {closest(name, names)}")
    return [case for case in recorded if name in (None, case.name)]


def named_case(exercise: Exercise, name: str | None, seed: int = 0) -> Case:
    for entry in exercise.cases:
        if name in (None, entry.name):
            return entry_case(exercise, entry)
    numbered = re.fullmatch(r"generated-([1-9]\d{0,4})", name or "")
    if numbered and (made := generated_cases(exercise, named_case(exercise, None), int(numbered[1]), seed)):
        return made[-1]
    raise GdbridgeError(f"{exercise.name} has no case {name}. {closest(name or '', [c.name for c in exercise.cases])}")


def entry_case(exercise: Exercise, entry: CaseEntry) -> Case:
    """Return one of the exercise file's cases. The first case fills what a later one leaves out."""
    if exercise.frozen:
        return _frozen_cases(exercise, exercise.frozen, Options(case=entry.name))[0]
    base = {} if entry is exercise.cases[0] else entry_case(exercise, exercise.cases[0]).inputs
    try:
        data = read_points(exercise.path.parent / entry.data) if entry.data else None
        given = given_inputs(entry.inputs, exercise.input_names, exercise.path.parent)
        return Case(entry.name, _filled(exercise, base, given, data))
    except GdbridgeError as error:
        raise GdbridgeError(f"{exercise.path}, case {entry.name}: {error}") from None


def free_cases(parameters: Sequence[str], options: Options, recorded: Sequence[Case] = ()) -> list[Case]:
    """Return the case that --set and --data make where there is no exercise, or the recorded ones with those put in."""
    if options.case and not recorded:
        raise GdbridgeError(f"--case {options.case} needs an exercise. Name one with --exercise.")
    inputs = given_inputs(options.inputs, parameters)
    if data := (read_points(Path(options.data)) if options.data else None):
        table = data.numbers
        parts = {"X": table[:, :-1], "y": table[:, -1:], "points": table}
        from_data = {name: parts[part] for part, name in match_names(parts, parameters).items()}
        if not from_data:
            raise GdbridgeError(f"--data needs a parameter named like X, y or points; got {', '.join(parameters)}.")
        inputs = from_data | inputs
    return [
        replace(
            case,
            inputs={n: v for n in parameters if (v := inputs.get(n, case.inputs.get(n))) is not None},
            notes=(*case.notes, *_columns_taken(data)),
        )
        for case in recorded or [Case("given", {})]
    ]


def given_inputs(given: Mapping[str, object], known: Sequence[str], folder: Path = Path()) -> dict[str, Value]:
    """Return the values that a user gave, each under the known name that it stands for."""
    inputs = {}
    for name, value in given.items():
        meant = [name] if name in known else [other for other in known if alike(name, other)]
        if len(meant) != 1:
            raise GdbridgeError(f"There is no input named {name}. {closest(name, list(known))}")
        inputs[meant[0]] = as_value(name, value, folder)
    return inputs


def _filled(
    exercise: Exercise, base: Mapping[str, Value], given: Mapping[str, Value], data: Table | None
) -> dict[str, Value]:
    new = (_from_data(exercise, data) if data else {}) | dict(given)
    inputs = {**base, **new}
    sizes: dict[str, tuple[int, str]] = {}
    # Inputs with a default come last, so that they can take their size from the others.
    for name, declared in sorted(exercise.inputs.items(), key=lambda item: item[1].default is not None):
        if declared.default is not None and name not in new:
            shape = [sizes.get(size, (1,))[0] if isinstance(size, str) else size for size in declared.shape or ()]
            filler = np.full([*shape, 1, 1][:2], declared.default)
            if data or np.shape(inputs.get(name, ())) != filler.shape:  # type: ignore[arg-type]
                inputs[name] = filler
        if name not in inputs:
            raise GdbridgeError(f"Input {name} has no value. Give it one in the first case.")
        inputs[name] = _conformed(name, inputs[name], declared, sizes)
    return {name: inputs[name] for name in exercise.input_names}


def _conformed(name: str, value: Value, declared: Input, sizes: dict[str, tuple[int, str]]) -> Value:
    """Return the value with vectors as columns, once it is seen to have the declared shape."""
    shape = [] if declared.shape is None and declared.range else declared.shape
    if shape is None:
        return value
    wanted = ("a number", "a vector", "a matrix")[len(shape)]
    if not isinstance(value, np.ndarray) or value.ndim > 2:
        raise GdbridgeError(f"Input {name} is {as_text(value)!r:.80}, but should be {wanted}.")
    if not value.size or (not shape and value.size > 1) or (len(shape) == 1 and min(value.shape) > 1):
        raise GdbridgeError(f"Input {name} is {value.shape[0]}x{value.shape[1]}, but should be {wanted}.")
    if declared.whole and not (is_whole(value) and (value.min() >= 0 or (declared.range or (0,))[0] < 0)):
        raise GdbridgeError(f"Input {name} should hold whole numbers from 0 up, but is {value.flat[0]:g}.")
    value = value.reshape(-1, 1) if len(shape) == 1 else value
    for size, actual, unit in zip(shape, value.shape, ("rows", "columns"), strict=False):
        found = f"{name} has {actual} {'elements' if len(shape) == 1 else unit}"
        expected, origin = sizes.setdefault(size, (actual, found)) if isinstance(size, str) else (size, "")
        if actual != expected:
            raise GdbridgeError(f"Sizes do not fit: {found}, but {origin or f'it should have {expected}'}.")
    return value


def _columns_taken(data: Table | None) -> tuple[str, ...]:
    if data is None or len(data.names) < 2:
        return ()
    *features, y = data.names
    return (f"From {data.path.name}, y is column {y}, and the features are {listed(features, 8)}.",)


def _from_data(exercise: Exercise, data: Table) -> dict[str, Value]:
    path, table, _ = data
    roles = {name: declared for name, declared in exercise.inputs.items() if declared.data}
    if not roles:
        raise GdbridgeError(f"{exercise.name} takes no data file: none of its inputs has a `data` key.")
    has_target = any(declared.data == "target" for declared in roles.values())
    if has_target and table.shape[1] < 2:
        raise GdbridgeError(f"{path} has one column. It needs the features first and y last.")
    parts: dict[str | None, Array] = {"features": table[:, :-1], "target": table[:, -1:], "table": table}
    inputs: dict[str, Value] = {}
    for name, declared in roles.items():
        part = parts[declared.data]
        lacks_ones = declared.ones and not (part.shape[1] > 1 and np.all(part[:, 0] == 1))
        inputs[name] = np.hstack([np.ones((len(part), 1)), part]) if lacks_ones else part
    return inputs
