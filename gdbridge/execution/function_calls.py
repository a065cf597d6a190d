from typing import Any

import numpy as np

from gdbridge.execution.calculator import calculator
from gdbridge.languages.octave.formulas import output_count
from gdbridge.languages.octave.to_python import translated
from gdbridge.languages.python.worker.functions import OctaveFunction
from gdbridge.model.value import Formula


def python_function(f: Formula) -> Any:
    return OctaveFunction(
        lambda a: (calculator().call(f.code, [np.atleast_2d(x) for x in a], output_count(f.code)), translated(f.code))
    )
