"""The grammar of Octave's expressions."""

from collections.abc import Callable

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.lexer import Lexer, Token

ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "\\=", "^=", "**=", "|=", "&=", ".*=", "./=", ".\\=", ".^=", ".**="}
COMPARISONS = {"<", "<=", ">", ">=", "==", "!=", "~="}
PRODUCTS = {"*", "/", "\\", ".*", "./", ".\\"}
POWERS = {"^", ".^", "**", ".**"}
TRANSPOSES = {"'", ".'"}
STEPS = {"++", "--"}
_PREFIXES = {"-", "+", "!", "~", *STEPS}
_LEVELS = [{"||"}, {"&&"}, {"|"}, {"&"}, COMPARISONS, {":"}, {"+", "-", *STEPS}, PRODUCTS]  # the loosest first
_LEVEL_OF = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators}
_CLOSING = {"(": ")", "[": "]", "{": "}"}


class Unexpected(ValueError):
    """The error for a token that the grammar does not allow where it stands."""


class ExpressionParser:
    """A recursive-descent parser with one token of lookahead."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lexer = Lexer(text)
        self.brackets: list[str] = []  # "[" in a matrix, where spaces part elements; "(" where newlines are spaces
        self.done = 0  # the offset of the end of the last token taken
        self.token = self.lexer.token(0)

    def move_to(self, offset: int) -> None:
        self.done, self.token = offset, self.lexer.token(offset)
        while self.token.text == "\n" and self.brackets[-1:] == ["("]:
            self.token = self.lexer.token(self.token.end)

    def take(self, expected: str | None = None) -> Token:
        token = self.token
        if expected not in (None, token.text):
            raise Unexpected(f"{expected} is missing")
        self.move_to(token.end)
        return token

    def expression(self) -> s.Node:
        node = self._binary(0)
        if self.token.text in ASSIGNMENTS:
            operator, value = self.take().text, self.expression()
            return s.Assignment(node.start, value.end, operator, node, value)
        return node

    def _starts_element(self) -> bool:
        """Return whether the next token starts a new element: `[1 -2]` and `[a (1)]` have two, and `[1 - 2]` one."""
        token = self.token
        if self.brackets[-1:] != ["["] or token.start == self.done:
            return False
        return token.text in ("(", "{", "'") or (
            token.text in _PREFIXES and not self.text[token.end : token.end + 1].isspace()
        )

    def _binary(self, lowest: int) -> s.Node:
        node = self._prefixed(self._power)
        while (level := _LEVEL_OF.get(self.token.text, -1)) >= lowest and not self._starts_element():
            if self.token.text in STEPS:  # a--b is a - (-b)
                self.token = Token("operator", self.token.text[0], self.token.start, self.token.start + 1)
            operator, right = self.take().text, self._binary(level + 1)
            if operator == ":" and isinstance(node, s.Range) and node.step is None:
                node = s.Range(node.start, right.end, node.first, node.last, right)
            elif operator == ":":
                node = s.Range(node.start, right.end, node, None, right)
            elif self.token.text == "=" and operator in ("&&", "||"):  # as in `a && b = 1`
                self.take()
                value = self.expression()
                node = s.Binary(
                    node.start, value.end, operator, node, s.Assignment(right.start, value.end, "=", right, value)
                )
            else:
                node = s.Binary(node.start, right.end, operator, node, right)
        return node

    def _prefixed(self, operand: Callable[[], s.Node]) -> s.Node:
        if self.token.text not in _PREFIXES:
            return operand()
        sign = self.take()
        if sign.text in ("~", "!") and self.token.text in (",", "]", ")"):
            return s.Mark(sign.start, sign.end, "~")
        inner = self._prefixed(operand)
        return s.Prefix(sign.start, inner.end, sign.text, inner)

    def _power(self) -> s.Node:
        """Read powers and transposes, which bind alike, from the left."""
        node = self.operand()
        while not self._starts_element():
            if self.token.text in POWERS:
                operator, right = self.take().text, self._prefixed(self.operand)
                node = s.Binary(node.start, right.end, operator, node, right)
            elif self.token.text in TRANSPOSES or (self.token.text in STEPS and not self._operand_follows()):
                node = self._indexed(s.Postfix(node.start, self.token.end, self.take().text, node))
            else:
                break
        return node

    def _operand_follows(self) -> bool:
        after = self.lexer.token(self.token.end)
        return after.kind in ("name", "number") or after.text in ("(", "[")

    def operand(self) -> s.Node:
        return self._indexed(self._primary())

    def _indexed(self, node: s.Node) -> s.Node:
        while not self._starts_element():
            token = self.token
            if token.text in ("(", "{"):
                arguments = self.listed()
                node = s.Index(node.start, self.done, node, token.text, token.start, arguments)
            elif token.text == ".":
                self.take()
                name = self._parenthesised().inner if self.token.text == "(" else self.word()
                node = s.Field(node.start, self.done, node, name)
            elif token.text == "@" and token.start == self.done:  # a method of a superclass
                parent = self._primary()
                node = s.Binary(node.start, parent.end, "@", node, parent)
            else:
                break
        return node

    def word(self) -> str:
        if self.token.kind not in ("name", "keyword"):
            raise Unexpected("a name is missing")
        return self.take().text

    def dotted_name(self) -> str:
        name = self.word()
        while self.token.text == "." and self.token.start == self.done:
            name += self.take().text + self.word()
        return name

    def _primary(self) -> s.Node:
        token = self.token
        if token.kind in ("name", "number"):
            return (s.Name if token.kind == "name" else s.Number)(token.start, token.end, self.take().text)
        if token.text in ("'", '"') and (string := self.lexer.string(token.start)):
            self.move_to(string.end)
            return string
        if token.text in (":", "end") and self.brackets:
            return s.Mark(token.start, token.end, self.take().text)
        if token.text == "(":
            return self._parenthesised()
        if token.text in ("[", "{"):
            return self._matrix()
        if token.text not in ("@", "?"):  # the second names a class
            raise Unexpected("a value is missing")
        self.take()
        if self.token.text != "(":
            name = self.dotted_name()
            return s.Handle(token.start, self.done, name)
        parameters = self.listed()
        self.brackets.append("@")  # even inside a matrix, spaces do not part the body
        body = self.expression()
        self.brackets.pop()
        return s.Anonymous(token.start, body.end, parameters, body)

    def _parenthesised(self) -> s.Parenthesised:
        start, inner = self.token.start, self.listed()
        if len(inner) != 1:
            raise Unexpected("a comma stands outside brackets; write decimals with a point" if inner else "() is empty")
        return s.Parenthesised(start, self.done, inner[0])

    def listed(self) -> tuple[s.Node, ...]:
        """Read the expressions between a pair of brackets, with commas between them."""
        self.brackets.append("(")
        closing = _CLOSING[self.take().text]
        found: list[s.Node] = []
        while self.token.text != closing and (not found or self.token.text == ","):
            if found:
                self.take()
            found.append(self.expression())
        self.brackets.pop()
        self.take(closing)
        return tuple(found)

    def _matrix(self) -> s.Matrix:
        self.brackets.append("[")
        opening = self.take()
        rows: list[list[s.Node]] = [[]]
        while self.token.text not in (")", "]", "}", ""):
            if self.token.text in (";", "\n", ","):
                rows += [[]] * (self.take().text != ",")
            else:
                rows[-1].append(self.expression())
        self.brackets.pop()
        self.take(_CLOSING[opening.text])
        return s.Matrix(opening.start, self.done, opening.text, tuple(tuple(row) for row in rows if row))


def parse_expression(text: str) -> s.Node:
    """Return the tree of a text that is one expression. Raises Unexpected, with the reason, if it is not."""
    parser = ExpressionParser(text)
    node = parser.expression()
    if parser.token.text == ",":
        raise Unexpected("a comma stands outside brackets; write decimals with a point")
    if parser.token.kind != "end":
        raise Unexpected(f"{parser.token.text!r} stands after the end of the value")
    return node
