"""The links that the code does not show and only a person's --map can confirm. They are proposed, and never assumed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice, permutations

import numpy as np

from gdbridge.correspond.conventions import Runs, Scope, Trial
from gdbridge.correspond.outputs import is_private
from gdbridge.correspond.pins import every_field, map_option, with_offset
from gdbridge.model.correspondence import OFFSET, Map, OutputLink, Part
from gdbridge.model.run import Run
from gdbridge.names import match_names

_PIECES = 3  # outputs that may make up one vector
_LIMIT = 24  # outputs that are searched for pieces, and links that are tried for one output


def guessed_link(
    unmet: Sequence[Part], free: Sequence[Part], runs: Runs, tried: Callable[[OutputLink], Trial]
) -> OutputLink | None:
    """Return a link under which one of the reference's unmet outputs agrees with free ones of the candidate."""
    links = (link for part in unmet for link in _possible_links(part, free, runs))
    return next((link for link in links if tried(link).agreeing == 1), None)


def possible_links_note(unmet: Sequence[Part], free: Sequence[Part], runs: Runs) -> Iterator[str]:
    """Yield a note for each unmet output that has the size of free ones, so that a wrong port can be compared too."""
    for part in unmet:
        for link in _possible_links(part, free, runs)[:1]:
            names = link.candidate.names
            option = map_option((part.names, names)) + ", with the names in the right order" * (len(names) > 1)
            yield f"{part} has as many elements as {' and '.join(names)}. To compare them, add {option}."


def _possible_links(part: Part, free: Sequence[Part], runs: Runs) -> list[OutputLink]:
    """Return the links that fit in size: to a vector's pieces in any order, or else to a private attribute."""

    def shapes(each: Part, side: int) -> list[tuple[int, ...] | None]:
        values = (each.of(pair[side]) if each.is_in(pair[side]) else None for pair in runs)
        return [value.shape if isinstance(value, np.ndarray) else None for value in values]

    def lengths(each: Part, side: int) -> np.ndarray:
        return np.array([np.nan if s is None or len(s) > 1 else np.prod(s) for s in shapes(each, side)])

    wanted, pieces = lengths(part, 0), {each: lengths(each, 1) for each in free[:_LIMIT]}
    groups = [
        group
        for count in range(2, _PIECES + 1)
        for group in combinations((each for each, own in pieces.items() if np.all(own > 0)), count)
        if np.all(sum(pieces[each] for each in group) == wanted) and any(np.all(pieces[each] == 1) for each in group)
    ]
    groups = [group for group in groups if not any(map(is_private, group))] or [
        *((each,) for each in free if is_private(each) and shapes(each, 1) == shapes(part, 0)),
        *groups,
    ]
    orders = (tuple(each.names[0] for each in order) for group in groups for order in permutations(group))
    return [OutputLink(part, Part(n, "joined" if len(n) > 1 else "whole"), "guess") for n in islice(orders, _LIMIT)]


def offset_maps(link: OutputLink, trial: Trial, candidate: Sequence[Run], scope: Scope) -> Iterator[Map]:
    """Yield the maps that would confirm the offsets which a link was given on a guess."""
    for pattern, adjustments in trial.adjustments.items():
        for adjustment in (a for a in adjustments if a.convention == OFFSET and not scope.offset(pattern)):
            ours, theirs = ((part.field,) if part.field else part.names for part in (link.reference, link.candidate))
            if "." in pattern.removeprefix(str(link.reference)):
                ours, key = (pattern.removesuffix("{:}"),), pattern.removesuffix("{:}").rpartition(".")[2]
                keys = {name.rpartition(".")[2] for name in every_field(candidate)}
                theirs = (scope.fields.get(key) or match_names([key], keys).get(key, key),)
            yield with_offset((ours, theirs), 1 if adjustment.side else -1)
