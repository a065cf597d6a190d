"""Sorting a batch of cases with array operations, so that few of them need to be judged one by one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gdbridge.execution import wire
from gdbridge.execution.replies import Reply
from gdbridge.execution.side import Side
from gdbridge.judge import rounding
from gdbridge.judge.comparison import Comparison
from gdbridge.judge.quantities import Quantity, quantities, without_repeats
from gdbridge.model.check import Verdict
from gdbridge.model.value import EXACT_LIMIT, Array

_COUNTS = ("entries.", "records.")  # columns that say how the others are to be read
_Traits = Callable[[Reply, Array], Iterator[Array]]
_GROWTH = 1 + 1e-6  # so that even steps, as of a clock, are not taken to grow


@dataclass(frozen=True, eq=False)
class SideReplies:
    """One side's answers to a batch. `full` has the steps; it is `plain` where nothing needs recording."""

    side: Side
    plain: Reply
    full: Reply


@dataclass(frozen=True, eq=False)
class CaseGroup:
    """Cases whose numbers point to one verdict, if any; the one in most doubt comes first."""

    members: Array
    presumed: Verdict | None


def screen(comparison: Comparison, replies: Sequence[SideReplies]) -> tuple[list[CaseGroup], Array]:
    """Return the groups, which hold every case of the batch once, and whether the reference diverges in each."""
    count = replies[0].plain.count
    failed, diverges = np.zeros((2, count), bool)
    for errors in (each.plain.columns["error"] for each in replies if "error" in each.plain.columns):
        failed |= errors.heads[:, 0] != wire.ABSENT
    groups = [CaseGroup(np.flatnonzero(failed), "error")]
    with np.errstate(all="ignore"):
        shaped = _grouped(np.flatnonzero(~failed), replies, _forms)
        for members in (group for cases in shaped for group in _grouped(cases, replies, _standstills)):
            found, screenable = _side_by_side(comparison, replies, members)
            diverges[members] = _diverging(found, len(members))
            groups += _sorted(comparison, found, members, screenable)
    return [group for group in groups if len(group.members)], diverges


def _grouped(cases: Array, replies: Sequence[SideReplies], traits_of: _Traits) -> list[Array]:
    """Return the cases split so that, within a part, the replies differ in none of these traits."""
    if not len(cases):
        return []
    answers = {reply for each in replies for reply in (each.plain, each.full)}
    traits = [t for reply in answers for t in traits_of(reply, cases) if np.any(t != t[0])]
    if not traits:
        return [cases]
    groups = np.unique(np.column_stack(traits), axis=0, return_inverse=True)[1].ravel()
    return np.split(cases[np.argsort(groups, kind="stable")], np.cumsum(np.bincount(groups))[:-1])


def _forms(reply: Reply, cases: Array) -> Iterator[Array]:
    """Yield each item's kind and shape, and a label for its text, its structure or its count."""
    for name, column in reply.columns.items():
        if len(column) > 1 and name not in ("printed", "prints"):
            yield column.heads[cases]
            if name.startswith(_COUNTS):
                yield np.array([column.elements(case).sum() for case in cases])
            elif not np.isin(column.heads[cases, 0], (wire.ABSENT, wire.REAL, wire.COMPLEX)).all():
                labels: dict[bytes, int] = {}
                rests = (column.elements(case)[~column.number_mask(case)].tobytes() for case in cases)
                yield np.array([labels.setdefault(rest, len(labels)) for rest in rests])


def _standstills(reply: Reply, cases: Array) -> Iterator[Array]:
    """Yield whether the last pass left each variable as it was, and so may be no step."""
    early = tuple(f"step.{number}." for number, loop in enumerate(reply.recording.loops) if loop.leaves_early)
    for name, column in reply.columns.items():
        _, width, passes = column.heads[cases[0] % len(column)]
        if name.startswith(early) and passes > 1:
            records = column.table(cases)
            yield (records[:, -width:] == records[:, -2 * width : -width]).all(axis=1)


def _side_by_side(
    comparison: Comparison, replies: Sequence[SideReplies], members: Array
) -> tuple[list[Quantity], Array]:
    """Return the quantities, of shape (steps, elements * cases), and the cases in which those are all there is.

    The engine reads one reply in which each number is replaced by the number of its row in a table of all cases.
    Where the row numbers come out is where each case's numbers would.
    """
    links = comparison.correspondence
    (a, rows_a), (b, rows_b) = (_numbered(each.full, members) for each in replies)
    layout = quantities(links, replies[0].side.named(a.run(0)), replies[1].side.named(b.run(0)))
    found = [
        replace(q, reference=_looked_up(rows_a, q.reference), candidate=_looked_up(rows_b, q.candidate)) for q in layout
    ]
    runs = [each.side.named(each.full.run(members[0])) for each in replies]
    is_faithful = _starts_with(found, quantities(links, *runs), len(members))
    # What is printed, and which columns change sign, may be another thing in each case.
    is_uniform = "column-signs" not in links.conventions and not any(each.full.recording.prints for each in replies)
    gives_nothing = any(run.error or all(value is None for value in run.outputs.values()) for run in runs)
    screenable = np.full(len(members), is_faithful and is_uniform and not gives_nothing)
    for each in replies:
        if each.full is not each.plain:
            screenable &= each.full.same_endings(members, each.plain, members)
    return without_repeats(found), screenable


