"""Telling indices and labels from other whole numbers, so that `zero-based` hides no value that is off by one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdbridge.correspond.alignment import Numbers, followed
from gdbridge.correspond.closeness import close
from gdbridge.execution.nudges import Nudge, nudged_runs
from gdbridge.execution.side import Side
from gdbridge.languages import usage
from gdbridge.model.case import Case, Kinds
from gdbridge.model.correspondence import OutputLink
from gdbridge.model.run import Run
from gdbridge.model.value import floats_in, is_whole, with_floats

_NUDGE = 1e-6
_JUMP = 1e-3


@dataclass(frozen=True, eq=False)
class Indices:
    """Asks the reference what a small change of its inputs does: a value follows the change, and an index does not."""

    reference: Side
    case: Case
    kinds: Kinds

    def could_be_labels(self) -> list[str]:
        """Return the inputs that hold only whole numbers and are no size or number of steps."""
        program = self.reference.program
        sizes = usage.bounds(program) - usage.subscripts(program)
        steps = {binding.input for binding in self.reference.calling.bindings if binding.name in sizes}
        whole = [
            name for name, value in self.case.arrays.items() if value.size and is_whole(value) and value.min() >= 0
        ]
        return [name for name in whole if name not in steps or self.case.arrays[name].size > 1]

    def is_label(self, name: str) -> bool:
        """Return whether an input is an index or a label: nudged, it stops the reference or makes its results jump."""
        plain, nudged = self.reference.plain([self.case])[0], self._nudged[name]
        pairs = zip(floats_in(plain.outputs), floats_in(nudged.outputs), strict=False)
        return bool(nudged.error and not nudged.fatal) or any(not close(a, b, _JUMP) for a, b in pairs)

    def is_index(self, link: OutputLink, pattern: str, largest: float) -> bool:
        """Return whether an array of the reference's stays whole when its inputs are nudged, and is no tally or flag.

        `largest` is its largest element in any case, counted from 1.
        """
        plain = self.reference.plain([self.case])[0]
        program, variables = self.reference.program, [plain.variable_of(name) for name in link.reference.names]
        shown = [plain.origins[name] for name in link.reference.names if name in plain.origins]
        if any(usage.is_tally(program, v, pattern.rpartition(".")[2]) for v in variables) or any(
            usage.counts_things(o.reads) for o in shown if not o.variable
        ):
            return False
        if largest <= 1 and not any(usage.is_position(program, variable) for variable in variables):
            return False  # 1 against 0 may just as well be true against false
        runs = list(self._nudged.values())
        if plain.given:
            runs += nudged_runs(self.reference, {self.case: [Nudge(_NUDGE, 0)]}, self.kinds)[self.case]
        own = OutputLink(link.reference, link.reference, link.basis)
        leaves = (leaf for run in runs for leaf in followed(own, run, run, {}, {}))
        return all(is_whole(leaf.reference) for leaf in leaves if isinstance(leaf, Numbers) and leaf.pattern == pattern)

    @cached_property
    def _nudged(self) -> dict[str, Run]:
        """The reference's runs with each input nudged in turn. A zero moves too."""
        names = [*(name for name in self.case.inputs if self.kinds[name] != "count"), *self.could_be_labels()]
        moved = {
            n: with_floats(self.case.inputs[n], lambda a: a + _NUDGE * np.maximum(np.abs(a), 1) / np.pi) for n in names
        }
        cases = [self.case.changed({name: value}) for name, value in moved.items()]
        return dict(zip(moved, self.reference.variant().rerun(cases, traced=False), strict=True))
