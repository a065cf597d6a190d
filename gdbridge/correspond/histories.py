"""Telling histories from other arrays, so that `history-start` and `history-last` hide no missing element."""

from collections.abc import Sequence

import numpy as np

from gdbridge.languages import usage
from gdbridge.languages.program import Program
from gdbridge.model.correspondence import OutputLink
from gdbridge.model.run import Run


def is_history(link: OutputLink, programs: Sequence[Program], runs: Sequence[Run]) -> bool:
    """Return whether either side's code logs a linked output step by step, or it is as long as one that is so logged.

    The times of an ODE's solution are of the second kind. The state of the reference's loop is never a history.
    """
    reference, names = runs[0], link.reference.names_in(runs[0])
    if not usage.loop_state(programs[0]).isdisjoint(
        reference.variable_of(n) for n in names if not _is_repeated(n, reference)
    ):
        return False
    logged = [_logged(program, run) for program, run in zip(programs, runs, strict=True)]
    if logged[0] & set(names) or logged[1] & set(link.candidate.names):
        return True
    lengths = {n for name in logged[0] if isinstance(value := reference.outputs[name], np.ndarray) for n in value.shape}
    own = link.reference.of(reference) if link.reference.is_in(reference) else None
    return isinstance(own, np.ndarray) and own.ndim == 1 and len(own) in lengths


def _logged(program: Program, run: Run) -> set[str]:
    return {n for n in run.outputs if _is_repeated(n, run) or run.variable_of(n) in usage.histories(program)}


def _is_repeated(name: str, run: Run) -> bool:
    return name in run.origins and run.origins[name].times > 1
