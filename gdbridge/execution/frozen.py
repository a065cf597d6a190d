"""A frozen reference: the runs that it gave, in place of its code.

The file is JSON, compressed with xz. docs/freezing.md lists what it holds.
"""

import hashlib
import json
import lzma
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from gdbridge.errors import GdbridgeError
from gdbridge.execution.events import Log
from gdbridge.execution.execute import Batch
from gdbridge.execution.nudges import Nudge, nudged_runs
from gdbridge.execution.plain_data import run_of, value_of
from gdbridge.execution.replies import Reply
from gdbridge.execution.side import Side
from gdbridge.execution.wire import digest
from gdbridge.files import MEGABYTE, read_bytes
from gdbridge.languages.frozen import FrozenProgram, frozen_entry
from gdbridge.languages.program import Program
from gdbridge.model.case import Case, Kinds
from gdbridge.model.run import Draw, Run

FORMAT = 1
SUFFIX = ".json.xz"
_SIZE_LIMIT = 500 * MEGABYTE
_UNKNOWN = Run(error="The frozen reference has no run on these inputs. Use the exercise itself.", fatal=True)


@dataclass(frozen=True, eq=False)
class FrozenReference(FrozenProgram):
    """A frozen program with its file's entries, each of which has some inputs and what was recorded on them."""

    entries: Sequence[Mapping[str, Any]] = field(default_factory=list)

    @cached_property
    def cases(self) -> list[Case]:
        """The cases that are checked. The entries with no name serve only the linking."""
        named = (entry for entry in self.entries if entry["name"])
        return [Case(entry["name"], value_of(entry["inputs"]), entry["generated"]) for entry in named]

    def entry_for(self, case: Case) -> Mapping[str, Any]:
        return self._by_inputs.get(digest(dict(sorted(case.inputs.items()))), {})

    @cached_property
    def _by_inputs(self) -> dict[str, Mapping[str, Any]]:
        return {digest(dict(sorted(value_of(entry["inputs"]).items()))): entry for entry in reversed(self.entries)}


def nudge_key(nudge: Nudge) -> str:
    return f"{nudge.size:.3g} {nudge.seed} {nudge.exact_too:d}"


def file_digest(path: Path) -> str:
    """Return a digest of a file that no change of its line ends alters."""
    return hashlib.sha256(read_bytes(path, _SIZE_LIMIT).replace(b"\r\n", b"\n")).hexdigest()


def load_frozen(path: Path) -> FrozenReference:
    """Return the reference in a file. Raises GdbridgeError if what it was frozen from is there, and has changed."""
    reference, origin, sources = _read(path, read_bytes(path, _SIZE_LIMIT))
    if origin and (path.parent / origin).is_file():
        for name, known in sources.items():
            source = Path(os.path.normpath(path.parent / name))
            if not source.is_file() or file_digest(source) != known:
                again = f"gdbridge freeze {os.path.normpath(path.parent / origin)} --into {path.parent}"
                raise GdbridgeError(f"{path} is out of date, since {source} has changed. Run: {again}")
    return reference


@lru_cache(maxsize=4)
def _read(path: Path, content: bytes) -> tuple[FrozenReference, str, dict[str, str]]:
    try:
        data = json.loads(lzma.LZMADecompressor().decompress(content, _SIZE_LIMIT))
        if data["format"] > FORMAT:
            raise GdbridgeError(f"{path} has format {data['format']}, from a later gdbridge. Upgrade gdbridge.")
        entry, answers = frozen_entry(data["program"], path.parent)
        reference = FrozenReference(entry, "frozen", answers=answers, description=data["program"], entries=data["runs"])
        return reference, data["origin"], data["sources"]
    except (lzma.LZMAError, ValueError, LookupError, TypeError):
        raise GdbridgeError(
            f"{path} is damaged, or is no frozen reference. Get a new copy, or freeze it again."
        ) from None


@dataclass(frozen=True, eq=False)
class FrozenSide(Side):
    """A side that looks its runs up. It has none on other inputs, so a failure is neither shrunk nor given a line."""

    program: FrozenReference

    def __post_init__(self) -> None:
        object.__setattr__(self, "trusted", True)

    def plain(self, cases: Sequence[Case]) -> list[Run]:
        return [self.stored_run(self.program.entry_for(case).get("run")) for case in cases]

    runs = plain

    def rerun(self, cases: Sequence[Case], traced: bool) -> list[Run]:
        return self.plain(cases)

    def draws(self, case: Case) -> tuple[Draw, ...]:
        return self.plain([case])[0].draws

    def recorded(self, case: Case) -> tuple[Run, Log]:
        return self.plain([case])[0], Log()

    def reply(self, batch: Batch, count: int, traced: bool = False, flags: bool = False) -> Reply:
        raise GdbridgeError("A frozen reference runs on no new inputs. Use the exercise that it was frozen from.")

    def stored_run(self, data: Mapping[str, Any] | None) -> Run:
        run = _UNKNOWN if data is None else run_of(data)
        return replace(run, loops=()) if "none" in self.options.trace else run


@nudged_runs.register
def _stored_reruns(side: FrozenSide, nudges: Mapping[Case, Sequence[Nudge]], kinds: Kinds) -> dict[Case, list[Run]]:
    """Return the reruns that measure rounding. For a line of inputs, the longest stored one that is no longer."""
    found = {}
    for case, own in nudges.items():
        entry = side.program.entry_for(case)
        if all(nudge.labels_too for nudge in own):
            found[case] = [side.stored_run(entry.get("reruns", {}).get(nudge_key(nudge))) for nudge in own]
        else:
            lines = [runs for length, runs in entry.get("lines", ()) if length <= own[-1].size]
            found[case] = [side.stored_run(run) for runs in lines[-1:] for run in runs]
    return found


def side_for(program: Program) -> type[Side]:
    """Return the kind of side that gives a program's runs."""
    return FrozenSide if isinstance(program, FrozenReference) else Side
