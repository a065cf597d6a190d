"""Laying two runs side by side: following each link down to the arrays to compare, and noting what does not line up."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from gdbridge.correspond.adjusting import Adjuster
from gdbridge.correspond.closeness import CLOSE, close
from gdbridge.model.correspondence import Correspondence, OutputLink
from gdbridge.model.run import Run
from gdbridge.model.value import Array, Formula, Lookup, Opaque, Polynomial, Sampled, Sparse, Value, is_empty
from gdbridge.names import match_names

# The names by which a person can ignore the text that is printed, the plots of code that prints its results, and the
# ranges of random choices.
WORDS, PLOTS, RANGES = "words", "plots", "ranges"


class Numbers(NamedTuple):
    """Two arrays that stand for each other. `pattern` is the name with `:` for its places in lists."""

    name: str
    pattern: str
    reference: Array
    candidate: Array
    points: Array | None = None  # at which a returned function has these values, one for each row


class Other(NamedTuple):
    """Two linked values that are not both numbers, or a value with no partner.

    `text` is a pair of strings, equal or not. `unlike` values are of other kinds or lengths, and `integers` are
    unequal ones that a double cannot hold. `missing` and `extra` are on the reference's or the candidate's side alone.
    """

    name: str
    kind: Literal["text", "unlike", "integers", "opaque", "missing", "extra", "waived"]
    reference: Value = None
    candidate: Value = None


@dataclass(frozen=True, eq=False)
class Aligned:
    numbers: list[Numbers] = field(default_factory=list)
    others: list[Other] = field(default_factory=list)


def aligned(correspondence: Correspondence, reference: Run, candidate: Run) -> Aligned:
    """Return every result of the reference's run beside what it is linked to, or else as missing or waived."""
    found, adjuster = Aligned(), Adjuster(correspondence.signs_are_shared, (reference, candidate))
    for link in correspondence.outputs:
        for each in followed(link, reference, candidate, correspondence.fields, correspondence.waived):
            if isinstance(each, Other):
                found.others.append(each)
            elif adjustments := correspondence.adjustments.get(each.pattern):
                found.numbers.append(
                    Numbers(*each[:2], *adjuster.adjusted(adjustments, each.reference, each.candidate), each.points)
                )
            else:
                found.numbers.append(each)
    # This is what makes a match complete: a result counts even if it first appears in this very case.
    parts = [link.reference for link in correspondence.outputs if link.reference.is_in(reference)]
    linked = {name for part in parts if part.field is None for name in part.names_in(reference)}
    opened = {(part.names[0], part.field) for part in parts if part.field}
    for name, value in reference.outputs.items():
        if name not in linked and reference.is_result(name):
            is_opened = isinstance(value, Mapping) and any(name == output for output, _ in opened)
            rest = {k: v for k, v in value.items() if (name, k) not in opened} if is_opened else {name: value}  # type: ignore[union-attr]
            found.others.extend(
                Other(k, "waived" if k in correspondence.waived else "missing", v) for k, v in rest.items()
            )
    return found


def outputs_agree(correspondence: Correspondence, reference: Run, candidate: Run, relative: float = CLOSE) -> bool:
    """Return whether both runs ended well with their linked outputs close. It is a quick test, and no verdict."""
    if reference.error or candidate.error:
        return False
    found = aligned(correspondence, reference, candidate)
    texts = [other for other in found.others if other.kind == "text"]
    # A printed value that meets nothing is no difference.
    faults = [
        o for o in found.others if o.kind in ("unlike", "integers") or (o.kind == "missing" and not candidate.origins)
    ]
    return (
        bool(found.numbers or texts)
        and not faults
        and all(text.reference == text.candidate for text in texts)
        and all(close(each.reference, each.candidate, relative) for each in found.numbers)
    )


def followed(
    link: OutputLink, reference: Run, candidate: Run, fields: Mapping[str, str], waived: Mapping[str, str]
) -> Iterator[Numbers | Other]:
    """Yield the leaves of one link, with no convention applied."""
    if link.reference.is_in(reference):
        name, value = str(link.reference), link.reference.of(reference)
        if link.candidate.is_in(candidate):
            other = link.candidate.of(_drawn_alike(link, reference, candidate))
            yield from _Walk(fields, waived).leaves(name, name, value, other)
        elif any(map(reference.is_result, link.reference.names)):
            yield Other(name, "missing", value)


