"""Variations of a case: other numbers, in the same sizes and with the same structure.

Some structure is never there by chance, and is always kept: signs, labels, the zeros of a triangular or banded matrix,
a column of ones, sums of one, skew symmetry and orthogonal columns. Other structure may be needed by the code, or may
be the luck that hides a mistake, as symmetry hides a transpose. The caller says which of that is to be kept.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from gdbridge.exercise.generate import allowed_count, significant
from gdbridge.exercise.varied_numbers import with_numbers_varied
from gdbridge.model.case import Case
from gdbridge.model.value import Array, Sparse, Value, floats_in, with_floats, with_leaves

Structure: TypeAlias = Literal["value", "zeros", "symmetry", "spacing", "order"]
Kept: TypeAlias = Sequence[Collection[Structure]]
"""For each array of doubles among a case's inputs, in their order, what a variation must keep."""

VARIED_COUNT = 6  # variations of recorded calls, unless --generate gives their number
_DIGITS = 4
_LEAST = 0.6, 0.05, 0.05  # in turn, the smallest factor on an element; a bold one changes which is the largest
_FULL_LIMIT = 250_000  # elements of a sparse matrix that is varied as a full one is


def arrays_of(value: Value) -> list[Array]:
    """Return the arrays of doubles in a value. A sparse matrix comes in full, or if it is large as its elements."""
    return list(floats_in(with_leaves(value, lambda leaf: leaf.full() if _is_small_sparse(leaf) else leaf)))


def _is_small_sparse(value: Value) -> bool:
    return isinstance(value, Sparse) and math.prod(value.shape) <= _FULL_LIMIT


def kept_by_default(case: Case, fixed: Collection[str]) -> list[set[Structure]]:
    """Return what is kept where the code has not been asked: the `fixed` inputs, and the order of sorted vectors."""
    return [{"value" if name in fixed else "order"} for name, value in case.inputs.items() for _ in arrays_of(value)]


def with_arrays(case: Case, arrays: Sequence[Array], name: str = "") -> Case:
    """Return a generated case like this one, with other arrays in the places of those that `arrays_of` gives."""
    each = iter(arrays)

    def changed(leaf: Value) -> Value:
        return Sparse.of(next(each)) if _is_small_sparse(leaf) else with_floats(leaf, lambda _: next(each))

    inputs = {key: with_leaves(value, changed) for key, value in case.inputs.items()}
    return Case(name or case.name, inputs, generated=True, driver=case.driver)


def varied_cases(case: Case, count: int, seed: int, kept: Kept) -> list[Case]:
    """Return seeded variations of a case. There are none if nothing in it can change."""
    arrays, cases = arrays_of(case.inputs), []
    for number in range(allowed_count(count)):
        random = np.random.default_rng([seed, number])
        least = _LEAST[number % len(_LEAST)]
        varied = [_varied(array, own, least, random) for array, own in zip(arrays, kept, strict=True)]
        varied = with_numbers_varied(arrays, varied, ["value" in own for own in kept], random)
        if not all(np.array_equal(a, b, equal_nan=True) for a, b in zip(arrays, varied, strict=True)):
            cases.append(with_arrays(case, varied, f"varied-{number + 1}"))
    return cases


def with_other_counts(case: Case, names: Iterable[str]) -> Iterator[Case]:
    """Yield the case with each of these whole numbers changed in turn. It stays odd, even or a multiple of 3."""
    for name in names:
        if (n := case.arrays[name].item()) >= 1:
            even, odd = n / 2 if n % 4 == 0 and n > 4 else 2 * n, n + 6 if n % 3 == 0 else n + 2
            yield replace(case.changed({name: np.full((1, 1), odd if n % 2 else even)}), generated=True)


def with_lone_labels(case: Case) -> Iterator[Case]:
    """Yield the case with each vector of labels changed in turn, so that its last class has one member.

    Labels are 0 or 1 and the whole numbers that follow, each twice on average. They all stay, and so does their order.
    """
    for name, array in case.arrays.items():
        labels = np.unique(array) if array.size in array.shape else np.empty(0)
        is_labels = any(np.array_equal(labels, first + np.arange(labels.size)) for first in (0, 1))
        if (
            is_labels
            and 2 <= labels.size <= array.size / 2
            and (places := np.flatnonzero(array == labels[-1])).size > 1
        ):
            changed = array.copy()
            changed.flat[places[1:] if array.flat[0] == labels[-1] else places[:-1]] = labels[-2]
            yield replace(case.changed({name: changed}), generated=True)


def is_symmetric(array: Array) -> bool:
    return _is_matrix(array) and np.array_equal(array, array.T) and bool(np.triu(array, 1).any())


def is_sorted(array: Array) -> bool:
    """Return whether an array is a vector that rises or falls."""
    gaps = np.diff(array.ravel())
    return (
        array.size in array.shape and np.isrealobj(array) and bool(gaps.any() and (gaps.min() >= 0 or gaps.max() <= 0))
    )


