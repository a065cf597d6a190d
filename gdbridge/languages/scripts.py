"""What stands for inputs and outputs in code that has no parameters or returns nothing."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from gdbridge.languages.loops import counters, iterations
from gdbridge.languages.outline import Routine, Statement, walk

_CLOCKS = frozenset(("toc", "tic", "cputime", "clock", "etime", "time", "timeit", "perf_counter", "datetime"))


@dataclass(frozen=True)
class Variables:
    """A routine's variables, by the part that they play."""

    every: tuple[str, ...] = ()  # in the order in which they are first set
    settings: frozenset[str] = frozenset()  # set once, to a literal
    counters: frozenset[str] = frozenset()  # loop variables, and tallies that rise by a literal
    timings: frozenset[str] = _CLOCKS  # read from a clock; the clocks' own names are among them
    results: frozenset[str] = frozenset()  # computed, and then printed, iterated on, or not used further


def starting_values(script: Routine) -> dict[str, Statement]:
    """Return the variables that are first set from no other variable, each with that statement."""
    unknown = set(_clocks(script))
    found: dict[str, Statement] = {}
    for statement in script.body:
        if statement.kind == "plain" and unknown.isdisjoint(statement.reads):
            found |= dict.fromkeys(sorted(statement.writes - unknown), statement)
        unknown |= {name for s in walk([statement]) for name in s.targets}
    return found


def _clocks(routine: Routine) -> frozenset[str]:
    return _CLOCKS - routine.variables


@lru_cache(maxsize=256)
def variables_of(routine: Routine) -> Variables:
    statements = list(walk(routine.body))
    # Merely passing a variable to a function does not set it.
    times_set = Counter(n for s in statements for n in s.targets if n in s.writes or n not in s.reads - {*s.indexed})
    constants = {name for name in starting_values(routine) if times_set[name] == 1}
    settings = {name for s in statements if s.is_literal for name in s.writes if times_set[name] == 1}
    loops = [statement for statement in statements if statement.is_loop]
    looped = {inner for loop in loops for inner in walk(loop.body)}
    stepping = {name for s in looped if s.reads for name in s.targets}  # as t += h is, which could be a mistake
    counting = {name for loop in loops for name in counters(loop) - (stepping - loop.writes)}
    timings = set(_clocks(routine))
    for statement in statements:
        timings |= statement.targets if not timings.isdisjoint(statement.reads) else set()
    shown = {name for s in statements for name in s.shows}
    read = {name for s in statements for name in s.reads - s.targets}
    used = {name for s in statements if s.targets or s.body for name in s.reads - s.targets}  # a plot is no use
    state = {name for loop in iterations([routine]) for name in loop.state + loop.histories}
    every = tuple(dict.fromkeys(name for s in statements for name in sorted(s.targets)))
    results = {n for n in every if n in shown or n in state or n not in (read if n in constants else used)}
    tallies = {name for s in statements if s not in looped for name in s.shows} - {n for s in loops for n in s.writes}
    results -= settings | timings | (counting - tallies)
    return Variables(every, *map(frozenset, (settings, counting, timings, results)))
