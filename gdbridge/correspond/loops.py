"""Completing a correspondence with the steps of every loop."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdbridge.correspond.alignment import outputs_agree
from gdbridge.correspond.conventions import Runs
from gdbridge.correspond.printed import unprinted_test
from gdbridge.correspond.results import IGNORED
from gdbridge.correspond.steps import LoopPair, StepLinker
from gdbridge.errors import GdbridgeError
from gdbridge.execution.side import Side
from gdbridge.execution.wire import same_bits
from gdbridge.languages.loops import main_loop
from gdbridge.model.correspondence import Correspondence, OutputLink, Part, StepLink
from gdbridge.model.run import Run, Series
from gdbridge.names import OWN, closest

IN_STEPS = "printed at each step, and compared there"


def traced_names(trace: Sequence[str]) -> dict[str, str]:
    """Return `--trace a=b` as the reference's name and the candidate's. `a` alone means `a=a`."""
    pairs = [(text.split("=") * 2)[:2] for text in trace if text != "none"]
    for name in (name.strip() for pair in pairs for name in pair):
        if not name.removeprefix(OWN).isidentifier():
            raise GdbridgeError(f"--trace takes variable names, as in theta=w; got {name!r}.")
    return {a.strip(): b.strip() for a, b in pairs}


def with_steps(correspondence: Correspondence, sides: tuple[Side, Side], runs: Runs) -> Correspondence:
    """Return the correspondence with its step links, found on runs that ended well and had their steps recorded."""
    if not runs:
        return correspondence
    # Steps cannot be asked to agree in a variable that is ignored, or that is counted or laid out in another way.
    changed = {
        name for name, each in correspondence.adjustments.items() if any("history" not in a.convention for a in each)
    }
    exempt = {
        runs[0][0].variable_of(n)
        for n in (*changed, *(n for n, why in correspondence.waived.items() if why == IGNORED))
    }
    outputs = [link for link in correspondence.outputs if str(link.reference) not in changed]
    agree = bool(correspondence.outputs) and all(outputs_agree(correspondence, *pair) for pair in runs)
    chosen = _chosen(sides, runs[0])
    links: list[StepLink] = []
    notes: list[str] = []
    for loops in dict.fromkeys([*_loop_pairs(sides), *(LoopPair(numbers, True) for numbers in chosen)]):
        if all(link.loops != loops.numbers for link in links):
            found, said = StepLinker(runs, loops, outputs, agree, exempt).links(chosen.get(loops.numbers, {}))
            if len(sides[0].loops) > 1:
                loop = sides[0].loops[loops.numbers[0]]
                found = [replace(link, place=loop.routine.source.place(loop.statement.line)) for link in found]
            links, notes = links + found, notes + said
    if not links and not notes and any(side.loops or side.paths for side in sides):
        reasons = [f"{side.label} {run.no_steps}" for side, run in zip(sides, runs[0], strict=True) if not run.steps]
        reason = reasons[0] if reasons else "no step variables pair up (name them with --trace a=b)"
        notes = [f"Only outputs are compared: {reason}."]
    notes += _unjudged(sides[0], runs[0][0])
    completed = replace(correspondence, steps=tuple(links), notes=(*correspondence.notes, *dict.fromkeys(notes)))
    return _with_what_steps_cover(completed, runs)


def _unjudged(reference: Side, run: Run) -> Iterator[str]:
    """Yield a note on what the reference shows beside its results."""
    if any(o.how == "plotted" for o in run.origins.values()) and any(
        o.how == "printed" and o.is_result for o in run.origins.values()
    ):
        yield f"What {reference.label} plots is compared only where the sizes are equal, since it prints its results."
    if not run.origins and re.search(r"\d", run.printed):
        yield f"What {reference.label} prints is not compared, since it returns its results."


def _loop_pairs(sides: tuple[Side, Side]) -> Iterator[LoopPair]:
    """Yield the loops in turn if the sides have equally many, and else just the largest of each.

    The largest loops may be doing different things, so their steps need not agree.
    """
    counts = [1 if side.paths else len(side.loops) for side in sides]
    largest = [side.loops.index(main) if (main := main_loop(list(side.loops))) else 0 for side in sides]
    in_turn = counts[0] == counts[1]
    for first, second in [(i, i) for i in range(counts[0])] if in_turn else [largest] * all(counts):
        loops = [side.loops[number] for side, number in zip(sides, (first, second), strict=True) if side.loops]
        must_agree = in_turn and all(loop.steps_must_agree for loop in loops)
        histories = sides[0].loops[first].histories if sides[0].loops else sides[0].program.entry.outputs
        yield LoopPair((first, second), must_agree, any(loop.leaves_early for loop in loops), histories)


def _chosen(sides: tuple[Side, Side], runs: tuple[Run, Run]) -> dict[tuple[int, int], dict[str, str]]:
    """Return the variables that --trace names, by the loops that they are in."""
    chosen: dict[tuple[int, int], dict[str, str]] = {}
    for a, b in traced_names(sides[0].options.trace).items():
        places = [
            [i for i, loop in enumerate(run.loops) if name in loop] for name, run in zip((a, b), runs, strict=True)
        ]
        for side, name, run, found in zip(sides, (a, b), runs, places, strict=True):
            if not found:
                known = closest(name, list(run.steps))
                raise GdbridgeError(f"--trace: {side.program.title} has no step variable {name}. {known}")
        for numbers in zip(places[0], places[1], strict=False):
            if not StepLink((a,), (b,), numbers).of(*runs):
                raise GdbridgeError(f"--trace: {a} and {b} are of different sizes, so they cannot be compared.")
            chosen.setdefault(numbers, {})[a] = b
    return chosen


def _with_what_steps_cover(correspondence: Correspondence, runs: Runs) -> Correspondence:
    """Return the correspondence with the printed values and variables accounted for that only the steps can meet."""
    linked = {name for link in correspondence.outputs for name in link.reference.names} | correspondence.waived.keys()
    met = {name for link in correspondence.outputs for name in link.candidate.names}
    reference, candidate = runs[0]
    outputs, waived = list(correspondence.outputs), dict(correspondence.waived)
    may_go_unprinted = unprinted_test(reference, candidate, met)
    for name, origin in reference.origins.items():
        value = reference.outputs[name]
        if name in linked or not origin.is_result or not isinstance(value, np.ndarray):
            continue
        for link in correspondence.steps if may_go_unprinted(origin) else ():
            series = link.of(reference, candidate)
            if not series or link.reference != (origin.variable,):
                continue
            if origin.times > 1 and _is_among(value.reshape(origin.times, -1), *series):
                waived[name] = IN_STEPS
            elif (
                same_bits(value, reference.outputs.get(origin.variable))
                and set(link.candidate) <= candidate.outputs.keys()
            ):
                theirs = Part(link.candidate, "whole" if len(link.candidate) == 1 else "joined")
                if isinstance(held := theirs.of(candidate), np.ndarray) and held.shape == value.shape:
                    outputs.append(OutputLink(Part((name,)), theirs, "value"))
    return replace(correspondence, outputs=tuple(outputs), waived=waived)


def _is_among(printed: np.ndarray, ours: Series, theirs: Series) -> bool:
    """Return whether each printed row is one of the reference's steps that the candidate's steps meet."""
    met = {row.tobytes() for row in ours.between(max(ours.start, theirs.start), theirs.stop)}
    return all(row.tobytes() in met for row in printed)
