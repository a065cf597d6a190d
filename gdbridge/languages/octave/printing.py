"""Finding where Octave code prints, formats and plots, and routing those calls through gdbridge_print."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from gdbridge.languages.octave.lexer import CLOSERS, Line, Token, statements
from gdbridge.languages.octave.parse import OPENERS, assignment_signs, bracketed, note_targets, routines
from gdbridge.languages.outline import Action, Argument, Edit, PrintCall, Routine, Source, Statement, walk

_PRINTERS = {"fprintf", "printf", "puts", "fputs", "disp", "display", "fdisp"}
_FORMATTERS = {"sprintf", "num2str", "mat2str", "int2str"}
_PLOTTERS = {"plot", "plot3", "semilogx", "semilogy", "loglog", "scatter", "stem", "stairs", "bar", "errorbar"}
_PLOTTERS |= {"surf", "mesh", "contour", "contourf", "imagesc", "pcolor", "polar", "quiver"}
_LOOPS = {"for", "parfor", "while", "do"}


def print_edits(source: Source, calls: list[PrintCall], shadowed: set[str]) -> list[Edit]:
    """Return the edits that log what a file prints, and append each call to `calls`.

    Functions named in `shadowed` are the user's own, and are left alone.
    """
    found = routines(source)
    functions = [routine for routine in found if routine.name]
    starts = [function.node.start for function in functions]
    variables = {r.name: {*r.parameters, *(name for s in walk(r.body) for name in s.targets)} for r in found}
    line_starts = [0, *(i + 1 for i, letter in enumerate(source.text) if letter == "\n")]
    edits: list[Edit] = []
    blocks: list[str] = []
    previous: Line | None = None
    for line in statements(source.text):
        start = line.tokens[0].start
        before = functions[: bisect_right(starts, start)][-1:]
        routine = before[0] if before and start < before[0].node.end else found[-1] if found else None
        number = bisect_right(line_starts, start)
        # In `catch err`, the name is no statement.
        is_caught = previous and previous.keyword == "catch" and previous.tokens[0].start >= line_starts[number - 1]
        if line.keyword in OPENERS:
            blocks.append(line.keyword)
        elif line.keyword in CLOSERS or line.keyword == "until":
            del blocks[-1:]
        elif routine and not line.keyword and not (is_caught and len(line.tokens) == 1):
            place = PrintCall(source, number, routine.name, "print", (), not {"if", "switch"}.isdisjoint(blocks))
            own = variables[routine.name]
            edits += _Statement(line, place, routine, own, shadowed | own, calls).edits(not _LOOPS.isdisjoint(blocks))
        previous = line
    return edits


def _unrounded(tokens: list[Token]) -> Iterator[Edit]:
    """Yield the edit that leaves x of round(x * 100) / 100. In a print call that is a format, as %.2f is."""
    texts = [token.text for token in tokens]
    if (
        texts[:2] == ["round", "("]
        and tokens[-1].kind == "number"
        and texts[-5:] == ["*", texts[-1], ")", "/", texts[-1]]
    ):
        yield Edit(tokens[0].start, tokens[0].end, "")


class _Statement:
    def __init__(
        self, line: Line, place: PrintCall, routine: Routine, variables: set[str], own: set[str], calls: list[PrintCall]
    ) -> None:
        self.tokens, self.quiet = line.tokens, line.quiet
        self.place, self.routine, self.variables, self.own, self.calls = place, routine, variables, own, calls

    def edits(self, in_loop: bool) -> Iterator[Edit]:
        tokens, parts = self.tokens, bracketed(self.tokens)
        is_print = False
        for opener, spans in parts.items():
            name = tokens[opener - 1]
            if not opener or name.kind != "name" or tokens[opener].text != "(" or name.text in self.own or not spans:
                continue
            # Called for its value, as in s = disp(x), a printer is left alone. In a handle it may well print.
            stands_alone = opener == 1 or (
                tokens[opener - 2].text == ")" and any(t.text == "@" for t in tokens[:opener])
            )
            stands_alone |= name.text in _PLOTTERS and opener == 3 and tokens[1].text == "="
            if name.text in _FORMATTERS:
                site = self._site("format", spans if name.text == "sprintf" else spans[:1])
            elif name.text in _PRINTERS | _PLOTTERS and stands_alone:
                site = self._site("plot" if name.text in _PLOTTERS else "print", spans)
                is_print |= opener == 1
                yield from (edit for start, stop in spans for edit in _unrounded(tokens[start:stop]))
            else:
                continue
            action = "'plot'" if name.text in _PLOTTERS else f"@{name.text}"
            yield Edit(name.start, name.end, "gdbridge_print")
            yield Edit(tokens[opener].end, tokens[opener].end, f"{site}, {action}, ")
        if not (
            self.quiet or is_print or tokens[-1].kind == "words" or {tokens[0].text, tokens[-1].text} & {"++", "--"}
        ):
            yield from self._displayed(in_loop)

    def _displayed(self, in_loop: bool) -> Iterator[Edit]:
        """Yield the edits for a statement that shows its value because no semicolon ends it."""
        tokens, start, end = self.tokens, self.tokens[0].start, self.tokens[-1].end
        signs, assigned = assignment_signs(tokens), Statement(0, None)
        if signs:
            note_targets(assigned, tokens[: signs[0]])
            # An array that a loop fills is shown half made at each pass, which says nothing new.
            shown = assigned.writes if in_loop else assigned.targets
            names = list(dict.fromkeys(token.text for token in tokens[: signs[0]] if token.text in shown))
        elif len(tokens) == 1 and tokens[0].text in {*self.variables, "ans"}:
            names = [tokens[0].text]
        else:
            yield from self._expression(start, end)
            return
        sites = [self._add("print", (Argument(frozenset([name]), name, name),)) for name in names]
        shows = [f" gdbridge_print({site}, 'show', '{n}', {n});" for site, n in zip(sites, names, strict=True)]
        yield Edit(end, end, ";" + "".join(shows))

    def _expression(self, start: int, end: int) -> Iterator[Edit]:
        """Yield the edits for an expression, which has a value only if it sets ans. A handle marks ans as unset."""
        show = f"gdbridge_print({self._add('print', (self._argument(self.tokens),))}, 'show', 'ans', ans);"
        mark = "" if any(token.text == "ans" for token in self.tokens) else "ans = @gdbridge_print; "
        save = restore = ""
        if "ans" in self.routine.mentions:
            save, restore = "try, gdbridge_ans = ans; end; ", " else, try, ans = gdbridge_ans; end;"
        yield Edit(start, start, save + mark)
        yield Edit(end, end, f"; if exist('ans', 'var') && ~is_function_handle(ans), {show}{restore} end;")

    def _site(self, action: Action, spans: list[tuple[int, int]]) -> int:
        parts = [self.tokens[start:stop] for start, stop in spans]
        expands = any([token.text for token in part[-2:]] == [":", "}"] for part in parts)
        texts = tuple(token.text[1:-1] for part in parts for token in part if token.kind == "string")
        return self._add(action, () if expands else tuple(map(self._argument, parts)), texts)

    def _add(self, action: Action, arguments: tuple[Argument, ...], texts: tuple[str, ...] = ()) -> int:
        self.calls.append(replace(self.place, action=action, arguments=arguments, texts=texts))
        return len(self.calls) - 1

    def _argument(self, tokens: list[Token]) -> Argument:
        reads = frozenset(token.text for token in tokens if token.kind == "name")
        first = tokens[0].text if tokens[0].text in self.variables else ""
        rest = [token.text if token.kind != "number" else "1" for token in tokens[1:]]
        return Argument(
            reads,
            first if rest in ([], ["'"], [".'"]) else "",
            first if rest in ([], ["+", "1"], ["-", "1"]) else "",
            len(tokens) == 1 and tokens[0].kind in ("number", "string"),
        )
