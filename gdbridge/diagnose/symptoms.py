"""What the records of one side show near its first wrong line. A repair is tried only if its symptom is there."""

from collections.abc import Iterator
from typing import get_args

from gdbridge.diagnose.first_line import FirstLine
from gdbridge.diagnose.search import Search
from gdbridge.execution.events import Event
from gdbridge.languages.repairs import Symptom
from gdbridge.model.value import is_whole

_NEAR = 5  # of the first wrong events


def symptoms(search: Search, line: FirstLine) -> Iterator[Symptom]:
    events = [*filter(None, [line.event]), *line.also, *sorted(search.wrong, key=lambda e: e.time)[:_NEAR]]
    side = search.side
    if line.event and not side.facts[line.event].values:  # it is too large to record, and may show anything
        yield from get_args(Symptom)
    if any(_has_outer_product(search, event) for event in events):
        yield "outer-product"
    arrays = (
        value for facts in map(side.facts.__getitem__, events) for value in (*facts.values, *facts.pieces, *facts.parts)
    )
    if any(value.size and is_whole(value) for value in arrays):
        yield "whole-numbers"


def _has_outer_product(search: Search, event: Event) -> bool:
    """Return whether a statement handles a matrix, and a vector that is as long as one of its sides."""
    facts = search.side.facts[event]
    arrays = [each.squeeze() for each in (*facts.parts, *facts.values, *(o.value for o in facts.operands))]
    lengths = {array.size for array in arrays if array.ndim == 1}
    made = (each for each in (*facts.parts, *facts.values) if each.squeeze().ndim == 2)
    return any(
        lengths.intersection(each.shape) and search.side.key(each) not in search.other.trace.computed for each in made
    )
