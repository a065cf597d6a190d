"""The rules for what rounding can do to a quantity, given how it moved in reruns on nudged inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from gdbridge.judge.quantities import Quantity
from gdbridge.model.value import Array

EPSILON = 2.0**-52
STRICT = 1e-12  # relative difference that passes with no reruns
MARGIN = 100  # times the movement that the reruns show
SWAMPED = 1e-3  # an allowance above this share of the value proves nothing
LOSSY = 1e-9  # a method's own loss of digits may excuse this share of the value, and no more
LARGE_NUDGE = 1e-6
_TYPICAL = 10  # times the movement: a difference up to this looks like rounding, and is not merely allowed
_HUGE = 1e290
_TINY = 1e-321  # a few hundred of the smallest steps between numbers
_FLUSHED = 1e-305  # below this, one formula may give 0 where another does not, as 1 / (1 + exp(710)) does
_MEMORY = 3  # steps over which a value's size bears on its rounding; early, large values do not excuse late errors


class Agreement(IntEnum):
    """The grade of one element."""

    AGREES = 0
    SWAMPED = 1  # the problem itself magnifies rounding too much
    NOISY = 2  # one side's method loses enough digits to explain it
    DIFFERS = 3


@dataclass(frozen=True, eq=False)
class Noise:
    """How far each element of the reference moves under nudges of a few ulp, and under a LARGE_NUDGE."""

    movement: Array
    response: Array
    ambient: float = 0  # for an output, the size of the inputs and the other outputs


def strict_allowance(quantity: Quantity) -> Array:
    """Return the difference that passes with no reruns. Whole numbers get none.

    Otherwise each column's allowance rests on that column alone, so many cases may be laid side by side.
    """
    if quantity.is_exact:
        return np.zeros(quantity.reference.shape)
    steps = np.arange(len(quantity.reference))[:, None]
    relative = np.maximum(STRICT, 4 * EPSILON * steps)
    floor = np.where((quantity.reference == 0) | (quantity.candidate == 0), _FLUSHED, _TINY)
    return relative * _recent(finite_size(quantity.reference)) + floor  # type: ignore[no-any-return]


@np.errstate(all="ignore")
def grade(
    quantity: Quantity, noise: Noise | None, roughness: Array | None, overflow_step: int | None
) -> tuple[Array, Array]:
    """Return each element's Agreement, and the difference allowed. `roughness` is what the methods themselves lose."""
    a, b = quantity.reference, quantity.candidate
    gap, allowed = distance(a, b), strict_allowance(quantity)
    if overflow_step is not None:
        gap[_blown(a) & _blown(b)] = 0
    beyond = gap > allowed
    grades = beyond * np.int8(Agreement.DIFFERS)
    if noise is None or not beyond.any():
        return grades, allowed
    own, moved = _recent(finite_size(a)), _recent(noise.movement)
    lost = np.zeros(a.shape) if roughness is None or quantity.is_exact else _recent(roughness)
    allowed = allowed + MARGIN * moved
    backdrop = _backdrop(quantity, noise, moved + lost)

    excused = (gap <= _TYPICAL * lost) & np.isfinite(gap)
    grades[beyond & excused & (gap <= SWAMPED * np.maximum(_size(a), backdrop))] = Agreement.NOISY
    grades[excused & (gap <= np.maximum(LOSSY * own, STRICT * _size(a)))] = Agreement.AGREES
    grades[excused & (own * SWAMPED <= allowed) & (gap <= SWAMPED * backdrop)] = Agreement.AGREES
    scale = np.maximum(own, backdrop)
    is_vague = allowed > SWAMPED * scale
    if quantity.start is None:  # an output has no earlier steps to show a slight mistake, so it gets less benefit
        is_vague |= (gap > _TYPICAL * moved) & (gap > LOSSY * scale)
    within = beyond & (gap <= allowed)
    grades[within] = np.where(is_vague, Agreement.SWAMPED, Agreement.AGREES)[within]

    # Where no nudge reaches an element, as in cos(pi/2), its rounding is not known.
    unreached = (grades == Agreement.DIFFERS) & (moved == 0) & (_recent(noise.response) == 0)
    grades[unreached & (gap <= LOSSY * own) & (own != np.round(own))] = Agreement.SWAMPED
    grades[(grades == Agreement.DIFFERS) & _may_be_last_bits(a, b, noise.ambient)] = Agreement.SWAMPED
    grades[unreached & (np.maximum(own, gap) <= np.minimum(STRICT * _size(a), LOSSY))] = Agreement.SWAMPED
    dust = unreached & (np.maximum(own, gap) <= np.minimum(MARGIN * EPSILON * _size(a), LOSSY))
    grades[dust], allowed[dust] = Agreement.AGREES, gap[dust]
    if quantity.start is None and not quantity.is_exact:
        # A range that passes near 0, as np.arange makes it, keeps the last bits of its larger elements there.
        is_last_bits = beyond & (gap <= np.minimum(max(MARGIN, a.size) * EPSILON * _size(a), LOSSY * own))
        grades[is_last_bits], allowed[is_last_bits] = Agreement.AGREES, gap[is_last_bits]
        # A sum of the larger elements that should be 0 leaves about their last bit, which a nudge may merely scale.
        last_bit = EPSILON * _size(a)
        is_left_over = (np.maximum(own, gap) <= np.minimum(4 * last_bit, LOSSY)) & (gap >= SWAMPED * last_bit)
        grades[is_left_over & (grades == Agreement.DIFFERS)] = Agreement.SWAMPED

    # Which side overflows first, and whether to Inf or NaN, is luck.
    lucky = _blown(a) & _blown(b) & ~np.isfinite(gap) & (a != -b)
    if overflow_step is not None and quantity.start is not None:
        late = slice(max(0, overflow_step - quantity.start), None)
        lucky[late] |= ~np.isfinite(gap[late])
    grades[lucky & (grades == Agreement.DIFFERS)] = Agreement.SWAMPED
    return grades, allowed


