"""Whether an edit changes what a program gives, told with no correspondence and no judge."""

from collections.abc import Mapping

import numpy as np

from gdbridge.model.value import Sampled

CHANGED = 1e-10  # share of an output by which a mutant must part from its original to count as other mathematics


def is_changed(before, after, floor: float = 0) -> bool:
    """Return whether two values of one program differ. `floor` is the least size that a difference is held against."""
    if isinstance(before, np.ndarray) and isinstance(after, np.ndarray):
        scale = max(np.abs(before[np.isfinite(before)]).max(initial=0), floor)
        return before.shape != after.shape or not np.allclose(after, before, 0, CHANGED * scale, equal_nan=True)
    if type(before) is not type(after):
        return True
    if isinstance(before, Sampled):
        return is_changed(before.values, after.values, floor)
    if isinstance(before, Mapping):
        return is_changed(tuple(before.values()), tuple(after.values()), floor)
    if isinstance(before, tuple):
        return len(before) != len(after) or any(is_changed(a, b, floor) for a, b in zip(before, after, strict=True))
    return before != after
