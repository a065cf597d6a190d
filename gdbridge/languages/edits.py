"""Ways to find the edits that a repair might make in a piece of source."""

import ast
import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from gdbridge.languages.outline import Edit, Source
from gdbridge.languages.python.parse import last_name, module_of

Finder: TypeAlias = Callable[[Source], Iterator[Edit]]
Text: TypeAlias = Callable[[ast.AST], str]


def pattern(regex: str, *replacements: str) -> Finder:
    """Return a finder of each match outside a comment, with each replacement."""

    def find(source: Source) -> Iterator[Edit]:
        comment = "[%#]" if source.language == "octave" else "#"
        for match in re.finditer(regex, source.text):
            if not re.search(comment, source.text[source.text.rfind("\n", 0, match.start()) + 1 : match.start()]):
                yield from (Edit(*match.span(), match.expand(text)) for text in replacements)

    return find


def nodes(rewrite: Callable[[ast.AST, Text], list[str]]) -> Finder:
    """Return a finder that rewrites Python syntax.

    `rewrite` gets a node and a function that gives any node's text, and returns the texts to try in its place.
    """

    def find(source: Source) -> Iterator[Edit]:
        lines = source.text.split("\n")

        def offset(line: int, column: int) -> int:
            return source.line_starts[line - 1] + len(lines[line - 1].encode()[:column].decode(errors="ignore"))

        def span(node: ast.AST) -> tuple[int, int]:
            at = vars(node)
            return offset(at["lineno"], at["col_offset"]), offset(at["end_lineno"], at["end_col_offset"])

        for node in ast.walk(module_of(source)):
            for text in rewrite(node, lambda inner: source.text[slice(*span(inner))]):
                yield Edit(*span(node), text)

    return find


def keyword(functions: str, name: str, value: str) -> Finder:
    """Return a finder that adds an argument to the calls that lack it."""

    def rewrite(node: ast.AST, text: Text) -> list[str]:
        if not isinstance(node, ast.Call) or last_name(node) not in functions.split():
            return []
        added = f"{text(node)[:-1].rstrip().rstrip(',')}{', ' * bool(node.args or node.keywords)}{name}={value})"
        return [added] * all(given.arg != name for given in node.keywords)

    return nodes(rewrite)


def either(*finders: Finder) -> Finder:
    return lambda source: (edit for find in finders for edit in find(source))
