"""Running a program on a batch of cases, in one request."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from gdbridge.errors import GdbridgeError
from gdbridge.execution import install, wire
from gdbridge.execution.calculator import calculator
from gdbridge.execution.events import LIMITS
from gdbridge.execution.replies import PRINTED_LIMIT, Reply
from gdbridge.execution.sample_points import sample_points
from gdbridge.execution.session import Lost, Session
from gdbridge.languages import usage
from gdbridge.languages.data_files import DEPTH
from gdbridge.languages.octave.argument_blocks import LEFT_OUT
from gdbridge.languages.octave.draws import STREAM
from gdbridge.languages.octave.layout import starting_state
from gdbridge.languages.outline import Recording, Staged, walk
from gdbridge.languages.program import Program
from gdbridge.languages.staging import OCTAVE_SCRIPT, PYTHON_ENTRY, stage
from gdbridge.model.correspondence import Binding, Calling
from gdbridge.model.value import Array, Formula, Value

CALL_LIMIT = 5_000_000  # numbers in the arguments of a call that is saved
# With that: how many of a function's first calls are saved, how many of those that one statement makes are searched for
# arguments of a new kind, and how many are saved in all. Each statement's first call is saved too, and so is one each
# time that the count has grown by half.
CALL_LIMITS = CALL_LIMIT, 8, 2000, 80
_STATEMENT_SHARE = 0.1  # of a driver's time; a statement that is still making calls after that is passed over

_has_octave = cache(install.is_present)

Batch: TypeAlias = "Mapping[str, Sequence[Value] | Array]"
"""Each input over the cases: a sequence (of one, if all share it) or a (cases, rows, columns) array."""


def execute(
    session: Session,
    program: Program,
    calling: Calling,
    batch: Batch,
    count: int,
    *,
    timeout: float,
    answers: Sequence[str],
    recording: Recording,
    python: str | Path | None,
    seed: int,
    samples: bool,
    calls: Path | None = None,
) -> Reply:
    """Run `count` cases, and return the driver's reply. With `samples`, functions that are returned are called.

    Recorded calls are saved in the folder `calls` as they are made, so that they outlast the process.
    """
    supplied = frozenset(b.name for b in calling.bindings if b.outer and program.language == "python")
    choice = session.python_for(program, python)

    def make_stage(base: Path) -> tuple[Path, Staged]:
        folder = base.joinpath(*["work"] * DEPTH)
        folder.mkdir(parents=True)
        return folder, stage(program, folder, recording, supplied)

    try:
        worker = session.worker(program.language, program.owner, choice.python)
        with worker.lock:
            recorded = tuple(loop.recorded for loop in recording.loops)
            folder, staged = worker.staged((program, recorded, replace(recording, loops=()), supplied), make_stage)
            request: dict[str, wire.Items] = {_column_name(b): _items(b, batch, program) for b in calling.bindings}
            if calls:
                request |= {
                    "calls": [str(calls)],
                    "call_limits": [np.array([*CALL_LIMITS, timeout * _STATEMENT_SHARE])],
                }
            if samples:
                inputs = ([items[case % len(items)] for items in batch.values()] for case in range(count))
                request["points"] = [sample_points(each) for each in inputs]
            if program.language == "octave":
                request = _in_octave_order(program, request)
                request |= _numbers(draws=("own", "shared", "logged").index(recording.draws), seed=seed % 2**32)
                request |= _octave_plan(program, calling, recording, count, answers)
                request |= {name: [text] for name, text in starting_state(program, folder, staged).items()}
                request |= _numbers(changed=worker.last_stage != folder)
            else:
                request |= _python_plan(program, calling, recording, count, answers, folder, seed % 2**32)
                if any(isinstance(items[0], Formula) for items in request.values()) and _has_octave():
                    calculator().start()
            worker.last_stage = folder
            columns, seconds = worker.exchange(request, timeout)
    except Lost as lost:
        return Reply(program, choice, count, failure=_explain_loss(program, lost))
    except OSError as error:
        raise GdbridgeError(f"Scratch space for {program.title} cannot be written: {error.strerror}.") from None
    return Reply(program, choice, count, columns, seconds, recording, staged, str(folder))


def _column_name(binding: Binding) -> str:
    return f"{'outer' if binding.outer else 'in'}.{binding.name}"


def _in_octave_order(program: Program, request: dict[str, wire.Items]) -> dict[str, wire.Items]:
    """Return a request with Octave's arguments in line: any that is skipped holds its place, and options are pairs."""
    entry = program.entry
    given = [place for place, name in enumerate(entry.parameters, 1) if f"in.{name}" in request]
    ordered: dict[str, wire.Items] = {f"in.{n}": [{LEFT_OUT: ""}] for n in entry.parameters[: max(given, default=0)]}
    for option in (option for option in entry.options if f"in.{option}" in request):
        ordered |= {f"in.{option}.name": [option], f"in.{option}": []}
    return ordered | request


