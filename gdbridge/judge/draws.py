"""Telling whether two programs got the same random numbers, and where their requests part if not."""

from collections.abc import Sequence

from gdbridge.execution.side import Side, together
from gdbridge.model.case import Case
from gdbridge.model.check import Check
from gdbridge.model.run import Draw

RANDOM = "random numbers"  # the subject of the check
_REMEDY = "Ask for the same kinds and sizes in the same order, or pass the random values in as inputs."
_KINDS = {"uniform": "uniform", "normal": "normal", "integer": "random whole", "permutation": "shuffled"}


def unshared_draws(sides: Sequence[Side], case: Case) -> Check | None:
    """Return the check that fails if the sides' draws on a case are not the same ones."""
    logs = together(lambda: sides[0].draws(case), lambda: sides[1].draws(case))
    message = where_requests_part(logs, [side.label for side in sides])
    return Check(RANDOM, "failed", f"The results cannot be compared: {message} {_REMEDY}") if message else None


def where_requests_part(logs: Sequence[Sequence[Draw]], labels: Sequence[str]) -> str:
    """Return a sentence on the first requests that differ, or none. One side may go on after the other has ended."""
    for log, label in zip(logs, labels, strict=True):
        if any(not draw.kind for draw in log):
            return f"{label} draws random numbers that cannot be shared, through a library or of another kind."
    for log, label, other in zip(logs, labels, (1, 0), strict=True):
        if log and not logs[other]:
            return f"{label} draws random numbers ({_asked(log[0])}), and {labels[other]} draws none."
    # Uniform and normal numbers come from two streams, so their order among each other does not matter.
    for is_normal in (False, True):
        ours, theirs = ([draw for draw in log if (draw.kind == "normal") == is_normal] for log in logs)
        for a, b in zip(ours, theirs, strict=False):
            if a[:2] != b[:2]:
                return (
                    f"the requests for random numbers part. For {labels[0]}, {_asked(a)}; for {labels[1]}, {_asked(b)}."
                )
        if bool(ours) != bool(theirs):
            return f"only {labels[bool(theirs)]} draws random numbers of this kind: {_asked((ours or theirs)[0])}."
    return ""


def _asked(draw: Draw) -> str:
    sizes = "x".join(map(str, draw.sizes))
    return f"{draw.place} asks for {sizes or 1} {_KINDS.get(draw.kind)} number{'s' * bool(sizes)}"
