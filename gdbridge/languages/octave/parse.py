"""The outline of an Octave file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from gdbridge.languages.octave.lexer import CLOSERS, Line, Token, statements
from gdbridge.languages.outline import OFFSET, Routine, Source, Statement

OPENERS = {"for", "parfor", "while", "do", "if", "switch", "try", "unwind_protect"}
_PRINTERS = {"disp", "display", "fprintf", "printf", "fdisp", "puts"}
# The functions that take sizes, each with the position of its first.
_FIRST_SIZE = dict.fromkeys(
    ("zeros", "ones", "eye", "speye", "rand", "randn", "cell", "nan", "NaN", "true", "false"), 0
)
_FIRST_SIZE |= {"reshape": 1, "repmat": 1, "linspace": 2, "logspace": 2}
_OUTPUT_LIMIT = 100
_WHOLE = re.compile(r"[-+]|\d+")
_ARITHMETIC = re.compile(r"\.?[-+*/\\^]")
_ASSIGNMENT = re.compile(r"(\.?[-+*/\\^|&])?=")


@dataclass(frozen=True)
class Extent:
    """Offsets of a statement or block, and of the end of its header."""

    start: int
    header_end: int
    end: int


@lru_cache(maxsize=64)
def routines(source: Source) -> list[Routine]:
    """Return the file's functions in order, then its top-level code if it has any."""
    return _Parser(source).parse()


class _Parser:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines = statements(source.text)
        self.at = 0
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", source.text))]
        self.functions: list[Routine] = []
        words = [line.keyword for line in self.lines]
        unclosed = sum(w in OPENERS or w == "function" for w in words) - sum(
            w in CLOSERS or w == "until" for w in words
        )
        self.functions_end = unclosed <= 0 or "endfunction" in words

    def parse(self) -> list[Routine]:
        body: list[Statement] = []
        while self.at < len(self.lines):
            body += self.block(top=True)
            self.at += 1
        spans = [function.node for function in self.functions]
        loose = [x for x in self.lines if not any(s.start <= x.tokens[0].start < s.end for s in spans)]
        script = Routine("", self.source, 1, body, None, _mentions(loose))
        is_function_file = bool(self.lines) and self.lines[0].keyword == "function"
        has_code = any(line.tokens[0].kind != "number" for line in loose)  # `1;` only marks a script
        return self.functions + [script] * (has_code and not is_function_file)

    def block(self, top: bool = False) -> list[Statement]:
        """Return the statements up to the line that closes the block, which is left unread."""
        body = []
        while self.at < len(self.lines):
            line = self.lines[self.at]
            if line.keyword in CLOSERS | {"until"} or (line.keyword == "function" and not (top or self.functions_end)):
                break
            self.at += 1
            if line.keyword == "function":
                function = self.function(line)
                self.functions += [function] * top
            else:
                body.append(self.compound(line) if line.keyword in OPENERS else self.simple(line))
        return body

    def function(self, header: Line) -> Routine:
        first = self.at
        body = self.block()
        if self.at < len(self.lines) and self.lines[self.at].keyword != "function":
            self.at += 1
        inside = self.lines[first : self.at]
        words = [t.text for t in header.tokens[1:] if t.kind == "name" or t.text in ("=", "(", "~")]
        opening = words.index("(") if "(" in words else len(words)
        head, tail = [w for w in words[:opening] if w != "="], words[opening + 1 :]
        defaults = {name for name, after in pairwise(tail) if after == "="}
        parameters = [w for before, w in pairwise(["", *tail]) if w not in "=(" and before != "="]
        parameters = [f"ignored{i}" if name == "~" else name for i, name in enumerate(parameters)]
        mentions = _mentions(inside)
        outputs = head[:-1]
        has_varargout = outputs[-1:] == ["varargout"]
        count = _varargout_count(inside) if has_varargout else None
        if has_varargout:
            outputs[-1:] = [f"output {len(outputs) + i}" for i in range(count or 1)]
        checks_count = mentions & {"nargin", "exist"}
        return Routine(
            name=head[-1] if head else self.source.path.stem,
            source=self.source,
            line=self.number(header),
            body=body,
            node=Extent(header.tokens[0].start, header.tokens[-1].end, self.lines[self.at - 1].tokens[-1].end),
            mentions=mentions,
            parameters=tuple(name for name in parameters if name != "varargin"),
            optional=frozenset(parameters[1:] if checks_count else defaults),
            outputs=tuple(outputs),
            open_ended=has_varargout and not count,
            outer=_mentions([line for line in inside if line.keyword == "global"]),
        )

    def compound(self, header: Line) -> Statement:
        statement = self.simple(header)
        statement.body = self.block()
        closer = self.lines[min(self.at, len(self.lines) - 1)]
        self.at += self.at < len(self.lines) and closer.keyword != "function"
        statement.node = Extent(header.tokens[0].start, header.tokens[-1].end, closer.tokens[-1].end)
        if header.keyword in ("for", "parfor"):
            names = [token.text for token in header.tokens if token.kind == "name"]
            statement.kind, statement.writes, statement.reads = "for", set(names[:1]), set(names[1:])
            if not any(token.text == ":" for token in header.tokens):
                statement.indexed[""] = statement.reads  # it walks through a matrix, not a range
        elif header.keyword in ("while", "do"):
            statement.kind = "while"
            statement.reads |= _mentions([closer])
            _note_usage(statement, closer.tokens)
        else:
            statement.kind = "branch"
        return statement

    def simple(self, line: Line) -> Statement:
        tokens = line.tokens
        statement = Statement(self.number(line), Extent(tokens[0].start, tokens[-1].end, tokens[-1].end))
        _note_usage(statement, tokens)
        statement.leaves = line.keyword in ("break", "return")
        signs = assignment_signs(tokens)
        steps = tokens[-1].text in ("++", "--") or tokens[0].text in ("++", "--")
        if line.keyword or not (signs or steps):
            _note_reads(statement, tokens)
            if tokens[0].text in _PRINTERS or not (line.quiet or line.keyword or len(tokens) > 1):
                statement.shows = _shown(tokens)
            return statement
        left, right = (tokens[: signs[0]], tokens[signs[0] + 1 :]) if signs else (tokens, [])
        sign = tokens[signs[0]].text if signs else "+="
        note_targets(statement, left)
        statement.fields = {token.text for token in left if token.kind == "field"}
        target, value = [t.text for t in left], [t.text for t in right]
        if sign in ("+=", "-="):
            statement.adds = True
        elif sign != "=":
            right = left + right
        elif value[: len(target) + 1] in ([*target, "+"], [*target, "-"]):
            statement.adds, right = True, right[len(left) :]
        elif len(target) == 1 and value[:2] == ["[", *target] and value[2:3] not in (["("], ["]"]):
            statement.grows, right = True, right[2:]
        _note_reads(statement, right)
        statement.computes = sign != "=" or any(_ARITHMETIC.fullmatch(word) for word in value)
        statement.is_literal = sign == "=" and all(t.kind != "name" for t in right) and not _computes(right)
        statement.shows = set() if line.quiet else statement.targets
        return statement

    def number(self, line: Line) -> int:
        return bisect_right(self.line_starts, line.tokens[0].start)


