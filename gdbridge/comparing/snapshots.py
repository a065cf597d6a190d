"""Recording all that a comparison could ask of its reference, for a frozen copy."""

import json
import lzma
import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gdbridge.correspond.indices import Labels
from gdbridge.correspond.pins import field_names
from gdbridge.execution.frozen import FORMAT, file_digest, nudge_key
from gdbridge.execution.nudges import Nudge, nudged_runs
from gdbridge.execution.plain_data import plain, plain_run
from gdbridge.execution.side import Side
from gdbridge.exercise.catalog import COURSE
from gdbridge.judge import reruns
from gdbridge.judge.noise import NUDGES, POSITIONS
from gdbridge.judge.rounding import EPSILON
from gdbridge.languages import usage
from gdbridge.languages.frozen import described
from gdbridge.model.case import Case, Kinds
from gdbridge.model.run import Run
from gdbridge.model.value import floats_in, formulas_in

_LINE_LENGTHS = 1e-9, 1e-6, 1e-3  # relative
_ROUGH = 1000 * EPSILON  # scatter below this is no more than the reruns show


def recorded_runs(side: Side, cases: Sequence[Case], kinds: Kinds, named: bool = True) -> list[dict[str, Any]]:
    """Return an entry for each case that the side runs: its inputs, its run, and the reruns that measure rounding."""
    cases = [case for case, run in zip(cases, side.plain(cases), strict=True) if not run.error]
    nudges = [nudge._replace(exact_too=exact_too) for exact_too in (True, False) for nudge in NUDGES]
    nudged, lines = nudged_runs(side, dict.fromkeys(cases, nudges), kinds), _rough_lines(side, cases, kinds)
    entries = [
        {
            **_entry(case.name * named, case, replace(run, draws=side.draws(case))),
            "reruns": {nudge_key(nudge): plain_run(each) for nudge, each in zip(nudges, nudged[case], strict=True)},
            "lines": lines[case],
        }
        for case, run in zip(cases, side.runs(cases), strict=True)
    ]
    probes = list(Labels(side, cases[0]).probes.values()) if cases else []
    return entries + [
        _entry("", case, run) for case, run in zip(probes, side.variant().rerun(probes, False), strict=True)
    ]


def gives_away(case: Case, functions: Collection[str]) -> bool:
    """Return whether a function among a case's inputs has the code of one of these with it."""
    defined = (name for each in formulas_in(case.inputs) for name in usage.defined_names(each.code))
    return any(re.sub(r"^given_([0-9a-f]{8}_\d+_)?", "", name) in functions for name in defined)


def _entry(name: str, case: Case, run: Run) -> dict[str, Any]:
    return {"name": name, "generated": case.generated, "inputs": plain(case.inputs), "run": plain_run(run)}


def _rough_lines(side: Side, cases: Sequence[Case], kinds: Kinds) -> dict[Case, list[Any]]:
    """Return, for each case, the runs along those lines of inputs on which the side's own method loses digits."""
    found: dict[Case, list[Any]] = {case: [] for case in cases}
    for length in _LINE_LENGTHS if usage.is_smooth(side.program) else ():
        line = [Nudge(length * at, 0, labels_too=False) for at in POSITIONS]
        for case, runs in nudged_runs(side, dict.fromkeys(cases, line), kinds).items():
            found[case] += [[length, [*map(plain_run, runs)]]] if _is_rough(runs) else []
    return found


def _is_rough(runs: Sequence[Run]) -> bool:
    arrays = [[np.atleast_2d(array) for array in floats_in(run.outputs) if array.size] for run in runs]
    return len({tuple(array.shape for array in own) for own in arrays}) == 1 and any(
        reruns.roughness(each[0], each, POSITIONS).max() > _ROUGH * np.abs(each[0]).max()
        for each in zip(*arrays, strict=True)
    )


def frozen_file(
    side: Side,
    entries: list[dict[str, Any]],
    runs: Iterable[Run],
    folder: Path,
    origin: Path | None,
    sources: Iterable[Path],
) -> bytes:
    """Return the content of a frozen file in `folder`. It is out of date once `origin` or the `sources` change."""

    def relative(path: Path) -> str:
        return Path(os.path.relpath(path, folder)).as_posix()

    results: dict[str, tuple[str, str]] = {}
    for run in runs:
        for name, value in run.outputs.items():
            routine, expression = run.expression_of(name)
            paths = {field.replace("{:}", "") for field in field_names("", value)}
            results |= {name + path: (routine, expression + path) for path in ("", *sorted(paths)) if expression}
    data = {
        "format": FORMAT,
        "origin": relative(origin) if origin else "",
        "sources": {relative(path): file_digest(path) for path in sorted({origin, *sources}) if path.parent != COURSE}
        if origin
        else {},
        "program": described(side.program, results),
        "runs": entries,
    }
    return lzma.compress(json.dumps(data, separators=(",", ":")).encode(), preset=1)
