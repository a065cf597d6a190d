"""A program without its code: its signature, and the answers to what linking asks of a reference's source."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gdbridge.languages import usage
from gdbridge.languages.octave.positions import role_of
from gdbridge.languages.octave.subscripts import used_as_subscripts
from gdbridge.languages.outline import Loop, Routine, Source, Statement, walk
from gdbridge.languages.program import Program

_QUESTIONS = usage.bounds, usage.subscripts, usage.histories, usage.loop_state, usage.decompositions


@dataclass(frozen=True, eq=False)
class FrozenProgram(Program):
    """`description` is what `described` gave for the real program."""

    description: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """Fill in the cached properties, which would otherwise be worked out from the source."""
        facts, entry = self.description, self.entry
        loops = [
            Loop(
                entry,
                Statement(loop["line"], None, "for", body=[Statement(0, None, leaves=loop["leaves"])] * loop["size"]),
                tuple(loop["state"]),
                tuple(loop["results"]),
                tuple(loop["histories"]),
                steps_must_agree=loop["steps_must_agree"],
            )
            for loop in facts["loops"]
        ]
        vars(self).update(
            routines=[entry], loops=loops, globals=tuple(facts["globals"]), parameters=tuple(facts["inputs"])
        )

    @property
    def is_first_in_file(self) -> bool:
        return not self.is_script

    @property
    def helpers(self) -> dict[str, Source]:
        return {}


def frozen_entry(facts: Mapping[str, Any], folder: Path) -> tuple[Routine, dict[str, Any]]:
    """Return the entry that a description stands for, and its answers."""
    source = Source(folder / Path(facts["file"]).name, "", facts["language"])
    entry = Routine(
        facts["name"],
        source,
        1,
        [],
        None,
        frozenset(),
        parameters=tuple(facts["parameters"]),
        optional=frozenset(facts["optional"]),
        outputs=tuple(facts["outputs"]),
        options=facts["options"],
        skippable=frozenset(facts["optional"]),
    )
    return entry, {name: frozenset(v) if isinstance(v, list) else v for name, v in facts["answers"].items()}


def described(program: Program, results: Mapping[str, tuple[str, str]]) -> dict[str, Any]:
    """Return what stands for a program, as plain data. `results` has the routine and the expression behind each."""
    entry, is_octave = program.entry, program.language == "octave"
    answers: dict[str, Any] = {question.__name__: sorted(question(program)) for question in _QUESTIONS}
    answers["is_smooth"] = usage.is_smooth(program)
    if is_octave:
        answers["used_as_subscripts"] = sorted(used_as_subscripts(program))
        answers["roles"] = {
            name: {label: role_of(program, *origin, [label] * bool(label)) for label in ("", *entry.parameters)}
            for name, origin in results.items()
        }
    loops = [
        {
            "line": loop.statement.line,
            "size": sum(1 for _ in walk(loop.statement.body)),
            "leaves": loop.leaves_early,
            **{name: getattr(loop, name) for name in ("state", "results", "histories", "steps_must_agree")},
        }
        for loop in program.loops
    ]
    return {
        "file": program.source.path.name,
        "language": program.language,
        "name": entry.name,
        "parameters": entry.parameters,
        "optional": sorted(entry.optional),
        "options": dict(entry.options),
        "outputs": entry.outputs,
        "inputs": program.parameters,
        "globals": program.globals,
        "loops": loops,
        "answers": answers,
    }