def _drawn_alike(link: OutputLink, reference: Run, candidate: Run) -> Run:
    """Return the candidate's run with a link's curves drawn from the same end as the reference's: the same picture."""
    ours, theirs = (
        [direction for name in part.names if name in run.origins for direction in run.origins[name].directions]
        for part, run in ((link.reference, reference), (link.candidate, candidate))
    )
    turns = [a * b < 0 for a, b in zip(ours, theirs, strict=False)]
    if len(ours) != len(theirs) or not any(turns):
        return candidate
    outputs, pending = dict(candidate.outputs), iter(turns)
    for name in (
        name for name in link.candidate.names if name in candidate.origins and candidate.origins[name].directions
    ):
        value: Any = outputs[name]
        rows = value if candidate.origins[name].times > 1 else [value]
        curves = tuple(row[::-1] if next(pending, False) else row for row in rows)
        outputs[name] = curves if isinstance(value, tuple) else np.array(curves).squeeze()
    return replace(candidate, outputs=outputs)


@dataclass(frozen=True)
class _Walk:
    fields: Mapping[str, str]
    waived: Mapping[str, str]

    def leaves(self, name: str, pattern: str, a: Value, b: Value) -> Iterator[Numbers | Other]:
        if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
            yield _numbers(name, pattern, np.asarray(a).squeeze(), np.asarray(b).squeeze())
        elif isinstance(a, Sampled | Polynomial) and isinstance(b, Sampled | Polynomial):
            yield from self._functions(name, pattern, _as_function(a, b), _as_function(b, a))
        elif isinstance(a, Opaque | Formula) or isinstance(b, Opaque | Formula):
            is_unlike = not (isinstance(a, Opaque | Formula) and isinstance(b, Opaque | Formula)) and (
                is_empty(a) or is_empty(b)
            )
            yield Other(name, "unlike" if is_unlike else "opaque", a, b)
        elif isinstance(a, str) and isinstance(b, str):
            yield Other(name, "text", a, b)
        elif is_empty(a) and is_empty(b):
            yield Numbers(name, pattern, np.zeros(0), np.zeros(0))
        elif isinstance(a, Mapping) and isinstance(b, Mapping):
            yield from self._records(name, pattern, a, b)
        elif is_table_of(a, b) or is_table_of(b, a):
            yield _numbers(name, pattern, _as_table(a), _as_table(b))
        elif isinstance(a, tuple) or isinstance(b, tuple):
            yield from self._lists(name, pattern, a, b)
        elif isinstance(a, Sparse | np.ndarray) and isinstance(b, Sparse | np.ndarray) and a.shape == b.shape:
            yield _stored_elements(name, pattern, a, b)
        else:
            yield Other(name, "unlike", a, b)

    def _functions(self, name: str, pattern: str, a: Sampled, b: Sampled) -> Iterator[Numbers | Other]:
        tables = [_sample_table(each) for each in (a, b)]
        # The points follow from the inputs, so those of a rerun that measures rounding have moved a little.
        if tables[0] is None or tables[1] is None or a.points.shape != b.points.shape:
            failure = (a if tables[0] is None else b).failure
            why = f"The first call that fails gives: {' '.join(failure.split()).rstrip('.')}." * bool(failure)
            unusable = Opaque("a function that gives no numbers of one size for a number", why)
            yield Other(name, "opaque", *((unusable, b) if tables[0] is None else (a, unusable)))
        else:
            yield Numbers(f"{name}(x)", f"{pattern}(x)", tables[0].squeeze(), tables[1].squeeze(), a.points)

    def _records(
        self, name: str, pattern: str, a: Mapping[str, Value], b: Mapping[str, Value]
    ) -> Iterator[Numbers | Other]:
        keys = {key: self.fields[key] for key in a if self.fields.get(key) in b}
        taken = set(keys.values())
        is_data = isinstance(a, Lookup) or isinstance(b, Lookup)
        ours, theirs = [key for key in a if key not in keys], [key for key in b if key not in taken]
        keys |= {key: key for key in set(ours) & set(theirs)} if is_data else match_names(ours, theirs)
        for key, value in a.items():
            if f"{pattern}.{key}" in self.waived:
                yield Other(f"{name}.{key}", "waived", value)
            elif key in keys:
                yield from self.leaves(f"{name}.{key}", f"{pattern}.{key}", value, b[keys[key]])
            else:
                yield Other(f"{name}.{key}", "missing", value, tuple(b))
        taken = set(keys.values())
        for key in (key for key in b if key not in taken):
            yield Other(f"{name}.{key}", "unlike", None, b[key]) if is_data else Other(f"{pattern}.{key}", "extra")

    def _lists(self, name: str, pattern: str, a: Value, b: Value) -> Iterator[Numbers | Other]:
        one, other = _collapsed(a), _collapsed(b)
        if not isinstance(one, tuple) and not isinstance(other, tuple):
            yield from self.leaves(name, pattern, one, other)
        elif isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
            for i, entries in enumerate(zip(a, b, strict=True)):
                yield from self.leaves(f"{name}{{{i + 1}}}", f"{pattern}{{:}}", *entries)
        else:
            yield Other(name, "unlike", a, b)


