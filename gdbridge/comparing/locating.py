"""Giving failing results the lines at which the sides part, and the one that a report shows their values too."""

from dataclasses import replace

from gdbridge.diagnose.proof import Diagnosis
from gdbridge.diagnose.where import Parting, find_parting
from gdbridge.judge.comparison import Comparison
from gdbridge.model.case import Case
from gdbridge.model.result import Result

_FURTHER_LIMIT = 3  # further kinds of failure whose lines are sought


def with_lines(
    results: dict[Case, Result], comparison: Comparison, start: Case, diagnosis: Diagnosis, parting: Parting | None
) -> dict[Case, Result]:
    """Return the results with the lines that were found from the case `start`, wherever they are known to hold."""
    # A repair is a proof, so its line counts for more than the records' own answer.
    where = parting.where_at(*diagnosis.mended) if parting and diagnosis.mended else None
    if parting and (where := where or parting.where):
        known = [case for case in (*diagnosis.cases, start, parting.case) if case in results]
        results = results | {
            c: replace(results[c], where=where.without_values()) for c in known if results[c].verdict == "differ"
        }
    kinds: dict[str, list[Case]] = {}
    for case, result in results.items():
        if result.verdict == "differ" and result.first_difference and not result.causes:
            kinds.setdefault(result.first_difference.variable, []).append(case)
    further = [cases for cases in kinds.values() if start not in cases and not any(results[c].where for c in cases)]
    partings = (
        find_parting(comparison, min(cases, key=lambda case: case.size), blurs=False)
        for cases in further[:_FURTHER_LIMIT]
    )
    return results | {each.case: replace(results[each.case], where=each.where) for each in partings if each}


def with_values(result: Result, case: Case, comparison: Comparison, known: Parting | None) -> Result:
    """Return a result with the values that its lines give on the inputs that a report shows."""
    if not result.where:
        return result
    shown = case.changed(result.smallest.inputs) if result.smallest else case
    parting = (
        known if known and known.case is shown and known.is_exact else find_parting(comparison, shown, blurs=False)
    )
    where = parting.values_at(result.where) if parting else result.where
    return (
        replace(result, smallest=replace(result.smallest, where=where))
        if result.smallest
        else replace(result, where=where)
    )
