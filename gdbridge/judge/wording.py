"""Differences and proposed conventions, in words."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gdbridge.correspond.closeness import close
from gdbridge.correspond.pins import map_option, spelled
from gdbridge.judge.quantities import Quantity
from gdbridge.model.check import Difference
from gdbridge.model.correspondence import Correspondence
from gdbridge.model.run import Run
from gdbridge.model.value import Array, Formula, Opaque, Sampled, Sparse, Value
from gdbridge.names import listed


def element_name(variable: str, index: tuple[int, ...]) -> str:
    """Return an element's name, counted from 1 as in Octave and most notes."""
    return variable + (f"({', '.join(str(i + 1) for i in index)})" if index else "")


def number(value: complex, decimals: int = 4) -> str:
    if isinstance(value, complex) and value.imag:
        return f"{value.real:.{decimals + 1}g}{value.imag:+.{decimals + 1}g}i"
    real = value.real
    if not np.isfinite(real):
        return str(real).replace("nan", "NaN").replace("inf", "Inf")
    return f"{real + 0:.{decimals}f}" if real == 0 or 1e-3 <= abs(real) < 1e7 else f"{real:.{decimals}e}"


def all_hold(count: int) -> str:
    return "The printed value holds." if count == 1 else f"All {count} printed values hold."


def decimals_to_tell(a: complex, b: complex) -> int:
    """Return enough decimals to show that two values differ, and a digit more."""
    apart = [number(a, decimals) != number(b, decimals) for decimals in range(18)]
    return next((d for d in range(4, 18) if apart[d - 1] and apart[d]), 17)


def state_difference(difference: Difference, labels: tuple[str, str], reference: Run | None = None) -> str:
    """Return the sentence that gives both sides' values. The reference's run tells what a printed value is."""
    a, b = difference.reference, difference.candidate
    assert a is not None and b is not None
    decimals = decimals_to_tell(a, b)
    name = element_name(difference.variable, difference.index)
    where = f"Step {difference.step}, {name}"
    if difference.step is None:
        where = output_in_words(difference.variable, reference or Run(), difference.index)
    apart = f", {abs(a - b):.2g} apart" if np.isfinite(abs(a - b)) else ""
    return f"{where}: {number(a, decimals)} from {labels[0]} against {number(b, decimals)} from {labels[1]}{apart}."


def output_in_words(name: str, run: Run, index: tuple[int, ...] = ()) -> str:
    """Return how a sentence starts that is about one of a run's outputs."""
    origin = run.origins.get(name.partition(", ")[0])
    if origin is None or not origin.place:
        kind = "Variable" if origin and origin.how != "changed" else "Output"
        return f"{kind} {element_name(name.removeprefix('output '), index)}"
    called = element_name(origin.variable, index) if origin.variable and ", " not in name else ""
    element = f", element {', '.join(str(i + 1) for i in index)}" * bool(index and not called)
    called = called or f"{origin.label[-40:]!r}" * bool(origin.label)
    return f"{origin.how.title()} value {called} at {origin.place}{element}".replace("  ", " ")


def kind_in_words(value: Value) -> str:
    if isinstance(value, np.ndarray):
        return (
            f"the number {value.item():g}"
            if value.size == 1 and value.dtype != object
            else shape_in_words(value.squeeze())
        )
    if isinstance(value, Sparse):
        return f"a sparse {value.shape[0]}x{value.shape[1]} matrix"
    if isinstance(value, Mapping):
        return f"a record of {listed(list(value), 6) or 'nothing'}"
    if isinstance(value, tuple):
        return f"a list of {len(value)}"
    if isinstance(value, Opaque | Formula | Sampled):
        return value.what if isinstance(value, Opaque) else "a function"
    return "nothing" if value is None else f"the text {value[:60]!r}"


def shape_in_words(value: Array) -> str:
    if not value.size:
        return "empty"
    return ("a number", f"a vector of {value.size}", "x".join(map(str, value.shape)))[min(value.ndim, 2)]


_ADJUSTED = {
    "history-start": "the first entry of {} is left out on one side",
    "history-last": "only the last entry of {} counts",
    "zero-based": "{} counts from 0",
    "transposed": "{} is transposed",
    "diagonal": "the diagonal of {} stands for the matrix",
    "pages-first": "{} is stacked along its first axis",
    "column-signs": "the columns of {} may have the other sign",
}