@np.errstate(all="ignore")
def _as_function(value: Sampled | Polynomial, other: Sampled | Polynomial) -> Sampled:
    """Return a polynomial's values at the points of the function that it meets, and a function as it is."""
    if isinstance(value, Sampled):
        return value
    assert isinstance(other, Sampled)
    return Sampled(other.points, tuple(np.polyval(np.asarray(value).ravel(), other.points)[:, None]))


def _sample_table(function: Sampled) -> Array | None:
    """Return a row for each point, with NaN where the function has no value, or None if it has none anywhere.

    Outside a real function's domain, one language gives a complex number where the other gives NaN or fails.
    """
    given = {k: _collapsed(value) for k, value in enumerate(function.values) if not is_empty(value)}
    rows = {k: _as_doubles(value).ravel("F") for k, value in given.items() if isinstance(value, np.ndarray)}
    if len(rows) < len(given) or len({row.size for row in rows.values()}) != 1:
        return None
    table = np.full((len(function.values), next(iter(rows.values())).size), np.nan, complex)
    table[list(rows)] = list(rows.values())
    is_real: Array = np.count_nonzero(table.imag, axis=1) == 0
    has_real_part = (is_real & np.isfinite(table).all(axis=1)).sum() > 1
    return np.where(is_real[:, None], table.real, np.nan) if has_real_part else table


def is_table_of(record: Value, table: Value) -> bool:
    """Return whether a record's fields have the shapes of an array's columns, as those of a pandas frame do."""
    if not (isinstance(record, Mapping) and isinstance(table, np.ndarray) and len(record) > 1):
        return False
    columns, shape = [_collapsed(value) for value in record.values()], table.squeeze().shape
    return shape[-1:] == (len(record),) and all(
        isinstance(c, np.ndarray) and c.squeeze().shape == shape[:-1] for c in columns
    )


def _as_table(value: Value) -> Array:
    if isinstance(value, Mapping):
        return np.stack([np.asarray(_collapsed(column)).squeeze() for column in value.values()], axis=-1)
    return np.asarray(value).squeeze()


def _collapsed(value: Value) -> Value:
    """Return a list of like arrays as one array, one of like records as a record of lists, and a lone entry bare."""
    if not isinstance(value, tuple) or not value:
        return value
    if len(value) == 1:
        return _collapsed(value[0])
    entries = [_collapsed(entry) for entry in value]
    arrays = [entry.squeeze() for entry in entries if isinstance(entry, np.ndarray)]
    if len(arrays) == len(value) and len({array.shape for array in arrays}) == 1:
        return np.array(arrays)
    records = [entry for entry in value if isinstance(entry, Mapping)]
    if len(records) == len(value) and records[0] and all(record.keys() == records[0].keys() for record in records):
        return {key: tuple(record[key] for record in records) for key in records[0]}
    return value


def _numbers(name: str, pattern: str, a: Array, b: Array) -> Numbers | Other:
    if not (a.size or b.size):
        return Numbers(name, pattern, np.zeros(0), np.zeros(0))
    if a.dtype == b.dtype == object and a.shape == b.shape and (unequal := np.flatnonzero(a != b)).size:
        return Other(name, "integers", *(_digits(side.flat[unequal[0]]) for side in (a, b)))
    return Numbers(name, pattern, _as_doubles(a), _as_doubles(b))


def _digits(number: int) -> str:
    return str(number) if abs(number) < 10**60 else f"a number that ends in {abs(number) % 10**20:020}"


def _as_doubles(array: Array) -> Array:
    if array.dtype != object:
        return array
    too_large = 2**1023
    return (
        np.array([x if abs(x) < too_large else math.inf * (1 if x > 0 else -1) for x in array.flat])
        .astype(float)
        .reshape(array.shape)
    )


def _stored_elements(name: str, pattern: str, a: Sparse | Array, b: Sparse | Array) -> Numbers:
    """Return the elements of two large matrices at each place where either stores one, down the columns."""
    sides = [
        side if isinstance(side, Sparse) else Sparse(side.shape, at := np.flatnonzero(side.T), side.T.flat[at])
        for side in (a, b)
    ]
    places = np.union1d(sides[0].places, sides[1].places)
    filled = [np.zeros(len(places), side.numbers.dtype) for side in sides]
    for numbers, side in zip(filled, sides, strict=True):
        numbers[np.searchsorted(places, side.places)] = side.numbers
    return Numbers(f"nonzeros({name})", pattern, *filled)
