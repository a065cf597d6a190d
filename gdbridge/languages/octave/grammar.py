"""The grammar of Octave's statements, functions and classes. A syntax error is kept as a node, and left to Octave."""

from collections.abc import Callable
from functools import lru_cache

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.expressions import ExpressionParser, Unexpected
from gdbridge.languages.octave.lexer import BLOCKS, CLOSERS, CONTINUERS

_SEPARATORS = (",", ";", "\n")
_HEADERS = {"if", "elseif", "while", "switch", "case", "until", "classdef"}
_CLASS_SECTIONS = {"properties", "methods", "events", "enumeration"}


@lru_cache(maxsize=256)
def parse(text: str) -> s.File:
    """Return the syntax tree of a file."""
    flat = _Parser(text, nests=False).file()
    # A function needs no `end`, so one that meets the next `function` holds it only if an `end` is left over later.
    is_open = any(isinstance(node, s.Function) and not node.is_closed for node in flat.body)
    has_spare = any(isinstance(node, s.Broken) and text[node.start : node.end] in CLOSERS for node in flat.body)
    return _Parser(text, nests=True).file() if is_open and has_spare else flat


class _Parser(ExpressionParser):
    def __init__(self, text: str, nests: bool) -> None:
        super().__init__(text)
        self.nests = nests

    def file(self) -> s.File:
        body: list[s.Node] = []
        while self._has_more():
            body.append(self._or_broken(self._statement))
        return s.File(tuple(body), tuple(self.lexer.comments.values()))

    def _has_more(self) -> bool:
        """Pass over what parts statements, and return whether anything follows."""
        while self.token.text in _SEPARATORS:
            self.token = self.lexer.token(self.token.end)
        return self.token.kind != "end"

    def _body(self, read: Callable[[], s.Node], stops_at_function: bool = False) -> tuple[s.Node, ...]:
        """Read statements up to the keyword that ends them, which is left unread."""
        body = []
        while self._has_more() and self.token.text not in CLOSERS and self.token.text not in CONTINUERS:
            if stops_at_function and self.token.text == "function":
                break
            body.append(self._or_broken(read))
        return tuple(body)

    def _or_broken(self, read: Callable[[], s.Node]) -> s.Node:
        first = self.token
        try:
            return read()
        except Unexpected:
            self.brackets.clear()
            self.move_to(first.end)
            while first.text not in CLOSERS and self.token.text != "\n" and self.token.kind not in ("keyword", "end"):
                self.take()
            return s.Broken(first.start, self.done)

    def _statement(self) -> s.Node:
        token = self.token
        if token.text == "function":
            return self._function()
        if token.text in BLOCKS:
            return self._block(self._class_section if token.text == "classdef" else self._statement)
        if token.text in ("break", "continue", "return"):
            return s.Jump(token.start, token.end, self.take().text)
        if token.text in ("global", "persistent"):
            self.take()
            entries = []
            while self.token.kind == "name":
                entries.append(self.expression())
            return s.Declaration(token.start, self.done, token.text, tuple(entries))
        if token.kind == "name" and (words := tuple(self.lexer.command_words(token))):
            self.move_to(words[-1].end)
            return s.Command(token.start, self.done, s.Name(token.start, token.end, token.text), words)
        expression = self.expression()
        if self.token.text not in _SEPARATORS and self.token.kind not in ("keyword", "end"):
            raise Unexpected("the statement goes on")
        return s.Evaluation(token.start, expression.end, expression, self.token.text == ";")

    def _block(self, read: Callable[[], s.Node]) -> s.Block:
        start, continuers = self.token.start, BLOCKS.get(self.token.text, ())
        clauses = [self._clause(read)]
        while self.token.text in continuers and clauses[-1].keyword != "until":
            clauses.append(self._clause(read))
        if self.token.text in CLOSERS and clauses[0].keyword != "do":
            self.take()
        return s.Block(start, self.done, tuple(clauses))

    def _clause(self, read: Callable[[], s.Node]) -> s.Clause:
        keyword = self.take()
        if keyword.text in ("classdef", *_CLASS_SECTIONS) and self.token.text == "(":
            self.listed()  # attributes
        header = None
        if keyword.text in ("for", "parfor") and self.token.text == "(":
            header = (*self.listed(), None)[0]
        elif keyword.text in ("for", "parfor", *_HEADERS) or (keyword.text == "arguments" and self.token.text == "("):
            header = self._or_broken(self.expression) if self.token.text not in _SEPARATORS else None
        elif keyword.text == "catch" and self.token.kind == "name":
            after = self.lexer.token(self.token.end)
            header = self.operand() if after.text in (*_SEPARATORS, "") else None
        header_end = self.done
        body = () if keyword.text == "until" else self._body(read)
        return s.Clause(keyword.start, self.done, keyword.text, header, header_end, body)

    def _function(self) -> s.Function:
        start = self.take().start
        name, outputs, parameters = self._signature()
        header_end = self.done
        body: list[s.Node] = []
        while self._has_more() and self.token.text == "arguments" and self.lexer.token(self.token.end).text in "\n(":
            body.append(self._block(self._property))
        body += self._body(self._statement, stops_at_function=not self.nests)
        if is_closed := self.token.text in CLOSERS:
            self.take()
        return s.Function(start, self.done, name, outputs, parameters, header_end, tuple(body), is_closed)

    def _signature(self) -> tuple[str, tuple[s.Node, ...], tuple[s.Node, ...]]:
        outputs: tuple[s.Node, ...] = ()
        if self.token.text == "[" or self.lexer.token(self.token.end).text == "=":
            outputs = tuple(s.targets_of(self.operand()))
            self.take("=")
        return self.dotted_name(), outputs, self.listed() if self.token.text == "(" else ()

    def _class_section(self) -> s.Block:
        if self.token.text not in _CLASS_SECTIONS:
            raise Unexpected("a class holds only sections")
        return self._block(self._method if self.token.text == "methods" else self._property)

    def _method(self) -> s.Node:
        """Read a method, or the signature of one that has a file of its own."""
        return self._function() if self.token.text == "function" else self.expression()

    def _property(self) -> s.Property:
        start, name = self.token.start, self.dotted_name()
        target = s.Name(start, self.done, name)
        sizes = self.listed() if self.token.text == "(" else ()
        kind = self.dotted_name() if self.token.kind == "name" else ""
        validators = self.operand() if self.token.text == "{" else None
        default = self.expression() if self.token.text == "=" and self.take() else None
        return s.Property(start, self.done, target, sizes, kind, validators, default)
