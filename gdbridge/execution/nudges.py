"""Running a side on slightly changed inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, singledispatch
from itertools import islice
from typing import NamedTuple

import numpy as np

from gdbridge.execution.side import Side
from gdbridge.languages.octave.formulas import with_factors
from gdbridge.model.case import Case, Kinds
from gdbridge.model.correspondence import Binding
from gdbridge.model.run import Run
from gdbridge.model.value import Array, Formula, Value, is_whole, with_floats

_SLOW = 1.0  # seconds a batch; slower code gets one request, and so one deadline, a run
_PATIENCE = 200
_PATTERN_LENGTH = 1009  # a prime, so that the pattern falls differently on each row of a table


class Nudge(NamedTuple):
    """A small change of every input."""

    size: float  # relative
    seed: int  # decides the direction
    exact_too: bool = True  # also values such as 2.5, which binary holds exactly
    labels_too: bool = True  # also arrays of only 0 and 1


@singledispatch
def nudged_runs(side: Side, nudges: Mapping[Case, Sequence[Nudge]], kinds: Kinds) -> dict[Case, list[Run]]:
    """Return each case's runs, with steps, in the order of its nudges."""
    batches: dict[tuple[str, ...], dict[Case, Case]] = {}
    for case in nudges:
        starts = _starting_values(side, case)
        batches.setdefault(tuple(starts), {})[case] = case.changed({f" {n}": value for n, value in starts.items()})
    found: dict[Case, list[Run]] = {}
    for names, bases in batches.items():
        bindings = (*side.calling.bindings, *(Binding(name, (f" {name}",), outer=True) for name in names))
        # A nudge may keep a loop from ending, so the runs get only a generous multiple of the usual time.
        options = replace(
            side.options, timeout=min(max(side.options.timeout, 10 * side.seconds), 5 + _PATIENCE * side.seconds)
        )
        runner = replace(side, calling=replace(side.calling, bindings=bindings), options=options)
        changed = [_nudged(base, kinds, nudge) for case, base in bases.items() for nudge in nudges[case]]
        runs = iter(_run(runner, changed, side.seconds > _SLOW))
        found |= {case: list(islice(runs, len(nudges[case]))) for case in bases}
    return found


def _starting_values(side: Side, case: Case) -> dict[str, Array]:
    """Return the values that a script starts from, which are its inputs. A whole number may be a size, and is kept."""
    given = side.plain([case])[0].given if side.program.is_script else {}
    return {name: value for name, value in given.items() if value.size > 1 or not is_whole(value)}


def _run(side: Side, cases: list[Case], singly: bool) -> list[Run]:
    batches = [[case] for case in cases] if singly else [cases]
    return [run for batch in batches for run in side.rerun(batch, traced=True)]


@lru_cache
def _pattern(seed: int) -> Array:
    return np.random.default_rng(seed).choice([-1, -0.5, 0.5, 1], _PATTERN_LENGTH)


@np.errstate(all="ignore")
def _nudged(case: Case, kinds: Kinds, nudge: Nudge) -> Case:
    taken = 0

    def factors(count: int) -> Array:
        nonlocal taken
        taken += count
        return 1 + nudge.size * _pattern(nudge.seed)[np.arange(taken - count, taken) % _PATTERN_LENGTH]

    def moved(value: Array) -> Array:
        changed: Array = value * factors(value.size).reshape(value.shape)
        if not nudge.labels_too and value.size > 1 and np.isin(value, (0, 1)).all():
            return value
        return changed if nudge.exact_too else np.where(value * 1024 == np.round(value * 1024), value, changed)

    inputs: dict[str, Value] = {}
    for name, value in case.inputs.items():
        if isinstance(value, Formula):
            inputs[name] = replace(value, code=with_factors(value.code, lambda: factors(1)[0]))
        elif kinds.get(name) != "count":
            inputs[name] = with_floats(value, moved)
    return case.changed(inputs)
