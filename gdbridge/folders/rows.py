"""From each pair's results to the rows of the board, with root causes first."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from gdbridge.correspond.pins import spelled
from gdbridge.folders.plan import Planned
from gdbridge.folders.trees import Tree
from gdbridge.folders.work import Compared
from gdbridge.languages.program import Program
from gdbridge.model.board import LABELS, Row, Status
from gdbridge.model.check import gravest
from gdbridge.model.result import Line, Result


def row_of(planned: Planned, tree: Tree, answer: Compared | str, why_no_inputs: str) -> tuple[Row, Sequence[Result]]:
    """Return a row with its results. One that was not compared gets a single result, which is no match."""
    pairing, key = planned.pairing, planned.key
    row = Row(key, tree.key(pairing.candidate) if pairing.candidate else planned.entry.candidate, "ignored")

    def said(status: Status, remark: str, message: str) -> tuple[Row, Sequence[Result]]:
        result = Result.of(planned.name, "error" if status == "error" else "unsure", message, group=key)
        return replace(row, status=status, remark=remark), [result]

    if planned.entry.skip:
        return row, []
    if error := pairing.error or (answer if isinstance(answer, str) else ""):
        return said("error", error, error)
    if pairing.doubt:
        remedy = f" Name one with --map {planned.name}=FILE:FUNCTION." * bool(planned.reference)
        return said("unsure", pairing.doubt, pairing.doubt + remedy)
    if pairing.proposed:
        row = replace(row, proposed=tree.key(pairing.proposed))
        name = pairing.proposed.entry.name
        is_clear = sum(program.entry.name == name for program in tree.programs.values()) == 1
        option = f"--map {shlex.quote(f'{planned.name}={name if is_clear else row.proposed}')}"
        return said(
            "unported",
            f"perhaps {option}",
            f"Nothing in {tree.root} has its name. If it is {row.proposed}, add {option}.",
        )
    if not pairing.candidate:
        return said(
            "unported", "", f"Nothing in {tree.root} has its name. To leave it out, add --ignore {planned.name}."
        )
    if isinstance(answer, str) or not answer.results:
        if not planned.reference:
            return said("no-inputs", "it could not be frozen", "It could not be frozen. Freezing again says why.")
        remedy = "Call it from a script or a test, or give it a case in the file that --save writes."
        return said("no-inputs", why_no_inputs, f"{why_no_inputs or 'No driver calls it'}. {remedy}")
    return _compared(
        replace(row, cases=len(answer.results), lines=answer.lines, seconds=answer.seconds),
        answer.results,
        planned.name,
    ), answer.results


def _compared(row: Row, results: Sequence[Result], name: str) -> Row:
    verdict = gravest(result.verdict for result in results)
    failing = [result for result in results if result.verdict == verdict]
    shown = max(failing, key=lambda result: (bool(result.causes), bool(result.where)))
    row = replace(row, status=verdict, remark=shown.message * (verdict != "match"))
    if (
        verdict == "match"
        and len(results) == 1
        and results[0].correspondence
        and results[0].correspondence.callings[0].bindings
    ):
        return replace(row, remark="its inputs are not varied")
    if verdict == "differ":
        line = shown.where and (shown.where.candidate or shown.where.reference)
        causes = " and ".join(dict.fromkeys(cause.id for cause in shown.causes))
        place = next((cause.place for cause in shown.causes if cause.place), line.place if line else "")
        return replace(row, remark=f"{place}: {causes or shown.message}" if place else shown.message)
    links = [result.correspondence for result in failing if result.correspondence and result.awaits_word]
    if verdict == "unsure" and len(links) == len(failing):
        accept = tuple(dict.fromkeys(each for link in links for each in link.proposed))
        maps = tuple(dict.fromkeys(f"{spelled(a)}={spelled(b)}" for link in links for a, b in link.guesses))
        words = [*(f"--accept {each}" for each in accept), *(f"--map {shlex.quote(f'{name}:{each}')}" for each in maps)]
        return replace(row, remark=" ".join(words), if_accepted=accept, if_mapped=maps)
    return row


def in_order(rows: Sequence[Row], planned: Mapping[str, Planned], results: Mapping[str, Sequence[Result]]) -> list[Row]:
    """Return the rows by status. One that first differs inside another's function says so, and follows that one."""
    differing = [planned[row.reference] for row in rows if row.status == "differ"]
    owners: dict[tuple[int, Path], list[tuple[Planned, Program]]] = {}
    for each in differing:
        for side, program in enumerate((each.reference, each.pairing.candidate)):
            if program and not program.is_script:
                owners.setdefault((side, program.source.path.resolve()), []).append((each, program))

    def owner(side: int, line: Line | None) -> str | None:
        own = owners.get((side, line.file.resolve()), ()) if line else ()
        return next((each.key for each, program in own if line and program.holds_line(line.number)), None)

    def helper_of(row: Row) -> str | None:
        places = [result.where for result in results[row.reference] if result.where]
        found = {owner(side, line) for where in places for side in (0, 1) if (line := where.line(side))}
        found -= {None} if any(where.candidate and owner(1, where.candidate) for where in places) else set()
        return None if found & {None, row.reference} else min(filter(None, found), default=None)

    through = {row.reference: helper for row in rows if row.status == "differ" and (helper := helper_of(row))}
    through = {key: helper for key, helper in through.items() if through.get(helper) != key}
    marked = [
        replace(row, through=helper, remark=f"through {planned[helper].name}")
        if (helper := through.get(row.reference))
        else row
        for row in rows
    ]
    roots = set(through.values())
    return sorted(
        marked,
        key=lambda row: (
            LABELS.index(row.label),
            (row.through or row.reference) not in roots,
            row.through or row.reference,
            bool(row.through),
        ),
    )
