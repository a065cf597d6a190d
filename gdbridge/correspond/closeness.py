"""A quick test of likeness, for choosing what to try or to propose. Verdicts never rest on it."""

import numpy as np

from gdbridge.model.value import Array

CLOSE = 1e-7  # relative


def close(a: Array, b: Array, relative: float = CLOSE) -> bool:
    """Return whether two arrays of one shape agree, relative to the largest finite element."""
    if a.shape != b.shape:
        return False
    with np.errstate(all="ignore"):
        gap = np.abs(a - b)
        if np.isfinite(largest := gap.max(initial=0)):
            return bool(largest <= relative * np.abs(a).max(initial=0))
        finite = np.isfinite(a)
        return np.array_equal(finite, np.isfinite(b)) and bool(
            gap[finite].max(initial=0) <= relative * np.abs(a[finite]).max(initial=0)
        )