def _items(binding: Binding, batch: Batch, program: Program) -> wire.Items:
    """Return what a binding receives in each case. Python's worker gives vectors their shape itself."""
    columns = [batch[name] for name in binding.inputs]
    turned = {"column": (-1, 1), "row": (1, -1)}.get(binding.shape) if program.language == "octave" else None
    if len(columns) == 1 and binding.axis is None and binding.element is None and not (binding.shift or turned):
        return columns[0]
    cases = range(max(map(len, columns)))
    received = [_received(binding, [column[case % len(column)] for column in columns]) for case in cases]
    return [value.reshape(turned) if turned and isinstance(value, np.ndarray) else value for value in received]


def _received(binding: Binding, values: list[Value]) -> Value:
    value = values[0]
    if len(values) > 1:
        numbers = [each for each in values if isinstance(each, np.ndarray) and each.size == 1]
        return np.hstack(numbers) if len(numbers) == len(values) else tuple(values)
    if binding.element is not None:
        if isinstance(value, Mapping):  # a field of the parameter's own name, or else the one in its place
            value = (value[binding.name],) * (binding.element + 1) if binding.name in value else tuple(value.values())
        entries = value.reshape(-1, 1, 1, order="F") if isinstance(value, np.ndarray) else value
        if not isinstance(entries, np.ndarray | tuple) or binding.element >= len(entries):
            raise GdbridgeError(
                f"--map: {binding.input} has no element {binding.element + 1} to give to {binding.name}."
            )
        value = entries[binding.element]
    if not isinstance(value, np.ndarray):
        return value
    if binding.axis is not None:
        return np.full(
            (1, 1), float(value.size if min(value.shape) == 1 and not binding.axis else value.shape[binding.axis])
        )
    return value + binding.shift if binding.shift else value


def _numbers(**values: float) -> dict[str, wire.Items]:
    return {name: [np.array(float(value))] for name, value in values.items()}


def _printed_limit(count: int) -> int:
    return max(200, PRINTED_LIMIT // count)


def _octave_plan(
    program: Program, calling: Calling, recording: Recording, count: int, answers: Sequence[str]
) -> dict[str, wire.Items]:
    outputs = program.entry.outputs
    more = [f"output {number + 1}" for number in range(len(outputs), calling.output_count)]
    keeps = program.is_script or replace(recording, branches=False) != Recording()
    return {
        **({"records": [np.array(LIMITS, float)]} if recording.statements else {}),
        "entry": [program.entry.name or OCTAVE_SCRIPT],
        "outputs": [",".join([*outputs, *more])],
        "answers": ["", *answers],  # a column cannot be empty
        **_numbers(count=count, script=program.is_script, isolate=usage.keeps_state(program)),
        **_numbers(keeps=keeps, prints=recording.prints, branches=recording.branches),
        **_numbers(printed_limit=_printed_limit(count)),
    }


def _python_plan(
    program: Program,
    calling: Calling,
    recording: Recording,
    count: int,
    answers: Sequence[str],
    folder: Path,
    seed: int,
) -> dict[str, wire.Items]:
    plan = {
        "folder": str(folder),
        "file": str(folder / program.source.path.name),
        "module": PYTHON_ENTRY,
        "entry": program.entry.name,
        "helpers": list(program.helpers),
        "outputs": program.entry.outputs or recording.variables,
        "prints": recording.prints,
        "positional": program.entry.positional_only,
        "shapes": {_column_name(binding): binding.shape for binding in calling.bindings},
        "records": recording.statements and LIMITS,
        "draws": recording.draws != "own" and [STREAM, seed],
        "logs_draws": recording.draws == "logged",
        "container": calling.container,
        "count": count,
        "answers": list(answers),
        "printed_limit": _printed_limit(count),
    }
    streams: dict[str, wire.Items] = {"streams": [Formula("random numbers", STREAM)]} if plan["draws"] else {}
    return {"plan": [json.dumps(plan)], **streams}


def _explain_loss(program: Program, lost: Lost) -> str:
    loops = [(r, s) for r in program.routines for s in walk(r.body) if s.is_loop]
    suspects = [(r, s) for r, s in loops if s.kind == "while"] or loops
    message = f"{program.title} {lost}."
    if suspects and (lost.timed_out or "memory" in str(lost)):
        routine, statement = suspects[0]
        message += f" Check that the loop at {routine.source.place(statement.line)} ends."
    return message + (" If the work is just long, raise --timeout." if lost.timed_out else "")