def proposal(correspondence: Correspondence, labels: Sequence[str], in_part: bool = False) -> str:
    """Return the sentences that propose a correspondence's conventions and maps, with the options that give them."""
    proposed, guesses = correspondence.proposed, correspondence.guesses
    clauses = [text for name, text in conventions_in_words(correspondence, labels) if name in proposed]
    conditions = " and ".join([*clauses, *(f"{spelled(a)} is {spelled(b)} of {labels[1]}" for a, b in guesses)])
    options = " ".join([*(f"--accept {name}" for name in proposed), *map(map_option, guesses)])
    if in_part:
        return f"Some of the results agree if {conditions}. With {options}, the report shows what else differs."
    if guesses:
        return f"They agree if {conditions}. The code does not show whether that is meant. If it is, add {options}."
    return f"They agree if {conditions}. Add {options}."


def conventions_in_words(correspondence: Correspondence, labels: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each convention that a correspondence rests on, with a clause that says what it does there."""
    if moved := [
        f"{x.reference} is {x.candidate if str(x.candidate) != str(x.reference) else 'elsewhere'}"
        for x in correspondence.outputs
        if x.basis == "convention"
    ]:
        yield "output-order", f"the outputs come in another order ({', '.join(moved[:6])})"
    for label, calling in zip(labels, correspondence.callings, strict=True):
        if moved := [
            f"{b.name} gets {'a size of ' * (b.axis is not None)}{b.input}"
            for b in calling.bindings
            if b.basis == "convention"
        ]:
            yield "argument-order", f"{label} takes its arguments in another order ({', '.join(moved)})"
        if shifted := [
            binding.name for binding in calling.bindings if binding.shift and binding.basis not in ("map", "guess")
        ]:
            yield "zero-based", f"the input {' and '.join(shifted)} counts from 0 in the Python"
        if "row-vectors" in calling.conventions:
            shapes = [f"{b.name} as a {b.shape}" for b in calling.bindings if b.shape in ("row", "column")]
            yield "row-vectors", f"{label} gets {', '.join(shapes)}"
        if "numpy-matrix" in calling.conventions:
            yield (
                "numpy-matrix",
                f"{label} gets np.matrix arguments, on which * is the matrix product (on arrays that is @)",
            )
    for convention, clause in _ADJUSTED.items():
        names = [n for n, each in correspondence.adjustments.items() if any(a.convention == convention for a in each)]
        if names:
            yield convention, clause.format(" and ".join(names[:6]) + " and more" * (len(names) > 6))


@np.errstate(all="ignore")
def pattern(quantity: Quantity, row: int, labels: tuple[str, str]) -> str:
    """Return a sentence on what is seen, if that is simple: a factor, a shift, a permutation. It claims no cause."""
    a, b, name = quantity.reference, quantity.candidate, quantity.name
    subject = f" In {labels[1]}, {name}"
    if not (np.isfinite(a).all() and np.isfinite(b).all()) or np.iscomplexobj(a) or np.iscomplexobj(b):
        return ""
    if a.size > 1:
        if factor := _factor(a, b):
            return f"{subject} is {factor} times the other's throughout." if b.any() else f"{subject} is all zeros."
        if _explains(a + (b - a).flat[0], a, b):
            return f"{subject} is off by {(b - a).flat[0]:.7g} throughout."
        if _explains(np.copysign(a, b), a, b):
            return f"{subject} differs only in signs."
        if len(set(quantity.shape)) == 1 < len(quantity.shape) and _explains(a.reshape(quantity.shape).T.ravel(), a, b):
            return f"{subject} is transposed."
        if _explains(np.take_along_axis(np.sort(a), np.argsort(np.argsort(b)), axis=1), a, b):
            return f"{subject} holds the same numbers in another order."
    if len(a) > 2 and _explains(a[1:], a[:-1], b[:-1]):
        return f"{subject} is one step ahead."
    if len(a) > 2 and _explains(a[:-1], a[1:], b[1:]):
        return f"{subject} is one step behind."
    if row and a.shape[1] > 1 and (factor := _factor(a[row] - a[row - 1], b[row] - b[row - 1])):
        return f"{subject} moves {factor} times as far in that step."
    return ""


def _explains(guess: Array, a: Array, b: Array) -> bool:
    """Return whether a guess at `b` accounts for all of its difference from `a`, however small that is."""
    return bool(np.abs(guess - b).max() < 1e-5 * np.abs(a - b).max()) and close(b, guess.reshape(b.shape), 1e-9)


def _factor(a: Array, b: Array) -> str | None:
    factor = b.flat[np.abs(a).argmax()] / a.flat[np.abs(a).argmax()]
    fits = np.isfinite(factor) and np.count_nonzero(a) > 1 and _explains(factor * a, a, b)
    return f"{factor:.8g}" if fits and f"{factor:.8g}" != "1" else None
