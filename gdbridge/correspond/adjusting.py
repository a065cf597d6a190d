"""Applying a convention to two linked arrays, so that they can be compared element by element."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdbridge.model.correspondence import Adjustment
from gdbridge.model.run import Run
from gdbridge.model.value import Array


@dataclass(eq=False)
class Adjuster:
    """Adjusts the arrays of one pair of runs. An adjustment that does not suit an array leaves it as it is."""

    signs_are_shared: bool
    runs: tuple[Run, Run]
    signs: Array | None = None  # of the first columns that were adjusted

    def adjusted(self, adjustments: Sequence[Adjustment], reference: Array, candidate: Array) -> tuple[Array, Array]:
        arrays = [reference, candidate]
        for adjustment in adjustments:
            side = adjustment.side
            arrays[side] = self._adjusted(adjustment, arrays[side], arrays[1 - side])
        return arrays[0], arrays[1]

    def _adjusted(self, adjustment: Adjustment, own: Array, other: Array) -> Array:
        match adjustment.convention:
            case "zero-based" | "offset":
                # -1 for "not found" may be the same on both sides.
                return np.where((own == -1) & (other == -1), own, own + 1) if own.shape == other.shape else own + 1
            case "transposed":
                return own.T if own.ndim == 2 else own
            case "pages-first":
                return np.moveaxis(own, 0, -1) if own.ndim == 3 or own.shape != other.shape != () != own.shape else own
            case "diagonal":
                return _on_diagonal(own, other.shape) if other.ndim == 2 and own.shape == (min(other.shape),) else own
            case "column-signs":
                return self._with_signs_of(other, own) if own.shape == other.shape and own.ndim in (1, 2) else own
        run = self.runs[adjustment.side]
        # The entry that is dropped must be a start, and one that the other history lacks.
        if adjustment.entries == (1, None) and (
            _holds_steps_from(1, own, adjustment.axis, run)
            or (other.size and _holds_steps_from(0, other, adjustment.axis, self.runs[1 - adjustment.side]))
        ):
            return own
        if run.loops and all(series.stop == 1 for series in run.steps.values()) and not other.size:
            return other  # with no step taken, a history is just its start
        entries = np.moveaxis(np.atleast_1d(own), adjustment.axis, 0)[slice(*adjustment.entries)]
        kept = np.moveaxis(entries, 0, adjustment.axis).squeeze()
        return kept if kept.size else np.zeros(0)

    @np.errstate(all="ignore")
    def _with_signs_of(self, reference: Array, candidate: Array) -> Array:
        signs = np.atleast_1d(np.where((reference.conj() * candidate).real.sum(axis=0) < 0, -1.0, 1.0))
        if self.signs_are_shared and self.signs is not None:
            shared = min(len(signs), len(self.signs))
            signs[:shared] = self.signs[:shared]
        elif self.signs is None:
            self.signs = signs
        return candidate * signs  # type: ignore[no-any-return]


def _on_diagonal(vector: Array, shape: tuple[int, ...]) -> Array:
    matrix = np.zeros(shape, vector.dtype)
    np.fill_diagonal(matrix, vector)
    return matrix


def _holds_steps_from(step: int, history: Array, axis: int, run: Run) -> bool:
    """Return whether a history is one of a run's step variables, from this step to the last."""
    entries = np.moveaxis(np.atleast_1d(history), axis, 0)
    tables = (s.between(step, s.stop) for loop in run.loops for s in loop.values() if s.start <= step)
    return any(len(rows) == len(entries) and np.array_equal(rows.ravel(), entries.ravel()) for rows in tables)
