"""Finding edits by syntax patterns. docs/causes.md describes how patterns and their replacements are written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from gdbridge.languages.octave import terms as octave_terms
from gdbridge.languages.outline import Edit, Language, Source
from gdbridge.languages.python import terms as python_terms
from gdbridge.languages.terms import Role, Term

_HOLE = "placeholder_"  # stands for $ while a pattern is parsed
_REST = "args"
_TESTS = {"isnan", "isinf", "isfinite", "isin", "isclose", "logical_and", "logical_or", "logical_not", "logical_xor"}
_LOGICAL = {"BitAnd", "BitOr", "BitXor", "Invert"}


@dataclass(frozen=True)
class Rules:
    """Patterns with their replacements, and the conditions that a match must meet."""

    edits: Sequence[Sequence[str]]  # each is a pattern, and then the replacements to try
    where: Mapping[str, str] = field(default_factory=dict)  # a placeholder is one of these words
    unless: Mapping[str, str] = field(default_factory=dict)  # or is none of these
    lacks: str = ""  # a keyword argument that the call must not have
    operators: Sequence[str] = ("",)  # each in turn stands for $op
    roles: Sequence[Role] = ("value", "index", "loop")
    through_names: bool = False  # inside a match, a variable that is assigned once matches as its value does

    def find(self, source: Source) -> Iterator[Edit]:
        """Yield each replacement of each match, in the order of the text."""
        rules = [[text.replace("$op", op) for text in rule] for rule in self.edits for op in self.operators]
        patterns = [(_pattern(pattern, source.language), templates) for pattern, *templates in rules]
        file = _file(source)
        known = file.values if self.through_names else {}
        for term in (term for term in file.terms if term.role in self.roles and self.lacks not in term.keywords):
            for pattern, templates in patterns:
                match = _Match(known)
                if (
                    pattern.kind in (term.kind, "name")
                    and match.fits(pattern, term)
                    and self._allows(match.bound, file)
                ):
                    whole = source.text[term.start : term.end]
                    yield from (Edit(term.start, term.end, match.filled(each, whole)) for each in templates)

    def _allows(self, bound: Mapping[str, Term], file: "_File") -> bool:
        return all(
            any(file.is_a(bound[name], word) for word in words.split()) == wanted
            for wanted, conditions in ((True, self.where), (False, self.unless))
            for name, words in conditions.items()
            if name in bound
        )


@dataclass(frozen=True)
class _File:
    terms: list[Term]
    values: dict[str, list[Term]]  # all that is assigned to each variable

    def is_a(self, term: Term, word: str) -> bool:
        """Return whether a term has this name or value, or is of a kind such as <number>."""
        if word == "<mask>":
            return self._is_mask(term, frozenset())
        if word == "<parameter>":
            return term.kind == "name" and any(t.kind == "arg" and t.label == term.label for t in self.terms)
        return word in (term.label, f"<{term.kind}>")

    def _is_mask(self, term: Term, seen: frozenset[str]) -> bool:
        if term.kind == "name":
            values = () if term.label in seen else self.values.get(term.label, ())
            return any(self._is_mask(value, seen | {term.label}) for value in values)
        if term.kind == "call":
            given = [*term.parts[1:], *term.keywords.values()]
            return term.parts[0].label in _TESTS or any(part.label in ("bool", "bool_") for part in given)
        return term.kind == "condition" or term.label in _LOGICAL


@dataclass
class _Match:
    """What the placeholders of one pattern stand for."""

    known: Mapping[str, list[Term]]
    bound: dict[str, Term] = field(default_factory=dict)
    rest: list[str] = field(default_factory=list)

    def fits(self, pattern: Term, term: Term) -> bool:
        if name := _placeholder(pattern):
            return _same(self.bound.setdefault(name, term), term)
        if term.kind == "name" and pattern.parts and len(values := self.known.get(term.label, [])) == 1:
            term = values[0]
        if (pattern.kind, pattern.label) != (term.kind, term.label) or pattern.keywords.keys() - term.keywords.keys():
            return False
        parts, others = pattern.parts, [name for name in term.keywords if name not in pattern.keywords]
        if parts and _placeholder(parts[-1]) == _REST and len(term.parts) >= len(parts) - 1:
            parts = parts[:-1]
            self.rest = [part.text for part in term.parts[len(parts) :]]
            self.rest += [f"{name}={term.keywords[name].text}" for name in others]
        elif others or len(parts) != len(term.parts):
            return False
        return all(map(self.fits, parts, term.parts)) and all(
            self.fits(value, term.keywords[name]) for name, value in pattern.keywords.items()
        )

    def filled(self, template: str, whole: str) -> str:
        """Return a replacement with its placeholders filled in."""
        texts = {"0": whole, _REST: ", ".join(self.rest)} | {name: term.text for name, term in self.bound.items()}
        texts |= {f"({n})": f"({t.text})" if t.needs_parentheses else t.text for n, t in self.bound.items()}
        if not self.rest:
            template = re.sub(rf", \${_REST}|\${_REST}, ", "", template)
        return re.sub(r"\$(\w+|\(\w+\))", lambda found: texts[found[1]], template)


def _placeholder(pattern: Term) -> str:
    return pattern.label.removeprefix(_HOLE) if pattern.kind == "name" and pattern.label.startswith(_HOLE) else ""


def _same(one: Term, other: Term) -> bool:
    return one is other or [(t.kind, t.label) for t in one.walk()] == [(t.kind, t.label) for t in other.walk()]


def _statements(source: Source) -> list[Term]:
    try:
        return octave_terms.terms(source.text) if source.language == "octave" else python_terms.terms(source)
    except RecursionError:  # code that is nested this deeply gets no repairs
        return []


@cache
def _pattern(text: str, language: Language) -> Term:
    (term,) = _statements(Source(Path("pattern"), text.replace("$", _HOLE), language))
    return term


@lru_cache(maxsize=32)
def _file(source: Source) -> _File:
    file = _File([term for statement in _statements(source) for term in statement.walk()], {})
    for term in file.terms:
        if term.kind == "assignment" and term.parts[0].kind == "name":
            file.values.setdefault(term.parts[0].label, []).append(term.parts[-1])
    return file
