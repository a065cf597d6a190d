"""Syntax in one form for both languages, so that one matcher serves them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Role: TypeAlias = Literal["value", "target", "index", "loop"]
"""A term is assigned to, is an index of a variable, is what a loop runs through, or is any other value."""


@dataclass(frozen=True, eq=False)
class Term:
    """An expression or a statement.

    Its `kind` is "name", "number", "text", "call", "assignment", "condition", or one of the language's own.
    """

    kind: str
    label: str  # a name without its module, an attribute, a literal's value, or an operator
    start: int
    end: int
    text: str  # as written, with any parentheses around it, which the offsets leave out
    parts: tuple["Term", ...] = ()  # a call's are its function and then its arguments
    keywords: Mapping[str, "Term"] = field(default_factory=dict)
    role: Role = "value"
    needs_parentheses: bool = False  # before it can be an operand

    def walk(self) -> Iterator["Term"]:
        """Yield the term, and then all that is inside it."""
        pending = [self]
        while pending:
            yield (term := pending.pop())
            pending.extend(reversed([*term.parts, *term.keywords.values()]))
