"""Finding the loops in which each pass feeds the next, and telling their state from counters and scratch values."""

from collections.abc import Iterator

from gdbridge.languages.outline import OFFSET, Loop, Routine, Statement, walk


def iterations(routines: list[Routine]) -> list[Loop]:
    """Return the iterating loops of the entry or, if it has none, of the nearest function that has any."""
    for routine in routines:
        if loops := [loop for statement in outer_loops(routine.body) if (loop := _iteration(routine, statement))]:
            return [loop for loop in loops if loop.steps_must_agree] or loops
    return []


def main_loop(loops: list[Loop]) -> Loop | None:
    """Return the loop with the most statements."""
    return max(loops, key=lambda loop: sum(1 for _ in walk(loop.statement.body)), default=None)


def outer_loops(statements: list[Statement]) -> Iterator[Statement]:
    """Yield the loops that are inside no other loop."""
    for statement in statements:
        if statement.is_loop:
            yield statement
        else:
            yield from outer_loops(statement.body)


def counters(loop: Statement) -> set[str]:
    """Return the loop variable, and whatever only rises by a fixed amount."""
    inside = list(walk(loop.body))
    written = {name for s in inside for name in s.targets} | loop.writes
    irregular = {name for s in inside if not s.adds or s.reads & written for name in s.targets}
    return (written - irregular) | loop.writes


def builds_up(loop: Statement) -> bool:
    """Return whether a loop carries a sum or a state from pass to pass, so that its counters tell how far it got."""
    inside = list(walk(loop.body))
    sums = {name for s in inside if s.adds for name in s.writes}
    return any(name in sums or _depends_on_itself(name, inside) for name in _carried(loop) - counters(loop))


def _iteration(routine: Routine, loop: Statement) -> Loop | None:
    inside = list(walk(loop.body))
    count = counters(loop)
    written = list(dict.fromkeys(name for s in inside for name in sorted(s.targets) if name not in count))
    # j = k + 1 indexes a history just as k does
    count |= {n for s in inside if not s.body and s.reads and s.reads <= count for n in s.writes}
    histories = {
        name for s in inside for name in s.targets if s.grows or s.parts.get(name, set()) & (count | {"end" + OFFSET})
    }
    histories -= {name for s in inside if not s.grows for name in s.writes}
    fed_back = [name for name in written if name in _carried(loop) and _depends_on_itself(name, inside)]
    state = [name for name in fed_back if name not in histories]
    recurrences = [name for name in fed_back if name in histories and _looks_back(name, inside)]
    if not state and not recurrences:
        return None
    walks_data = any(
        index & count and name in routine.variables and (name not in histories or name in routine.parameters)
        for s in inside
        for name, index in s.indexed.items()
    ) or (loop.kind == "for" and bool(loop.indexed.get("")))
    wanted = set(routine.outputs) or {name for s in walk(routine.body) for name in s.shows}
    results = [name for name in written if name in wanted and name not in {*state, *histories, *count}]
    kept = tuple(name for name in written if name in histories)
    return Loop(routine, loop, tuple(state), tuple(results), kept, steps_must_agree=not walks_data)


def _carried(loop: Statement) -> set[str]:
    """Return the variables whose value from the last pass is used before it is replaced."""
    carried, fresh = set(loop.reads), set(loop.writes)
    for statement in walk(loop.body):
        kept = statement.targets if statement.adds or statement.grows else statement.parts.keys()
        carried |= (statement.reads | kept) - fresh
        fresh |= statement.writes - carried
    return carried


def _depends_on_itself(name: str, statements: list[Statement]) -> bool:
    sources: set[str] = set()
    frontier = {name}
    while frontier:
        frontier = {read for s in statements if s.targets & frontier for read in s.reads} - sources
        sources |= frontier
    return name in sources


def _looks_back(name: str, statements: list[Statement]) -> bool:
    """Return whether entries are made from earlier ones, as in y(k+1) = g(y(k)), rather than changed in place."""
    return any(
        OFFSET in s.indexed.get(name, set()) | s.parts.get(name, set()) or (s.grows and name in s.targets)
        for s in statements
    )
