"""Refusing an --accept, --ignore or --map that names nothing, since a slip there would otherwise pass unseen."""

from collections.abc import Sequence

from gdbridge.correspond.alignment import PLOTS, RANGES, WORDS
from gdbridge.correspond.linking import both_plain, ended_well
from gdbridge.correspond.pins import field_names, fields_called, maps_of, outputs_called, spelled
from gdbridge.errors import GdbridgeError
from gdbridge.exercise.definition import Exercise, course
from gdbridge.judge.comparison import Comparison
from gdbridge.languages.repairs import repairs
from gdbridge.model.correspondence import CONVENTIONS, Pins
from gdbridge.model.run import Run
from gdbridge.names import closest


def refuse_unknown_accepts(accept: Sequence[str], exercise: Exercise | None) -> None:
    known = {*CONVENTIONS, *(repair.cause for repair in repairs()), "fixed-size", "unimplemented"}
    for name in (name for name in accept if name not in known):
        known |= {mistake.cause for each in [*course(), *filter(None, [exercise])] for mistake in each.mistakes}
        if name not in known:
            origin = f"{exercise.path}: " if exercise and name in exercise.accept else "--"
            raise GdbridgeError(
                f"{origin}accept: there is no cause {name}, nor such a convention. {closest(name, sorted(known))}"
            )


def refuse_unknown_pins(comparison: Comparison, pins: Pins, origin: str) -> None:
    """Raise GdbridgeError for a pin that names nothing. `origin` stands before the pin's key in the message."""
    if not (pins.ignore or pins.map) or not (pairs := ended_well(both_plain(comparison.sides, comparison.cases))):
        return
    runs = [[pair[side] for pair in pairs] for side in (0, 1)]
    for name in pins.ignore:
        if name not in (WORDS, PLOTS, RANGES) and not any(_is_result(name, own) for own in runs):
            raise GdbridgeError(f"{origin}ignore {name}: there is no such result. {closest(name, _results(runs[0]))}")
    for names, _ in maps_of(pins):
        programs = [side.program for side in comparison.sides]
        parameters = [[*program.parameters, *program.globals] for program in programs]
        parameters[0] += comparison.kinds
        if all(set(own) <= set(known) for own, known in zip(names, parameters, strict=True)):
            continue
        for program, own, its_runs, known in zip(programs, names, runs, parameters, strict=True):
            if unknown := [name for name in own if not _is_result(name, its_runs)]:
                fault = (
                    "is linked to what is no parameter"
                    if unknown[0] in known
                    else f"is no parameter or result of {program.title}"
                )
                options = closest(unknown[0], list(dict.fromkeys([*known, *_results(its_runs)])))
                raise GdbridgeError(
                    f"{origin}map {spelled(names[0])}={spelled(names[1])}: {unknown[0]} {fault}. {options}"
                )


def _is_result(name: str, runs: Sequence[Run]) -> bool:
    return bool(outputs_called(name, runs) or fields_called(name, runs))


def _results(runs: Sequence[Run]) -> list[str]:
    outputs = runs[0].outputs
    return [found for name, value in outputs.items() for found in (name, *field_names(name, value))]
