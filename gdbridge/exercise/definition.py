"""The exercise file, validated. docs/exercises.md describes each key."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gdbridge.errors import GdbridgeError
from gdbridge.exercise import catalog
from gdbridge.names import closest

FORMAT = 1


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Input(_Table):
    shape: list[str | int] | None = Field(None, max_length=2)
    range: tuple[float, float] | None = None
    whole: bool = False
    ones: bool = False
    data: Literal["features", "target", "table"] | None = None
    default: float | None = None


class CaseEntry(_Table):
    name: str
    inputs: dict[str, Any] = {}
    data: str | None = None
    printed: dict[str, str] = {}
    table: str | None = None


class Mistake(_Table):
    """An edit of the Python twin that makes it go wrong in a known way."""

    cause: str
    find: str
    replace: str
    variable: str | None = None
    message: str


class Exercise(_Table):
    path: Path
    format: Literal[1] = 1
    name: str
    title: str = ""
    octave: str | None = None
    python: str | None = None
    frozen: str | None = None
    truth: str | None = None
    aliases: list[str] = []
    clues: list[str] = []
    steps: list[str] = []
    paths: dict[str, str] = {}
    required: list[str] = []
    accept: list[str] = []
    ignore: list[str] = []
    map: dict[str, str | int] | list[str] = {}
    unlike: list[str] = []
    points: float = Field(1, ge=0)
    sizes: dict[str, tuple[int, int]] = {}
    inputs: dict[str, Input] = {}
    cases: list[CaseEntry] = Field(min_length=1)
    mistakes: list[Mistake] = []

    @property
    def is_bundled(self) -> bool:
        return self.path.parent == catalog.COURSE

    @property
    def reference(self) -> str:
        """The code that other code is held to, or the frozen runs that stand for it."""
        return self.frozen or self.octave or self.python or ""

    @property
    def twin(self) -> str | None:
        """The second implementation, if there is one."""
        return self.python if self.frozen or self.octave else None

    @property
    def input_names(self) -> list[str]:
        return list(dict.fromkeys([*self.inputs, *self.cases[0].inputs]))

    def code(self, spec: str) -> Path:
        """Return where one of its files is, with any `:function` kept."""
        in_library = self.is_bundled and spec.startswith(("octave/", "python_ref/"))
        return (catalog.LIBRARY if in_library else self.path.parent) / spec


def load_exercise(path: Path) -> Exercise:
    table = catalog.read_toml(path)
    if "pairs" in table:
        raise GdbridgeError(f"{path} is a course's project file, and no exercise. Run: gdbridge check {path}")
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise GdbridgeError(f"{path} has format {table['format']}, from a later gdbridge. Upgrade gdbridge.")
    try:
        exercise = Exercise.model_validate({"name": path.stem, **table, "path": path})
    except ValidationError as error:
        tables: dict[object, type[_Table]] = {"inputs": Input, "cases": CaseEntry, "mistakes": Mistake}
        faults = (explain_fault(fault, tables.get(fault["loc"][0], Exercise)) for fault in error.errors()[:3])
        raise GdbridgeError(f"{path}: " + " ".join(faults)) from None
    _check_references(exercise)
    return exercise


def find_exercise(target: str | Path) -> Exercise:
    files = catalog.exercise_files(target)
    if len(files) > 1:
        raise GdbridgeError(f"{target} holds {len(files)} exercises. Name one, such as {files[0]}.")
    return load_exercise(files[0])


@cache
def course() -> list[Exercise]:
    return [load_exercise(path) for path in catalog.bundled()]


def explain_fault(fault: Any, table: type[BaseModel]) -> str:
    """Return one of pydantic's faults in words. `table` is the one that it was found in."""
    key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    if fault["type"] == "missing":
        return f"the key {key} is missing."
    if fault["type"] == "extra_forbidden":
        known = [field.alias or name for name, field in table.model_fields.items() if name != "path"]
        return f"the key {key} is unknown. {closest(fault['loc'][-1], known)}"
    return f"{key} is {fault['input']!r:.60}; {fault['msg'].replace('Input', 'it', 1)}."


def _check_references(exercise: Exercise) -> None:
    def refuse(key: str, fault: str) -> None:
        raise GdbridgeError(f"{exercise.path}: {key} {fault}")

    if not exercise.reference:
        refuse("the key octave or python", "is missing. An exercise needs code in at least one language.")
    if exercise.mistakes and not exercise.python:
        refuse("mistakes", "are edits of the Python, and the key python is missing.")
    names = [case.name for case in exercise.cases]
    for name in names:
        if names.count(name) > 1:
            refuse("cases", f"has two named {name}. Give each its own name.")
    for name, (low, high) in exercise.sizes.items():
        if not 1 <= low <= high <= 1000:
            refuse(f"sizes.{name}", f"is [{low}, {high}]; it should be [low, high], from 1 to 1000.")
    for name, declared in exercise.inputs.items():
        if declared.range and declared.range[0] > declared.range[1]:
            refuse(f"inputs.{name}.range", "should be [low, high].")
        if declared.range and max(map(abs, declared.range)) > (limit := 1e15 if declared.whole else 1e300):
            refuse(f"inputs.{name}.range", f"is too wide; keep it between {-limit:g} and {limit:g}.")
        if any(isinstance(size, int) and not 1 <= size <= 1000 for size in declared.shape or ()):
            refuse(f"inputs.{name}.shape", "should hold names, or sizes from 1 to 1000.")
    for name in exercise.paths.keys() - exercise.steps:
        refuse(f"paths.{name}", f"is not one of steps. {closest(name, exercise.steps)}")
