"""The checks in which rounding plays no part: of shapes, kinds, text, missing results and numbers of steps."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gdbridge.correspond.alignment import PLOTS, WORDS, Aligned, Other
from gdbridge.judge.wording import kind_in_words, output_in_words, shape_in_words
from gdbridge.model.check import Check, Difference
from gdbridge.model.correspondence import Correspondence
from gdbridge.model.run import Run
from gdbridge.model.value import Array, Opaque
from gdbridge.names import listed

_VISIBLE, _NOTHING = 1e-3, 1e-9  # a relative difference that a picture shows, and one that is just rounding


def step_count_checks(correspondence: Correspondence, runs: Sequence[Run], labels: Sequence[str]) -> Iterator[Check]:
    """Yield a check for each step variable that has more steps on one side."""
    for link in correspondence.steps:
        series = link.of(*runs)
        if series and not link.arrangement and series[0].stop != series[1].stop:
            step = min(side.stop for side in series)
            a, b = (side.between(step, step + 1).flat[0] if side.start <= step < side.stop else None for side in series)
            counts = [f"{label} takes {side.stop - 1}" for label, side in zip(labels, series, strict=True)]
            message = f"Step {step}: the number of steps differs; {' and '.join(counts)}."
            difference = Difference(step, link.name, (0,) * (series[0].rows.shape[1] > 1), a, b)
            yield Check(link.name, "differs", message + link.where, difference)


def shape_checks(found: Aligned, reference: Run, labels: Sequence[str]) -> Iterator[Check]:
    """Yield a check for each linked array whose shapes differ, and for each that is empty on both sides."""
    for name, _, a, b, _ in found.numbers:
        if a.shape != b.shape:
            turned = ", the shape of its transpose" * (a.shape == b.shape[::-1])
            sides = f"{shape_in_words(a)} from {labels[0]} but {shape_in_words(b)} from {labels[1]}"
            yield Check(
                name, "differs", f"{output_in_words(name, reference)} is {sides}{turned}.", Difference(None, name)
            )
        elif not a.size:
            yield Check(name, "agrees")


def other_checks(found: Aligned, runs: Sequence[Run], labels: Sequence[str]) -> Iterator[Check]:
    """Yield a check for each result that is not a pair of arrays."""
    for other in found.others:
        name, kind, a, b = other
        subject = output_in_words(name, runs[0])
        if kind == "waived":
            yield Check(name, "waived")
        elif kind == "missing":
            yield _missing(other, subject, runs, labels)
        elif kind == "opaque":
            label, value = (labels[0], a) if isinstance(a, Opaque) else (labels[1], b)
            message = f"{subject} is {kind_in_words(value)} from {label}, which cannot be compared."
            why = [value.why] if isinstance(value, Opaque) and value.why else []
            yield Check(name, "undecided", " ".join([message, *why, _ignore(name)]))
        elif kind == "text" and a == b:
            yield Check(name, "agrees")
        elif kind != "extra":
            one, two = (
                (a, b)
                if kind == "integers"
                else _texts(a, b)
                if isinstance(a, str) and isinstance(b, str)
                else map(kind_in_words, (a, b))
            )
            message = f"{subject} is {one} from {labels[0]} but {two} from {labels[1]}."
            yield Check(name, "differs", message, Difference(None, name))


def _texts(a: str, b: str) -> tuple[str, str]:
    """Return two texts as they are shown: quoted, and cut around where they part."""
    start = max(0, next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))) - 40)
    first, second = (repr("..." * bool(start) + text[start : start + 60]) for text in (a, b))
    return first, second


def _missing(other: Other, subject: str, runs: Sequence[Run], labels: Sequence[str]) -> Check:
    """Return the check of a result with no partner. In a script it may be anywhere, so there it is undecided."""
    name, ignore = other.name, _ignore(other.name)
    if isinstance(keys := other.candidate, tuple):  # the fields that the candidate's record has
        fields = listed([str(key) for key in keys], 12)
        message = f"{subject} is missing from {labels[1]}, whose fields there are: {fields or 'none'}."
        return Check(
            name,
            "missing",
            f"{message} Link a field of another name with --map {shlex.quote(name)}=NAME.",
            Difference(None, name),
        )
    is_shown = name in runs[0].origins and runs[0].origins[name].how != "changed"
    if is_shown or any(origin.how != "changed" and origin.is_result for origin in runs[1].origins.values()):
        message = (
            f"{subject} from {labels[0]} meets nothing in {labels[1]}. Link it with --map {shlex.quote(name)}=NAME."
        )
        return Check(name, "undecided", f"{message} {ignore}")
    return Check(
        name, "missing", f"{subject} from {labels[0]} is not returned by {labels[1]}. {ignore}", Difference(None, name)
    )


def _ignore(name: str) -> str:
    return f"To leave it out, add --ignore {shlex.quote(name)}."


def plot_checks(runs: Sequence[Run], labels: Sequence[str], waived: Mapping[str, str]) -> Iterator[Check]:
    """Yield a check if code that prints its results also plots, and the candidate draws other curves of that size.

    Such a plot may be a mere picture, whose range or layout is a matter of taste, so a person decides.
    """
    ours, theirs = (
        {
            name: value
            for name, origin in run.origins.items()
            if origin.how == "plotted" and isinstance(value := run.outputs[name], np.ndarray) and value.dtype != object
        }
        for run in runs
    )
    origins = [run.origins for run in runs]
    drawn = [name for name in ours if not origins[0][name].is_counter]
    if PLOTS in waived or any(map(runs[0].is_result, drawn)):
        return
    for name in drawn:
        own, is_x = ours[name], origins[0][name].is_x
        rivals = [
            value for other, value in theirs.items() if value.shape == own.shape and origins[1][other].is_x == is_x
        ]
        if rivals and not any(_looks_alike(own, each) or _looks_alike(own, np.flip(each)) for each in rivals):
            message = f"{output_in_words(name, runs[0])} is not what {labels[1]} plots in its place. {_ignore(PLOTS)}"
            yield Check(PLOTS, "undecided", message)
            return


def _looks_alike(a: Array, b: Array) -> bool:
    return bool(np.abs(np.nan_to_num(a - b)).max() <= _VISIBLE * np.abs(np.nan_to_num(a)).max() + _NOTHING)


def word_checks(runs: Sequence[Run], labels: Sequence[str], waived: Mapping[str, str]) -> Iterator[Check]:
    """Yield the check of the text that the reference chose to print, such as "converged".

    Two programs may word a message differently, so only a message that both can print proves a difference.
    """
    ours, theirs = (run.words for run in runs)
    shared = (ours.possible | ours.chosen) & (theirs.possible | set(theirs.said))
    if not (ours.chosen or shared):
        return
    if WORDS in waived:
        yield Check(WORDS, "waived")
        return
    said = [set(words.said) & shared for words in (ours, theirs)]
    turns = [[piece for piece in words.said if piece in shared and piece in ours.chosen] for words in (ours, theirs)]
    for side in (0, 1):
        if alone := said[side] - said[1 - side]:
            message = f"The message {min(alone)!r} is printed by {labels[side]} but not by {labels[1 - side]}."
            yield Check(WORDS, "differs", message, Difference(None, WORDS))
            return
    if turns[0] != turns[1]:
        one, two = (listed([repr(piece) for piece in own], 6) for own in turns)
        message = f"The messages are {one} from {labels[0]} but {two} from {labels[1]}."
        yield Check(WORDS, "differs", message, Difference(None, WORDS))
    elif unmet := ours.chosen - shared:
        message = f"The text {min(unmet)[:80]!r} from {labels[0]} meets nothing in {labels[1]}. {_ignore(WORDS)}"
        yield Check(WORDS, "undecided", message)
    elif ours.chosen:
        yield Check(WORDS, "agrees")
