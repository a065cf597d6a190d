"""A person's word on a correspondence: --accept, --ignore and --map, and an exercise's keys of the same names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from gdbridge.errors import GdbridgeError
from gdbridge.model.correspondence import CONVENTIONS, Pins
from gdbridge.model.run import Run
from gdbridge.names import plain


def read_pins(accept: Iterable[str], ignore: Iterable[str], mapped: Mapping[str, object] | Sequence[str]) -> Pins:
    """Return the pins in these options. The causes among `accept` are no pins, and are left out."""
    texts = [f"{left}={right}" for left, right in mapped.items()] if isinstance(mapped, Mapping) else mapped
    pairs = []
    for text in texts:
        left, _, right = text.partition("=")
        names = _names(left), _names(right)
        if not all(names) or min(map(len, names)) > 1:
            raise GdbridgeError(f"--map {text!r:.80} should be REFERENCE=CANDIDATE, as in a=q, 2=1 or '[a b]=span'.")
        pairs.append(names)
    conventions = frozenset(accept) & frozenset(CONVENTIONS)
    return Pins(conventions, tuple(str(name).strip() for name in ignore), tuple(pairs))


def _names(text: str) -> tuple[str, ...]:
    packed = re.fullmatch(r"\s*\[(.*)\]\s*", text)
    return tuple(re.findall(r"[^\s,;]+", packed[1])) if packed else (text.strip(),) * bool(text.strip())


def merged(first: Pins, second: Pins) -> Pins:
    """Return both sets of pins together. Where two of their maps collide, that of the first counts."""
    both = first.accept | second.accept, first.ignore + second.ignore, first.map + second.map
    return replace(Pins(*both), optional=first.optional | second.optional, paths={**first.paths, **second.paths})


def spelled(names: Sequence[str]) -> str:
    """Return one side of a --map as it is typed."""
    return names[0] if len(names) == 1 else f"[{' '.join(names)}]"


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