def is_evenly_spaced(array: Array) -> bool:
    gaps = np.diff(array.ravel())
    return is_sorted(array) and array.size > 2 and np.allclose(gaps, gaps[0], rtol=1e-9, atol=0)


def _is_matrix(array: Array) -> bool:
    return array.ndim == 2 and min(array.shape) > 1


def _is_identity(array: Array) -> bool:
    return _is_matrix(array) and np.array_equal(array, np.eye(*array.shape))


def _is_banded(array: Array) -> bool:
    """Return whether a matrix is triangular, tridiagonal or the like. A diagonal one may be just a simple example."""
    if not _is_matrix(array):
        return False
    rows, columns = array.nonzero()
    return bool((rows != columns).any() and not (array[-1, 0] and array[0, -1]))


@np.errstate(all="ignore")
def _varied(array: Array, kept: Collection[Structure], least: float, random: np.random.Generator) -> Array:
    is_labels = array.size > 2 and np.array_equal(np.unique(array), [0, 1]) and not _is_identity(array)
    if (
        array.size in array.shape
        and array.size > 2
        and "value" in kept
        and not is_sorted(array)
        and np.array_equal(np.sort(array.ravel()), np.arange(array.size) + 1)
    ):
        return random.permutation(array.ravel()).reshape(array.shape)
    if "value" in kept or is_labels or array.size < 2:
        return array
    if _is_matrix(array) and array.any() and np.array_equal(array, -array.T):
        return _scaled(array, True, least, random)
    if array.ndim == 1:  # the stored elements of a sparse matrix
        return array * round(random.uniform(0.6, 1), 2)
    if is_sorted(array) and "order" in kept and np.isfinite(array).all():
        return _varied_grid(array, "spacing" in kept, random)
    if _is_matrix(array) and not _is_identity(array) and _has_orthonormal_columns(array):
        return np.linalg.qr(array + random.uniform(-0.2, 0.2, array.shape))[0]
    varied = significant(_scaled(array, "symmetry" in kept, least, random), _DIGITS)
    if not ("zeros" in kept or _is_banded(array)):
        scale = np.abs(array[np.isfinite(array) & (array != 0)]).mean() if np.nan_to_num(array).any() else 1
        added = significant(
            scale * random.uniform(0.05 if array.any() and array.min() >= 0 else -0.25, 0.25, array.shape), 3
        )
        varied = np.where(array == 0, np.triu(added) + np.triu(added, 1).T if "symmetry" in kept else added, varied)
    if is_sorted(array):
        varied = np.roll(varied, random.integers(1, array.size))
    return _with_ones(array, varied)


def _has_orthonormal_columns(array: Array) -> bool:
    return array.shape[0] >= array.shape[1] and np.allclose(array.conj().T @ array, np.eye(array.shape[1]), 0, 1e-10)


def _scaled(array: Array, is_kept_symmetric: bool, least: float, random: np.random.Generator) -> Array:
    """Return an array with each element scaled. A definite, a diagonally dominant or a matrix of fractions stays so."""
    if is_kept_symmetric:
        factors = least ** random.uniform(0, 0.5, len(array))
        return array * np.outer(factors, factors)
    factors = least ** random.uniform(0, 1, array.shape)
    if _is_matrix(array) and len(array) == array.shape[1]:
        np.fill_diagonal(factors, random.uniform(1, 1.25, len(array)))
    elif np.abs(array).max() > 1:
        factors *= 1.25
    return array * (np.minimum(factors, 1) if np.abs(array).max() <= 1 else factors)


def _with_ones(array: Array, varied: Array) -> Array:
    """Return a variation with the array's columns of ones, its unit diagonal, and its sums of one."""
    if _is_matrix(array) and not np.all(array == 1):
        varied = np.where(np.all(array == 1, axis=0), 1, varied)
        if _is_banded(array) and np.all(array.diagonal() == 1):
            np.fill_diagonal(varied, 1)
    for axis in range(array.ndim) if np.isrealobj(array) and array.min() >= 0 and not _is_identity(array) else ():
        if array.shape[axis] > 1 and np.allclose(array.sum(axis), 1, 0, 1e-12):
            return varied / varied.sum(axis, keepdims=True)  # type: ignore[no-any-return]
    return varied


def _varied_grid(array: Array, is_kept_even: bool, random: np.random.Generator) -> Array:
    """Return sorted points with other gaps, within the range of the old ones."""
    gaps = np.diff(array.ravel())
    smallest = np.abs(gaps[gaps != 0]).min()
    decimals = _DIGITS - 2 - int(np.floor(np.log10(smallest)))
    shift = np.sign(gaps.sum()) * smallest * random.uniform(0.02, 0.1)
    gaps = gaps[:1] * random.uniform(0.75, 0.88) if is_kept_even else gaps * random.uniform(0.6, 0.88, gaps.shape)
    steps = np.broadcast_to(np.round(gaps, decimals), array.size - 1)
    points = np.cumsum([np.round(array.flat[0] + shift, decimals), *steps])
    return np.round(points, decimals).reshape(array.shape)