def _starts_with(found: list[Quantity], first: list[Quantity], count: int) -> bool:
    """Return whether the first case's part of the quantities is just what the engine reads from that case alone."""
    return [(q.key, q.start) for q in found] == [(q.key, q.start) for q in first] and all(
        np.array_equal(every[:, ::count], own, equal_nan=True)
        for a, b in zip(found, first, strict=True)
        for every, own in ((a.reference, b.reference), (a.candidate, b.candidate))
    )


def _numbered(reply: Reply, members: Array) -> tuple[Reply, Array]:
    """Return a reply of one case that holds row numbers, and the table whose rows those are.

    What the reading goes by is kept: zeros are row 0, and a last pass that changes nothing repeats its rows. The
    numbers are doubled, so that the 1 which `zero-based` adds can be told from them.
    """
    blocks, columns, taken = [np.zeros((1, len(members)))], {}, 1
    for name, column in reply.columns.items():
        head, data = column.heads[[members[0] % len(column)]], column.elements(members[0]).copy()
        if name.startswith(("out.", "step.", "history.")) and (mask := column.number_mask(members[0])).any():
            table, width = column.table(members), head[0, 1]
            block = (table if mask.all() else table[:, mask]).T
            data[mask] = 2 * np.arange(taken, taken + len(block)) * block.any(axis=1)
            if name.startswith("step.") and np.array_equal(block[-width:], block[-2 * width : -width]):
                data[-width:] = data[-2 * width : -width]
            blocks.append(block)
            taken += len(block)
        if name != "prints":
            columns[name] = wire.Column(head, data)
    return replace(reply, count=1, raw=columns), np.vstack(blocks)


def _looked_up(table: Array, numbers: Array) -> Array:
    def part(doubled: Array) -> Array:
        rows, added = np.divmod(np.nan_to_num(doubled).clip(0, 2 * len(table) - 1).astype(np.intp), 2)
        return table[rows] + added[..., None] if added.any() else table[rows]

    values = part(numbers.real)
    if np.iscomplexobj(numbers):
        values = np.stack([values, part(numbers.imag)], axis=-1).view(np.complex128)
    return values.reshape(len(numbers), -1)


def _sorted(comparison: Comparison, found: list[Quantity], members: Array, screenable: Array) -> Iterator[CaseGroup]:
    """Yield the cases that agree strictly, those that part, and those of which the screen cannot tell."""
    options, count = comparison.reference.options, len(members)
    last = max((q.start + len(q.reference) for q in found if q.start is not None), default=0)
    strain = np.zeros((last + 1, count))  # the gap as a share of what is allowed, at each step and then in the outputs
    parted, finite = np.zeros(count, bool), np.ones(count, bool)
    for q in found:
        if options.tolerance is None:
            grades, allowed = rounding.grade(q, None, None, None)
        else:
            grades, allowed = rounding.grade_by_tolerance(q, *options.tolerance)
        gap = np.abs(q.reference - q.candidate)
        parted |= grades.reshape(-1, count).any(axis=0)
        if (gap >= 1).any():  # whole numbers are compared exactly, however large
            is_whole = (q.reference.real % 1 == 0) & (q.candidate.real % 1 == 0) & (np.abs(q.reference) <= EXACT_LIMIT)
            parted |= is_whole.reshape(-1, count).all(axis=0) & gap.reshape(-1, count).any(axis=0)
        finite &= np.isfinite(gap).reshape(-1, count).all(axis=0)
        rows = strain[last if q.start is None else q.start :][: len(gap)]
        np.fmax(rows, np.fmax.reduce((gap / allowed).reshape(len(gap), -1, count), axis=1), out=rows)
    at_parting = strain[(strain > 1).argmax(axis=0), np.arange(count)]
    agreeing, differing = screenable & ~parted & finite, screenable & (at_parting > 1) & np.isfinite(at_parting)
    differing &= ~agreeing
    agreed: Verdict = "unsure" if comparison.correspondence.is_provisional else "match"
    yield CaseGroup(members[agreeing][np.argsort(-strain.max(axis=0)[agreeing], kind="stable")], agreed)
    yield CaseGroup(members[differing][np.argsort(at_parting[differing], kind="stable")], "differ")
    yield CaseGroup(members[~agreeing & ~differing], None)


def _diverging(found: list[Quantity], count: int) -> Array:
    """Return whether a value of the reference is not finite, or a variable's last step is longer than all before it."""
    diverges = np.zeros(count, bool)
    for quantity in found:
        values = quantity.reference.reshape(len(quantity.reference), -1, count)
        diverges |= ~np.isfinite(values).all(axis=(0, 1))
        if len(values) > 2:
            moves = np.abs(np.diff(values, axis=0)).max(axis=1)
            is_real = moves[-1] > rounding.STRICT * np.abs(values[-1]).max(axis=0)  # not the flicker of a last bit
            diverges |= is_real & (moves[-1] > _GROWTH * moves[:-1].max(axis=0))
    return diverges
