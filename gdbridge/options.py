"""The options that mean the same on every command and in the Python API."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

DEFAULT_TIMEOUT = 30.0


def _quiet(_doing: str) -> None:
    """Show no progress."""


class OptionArguments(TypedDict, total=False):
    """The keyword arguments of `check` and `compare`."""

    inputs: Mapping[str, object]
    data: str | Path | None
    drivers: Sequence[str | Path]
    exercise: str | Path | None
    case: str | None
    generate: int | None
    seed: int
    timeout: float
    accept: Sequence[str]
    ignore: Sequence[str]
    map: Mapping[str, str] | Sequence[str]
    answers: Sequence[str]
    trace: Sequence[str]
    rtol: float | None
    atol: float | None
    python: str | Path | None
    progress: Callable[[str], None]


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of one command. docs/compare.md says what each means."""

    inputs: Mapping[str, object] = field(default_factory=dict)  # --set: numbers, arrays or text to be read
    data: str | Path | None = None
    drivers: Sequence[str | Path] = ()  # --from: the scripts and tests whose calls are the inputs
    exercise: str | Path | None = None
    case: str | None = None
    generate: int | None = None
    seed: int = 0
    timeout: float = DEFAULT_TIMEOUT
    accept: Sequence[str] = ()  # conventions and causes
    ignore: Sequence[str] = ()
    map: Mapping[str, str] | Sequence[str] = ()  # as a table, or each as "reference=candidate"
    answers: Sequence[str] = ()
    trace: Sequence[str] = ()  # "a=b" pairs two step variables; "none" compares outputs only
    rtol: float | None = None
    atol: float | None = None
    python: str | Path | None = None  # runs the user's Python code; docs/environments.md says what does otherwise
    progress: Callable[[str], None] = _quiet

    def __getstate__(self) -> dict[str, object]:
        """Leave the progress function behind when the options go to another process."""
        return vars(self) | {"progress": _quiet}

    @property
    def tolerance(self) -> tuple[float, float] | None:
        """rtol and atol, if the user gave either."""
        return None if self.rtol is None and self.atol is None else (self.rtol or 0, self.atol or 0)

    @property
    def picks_one_case(self) -> bool:
        return bool(self.inputs or self.data or self.case or self.drivers)
