"""Reading rounding off reruns: each is one quantity's values, from a run on nudged inputs."""

from collections.abc import Sequence

import numpy as np

from gdbridge.judge.rounding import LOSSY, MARGIN, SWAMPED, distance, finite_size, peak
from gdbridge.model.value import Array

_DEGREE = 4


def movement(base: Array, reruns: Sequence[Array]) -> Array:
    """Return the furthest that each element moves in any rerun.

    A rerun that stops sooner stays at its last step, and one that turns non-finite moves without bound.
    """
    largest = np.zeros(base.shape)
    for rerun in reruns:
        largest = np.maximum(largest, distance(base, _padded(rerun, base)))
    return largest


@np.errstate(all="ignore")
def jumps(base: Array, small: Sequence[Array], large: Sequence[Array], ambient: float) -> Array:
    """Return the elements that a nudge throws over a threshold, as it does round(2.5): that is no rounding noise.

    The reruns then land on a few far-apart values, or the first lands where a large nudge in its direction does.
    """
    if len(small) < 2:
        return np.ones(base.shape, bool)
    moved, scale = movement(base, small), np.maximum(peak(base), ambient)
    is_smooth = movement(base, large) > 1e3 * moved  # it responds in proportion, however coarse its noise
    found: Array = (moved * MARGIN > LOSSY * scale) & ~is_smooth
    if found.any():
        values = np.sort([_padded(rerun, base).real for rerun in small], axis=0)
        repeats = distance(values[1:], values[:-1]).min(axis=0) <= 1e-9 * moved
        first = _padded(small[0], base)
        stays = bool(large) & (movement(first, large) < 1e-4 * distance(first, base))
        found &= (repeats & (moved * MARGIN > SWAMPED * finite_size(base))) | stays
    return found


@np.errstate(all="ignore")
def roughness(base: Array, reruns: Sequence[Array], positions: Array) -> Array:
    """Return how far reruns at `positions` along a line of inputs stray from a smooth curve: the digits lost."""
    if len(reruns) < len(positions):
        return np.zeros(base.shape)
    values = np.array([_padded(rerun, base).ravel() for rerun in reruns])
    powers = np.vander(positions, _DEGREE + 1)
    strays = (np.eye(len(positions)) - powers @ np.linalg.pinv(powers)) @ (values - values[0])
    return finite_size(strays).max(axis=0).reshape(base.shape)  # type: ignore[no-any-return]


def _padded(rerun: Array, base: Array) -> Array:
    return rerun if len(rerun) == len(base) else rerun[np.minimum(np.arange(len(base)), len(rerun) - 1)]
