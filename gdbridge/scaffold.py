"""Starting an exercise from one file."""

import json
import keyword
import os
import re
from collections.abc import Sequence
from pathlib import Path

from gdbridge.comparing.fitting import fitting_exercise
from gdbridge.comparing.recorded_cases import cases_from_drivers, groups_of
from gdbridge.comparing.targets import pair_of_programs
from gdbridge.comparing.varying import variations
from gdbridge.correspond.functions import choose_pair
from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.exercise.arrayfile import saved_text
from gdbridge.exercise.cases import named_case
from gdbridge.exercise.definition import FORMAT, course
from gdbridge.files import write_atomic
from gdbridge.languages.octave.lexer import KEYWORDS
from gdbridge.languages.octave.spelling import as_text
from gdbridge.languages.program import Program, load
from gdbridge.model.case import Case
from gdbridge.model.correspondence import Pins
from gdbridge.names import example_value, match_names
from gdbridge.options import Options


def start_exercise(name: Path, origin: str, drivers: Sequence[str] = ()) -> list[str]:
    """Write NAME.toml and, unless it exists, a stub in the other language. Return the lines to tell the user."""
    definition = name if name.suffix == ".toml" else name.with_name(f"{name.name}.toml")
    if os.path.lexists(definition):
        raise GdbridgeError(f"{definition} exists already. Choose another name, or edit that file.")
    choices = [program for program in load(origin) if not program.is_script]
    if not choices:
        raise GdbridgeError(f"{origin} is a script. Put its work in a function, or use `gdbridge compare` as it is.")
    program = choose_pair(choices, choices, Pins())[0]
    cases: list[Case] = []
    if drivers:
        with Session() as session:
            recorded = cases_from_drivers(session, [program], program.parameters, Options(drivers=drivers), Pins())
            cases = max(groups_of(recorded), key=len)
            pair = pair_of_programs(session, program, program, Options(), recorded=cases)
            cases += variations(pair.comparison, None)[0]
    twin_name, twin_text = _python_twin(program) if program.language == "octave" else _octave_twin(program)
    twin = definition.with_name(twin_name)
    said = [f"Kept {twin}, which exists already." if os.path.lexists(twin) else f"Wrote {twin}: fill in its body."]
    if not os.path.lexists(twin):
        write_atomic(twin, twin_text)
    write_atomic(definition, _definition(program, definition, twin, cases))
    return [
        f"Wrote {definition}"
        + (
            f", with {len(cases)} cases: recorded calls and their variations."
            if cases
            else ": put your own inputs in its first case."
        ),
        *said,
        f"Then run: gdbridge check {definition}",
    ]


def _definition(program: Program, definition: Path, twin: Path, recorded: Sequence[Case]) -> str:
    """Return the text of the exercise's TOML file, with the recorded cases or else one of guessed inputs."""
    own = Path(os.path.relpath(program.source.path.with_name(program.title), definition.parent)).as_posix()
    octave, python = (own, twin.name) if program.language == "octave" else (twin.name, own)
    exercise = fitting_exercise(program, course())
    course_inputs = named_case(exercise, None).inputs if exercise else {}
    known = {
        name: as_text(course_inputs[given])
        for name, given in match_names(program.parameters, list(course_inputs)).items()
    }
    # The numbers are unequal, since equal ones often leave a loop with nothing to do, and then any port would match.
    numbers = {name: str(i) for i, name in enumerate(_unguessed(program), 1)}
    values = {name: known.get(name) or numbers.get(name) or example_value(name) or "" for name in program.parameters}
    loop = program.loop
    lines = [
        f"format = {FORMAT}",
        *(
            f"{key} = {_toml(text)}"
            for key, text in (("name", definition.stem), ("octave", octave), ("python", python))
        ),
        *([f"steps = {_toml([n for n in loop.state + loop.histories if n in program.entry.outputs])}"] if loop else []),
        "",
        "# Give an input a range, and 20 generated cases vary it. For example:",
        "# [inputs]",
        f"# {(*numbers, 'x')[0]} = {{ range = [0.5, 2] }}",
    ]
    cases = {case.name: {n: saved_text(v, definition) for n, v in case.inputs.items()} for case in recorded}
    for case, inputs in (cases or {"first": values}).items():
        lines += ["", "[[cases]]", f"name = {_toml(case)}", "", "[cases.inputs]"]
        lines += [f"{name if name.isascii() else _toml(name)} = {_toml(value)}" for name, value in inputs.items()]
    return "\n".join(line for line in lines if line != "steps = []") + "\n"


def _unguessed(program: Program) -> list[str]:
    """Return the parameters whose names suggest no example value."""
    return [name for name in program.parameters if not example_value(name)]


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)


def _python_twin(program: Program) -> tuple[str, str]:
    """Return the file name and text of a Python stub with the Octave function's signature."""
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", program.entry.name).lower()
    name, *parameters = (n + "_" * keyword.iskeyword(n) for n in (name, *program.parameters))
    outputs = ", ".join(n + "_" * keyword.iskeyword(n) for n in program.entry.outputs)
    text = (
        f"import numpy as np\n\n\ndef {name}({', '.join(parameters)}):\n"
        f'    """The Python twin of {program.entry.name}. Vectors arrive as 1-D arrays."""\n'
        f"    raise NotImplementedError\n    return {outputs}\n"
    )
    return f"{name}.py", text


def _octave_twin(program: Program) -> tuple[str, str]:
    """Return the file name and text of an Octave stub with the Python function's signature."""

    def legal(name: str) -> str:
        name = re.sub(r"[^A-Za-z0-9_]", "_", name).strip("_") or "value"
        return name + "_" * (name in KEYWORDS)

    name = re.sub(r"_([a-z])", lambda match: match[1].upper(), legal(program.entry.name))
    outputs, parameters = (
        ", ".join(map(legal, names)) for names in (program.entry.outputs or ("result",), program.parameters)
    )
    text = (
        f"function [{outputs}] = {name}({parameters})\n  % The Octave twin of {program.entry.name}.\n"
        f"  error('{name}: NotImplementedError');\nend\n"
    )
    return f"{name}.m", text
