"""A sweep from start to end: link the pair, stream the grid, explain what does not match."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np

from gdbridge.comparing.jobs import finished
from gdbridge.comparing.targets import Pair
from gdbridge.errors import GdbridgeError, as_gdbridge_errors
from gdbridge.execution.session import Session
from gdbridge.model.check import GRAVITY
from gdbridge.model.result import Report, Result
from gdbridge.options import OptionArguments, Options
from gdbridge.report.links import link_data, link_lines
from gdbridge.sweep.grid import Grid, axis_values
from gdbridge.sweep.preparing import prepare
from gdbridge.sweep.scheduling import outcomes
from gdbridge.sweep.tally import Tally

_BAR = 30  # characters


def sweep(*targets: str | Path, vary: Mapping[str, object], **options: Unpack[OptionArguments]) -> Report:
    """Compare an exercise's pair, one file with its exercise, or two files, at every combination of `vary`'s values."""
    if not vary:
        raise GdbridgeError("A sweep needs something to vary, as in --vary alpha=0.01:0.01:1.")
    values = {label.strip(): axis_values(label, given) for label, given in vary.items()}
    settings = replace(Options(**options), generate=0)
    with as_gdbridge_errors(), Session() as session:
        pair, grid = prepare(session, targets, values, settings)
        tally, lost = Tally(grid), {}
        for outcome in outcomes(pair.comparison, pair.loaded, grid):
            tally.add(outcome)
            if outcome.lost:
                lost[int(outcome.points[0])] = outcome.lost
            filled = _BAR * tally.done // grid.size
            settings.progress(f"[{'#' * filled:.<{_BAR}}] {tally.done:,} of {grid.size:,} cases")
        return _report(pair, tally, lost)


def _report(pair: Pair, tally: Tally, lost: Mapping[int, str]) -> Report:
    grid, unlisted = tally.grid, Counter(tally.counts)
    unlisted["error"] += grid.size - tally.done
    points: list[int] = []
    for verdict in GRAVITY[:-1]:
        examples = np.setdiff1d(tally.regions[verdict].examples, list(lost))
        unlisted[verdict] -= len(examples)
        points += examples.tolist()
    results = _explained(pair, grid, points)
    for point in sorted(lost):  # these are not run again: each would cost a time-out
        (case,) = grid.cases([point])
        results.append(Result.of(f"{pair.name}/{case.name}", "error", lost[point], inputs=case.inputs))
    unlisted["error"] -= len(lost)
    unlisted["match"] += sum(result.verdict == "match" for result in results)
    listed = tuple(replace(r, group=f"{pair.name}, examples") for r in results if r.verdict != "match")
    regions = {verdict: tally.regions[verdict] for verdict in GRAVITY[:-1]} | {"diverge": tally.diverging}
    facts = {
        "cases": grid.size,
        "not_run": grid.size - tally.done,
        "worst": tally.worst and {"digits": tally.worst[0], "case": grid.name(tally.worst[1])},
        "regions": {kind: region.as_data() for kind, region in regions.items() if region.count},
        "notes": pair.comparison.correspondence.notes,
        "correspondence": link_data(pair.comparison.correspondence),
    }
    report = Report(listed, unlisted_counts=unlisted, extra={"sweep": facts, "map": tally.map()})
    return replace(report, message="\n".join(_summary(pair, tally, report)))


def _explained(pair: Pair, grid: Grid, points: Sequence[int]) -> list[Result]:
    """Run these points again through the full comparison, which also looks for causes."""
    return finished(replace(pair, comparison=replace(pair.comparison, cases=grid.cases(points))))


def _summary(pair: Pair, tally: Tally, report: Report) -> list[str]:
    grid, links = tally.grid, pair.comparison.correspondence
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in report.counts.items() if count)
    steps = (
        f"every step of {' and '.join(dict.fromkeys(link.name for link in links.steps))}"
        if links.steps
        else "the outputs"
    )
    lines = [f"{counts}, over {' x '.join(f'{len(a.values):,} {a.label}' for a in grid.axes)}, comparing {steps}."]
    if tally.done < grid.size:
        lines.append(f"The sweep stopped at a case that gave no answer; {grid.size - tally.done:,} were not run.")
    if tally.worst:
        among = "" if report.verdict == "match" else " among the matches"
        lines.append(f"Worst agreement{among}: {int(tally.worst[0])} digits, at {grid.name(tally.worst[1])}.")
    lines += [f"{v.title()}: {tally.regions[v].in_words()}." for v in GRAVITY[:-1] if tally.regions[v].count]
    if tally.diverging.count:
        lines.append(f"{pair.comparison.reference.subject} diverges in {tally.diverging.in_words()}.")
    if not report.results:  # else the examples show these
        first = pair.comparison.judge(pair.comparison.cases[:1])[0]
        lines += [f"{heading}: {text}" for heading, text in link_lines(first)]
    notes = [] if report.results else list(links.notes)
    if tally.accepted:
        notes.append(f"Accepted: {' and '.join(sorted(tally.accepted))}.")
    if tally.stepless:
        notes.append(f"In {tally.stepless:,} cases some steps could not be recorded, so the outputs decide.")
    if tally.inferred:
        notes.append(f"{tally.inferred:,} cases count as differing since neighbours that are less far apart do.")
    return lines + [f"Note: {note}" for note in notes]
