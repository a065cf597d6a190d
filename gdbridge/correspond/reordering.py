"""The convention `output-order`: finding which output is which, where their positions do not tell."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from gdbridge.correspond.conventions import Trial
from gdbridge.model.correspondence import OutputLink, Part
from gdbridge.names import alike

_LIMIT = 30  # outputs that are out of place


def reordered(
    links: Sequence[OutputLink],
    spare: tuple[list[Part], list[Part]],
    paths: Mapping[Part, Part | None],
    tried: Callable[[OutputLink], Trial],
    xs: tuple[Collection[str], Collection[str]],
) -> list[OutputLink]:
    """Return the links with those by position that disagree made anew.

    `spare` holds each side's outputs that have no link. `paths` holds the reference's paths, each with the output
    that it ends on, if there is one. No output of the candidate is left over while one of the reference is, so a
    wrong output cannot escape by changing places. `xs` are each side's outputs that are plotted along the x axis:
    to change places with a y draws another picture.
    """
    trial = cache(lambda ours, theirs: tried(OutputLink(ours, theirs, "convention")))
    loose = [link for link in links if link.basis == "position" and trial(link.reference, link.candidate).agreeing < 1]
    # Where the names agree as well as the positions, an output is wrong rather than out of place.
    loose = [
        link
        for link in loose
        if not (alike(str(link.reference), str(link.candidate)) and trial(link.reference, link.candidate).fitting == 1)
        or any(trial(path, link.candidate).agreeing == 1 for path in paths)
    ]
    ours = [link.reference for link in loose] + spare[0]
    theirs = [link.candidate for link in loose] + spare[1]
    if not loose or max(len(loose), len(theirs) // 10, len(ours) // 10) > _LIMIT:
        return list(links)
    made: dict[Part, Part] = {}

    def link_where(parts: Sequence[Part], suits: Callable[[Part, Part], bool]) -> None:
        for own in (part for part in parts if part not in made):
            # The partner by position is tried first, so that nothing moves without a reason.
            others = sorted(theirs, key=lambda other: OutputLink(own, other, "position") not in loose)
            others = [other for other in others if (own.names[0] in xs[0]) == (other.names[0] in xs[1])]
            if other := next((other for other in others if suits(own, other)), None):
                made[own] = other
                theirs.remove(other)

    def is_named_alike(own: Part, other: Part) -> bool:
        return alike(str(own), str(other))

    link_where([*ours, *paths], lambda own, other: trial(own, other).agreeing == 1)
    link_where([*ours, *paths], lambda own, other: is_named_alike(own, other) and trial(own, other).fitting == 1)
    link_where(ours, lambda own, other: trial(own, other).fitting == 1)
    link_where(list(paths), lambda own, other: trial(own, other).fitting == 1 and paths[own] in set(ours) - made.keys())
    ended = {end for path, end in paths.items() if path in made}
    link_where(ours, is_named_alike)
    link_where([part for part in ours if part not in ended], lambda own, other: True)
    new = [OutputLink(own, other, "position") for own, other in made.items()]
    kept = [link for link in links if link not in loose]
    return kept + [link if link in loose else replace(link, basis="convention") for link in new]
