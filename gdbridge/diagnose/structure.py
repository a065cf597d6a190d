"""The causes that no edit mends: code that is right at one size only, and code that is not written yet."""

from collections.abc import Mapping, Sequence

import numpy as np

from gdbridge.execution.side import Side
from gdbridge.languages import usage
from gdbridge.model.case import Case, Kinds
from gdbridge.model.value import is_empty
from gdbridge.names import alike


def fixed_size(side: Side, agreed: Mapping[Case, bool], kinds: Kinds) -> str | None:
    """Return what to say of code that is right at one size of an input, in several cases, and wrong at every other."""
    for name, kind in kinds.items():
        for axis in {"matrix": (1, 0), "vector": (0,)}.get(kind, ()):
            right, wrong = (
                [np.asarray(case.inputs[name]).shape[axis] for case, ok in agreed.items() if ok == wanted]
                for wanted in (True, False)
            )
            if len(right) > 1 and len(set(right)) == 1 and len(set(wrong)) > 1 and right[0] not in wrong:
                # Code that neither holds the size nor crashes is right by luck, as sum(x)^2 is for one x.
                if not (usage.spells_out(side.program, right[0]) or any(run.error for run in side.plain(list(agreed)))):
                    continue
                unit = ("element" if kind == "vector" else ("row", "column")[axis]) + "s" * (right[0] != 1)
                return f"works only when {name} has {right[0]} {unit}. Make it work for any size."
    return None


def unimplemented(side: Side, cases: Sequence[Case], differing: str) -> str | None:
    """Return what to say of code where doing nothing reproduces an output, and nothing computes that output."""
    program = side.program
    outputs, loop = program.entry.outputs, program.loop
    if program.is_script or (loop and loop.steps_must_agree and loop.state):
        return None
    if usage.computes_nothing_for(program, outputs[:1]) and all(_is_idle(side, case, None) for case in cases):
        return "hands back what it was given, zeros or nothing: the part to fill in is still empty."
    for name in (name for name in outputs if alike(name, differing) and usage.computes_nothing_for(program, [name])):
        if all(_is_idle(side, case, name) for case in cases):
            return f"hands back {name} as it began: the part that computes it is still to be filled in."
    return None


def _is_idle(side: Side, case: Case, output: str | None) -> bool:
    """Return whether an output, or else the first, is empty, zeros or one of the inputs."""
    run = side.plain([case])[0]
    if run.error:
        return "NotImplementedError" in run.error
    results = [value for name, value in run.outputs.items() if run.is_result(name) and output in (None, name)]
    if not results:
        return not (output or run.printed)
    if not isinstance(value := results[0], np.ndarray):
        return is_empty(value)
    return not value.any() or any(np.array_equal(value, given.squeeze()) for given in case.arrays.values())
