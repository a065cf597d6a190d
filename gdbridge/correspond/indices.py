"""Telling indices and labels from other whole numbers, so that `zero-based` hides no value that is off by one."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdbridge.correspond.closeness import close
from gdbridge.execution.side import Side
from gdbridge.languages import usage
from gdbridge.languages.octave.positions import Role, role_of
from gdbridge.languages.octave.subscripts import used_as_subscripts
from gdbridge.model.case import Case
from gdbridge.model.correspondence import OutputLink
from gdbridge.model.run import Run
from gdbridge.model.value import floats_in, is_whole, with_floats

_NUDGE = 1e-6
_JUMP = 1e-3


def output_role(link: OutputLink, pattern: str, sides: Sequence[Side], runs: Sequence[Run]) -> Role:
    """Return what the Octave's code shows a linked array to hold. `pattern` names it in the output."""
    which = int(sides[0].program.language != "octave")
    program, run, part = sides[which].program, runs[which], (link.reference, link.candidate)[which]
    labels = {
        b.name
        for b in sides[which].calling.bindings
        if any(o.shift and o.input == b.input for o in sides[1].calling.bindings)
    }
    fields = re.findall(r"\.[A-Za-z]\w*", pattern.removeprefix(str(link.reference)))
    path = "".join([f".{part.field}"] * bool(part.field) + fields)
    roles: set[Role] = set()
    for name in part.names:
        routine, source = run.expression_of(name)
        if program.answers:  # it is frozen
            known = program.answers.get("roles", {}).get(name + path, {})
            roles.add(
                next(
                    (known[label] for label in sorted(labels) if known.get(label) == "position"), known.get("", "count")
                )
            )
        else:
            roles.add(
                role_of(program, routine, source + path, labels) if program.language == "octave" and source else "count"
            )
    return roles.pop() if len(roles) == 1 else "either"


@dataclass(frozen=True, eq=False)
class Labels:
    """Asks the reference what a small change of an input does: a value follows the change, and a label does not."""

    reference: Side
    case: Case

    def role(self, name: str) -> Role:
        """Return what an input is. One number may be a count though it must be whole, so the code has to tell."""
        if name not in self._nudged or not self._jumps(name):
            return "count"
        is_position = self.case.arrays[name].size > 1 or name in self._subscripts - self._bounds
        return "position" if is_position else "either"

    def could_be_labels(self) -> list[str]:
        """Return the inputs that hold only whole numbers and are no mere size or number of steps."""
        return [
            name
            for name, value in self.case.arrays.items()
            if value.size and is_whole(value) and value.min() >= 0
            if value.size > 1 or name not in self._bounds - self._subscripts
        ]

    @cached_property
    def _bounds(self) -> set[str]:
        return self._inputs(usage.bounds(self.reference.program))

    @cached_property
    def _subscripts(self) -> set[str]:
        program = self.reference.program
        return self._inputs(used_as_subscripts(program) if program.language == "octave" else usage.subscripts(program))

    def _inputs(self, variables: Collection[str]) -> set[str]:
        return {binding.input for binding in self.reference.calling.bindings if binding.name in variables}

    def _jumps(self, name: str) -> bool:
        """Return whether a nudge of an input stops the reference or makes its results jump."""
        plain, nudged = self.reference.plain([self.case])[0], self._nudged[name]
        pairs = zip(floats_in(plain.outputs), floats_in(nudged.outputs), strict=False)
        return bool(nudged.error and not nudged.fatal) or any(not close(a, b, _JUMP) for a, b in pairs)

    @cached_property
    def probes(self) -> dict[str, Case]:
        """The case with each input that could be labels nudged in turn. A zero moves too."""
        return {
            name: self.case.changed(
                {name: with_floats(self.case.inputs[name], lambda a: a + _NUDGE * np.maximum(np.abs(a), 1) / np.pi)}
            )
            for name in self.could_be_labels()
        }

    @cached_property
    def _nudged(self) -> dict[str, Run]:
        return dict(
            zip(self.probes, self.reference.variant().rerun([*self.probes.values()], traced=False), strict=True)
        )