def _may_be_last_bits(a: Array, b: Array, ambient: float) -> Array:
    """Return which elements are what is left of subtracting numbers of the ambient size, and differ in its last bits.

    An error such as |x - root| is one. Its rounding is not seen when x comes out the same however it is nudged.
    """
    grain = 2.0 ** np.floor(np.log2(ambient * EPSILON / 256))
    is_left_over = (np.abs(a) < LARGE_NUDGE * ambient) & (a.real % grain == 0) & (b.real % grain == 0)
    return np.asarray(is_left_over & (distance(a, b) <= min(16 * EPSILON * ambient, LOSSY)))


def _backdrop(quantity: Quantity, noise: Noise, moved: Array) -> Array:
    """Return what an element that is zero but for rounding is small against; it has no digits of its own to agree in.

    That is the largest value so far or, if the difference looks like rounding, the run's other values and the
    terms that cancelled. Only the first steps show those terms: a response that grows later is instability.
    """
    a = quantity.reference
    terms = finite_size(noise.response[: _MEMORY + 1]).max(axis=0)
    ambient = LARGE_NUDGE * noise.ambient * (finite_size(a) <= MARGIN * moved)
    is_typical = distance(a, quantity.candidate) <= _TYPICAL * moved
    return np.maximum(LARGE_NUDGE * peak(a), is_typical * np.maximum(terms, ambient))  # type: ignore[no-any-return]


def is_residue(quantity: Quantity, outputs: Sequence[Quantity]) -> Array:
    """Return the elements that are next to nothing on both sides, against their variable so far or the outputs."""
    scale = np.maximum(peak(quantity.reference), max(finite_size(output.reference).max() for output in outputs))
    return np.asarray(np.maximum(np.abs(quantity.reference), np.abs(quantity.candidate)) <= LARGE_NUDGE * scale)


@np.errstate(all="ignore")
def near(quantity: Quantity, noise: Noise) -> Array:
    """Return the elements that are close enough for a loss of digits to be the reason, were there one."""
    scale = np.maximum(_size(quantity.reference), _backdrop(quantity, noise, np.array(np.inf)))
    return np.asarray(distance(quantity.reference, quantity.candidate) <= SWAMPED * scale)


@np.errstate(all="ignore")
def grade_by_tolerance(quantity: Quantity, rtol: float, atol: float) -> tuple[Array, Array]:
    allowed = atol + rtol * finite_size(quantity.reference)
    return ~(distance(quantity.reference, quantity.candidate) <= allowed) * np.int8(Agreement.DIFFERS), allowed


def first_overflows(found: Sequence[Quantity]) -> dict[int, int]:
    """Return, for each loop in which the reference grows until it runs out of range, the step at which it does."""
    steps: dict[int, int] = {}
    for quantity in found:
        if quantity.loop is not None and finite_size(quantity.reference).max() > 1e100:
            for row in np.flatnonzero(_blown(quantity.reference).any(axis=1))[:1]:
                step = (quantity.start or 0) + int(row)
                steps[quantity.loop] = min(step, steps.get(quantity.loop, step))
    return steps


def is_blank(quantity: Quantity) -> bool:
    """Return whether all that the reference computed is NaN or infinite, as wrong code would have made it too."""
    computed = quantity.reference[int(quantity.start == 0) :]
    return bool(computed.size) and not np.isfinite(computed).any()


@np.errstate(all="ignore")
def digits(quantity: Quantity, allowed: Array, grades: Array) -> float | None:
    """Return the significant digits that agree in the worst element. One that is zero but for rounding has none."""
    size, gap = _recent(finite_size(quantity.reference)), distance(quantity.reference, quantity.candidate)
    counted = (grades > Agreement.AGREES) | ((size * SWAMPED > np.minimum(allowed, MARGIN * gap)) & np.isfinite(gap))
    if gap.any() and not counted.any():
        return None
    worst = np.max(gap / np.maximum(size, _TINY), where=counted, initial=1e-16)
    return float(np.clip(-np.log10(worst), 0, 16))


@np.errstate(all="ignore")
def distance(a: Array, b: Array) -> Array:
    """Return |a - b|, where NaN is no distance from NaN and infinitely far from all else."""
    gap: Array = np.abs(a - b)
    unclear = np.isnan(gap)
    if unclear.any():
        gap[unclear] = np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, np.inf)[unclear]
    return gap


def finite_size(values: Array) -> Array:
    return np.where(np.isfinite(values), np.abs(values), 0)


def peak(values: Array) -> Array:
    """Return, for each step, the largest element so far."""
    return np.maximum.accumulate(finite_size(values).max(axis=1, keepdims=True))


def _blown(values: Array) -> Array:
    """Return which elements have overflowed, or are about to."""
    return ~(np.abs(values) < _HUGE)


def _size(values: Array) -> Array:
    return _recent(finite_size(values).max(axis=1, keepdims=True))


def _recent(values: Array) -> Array:
    """Return each element's largest value over the last few steps."""
    largest = values.copy()
    for lag in range(1, min(_MEMORY + 1, len(values))):
        np.maximum(largest[lag:], values[:-lag], out=largest[lag:])
    return largest