def assignment_signs(tokens: list[Token]) -> list[int]:
    """Return the positions of a statement's =, += and the like."""
    return [i for i, token, depth in with_depth(tokens) if depth == 0 and _ASSIGNMENT.fullmatch(token.text)]


def bracketed(tokens: list[Token]) -> dict[int, list[tuple[int, int]]]:
    """Return, for the position of each opening bracket, the start and stop of each part between its commas."""
    parts: dict[int, list[tuple[int, int]]] = {}
    opened: list[list[int]] = []  # each open bracket's position, and where its current part starts
    for i, token in enumerate(tokens):
        if token.text in ("(", "[", "{"):
            opened.append([i, i + 1])
            parts[i] = []
        elif opened and token.text in (",", ")", "]", "}"):
            parts[opened[-1][0]] += [(opened[-1][1], i)] * (i > opened[-1][1])
            opened[-1][1] = i + 1
            if token.text != ",":
                opened.pop()
    return parts


def _computes(tokens: list[Token]) -> bool:
    """Return whether there is arithmetic. A sign that touches the number after it and not the one before is none."""
    return any(
        _ARITHMETIC.fullmatch(sign.text)
        and before.ends_operand
        and not (before.end < sign.start and sign.end == after.start)
        for before, sign, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
    )


def _varargout_count(lines: list[Line]) -> int | None:
    """Return how many values the code puts in varargout, or None if it computes that."""
    counts = []
    for tokens in (line.tokens for line in lines):
        for i in (i for i, token in enumerate(tokens) if token.text == "varargout"):
            after = [token.text for token in tokens[i + 1 : i + 4]]
            if after[::2] in (["{", "}"], ["(", ")"]) and after[1].isdigit():
                counts.append(int(after[1]))
            elif after[:2] == ["=", "{"] and any(token.text == "," for token in tokens):
                counts.append(len(bracketed(tokens)[i + 2]))
            else:
                return None
    return min(max(counts), _OUTPUT_LIMIT) if counts else None


