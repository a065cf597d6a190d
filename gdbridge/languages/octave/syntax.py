"""The syntax tree of Octave and MATLAB code. Every node holds its offsets in the text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, dataclass_transform


@dataclass_transform(frozen_default=True, eq_default=False)
@dataclass(frozen=True, eq=False)
class Node:
    start: int
    end: int

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False)(cls)


class Number(Node):
    text: str


class Text(Node):
    """A string, with its quotes and escapes read. `quote` is empty for a word after a command."""

    value: str
    quote: str


class Name(Node):
    name: str


class Mark(Node):
    """The `:` or `end` of an index, or the `~` that stands for an unused parameter or output."""

    text: str


class Parenthesised(Node):
    inner: Node


class Prefix(Node):
    operator: str
    operand: Node


class Postfix(Node):
    operator: str
    operand: Node


class Binary(Node):
    operator: str
    left: Node
    right: Node


class Range(Node):
    first: Node
    step: Node | None
    last: Node


class Index(Node):
    """An index or a call, which look alike. `opening` is the offset of the bracket."""

    target: Node
    bracket: str
    opening: int
    arguments: tuple[Node, ...]


class Field(Node):
    """`s.name`, or `s.(expression)`."""

    target: Node
    name: str | Node


class Matrix(Node):
    """Rows in square brackets, or in braces for a cell array."""

    bracket: str
    rows: tuple[tuple[Node, ...], ...]


class Handle(Node):
    name: str


class Anonymous(Node):
    parameters: tuple[Node, ...]
    body: Node


class Assignment(Node):
    """It is an expression, as in Octave. The target of `[a, b] = ...` is a Matrix."""

    operator: str
    target: Node
    value: Node


class Evaluation(Node):
    """A statement that is one expression. It is `quiet` if a semicolon follows it."""

    expression: Node
    quiet: bool


class Command(Node):
    """A call without brackets, as in `hold on`."""

    name: Name
    words: tuple[Text, ...]


class Jump(Node):
    """`break`, `continue` or `return`."""

    keyword: str


class Declaration(Node):
    """`global` or `persistent`, with a Name or an Assignment for each variable."""

    keyword: str
    entries: tuple[Node, ...]


class Property(Node):
    """One line of an `arguments`, `properties`, `events` or `enumeration` block."""

    target: Node
    sizes: tuple[Node, ...]
    type: str
    validators: Node | None
    default: Node | None


class Clause(Node):
    """A keyword with what follows it. The header of `for` is an Assignment, and that of `catch` the error's Name."""

    keyword: str
    header: Node | None
    header_end: int
    body: tuple[Node, ...]


class Block(Node):
    """A statement with a body, such as `if` with its `elseif` and `else`, or `do` with its `until`."""

    clauses: tuple[Clause, ...]

    @property
    def keyword(self) -> str:
        return self.clauses[0].keyword


class Function(Node):
    """A parameter is a Name, a Mark, or an Assignment of its default."""

    name: str
    outputs: tuple[Node, ...]
    parameters: tuple[Node, ...]
    header_end: int
    body: tuple[Node, ...]
    is_closed: bool  # by an `end` of its own


class Broken(Node):
    """Text that is no statement. It is staged as it stands, for Octave to report."""


class Comment(NamedTuple):
    start: int
    end: int
    text: str


class File(NamedTuple):
    body: tuple[Node, ...]
    comments: tuple[Comment, ...]


def children(node: Node) -> Iterator[Node]:
    """Yield the nodes directly inside one, in the order of the text."""
    for value in vars(node).values():
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            for entry in value:
                yield from entry if isinstance(entry, tuple) else (entry,)


def descendants(*nodes: Node | None) -> Iterator[Node]:
    """Yield each node, and then all that is inside it."""
    pending = [node for node in reversed(nodes) if node]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, Name | Number | Text):
            pending.extend(reversed(list(children(node))))


def names_in(*nodes: Node | None) -> set[str]:
    return {node.name for node in descendants(*nodes) if isinstance(node, Name)}


def name_of(node: Node | None) -> str:
    """Return the name that a node is, with its dots if it is like `package.name`, or else an empty name."""
    if isinstance(node, Field) and isinstance(node.name, str) and (owner := name_of(node.target)):
        return f"{owner}.{node.name}"
    return node.name if isinstance(node, Name) else ""


def callee(node: Node | None) -> str:
    """Return `f` for `f(x)` and for the command `f x`, or else an empty name."""
    if isinstance(node, Command):
        return node.name.name
    return name_of(node.target) if isinstance(node, Index) and node.bracket == "(" else ""


def arguments_of(node: Node) -> tuple[Node, ...]:
    return node.words if isinstance(node, Command) else node.arguments if isinstance(node, Index) else ()


def root(node: Node) -> Node:
    """Return what stands under a chain of indices and fields: `s` of `s.a(2).b`."""
    while isinstance(node, Index | Field):
        node = node.target
    return node


def bare(node: Node) -> Node:
    """Return a node without the parentheses around it."""
    while isinstance(node, Parenthesised):
        node = node.inner
    return node


def elements(matrix: Matrix) -> list[Node]:
    return [element for row in matrix.rows for element in row]


def targets_of(target: Node) -> list[Node]:
    """Return each thing that the left side of an assignment sets. In `[~ i]`, the two are read as one."""
    found: Iterable[Node] = elements(target) if isinstance(target, Matrix) else [target]
    return [
        part
        for each in found
        for part in ((Mark(each.start, each.start + 1, "~"), each.operand) if isinstance(each, Prefix) else (each,))
    ]
