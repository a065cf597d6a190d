"""Linking the outputs that two functions return: by position, and fields and keys by name. No value is looked at."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from gdbridge.correspond.alignment import is_table_of
from gdbridge.model.correspondence import OutputLink, Part
from gdbridge.model.run import Run
from gdbridge.model.value import Value
from gdbridge.names import OWN, match_names, same_name


def returned_parts(runs: Sequence[Run]) -> list[Part]:
    """Return what a side returns in any of its runs, or else the arguments that it changes in place."""
    names = (
        n
        for run in runs
        for n in run.outputs
        if n not in run.origins or (run.origins[n].how == "changed" and run.is_result(n))
    )
    return [Part((name,)) for name in dict.fromkeys(names)]


def value_of(part: Part, runs: Sequence[Run]) -> Value:
    """Return a part's value in the first run that gives it one."""
    return next((value for run in runs if part.is_in(run) and (value := part.of(run)) is not None), None)


def opened(parts: list[Part], runs: Sequence[Run], others: list[Part], their_runs: Sequence[Run]) -> list[Part]:
    """Return the fields of a side's only output, if that is a record and the other side returns plain outputs."""
    if len(parts) != 1 or not others or isinstance(value_of(others[0], their_runs), Mapping):
        return parts
    if len(others) == 1 and is_table_of(value_of(parts[0], runs), value_of(others[0], their_runs)):
        return parts
    records = [record for run in runs if isinstance(record := run.outputs.get(parts[0].names[0]), Mapping)]
    return [replace(parts[0], field=key) for key in dict.fromkeys(key for record in records for key in record)] or parts


def link_returned(parts: tuple[list[Part], list[Part]], runs: tuple[Sequence[Run], Sequence[Run]]) -> list[OutputLink]:
    """Return the links between the reference's and the candidate's outputs. Some of either may be left over.

    An object's private attribute is linked only if no public one is left over. Those are what a caller reads, and
    they may be wrong where the private one is right.
    """
    links = _linked(parts, runs)
    public = [part for part in parts[1] if not is_private(part)]
    linked = {name for link in links for name in link.candidate.names}
    is_spare = any(name.startswith(OWN) and name not in linked for part in public for name in part.names)
    return _linked((parts[0], public), runs) if is_spare and public != parts[1] else links


def is_private(part: Part) -> bool:
    return part.names[0].startswith(f"{OWN}_")


def _linked(parts: tuple[list[Part], list[Part]], runs: tuple[Sequence[Run], Sequence[Run]]) -> list[OutputLink]:
    ours, theirs = parts
    links = []
    # A caller sees the names of fields, and of the arguments that a function changes, but not of returned variables.
    if any(
        part.field or part.names[0] in run.origins
        for own, each in zip(parts, runs, strict=True)
        for part in own
        for run in each[:1]
    ):
        named = {str(part): part for part in theirs}
        matched = match_names(map(str, ours), named)
        for part in (part for part in ours if str(part) in matched):
            other = named.pop(matched[str(part)])
            links.append(OutputLink(part, other, "name" if same_name(str(part), str(other)) else "synonym"))
        ours, theirs = [part for part in ours if str(part) not in matched], list(named.values())
    if any(part.names[0].startswith(OWN) for part in theirs):
        return links + _by_shape((ours, theirs), runs)
    values = [value_of(part, runs[0]) for part in ours], [value_of(part, runs[1]) for part in theirs]
    packed = None if any(part.field for part in (*ours, *theirs)) else _packed((ours, theirs), values)
    return links + (packed or [OutputLink(a, b, "position") for a, b in zip(ours, theirs, strict=False)])


def _by_shape(parts: tuple[list[Part], list[Part]], runs: tuple[Sequence[Run], Sequence[Run]]) -> list[OutputLink]:
    """Return links to an object's attributes, which have no order: each to the only one that has its shapes."""

    def shapes(part: Part, side: int) -> list[object]:
        return [getattr(part.of(run), "shape", None) if part.is_in(run) else None for run in runs[side]]

    pairs = [(a, b) for a in parts[0] for b in parts[1] if shapes(a, 0) == shapes(b, 1)]
    return [OutputLink(a, b, "only fit") for a, b in pairs if sum(a is x or b is y for x, y in pairs) == 1]


def _packed(parts: tuple[list[Part], list[Part]], values: tuple[list[Value], list[Value]]) -> list[OutputLink] | None:
    """Return the links if several outputs of one side stand for one of the other, and that uses them all up."""
    for side in (1, 0):
        several, single = parts[side], parts[1 - side]
        layout = _layout(values[side], values[1 - side][0]) if len(single) == 1 < len(several) else None
        if layout:
            groups = [Part(tuple(part.names[0] for part in several), layout)]
        elif not (groups := _scalars_as_vectors(several, values[side], values[1 - side])):
            continue
        pairs = zip(groups, single, strict=False)
        return [OutputLink(*(pair[::-1] if side else pair), "position") for pair in pairs]
    return None


def _layout(several: list[Value], single: Value) -> Literal["table", "list"] | None:
    """Return how several values make up one, as its columns, or as its entries, rows or pages, if they can."""
    if isinstance(single, tuple):
        return "list" if len(single) == len(several) or not isinstance(several[0], tuple) else None
    shapes = {value.shape if isinstance(value, np.ndarray) else () for value in several}
    if not isinstance(single, np.ndarray) or single.ndim < 2 or len(shapes) > 1:
        return None
    shape = shapes.pop()
    if single.shape == (*shape, len(several)):
        return "table" if single.ndim == 2 else "list"
    return "list" if single.shape == (len(several), *shape) else None


def _scalars_as_vectors(parts: list[Part], values: list[Value], other_values: list[Value]) -> list[Part]:
    """Return the parts with each run of scalars joined where the other side has a vector, if that fits."""
    groups, at = [], 0
    for value in other_values:
        count = len(value) if isinstance(value, np.ndarray) and value.ndim == 1 else 0
        scalars = [own for own in values[at : at + count] if isinstance(own, np.ndarray) and own.size == 1]
        taken = count if count == len(scalars) > 1 else 1
        names = tuple(part.names[0] for part in parts[at : at + taken])
        groups += [Part(names, "whole" if taken == 1 else "joined")] * bool(names)
        at += taken
    if at < len(parts) or len(groups) == len(parts):
        return []
    return [replace(groups[0], layout="every")] if len(groups) == 1 and names_are_numbers(groups[0]) else groups


def names_are_numbers(part: Part) -> bool:
    """Return whether the outputs have no names of their own, as those of `return tuple(x)`, whose count may vary."""
    return all(name.startswith("output ") for name in part.names)