def _note_usage(statement: Statement, tokens: list[Token]) -> None:
    """Note the calls, the comparisons, and the names that bound a range or give a size."""
    parts = bracketed(tokens)
    closers = {opener: spans[-1][1] for opener, spans in parts.items() if spans}

    def own(start: int, stop: int) -> list[Token]:
        """Return the tokens of a part, less what is passed to a function or used as an index."""
        kept = []
        while start < stop:
            is_call = tokens[start].kind == "name" and start + 1 in closers and tokens[start + 1].text != "["
            kept += [] if is_call else [tokens[start]]
            start = closers[start + 1] + 1 if is_call else start + 1
        return kept

    def names(part: list[Token]) -> set[str]:
        return {token.text for token in part if token.kind == "name"}

    signs = [i for i, token in enumerate(tokens) if token.text == "="]
    for start, stop in [(signs[0] + 1 if signs else 0, len(tokens)), *(s for spans in parts.values() for s in spans)]:
        part = own(start, stop)
        colons = [i for i, token, depth in with_depth(part) if token.text == ":" and depth <= 0]
        if len(colons) == 1 or (
            len(colons) == 2 and all(_WHOLE.fullmatch(t.text) for t in part[colons[0] + 1 : colons[1]])
        ):
            statement.bounds |= names(part)
    for opener, spans in parts.items():
        if opener and tokens[opener - 1].kind == "name":
            callee, arguments = tokens[opener - 1].text, [names(own(*span)) for span in spans]
            statement.calls.append((callee, arguments))
            statement.bounds.update(*arguments[_FIRST_SIZE.get(callee, len(arguments)) :])
    for before, sign, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if sign.text in ("<", "<=", ">", ">=", "==", "~=", "!=") and before.kind == after.kind == "name":
            statement.compares.add((before.text, after.text))


def with_depth(tokens: list[Token]) -> Iterator[tuple[int, Token, int]]:
    depth = 0
    for i, token in enumerate(tokens):
        depth -= token.text in (")", "]", "}")
        yield i, token, depth
        depth += token.text in ("(", "[", "{")


def _index_names(tokens: list[Token], at: int) -> set[str] | None:
    """Return the names in the brackets that follow tokens[at], if any do."""
    if at + 1 >= len(tokens) or tokens[at + 1].text not in ("(", "{"):
        return None
    names: set[str] = set()
    for i, token, depth in with_depth(tokens[at + 1 : at + 200]):
        if i and not depth:
            break
        if token.kind == "name":
            names.add(token.text)
        if token.text in ("+", "-", "end"):
            names.add(OFFSET)
        if token.text == "+" and tokens[at + i].text == "end":
            names.add("end" + OFFSET)
    return names


def note_targets(statement: Statement, left: list[Token]) -> None:
    for i, token, depth in with_depth(left):
        if token.kind == "name" and depth == (left[0].text == "["):
            index = _index_names(left, i)
            if index is None and not (i + 1 < len(left) and left[i + 1].text == "."):
                statement.writes.add(token.text)
            else:
                statement.parts[token.text] = index or set()


def _note_reads(statement: Statement, tokens: list[Token]) -> None:
    for i, token in enumerate(tokens):
        if token.kind == "name":
            statement.reads.add(token.text)
            if (index := _index_names(tokens, i)) is not None:
                statement.indexed.setdefault(token.text, set()).update(index)


def _shown(tokens: list[Token]) -> set[str]:
    """Return the variables that are printed as they are, rather than computed with."""
    callers = [""]
    shown = set()
    texts = ["", *(token.text for token in tokens), ""]
    for before, token, after in zip(texts, tokens, texts[2:], strict=False):
        if token.text == "(":
            callers.append(before)
        elif token.text == ")" and callers[1:]:
            callers.pop()
        elif token.kind == "name" and callers[-1] in ("", "num2str", "mat2str", "sprintf", *_PRINTERS):
            shown |= set() if _ARITHMETIC.fullmatch(before) or _ARITHMETIC.fullmatch(after) else {token.text}
    return shown


def _mentions(lines: list[Line]) -> frozenset[str]:
    """Return the names, and the strings that may name a function for feval."""
    tokens = [token for line in lines for token in line.tokens]
    quoted = {t.text[1:-1] for t in tokens if t.kind == "string" and t.text[1:-1].isidentifier()}
    return frozenset({token.text for token in tokens if token.kind == "name"} | quoted)
