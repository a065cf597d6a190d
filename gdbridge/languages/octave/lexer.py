"""Cutting Octave source into tokens, one at a time.

What a quote means depends on whether an operand or an operator is due, which only the grammar knows. So `'` comes out
as an operator, and the grammar asks for `string` where it starts one.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gdbridge.languages.octave.syntax import Comment, Text

CLOSERS = {
    *("end", "endfor", "endparfor", "endwhile", "endif", "endswitch", "endfunction", "end_try_catch"),
    *("end_unwind_protect", "endclassdef", "endmethods", "endproperties", "endevents", "endenumeration"),
    *("endarguments", "endspmd"),
}
# Each keyword that opens a block, with those that go on with it.
BLOCKS = {
    **dict.fromkeys(("for", "parfor", "while", "spmd", "classdef"), ()),
    "if": ("elseif", "else"),
    "switch": ("case", "otherwise"),
    "do": ("until",),
    "try": ("catch",),
    "unwind_protect": ("unwind_protect_cleanup",),
}
CONTINUERS = {word for words in BLOCKS.values() for word in words}
KEYWORDS = {*BLOCKS, *CONTINUERS, *CLOSERS, "function", "break", "continue", "return", "global", "persistent"}

_OPERATOR = r"\.?(?:\*\*|[*/\\^])=?|\.'|\+\+|--|&&|\|\||[-+=~!<>|&]=|[^\w\s]"
_TOKEN = re.compile(
    rf"""(?:[ \t\f\r]|\.\.\.[^\n]*(?:\n[ \t]*[%\#][^\n]*)*\n?|\\[ \t]*\n)*
    (?: (?P<comment>[%\#][^\n]*)
      | (?P<number>0[xX][\da-fA-F_]+(?:[su]\d+)?|0[bB][01_]+(?:[su]\d+)?
          |(?:\d[\d_]*(?:\.(?![*/\\^']|\.\.)[\d_]*)?|\.\d[\d_]*)(?:[eEdD][-+]?\d+)?[ijIJ]?)
      | (?P<name>[A-Za-z_][A-Za-z_0-9]*)
      | (?P<operator>{_OPERATOR}|[\s\S])
      | (?P<end>\Z))""",
    re.VERBOSE,
)
_QUOTED = r"""'(?:[^'\n]|'')*'|"(?:[^"\\\n]|\\[\s\S]|"")*\""""
_STRING = re.compile(_QUOTED + r'|"[^"\n]*"')  # the last is MATLAB's, where a backslash escapes nothing
_ESCAPE = re.compile(r'""|\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|([\s\S]))')
_ESCAPES = dict(zip("abfnrtv\n", [*"\a\b\f\n\r\t\v", ""], strict=True))
_BLOCK_MARK = re.compile(r"^[ \t]*[%#]([{}])[ \t]*$", re.MULTILINE)
# After a name and a space, these make a command: a word, or an operator that touches what follows it.
_COMMAND = re.compile(
    rf"""[ \t]+(?:[\w'"@]|(?![=(,;%#{{\[\n]|\.\.\.|(?:[-+*/\\^|&]|\.[*/^])=)(?>{_OPERATOR})[^\s,;])"""
)
_WORD = re.compile(rf"(?:[ \t]|\.\.\.[^\n]*\n)*((?:{_QUOTED}|\([^)\n]*\)|\[[^\]\n]*\]|(?!\.\.\.)[^\s,;%#])+)")
_NEVER_COMMANDS = {"e", "pi", "I", "i", "Inf", "inf", "J", "j", "NaN", "nan"}


class Token(NamedTuple):
    kind: str  # name, keyword, number, operator or end
    text: str
    start: int
    end: int


class Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.comments: dict[int, Comment] = {}

    def token(self, at: int) -> Token:
        """Return the first token from an offset on, and keep the comments before it."""
        while (match := _TOKEN.match(self.text, at)) and match.lastgroup == "comment":
            start, at = match.span("comment")
            at = self._block_comment_end(start) or at
            self.comments[start] = Comment(start, at, self.text[start:at])
        assert match and match.lastgroup
        word = match[match.lastgroup]
        return Token("keyword" if word in KEYWORDS else match.lastgroup, word, *match.span(match.lastgroup))

    def _block_comment_end(self, start: int) -> int | None:
        line = self.text.rfind("\n", 0, start) + 1 if self.text.startswith("{", start + 1) else None
        if line is None or not _BLOCK_MARK.match(self.text, line):
            return None
        depth = 0
        for mark in _BLOCK_MARK.finditer(self.text, line):
            depth += 1 if mark[1] == "{" else -1
            if not depth:
                return mark.end()
        return len(self.text)

    def string(self, at: int) -> Text | None:
        """Return the string that starts at an offset, or None if it is not closed."""
        match = _STRING.match(self.text, at)
        return Text(at, match.end(), _unquoted(match[0]), match[0][0]) if match else None

    def command_words(self, name: Token) -> Iterator[Text]:
        """Yield the words after the name that starts a statement, if that is a command."""
        if name.text in _NEVER_COMMANDS or not _COMMAND.match(self.text, name.end):
            return
        at = name.end
        while (word := _WORD.match(self.text, at)) and not (at == name.end and word[1] in CLOSERS | CONTINUERS):
            at = word.end()
            yield Text(word.start(1), at, re.sub(_QUOTED, lambda quoted: _unquoted(quoted[0]), word[1]), "")


def _unquoted(quoted: str) -> str:
    def meant(escape: re.Match[str]) -> str:
        if escape[1] or escape[2]:
            return chr(int(escape[1], 8) if escape[1] else int(escape[2], 16))
        return _ESCAPES.get(escape[3], escape[3] or '"')

    return quoted[1:-1].replace("''", "'") if quoted[0] == "'" else _ESCAPE.sub(meant, quoted[1:-1])


def blank(text: str) -> str:
    """Return the text with spaces in place of all but its newlines, so that offsets and line numbers are kept."""
    return re.sub(r"[^\n]", " ", text)
