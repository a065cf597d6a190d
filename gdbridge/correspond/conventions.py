"""Finding the conventions under which linked arrays agree, and telling where each may apply.

This search looks at values, so what it finds is only proposed, unless a person has accepted the convention.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from gdbridge.correspond.adjusting import Adjuster
from gdbridge.correspond.alignment import Numbers, followed
from gdbridge.correspond.closeness import close
from gdbridge.languages.octave.positions import Role
from gdbridge.model.correspondence import GUESS, OFFSET, Adjustment, OutputLink
from gdbridge.model.run import Run
from gdbridge.model.value import Array, Opaque, is_whole

Runs: TypeAlias = Sequence[tuple[Run, Run]]
_Sample: TypeAlias = list[tuple[Numbers, tuple[Run, Run]]]


@dataclass(frozen=True)
class Scope:
    """Which conventions may be tried, and the facts about the code that keep each to its own kind of array."""

    conventions: Collection[str] = ()
    from_zero: int = 1  # the side that would count from 0
    is_history: Callable[[OutputLink], bool] = lambda link: True
    role: Callable[[OutputLink, str], Role] = lambda link, pattern: "position"
    offsets: Mapping[str, int] = field(default_factory=dict)  # of the outputs and fields that a person has mapped so
    decompositions: Collection[str] = ()
    state_paths: Collection[str] = ()  # paths whose last entry the candidate returns as an output of its own
    tolerance: tuple[float, float] | None = None
    fields: Mapping[str, str] = field(default_factory=dict)
    waived: Mapping[str, str] = field(default_factory=dict)

    def offset(self, pattern: str) -> tuple[Adjustment, ...]:
        """Return the adjustment that a person's map makes to an array, if one does."""
        offset = self.offsets.get(pattern) or self.offsets.get(re.split(r"[,{]", pattern)[0])
        return (Adjustment(OFFSET, int(offset > 0)),) if offset else ()

    def close(self, a: Array, b: Array) -> bool:
        if self.tolerance and a.shape == b.shape:
            return bool(np.allclose(b, a, *self.tolerance, equal_nan=True))
        return close(a, b)


class Trial(NamedTuple):
    """How a link fares under its best adjustments: the shares of cases that agree, and whose shapes fit."""

    agreeing: float
    fitting: float
    adjustments: dict[str, tuple[Adjustment, ...]]


def tried(link: OutputLink, runs: Runs, scope: Scope) -> Trial:
    """Return the fewest adjustments with which each array of a link does best. Each holds for all cases."""
    samples: dict[str, _Sample] = defaultdict(list)
    shares: list[tuple[float, float]] = []
    for pair in runs:
        for leaf in followed(link, *pair, scope.fields, scope.waived):
            if isinstance(leaf, Numbers):
                samples[leaf.pattern].append((leaf, pair))
            elif leaf.kind not in ("extra", "waived"):
                # What the reference gives and cannot be compared says nothing for or against a trial.
                is_alike = isinstance(leaf.reference, Opaque) or (
                    leaf.kind == "text" and leaf.reference == leaf.candidate
                )
                shares.append((is_alike, leaf.kind in ("text", "opaque", "integers")))
    chosen: dict[str, tuple[Adjustment, ...]] = {}
    for pattern, sample in samples.items():
        adjustments = given = scope.offset(pattern)
        best = _shares(sample, given, scope)
        for option in _options(link, pattern, sample, scope) if best[0] < 1 and scope.conventions else ():
            found = _shares(sample, (*option, *given), scope)
            # Fitting better is reason enough only where the shapes demand an adjustment.
            if found > best and (found[0] > best[0] or not _shifts(option)):
                best, adjustments = found, (*option, *given)
                if best[0] == 1:
                    break
        shares.append(best)
        chosen |= {pattern: adjustments} if adjustments else {}
    agreeing, fitting = np.mean(shares, axis=0) if shares else (1, 1)
    return Trial(float(agreeing), float(fitting), chosen)


def _shifts(adjustments: Sequence[Adjustment]) -> bool:
    return any(adjustment.convention in ("zero-based", OFFSET) for adjustment in adjustments)


def _shares(sample: _Sample, adjustments: Sequence[Adjustment], scope: Scope) -> tuple[float, float]:
    pairs = [Adjuster(False, runs).adjusted(adjustments, leaf.reference, leaf.candidate) for leaf, runs in sample]
    fitting = [(a, b) for a, b in pairs if a.shape == b.shape]
    return sum(scope.close(a, b) for a, b in fitting) / len(pairs), len(fitting) / len(pairs)


def _options(link: OutputLink, pattern: str, sample: _Sample, scope: Scope) -> Iterator[tuple[Adjustment, ...]]:
    """Yield each combination of the allowed conventions that could suit these arrays, the simplest first."""
    arrays = [leaf.reference for leaf, _ in sample], [leaf.candidate for leaf, _ in sample]
    ranks = [max(array.ndim for array in own) for own in arrays]
    layouts = [Adjustment("transposed")] * (ranks[1] == 2) + [Adjustment("pages-first", scope.from_zero)] * (3 in ranks)
    layouts += [Adjustment("diagonal", side) for side in (0, 1) if ranks[side] < ranks[1 - side] == 2]
    cuts = []
    if any(a.shape != b.shape for a, b in zip(*arrays, strict=True)) and scope.is_history(link):
        for side in (1, 0):
            for axis in (0, -1)[: 1 + (ranks[side] > 1)]:
                cuts += [
                    Adjustment("history-start", side, axis, (1, None)),
                    Adjustment("history-last", side, axis, (-1, None)),
                ]
        # A log that is taken before each step keeps the start in place of the end.
        cuts += [Adjustment("history-start", 0, 0, (None, -1))] * (pattern in scope.state_paths)
    from_one = arrays[1 - scope.from_zero]
    is_open = all(is_whole(a) and a.min(initial=0) >= -1 for a in from_one) and not scope.offset(pattern)
    role = scope.role(link, pattern) if is_open else "count"
    shifts = [Adjustment("zero-based" if role == "position" else OFFSET, scope.from_zero)] * (role != "count")
    signs = [Adjustment("column-signs")] * all(has_free_signs(a, scope) for a in arrays[0])
    allowed = {*scope.conventions, *[OFFSET] * (GUESS in scope.conventions)}
    groups = [[None, *(a for a in group if a.convention in allowed)] for group in (layouts, cuts, shifts, signs)]
    options = [tuple(filter(None, combination)) for combination in product(*groups)]
    yield from sorted(options, key=len)[1:]


@np.errstate(all="ignore")
def has_free_signs(array: Array, scope: Scope) -> bool:
    """Return whether an array's columns could be singular vectors or eigenvectors, or data projected onto those."""
    if "column-signs" not in scope.conventions or not scope.decompositions or array.ndim not in (1, 2):
        return False
    if np.allclose(np.linalg.norm(array, axis=0), 1, rtol=1e-8):
        return True
    if array.ndim == 1 or np.count_nonzero(array) <= min(array.shape):
        return False
    gram = array.conj().T @ array
    return close(gram, np.diag(np.diag(gram)))
