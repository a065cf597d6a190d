"""The catalogue of porting mistakes, read from repairs.toml."""

import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

from gdbridge.languages.outline import Edit, Language, Source
from gdbridge.languages.patterns import Rules
from gdbridge.languages.python import copies, integers, rewrites

Finder: TypeAlias = Callable[[Source], Iterator[Edit]]
Symptom: TypeAlias = Literal["outer-product", "whole-numbers"]

# The edits that no pattern can find, by the name that an entry gives as its `finder`.
_FINDERS: dict[str, Finder] = {
    "copy-values": copies.copied_values,
    "copy-arguments": copies.copied_arguments,
    "widen": integers.widened,
    "saturate": integers.saturated,
    "true-division": rewrites.true_division,
    "return-after-loop": rewrites.return_after_loop,
    "least-squares": rewrites.least_squares,
    "shift-index": rewrites.shift_index,
}


@dataclass(frozen=True)
class Repair:
    """A porting mistake, with a way to find the edits that would undo it in one language."""

    cause: str
    language: Language
    find: Finder
    message: str  # a sentence without its subject, which is the side's name
    broad: bool = False  # it finds places to edit in almost any code, so it is tried last
    together: bool = True  # it is also tried at all its sites at once
    may_be_earlier: bool = False  # its edit may lie before the line at which values first differ
    symptom: Symptom | None = None  # what the mistake leaves in the recorded values


@cache
def repairs() -> list[Repair]:
    """Return the catalogue in its order. Where two repairs mend the same code, the earlier names the mistake."""
    found: list[Repair] = []
    for entry in tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["repair"]:
        rules = {key.name: entry.pop(key.name) for key in fields(Rules) if key.name in entry}
        find = _FINDERS[entry.pop("finder")] if "finder" in entry else Rules(**rules).find
        if "message" not in entry:
            entry["message"] = next(other.message for other in reversed(found) if other.cause == entry["cause"])
        found.append(Repair(find=find, **entry))
    return found
