"""Finding where code means MATLAB's strings by its double quotes, and rewriting those places for Octave.

One string stays a row of characters, and an array of them becomes a cell array. Octave reads `"a" + 1` and
`["a", "b"]` too, as arithmetic and as one text, so they are rewritten only where that reading makes no sense.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.lexer import CLOSERS, KEYWORDS, Lexer
from gdbridge.languages.octave.parse import PRINTERS, statements_of
from gdbridge.languages.outline import Edit, Routine

_OCTAVE_WORDS = {*(CLOSERS - {"end"}), "unwind_protect", "until", "printf", "puts", "fputs", "fdisp", "pkg"}
_OCTAVE_OPERATORS = {"!", "!=", "++", "**", "+=", "-=", "*=", "/="}
_MAKE_STRINGS = {"string", "strings", "compose", "join"}
_KEEP_STRINGS = {"sprintf", "append", "upper", "lower", "strip", "strtrim", "strrep", "replace", "pad", "strcat"}
_KEEP_STRINGS |= {"extractBefore", "extractAfter", "split", "strsplit", "strjoin", "repmat", "sort", "unique"}
_MAKE_ARRAYS = {"string", "strings", "compose", "split", "strsplit"}
_TAKE_ARRAYS = {"join", "strjoin", "strlength", "contains", "matches", "count", "string", "append", "pad", "cellstr"}
_TAKE_ARRAYS |= {"mustBeMember", "mustBeA", "validatestring", "startsWith", "endsWith", "compose"}
_TAKE_TEXT = {"disp", "display", "error", "warning", "title", "xlabel", "ylabel", "zlabel", "legend", "text", "input"}
_TAKE_CODES = {"char", "double", "mod", "sum", "nnz", "find", "all", "mean", "cumsum", "diff", "bitxor"}
_TEX = "alpha|approx|bar|beta|bf|frac|nabla|nu|rho|rightarrow|rm|tau|text|theta|tilde|times|varphi|vec|xi"
_NOT_AN_ESCAPE = re.compile(rf"""(?:[^\\]|\\.)*?\\(?:(?:{_TEX})(?![a-z])|[^abfnrtvx0-7\\"'\n]|"$)""", re.S)


@lru_cache(maxsize=256)
def is_octave_only(text: str) -> bool:
    """Return whether a file has syntax or functions that MATLAB lacks, and so means Octave's rules throughout."""
    file, lexer = parse(text), Lexer(text)
    for node in s.descendants(*file.body):
        words = {getattr(node, "operator", ""), s.name_of(node) if isinstance(node, s.Name) else ""}
        if isinstance(node, s.Block | s.Function):
            words.update(word for word in CLOSERS if text.endswith(word, node.start, node.end))
        if isinstance(node, s.Clause) and node.keyword in KEYWORDS:
            words.add(lexer.token(node.start).text)
        if not words.isdisjoint(_OCTAVE_WORDS | _OCTAVE_OPERATORS):
            return True
    return any(comment.text.startswith("#") for comment in file.comments)


def _is_quoted(node: s.Node) -> bool:
    return isinstance(node, s.Text) and node.quote == '"'


class Strings:
    """Knows which expressions of one routine are MATLAB's strings."""

    def __init__(self, routine: Routine, defined: frozenset[str]) -> None:
        self.routine, self.text, self.own = routine, routine.source.text, defined | routine.variables
        may_have = '"' in self.text or "string" in self.text or not routine.mentions.isdisjoint(_MAKE_STRINGS)
        self.nodes = list(s.descendants(*statements_of(routine))) if may_have else []
        self.reads_quotes = may_have and not is_octave_only(self.text)
        self.parents = {child: node for node in self.nodes for child in s.children(node)}
        self.words: dict[str, str] = {}  # the variables that hold a literal, each with its text
        self.names: set[str] = set()  # the variables that hold strings
        self.arrays: set[str] = set()  # those of them that may hold several
        self.sure: set[str] = set()  # those of them that Octave has no way to make
        self._find_variables(excluded=set())
        if mixed := self.names & self._given_other_values():
            self._find_variables(excluded=mixed)

    def _given_other_values(self) -> set[str]:
        """Return the variables that are somewhere set to what is neither a string nor empty."""
        return {
            s.name_of(target)
            for node in self.nodes
            if isinstance(node, s.Assignment) and not self.is_string(node.value)
            if self._source(node.value) not in ("[]", "''")
            for target in s.targets_of(node.target)
        }

    def _find_variables(self, excluded: set[str]) -> None:
        self.words, self.names, self.arrays, self.sure = {}, set(), set(), set()
        for node in self.nodes:
            if s.name_of(getattr(node, "target", None)) in excluded and not isinstance(node, s.Property):
                continue
            if isinstance(node, s.Property) and node.type == "string":
                self.sure.add(s.name_of(node.target))
                self._note(s.name_of(node.target), is_array=[self._source(n) for n in node.sizes] != ["1", "1"])
            elif isinstance(node, s.Assignment) and (name := s.name_of(node.target)) and self.is_string(node.value):
                self._note(name, self.is_array(node.value) and not self._is_loop_header(node))
                self.sure |= {name} if self._is_sure(node.value) else set()
                if isinstance(node.value, s.Text):
                    self.words[name] = node.value.value

    def _note(self, name: str, is_array: bool) -> None:
        self.names.add(name)
        self.arrays |= {name} if is_array else set()

    def _source(self, node: s.Node) -> str:
        return self.text[node.start : node.end]

    def _is_loop_header(self, node: s.Node | None) -> bool:
        clause = self.parents.get(node) if isinstance(node, s.Assignment) else None
        return isinstance(clause, s.Clause) and clause.keyword in ("for", "parfor")

    def _function(self, node: s.Node | None) -> str:
        """Return the function that a node calls, or an empty name if it is the user's own or is no call."""
        return "" if s.callee(node) in self.own else s.callee(node)

    def is_string(self, node: s.Node) -> bool:
        node = s.bare(node)
        if isinstance(node, s.Matrix):
            return self._is_list(node)
        if isinstance(node, s.Postfix):
            return self.is_array(node.operand)
        if self._function(node) in _KEEP_STRINGS:
            return any(map(self.is_string, s.arguments_of(node)[:1]))
        return (
            (_is_quoted(node) and self.reads_quotes)
            or s.name_of(node) in self.names
            or s.callee(node) in self.arrays
            or self._function(node) in _MAKE_STRINGS
            or bool(self.joined(node))
        )

    def is_array(self, node: s.Node) -> bool:
        """Return whether an expression may be several strings, and so a cell array."""
        node = s.bare(node)
        if not self.is_string(node):
            return False
        if isinstance(node, s.Matrix) or s.name_of(node) in self.arrays or self._function(node) in _MAKE_ARRAYS:
            return True
        has_range = any(isinstance(s.bare(each), s.Range | s.Matrix) for each in self.joined(node))
        is_whole = self._function(node) in ("join", "strjoin", "sprintf")
        return has_range or (not is_whole and any(map(self.is_array, self.joined(node) or s.children(node))))

    def joined(self, node: s.Node) -> list[s.Node]:
        """Return the operands of a chain of + that joins strings, or none. Numbers before any string are added."""
        chain: list[s.Binary] = []
        first = node
        while isinstance(first, s.Binary) and first.operator == "+" and self.nodes:
            chain.insert(0, first)
            first = first.left
        operands = [first, *(link.right for link in chain)]
        places = [place for place, operand in enumerate(operands) if chain and self.is_string(operand)]
        if not places or (len(places) == 1 and self._means_codes(node, operands[places[0]])):
            return []
        return [chain[places[0] - 2], *operands[places[0] :]] if places[0] > 1 else operands

    def _means_codes(self, node: s.Node, string: s.Node) -> bool:
        """Return whether a sum or comparison with one string is Octave's arithmetic on its characters."""
        word = string.value if isinstance(string, s.Text) else self.words.get(s.name_of(string))
        user = self.parents.get(node)
        while isinstance(user, s.Parenthesised):
            user = self.parents.get(user)
        if word is None or s.name_of(string) in self.sure:
            return False
        is_operand = isinstance(user, s.Binary) and user.operator in ("-", "*", ".*", "/", "./")
        if is_operand or s.callee(user) in self.routine.variables:
            return True
        if getattr(node, "operator", "") != "+":
            return len(word) == 1 or self._function(user) in _TAKE_CODES
        is_word = word[:1].isalnum() and word[-1:].isalnum()
        return (is_word and self._function(user) not in _TAKE_TEXT) or self._function(user) in _TAKE_CODES - {"char"}

    def _is_list(self, matrix: s.Matrix) -> bool:
        """Return whether square brackets list strings, where Octave would join them into one text."""
        elements = s.elements(matrix)
        if matrix.bracket != "[" or not any(map(self.is_string, elements)):
            return False
        if any(self.joined(e) or self.is_array(e) or s.callee(e) == "string" for e in elements):
            return self._function(self.parents.get(matrix)) not in PRINTERS
        if not all(map(self.is_string, elements)):
            return False
        user = self.parents.get(matrix)
        name = s.name_of(user.target) if isinstance(user, s.Assignment) and not self._is_loop_header(user) else ""
        uses = [node for node in self.nodes if s.name_of(node) == name] if name else [matrix]
        are_words = all(isinstance(e, s.Text) and e.value == e.value.strip() and len(e.value) > 1 for e in elements)
        return any(self._takes_list(use, are_words) for use in uses)

    def _takes_list(self, node: s.Node, are_words: bool) -> bool:
        """Return whether the use of a node shows that it lists strings. Indexing shows that only of whole words."""
        user = self.parents.get(node)
        if self._function(user) in _TAKE_ARRAYS or isinstance(user, s.Property):
            return True
        is_indexed = isinstance(user, s.Index) and user.target is node and len(user.arguments) == 1
        is_operand = isinstance(user, s.Binary) and user.operator in ("+", "==", "~=")
        is_listed = self._function(user) in ("legend", "ismember", "strcmp", "strcmpi", "numel", "length")
        return are_words and (is_indexed or is_operand or is_listed or self._is_loop_header(user))

    def outermost_join(self, node: s.Node) -> list[s.Node]:
        """Return the operands of a join, unless it is the start of a longer one."""
        user = self.parents.get(node)
        is_start = isinstance(user, s.Binary) and user.operator == "+" and user.left is node
        return [] if is_start else self.joined(node)

    def edits(self, join_sites: Mapping[tuple[int, int], int]) -> Iterator[Edit]:
        """Yield the edits, outermost first. A join whose offsets are in `join_sites` is logged under that number."""
        for node in self.nodes:
            user = self.parents.get(node)
            if isinstance(node, s.Matrix) and self._is_list(node):
                yield from (edit for element in s.elements(node) for edit in _wrapped(element, "gdbridge_strings("))
            if operands := self.outermost_join(node):
                site = join_sites.get((node.start, node.end))
                opening = "gdbridge_join(" if site is None else f"gdbridge_print({site}, @gdbridge_join, "
                yield from self._as_call(node, opening, operands)
            elif isinstance(node, s.Binary) and node.operator in ("==", "~="):
                strings = [side for side in (node.left, node.right) if self.is_string(side)]
                are_codes = any(self._means_codes(node, side) for side in strings)
                if any(map(self._is_sure, strings)) or (strings and not are_codes):
                    opening = "~" * (node.operator == "~=") + "gdbridge_equal("
                    yield from self._as_call(node, opening, [node.left, node.right])
            elif s.callee(node) in self.arrays and not self._is_target(node):
                yield from _wrapped(node, "gdbridge_string(")
            elif isinstance(node, s.Assignment) and self._is_loop_header(node) and self.is_array(node.value):
                assert isinstance(user, s.Clause)
                name = self._source(node.target)
                yield Edit(user.header_end, user.header_end, f", {name} = gdbridge_string({name}); ")
            elif self._function(node) == "double" and [self._is_sure(a) for a in s.arguments_of(node)] == [True]:
                yield Edit(node.start, node.start + len("double"), "str2double")
            elif _is_quoted(node) and self.reads_quotes and _NOT_AN_ESCAPE.match(written := self._source(node)):
                yield Edit(node.start, node.end, "'" + written[1:-1].replace('""', '"').replace("'", "''") + "'")
            # An array that is indexed or walked through must be a cell array, even if it holds one string.
            is_walked = isinstance(user, s.Assignment) and user.value is node and self._is_loop_header(user)
            is_indexed = isinstance(user, s.Index) and user.target is node and "end" not in self._source(user)
            if isinstance(node, s.Name) and node.name in self.arrays and (is_walked or is_indexed):
                yield from () if user and self._is_target(user) else _wrapped(node, "gdbridge_strings(")

    def _is_sure(self, node: s.Node) -> bool:
        """Return whether an expression is a string that Octave has no way to make."""
        is_named = (s.callee(node) or s.name_of(node)) in self.sure
        return is_named or self._function(node) == "string" or self.is_array(node) or bool(self.joined(node))

    def _is_target(self, node: s.Node) -> bool:
        user = self.parents.get(node)
        user = self.parents.get(user) if isinstance(user, s.Matrix) else user
        return isinstance(user, s.Assignment) and node in s.targets_of(user.target)

    def _as_call(self, node: s.Node, opening: str, operands: list[s.Node]) -> Iterator[Edit]:
        """Yield the edits that turn operators into the commas of a call."""
        yield from _wrapped(node, opening)
        for operand in operands[:-1]:
            yield operator_edit(self.text, operand, ",")


def _wrapped(node: s.Node, opening: str) -> tuple[Edit, Edit]:
    return Edit(node.start, node.start, opening), Edit(node.end, node.end, ")")


def operator_edit(text: str, operand: s.Node, replacement: str) -> Edit:
    """Return the edit that replaces the operator after an operand."""
    lexer = Lexer(text)
    token = lexer.token(operand.end)
    while token.text == "\n":
        token = lexer.token(token.end)
    return Edit(token.start, token.end, replacement)


@lru_cache(maxsize=1024)
def strings_of(routine: Routine, defined: frozenset[str]) -> Strings:
    """Return what is known of a routine's strings. The functions in `defined` are the user's own."""
    return Strings(routine, defined)
