"""A person's word on a correspondence: --accept, --ignore and --map, and an exercise's keys of the same names."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from gdbridge.errors import GdbridgeError
from gdbridge.model.correspondence import CONVENTIONS, Map, Pins
from gdbridge.model.run import Run
from gdbridge.model.value import Value
from gdbridge.names import plain

_OFFSETS = ("+1", "-1")


def read_pins(accept: Iterable[str], ignore: Iterable[str], mapped: Mapping[str, object] | Sequence[str]) -> Pins:
    """Return the pins in these options. The causes among `accept` are no pins, and are left out."""
    texts = [f"{left}={right}" for left, right in mapped.items()] if isinstance(mapped, Mapping) else mapped
    pairs = []
    for text in texts:
        left, _, right = text.partition("=")
        offset = re.search(r"([-+])\s*1\s*$", right)
        names = _names(left), _names(right[: offset.start()] if offset else right)
        if not all(names) or min(map(len, names)) > 1:
            raise GdbridgeError(
                f"--map {text!r:.80} should be REFERENCE=CANDIDATE, as in a=q, 2=1, k=i+1 or '[a b]=span'."
            )
        pairs.append(with_offset(names, int(f"{offset[1]}1")) if offset else names)
    conventions = frozenset(accept) & frozenset(CONVENTIONS)
    return Pins(conventions, tuple(str(name).strip() for name in ignore), tuple(pairs))


def _names(text: str) -> tuple[str, ...]:
    packed = re.fullmatch(r"\s*\[(.*)\]\s*", text)
    return tuple(re.findall(r"[^\s,;]+", packed[1])) if packed else (text.strip(),) * bool(text.strip())


def with_offset(names: Map, offset: int) -> Map:
    """Return the map which says that the reference's value is the candidate's plus an offset of 1, -1 or 0."""
    return names[0], (*names[1], *[f"{offset:+}"] * bool(offset))


def maps_of(pins: Pins) -> Iterator[tuple[Map, int]]:
    """Yield the names in each map, with its offset or 0."""
    for ours, theirs in pins.map:
        yield ((ours, theirs[:-1]), int(theirs[-1])) if theirs[1:] and theirs[-1] in _OFFSETS else ((ours, theirs), 0)


def merged(first: Pins, second: Pins) -> Pins:
    """Return both sets of pins together. Where two of their maps collide, that of the first counts."""
    both = first.accept | second.accept, first.ignore + second.ignore, first.map + second.map
    return replace(Pins(*both), optional=first.optional | second.optional, paths={**first.paths, **second.paths})


def spelled(names: Sequence[str]) -> str:
    """Return one side of a --map as it is typed."""
    if len(names) > 1 and names[-1] in _OFFSETS:
        return spelled(names[:-1]) + names[-1]
    return names[0] if len(names) == 1 else f"[{' '.join(names)}]"


def map_option(names: Map) -> str:
    """Return the option that gives a map, quoted for a shell. An output with no name is `output2` there."""
    ours, theirs = (spelled([name.replace(" ", "") for name in side]) for side in names)
    return f"--map {shlex.quote(f'{ours}={theirs}')}"


def outputs_called(name: str, runs: Sequence[Run]) -> list[str]:
    """Return the outputs that a person may mean by a name: one by its own name or number, or all with that label."""
    outputs = list(dict.fromkeys(output for run in runs for output in run.outputs))
    origins = {output: origin for run in runs for output, origin in run.origins.items()}
    if name.isdecimal() and len(name) < 9:
        return [output for output in outputs if any(run.is_result(output) for run in runs)][int(name) - 1 : int(name)]
    labelled = [
        o for o, origin in origins.items() if name == origin.variable or plain(name) == plain(origin.label) != ""
    ]
    return labelled or [name] * (name in outputs) or [o for o in outputs if plain(o) == plain(name)][:1]


def field_names(name: str, value: Value) -> Iterator[str]:
    """Yield the name of each field within a value, such as s.range.low."""
    if isinstance(value, Mapping):
        for key, entry in value.items():
            yield f"{name}.{key}"
            yield from field_names(f"{name}.{key}", entry)
    elif isinstance(value, tuple) and value:
        yield from field_names(name, value[0])
        yield from field_names(f"{name}{{:}}", value[0])


def fields_called(name: str, runs: Sequence[Run]) -> list[str]:
    """Return the fields that a person may mean by a name: by the whole of it, or by its last parts."""
    return [found for found in every_field(runs) if f".{found}".endswith(f".{name}")]


def every_field(runs: Sequence[Run]) -> list[str]:
    every = (found for run in runs for output, value in run.outputs.items() for found in field_names(output, value))
    return list(dict.fromkeys(every))
