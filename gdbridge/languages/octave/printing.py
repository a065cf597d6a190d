"""Finding where Octave code prints, formats and plots, and routing those calls through gdbridge_print."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import TRANSPOSES
from gdbridge.languages.octave.parse import FORMATTERS, PRINTERS, as_assignment, routines, statements_of
from gdbridge.languages.octave.strings import strings_of
from gdbridge.languages.outline import Action, Argument, Edit, PrintCall, Routine, Source

_PLOTTERS = {"plot", "plot3", "semilogx", "semilogy", "loglog", "scatter", "stem", "stairs", "bar", "errorbar"}
_PLOTTERS |= {"surf", "mesh", "contour", "contourf", "imagesc", "pcolor", "polar", "quiver", "line"}
_LOOPS = {"for", "parfor", "while", "do"}


def print_edits(
    source: Source, calls: list[PrintCall], shadowed: set[str]
) -> tuple[list[Edit], dict[tuple[int, int], int]]:
    """Return the edits that log what a file prints, and the call's number for each join of strings, by its offsets.

    Each call is appended to `calls`. Functions named in `shadowed` are the user's own, and are left alone.
    """
    statements = [
        _Statement(node, blocks, routine, shadowed | routine.variables, calls)
        for routine in routines(source)
        for node, blocks in _simple_statements(statements_of(routine), frozenset())
    ]
    edits = [edit for statement in statements for edit in statement.edits()]
    return edits, dict(site for statement in statements for site in statement.join_sites())


def _simple_statements(
    nodes: Iterable[s.Node], blocks: frozenset[str]
) -> Iterator[tuple[s.Evaluation, frozenset[str]]]:
    """Yield each statement that is an expression, with the keywords of the blocks around it."""
    for node in nodes:
        if isinstance(node, s.Evaluation):
            yield node, blocks
        elif isinstance(node, s.Block):
            yield from _simple_statements((n for clause in node.clauses for n in clause.body), blocks | {node.keyword})
        elif isinstance(node, s.Function):
            yield from _simple_statements(node.body, blocks)


def _unrounded(node: s.Node) -> Iterator[Edit]:
    """Yield the edit that leaves x of round(x * 100) / 100 or round(x, 2), which in a print call are formats."""
    match node:
        case s.Binary(
            operator="/",
            left=s.Index(
                target=s.Name(name="round") as name, arguments=[s.Binary(operator="*", right=s.Number() as up)]
            ),
            right=s.Number() as down,
        ) if up.text == down.text:
            yield Edit(name.start, name.end, "")
        case s.Index(target=s.Name(name="round"), arguments=[_, s.Number()]):
            yield Edit(node.start, node.opening + 1, "merge(true, ")


@dataclass(frozen=True)
class _Statement:
    node: s.Evaluation
    blocks: frozenset[str]
    routine: Routine
    own: set[str]  # names that are not Octave's functions here
    calls: list[PrintCall]

    def edits(self) -> Iterator[Edit]:
        expression = self.node.expression
        nodes = list(s.descendants(expression))
        # Called for its value, as in s = disp(x), a printer is left alone. In a handle it may well print.
        alone = [expression, *(node.body for node in nodes if isinstance(node, s.Anonymous))]
        assigned = isinstance(expression, s.Assignment) and not isinstance(expression.target, s.Matrix)
        is_print = False
        for call in (node for node in nodes if isinstance(node, s.Index) and node.arguments):
            name, arguments = s.callee(call), call.arguments
            if name in self.own:
                continue
            if name in FORMATTERS | {"string", "compose"}:
                site = self._site("format", arguments if name in ("sprintf", "compose") else arguments[:1])
            elif (name in PRINTERS | _PLOTTERS and call in alone) or (name in _PLOTTERS and assigned):
                site = self._site("plot" if name in _PLOTTERS else "print", arguments)
                is_print |= call is expression
                yield from (edit for argument in arguments for edit in _unrounded(argument))
            else:
                continue
            action = f"{{@{name}}}" if name in _PLOTTERS else f"@{name}"
            yield Edit(call.start, call.target.end, "gdbridge_print")
            yield Edit(call.opening + 1, call.opening + 1, f"{site}, {action}, ")
        if not (self.node.quiet or is_print):
            yield from self._displayed(expression)

    def join_sites(self) -> Iterator[tuple[tuple[int, int], int]]:
        strings = strings_of(self.routine, frozenset(self.own))
        for node in s.descendants(self.node):
            if operands := strings.outermost_join(node):
                yield (node.start, node.end), self._site("format", operands)

    def _displayed(self, expression: s.Node) -> Iterator[Edit]:
        """Yield the edits for a statement that shows its value because no semicolon ends it."""
        if isinstance(expression, s.Assignment):
            # An array that a loop fills is shown half made at each pass, which says nothing new.
            in_loop = not _LOOPS.isdisjoint(self.blocks)
            shown = [s.root(t) for t in s.targets_of(expression.target) if isinstance(t, s.Name) or not in_loop]
        elif isinstance(expression, s.Name) and expression.name in {*self.routine.variables, "ans"}:
            shown = [expression]
        else:
            yield from () if as_assignment(expression) else self._expression(expression)
            return
        shows = [
            f" gdbridge_print({self._site('print', [n])}, 'show', '{n.name}', {n.name});"
            for n in shown
            if isinstance(n, s.Name)
        ]
        yield Edit(expression.end, expression.end, ";" + "".join(shows))

    def _expression(self, node: s.Node) -> Iterator[Edit]:
        """Yield the edits for an expression, which has a value only if it sets ans. A handle marks ans as unset."""
        show = f"gdbridge_print({self._site('print', [node], with_texts=False)}, 'show', 'ans', ans);"
        mark = "" if "ans" in s.names_in(node) else "ans = @gdbridge_print; "
        save = restore = ""
        if "ans" in self.routine.mentions:
            save, restore = "try, gdbridge_ans = ans; end; ", " else, try, ans = gdbridge_ans; end;"
        yield Edit(node.start, node.start, save + mark)
        yield Edit(node.end, node.end, f"; if exist('ans', 'var') && ~is_function_handle(ans), {show}{restore} end;")

    def _site(self, action: Action, arguments: Sequence[s.Node], with_texts: bool = True) -> int:
        """Return the number of a new print call."""
        source = self.routine.source
        expands = any(
            isinstance(node, s.Index)
            and node.bracket == "{"
            and any(isinstance(i, s.Mark | s.Range) and source.text[i.start : i.end] != "end" for i in node.arguments)
            for node in arguments
        )
        call = PrintCall(
            source,
            bisect_right(source.line_starts, self.node.start),
            self.routine.name,
            action,
            () if expands else tuple(map(self._argument, arguments)),
            not {"if", "switch"}.isdisjoint(self.blocks),
            tuple(node.value for node in s.descendants(*arguments) if isinstance(node, s.Text) and with_texts),
        )
        self.calls.append(call)
        return len(self.calls) - 1

    def _argument(self, node: s.Node) -> Argument:
        def variable(node: s.Node) -> str:
            return node.name if isinstance(node, s.Name) and node.name in {*self.routine.variables, "ans"} else ""

        is_turned = isinstance(node, s.Postfix) and node.operator in TRANSPOSES
        is_shifted = isinstance(node, s.Binary) and node.operator in ("+", "-") and isinstance(node.right, s.Number)
        inner = next(s.children(node), node)
        return Argument(
            frozenset(s.names_in(node)),
            variable(inner if is_turned else node),
            variable(inner if is_shifted else node),
            isinstance(node, s.Number | s.Text),
            self.routine.source.text[node.start : node.end],
        )
