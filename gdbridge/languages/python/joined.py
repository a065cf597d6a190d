"""Several Python functions called as one, as a cost and its gradient stand for Octave's [J, grad]."""

from collections.abc import Sequence
from dataclasses import replace

from gdbridge.errors import GdbridgeError
from gdbridge.languages.outline import Routine
from gdbridge.languages.python.parse import routines

JOINT = "__and__"


def joined(parts: Sequence[Routine]) -> Routine:
    """Return a function that calls each part and returns all their values. It stands in a copy of their source."""
    source, parameters = parts[0].source, ", ".join(parts[0].parameters)
    if len({len(part.parameters) for part in parts}) > 1:
        names = " and ".join(part.name for part in parts)
        raise GdbridgeError(f"{source.path}: {names} cannot be called as one, since their parameters differ.")
    name = JOINT.join(part.name for part in parts)
    # The underscore keeps an output from shadowing its function.
    calls = "".join(f"    {part.name}_ = {part.name}({parameters})\n" for part in parts)
    text = f"{source.text}\ndef {name}({parameters}):\n{calls}    return {', '.join(f'{p.name}_' for p in parts)}\n"
    return next(routine for routine in routines(replace(source, text=text)) if routine.name == name)
