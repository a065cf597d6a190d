"""Splitting Octave source into statements. Syntax errors are tolerated, and left for Octave to report."""

import re
from typing import NamedTuple

HEADERS = {"for", "parfor", "while", "if", "elseif", "switch", "case", "until"}
CLOSERS = {
    *("end", "endfor", "endparfor", "endwhile", "endif", "endswitch", "endfunction", "end_try_catch"),
    "end_unwind_protect",
}
BARE = {"else", "otherwise", "do", "try", "catch", "unwind_protect", "unwind_protect_cleanup"} | CLOSERS
KEYWORDS = HEADERS | BARE | {"function", "break", "continue", "return", "global", "persistent"}

_TOKEN = re.compile(
    r"""(?P<space>[ \t\f]+|(?:\.\.\.[^\n]*|\\[ \t]*)\n)
      |(?P<comment>[%\#][^\n]*)
      |(?P<number>(?:\d[\d_]*(?:\.(?![*/\\^']|\.\.)\d*)?|\.\d+)(?:[eEdD][-+]?\d+)?[ijIJ]?)
      |(?P<name>[A-Za-z_]\w*)
      |(?P<string>"(?:[^"\\\n]|\\[\s\S]|"")*")
      |(?P<operator>\.?(?:\*\*|[*/\\^])=?|\.'|\+\+|--|&&|\|\||[-+=~!<>|&]=|[\s\S])""",
    re.VERBOSE,
)
_QUOTED = re.compile(r"'(?:[^'\n]|'')*'")
_COMMAND_WORDS = re.compile(r"""[ \t]+(?=[A-Za-z_'"]|-[A-Za-z]|\.\.?/)(?:'[^'\n]*'|"[^"\n]*"|[^\n,;%#])*""")
_ARGUMENT_BLOCK = re.compile(r"^[ \t]*arguments[ \t]*(?:\(\w+\))?[ \t]*$.*?^[ \t]*end\b", re.MULTILINE | re.DOTALL)
_BLOCK_MARK = re.compile(r"^[ \t]*[%#]([{}])[ \t]*$", re.MULTILINE)


class Token(NamedTuple):
    kind: str  # name, field, keyword, number, string, operator, or words after a command
    text: str
    start: int
    end: int

    @property
    def ends_operand(self) -> bool:
        """Whether an operand can end with this token, so that a quote right after it is a transpose."""
        return self.kind in ("name", "field", "number", "string") or self.text in (")", "]", "}", "'", ".'")


class Line(NamedTuple):
    """One statement. `quiet` is true if a semicolon ends it."""

    tokens: list[Token]
    quiet: bool

    @property
    def keyword(self) -> str:
        """The keyword that starts the statement, or ""."""
        return self.tokens[0].text if self.tokens[0].kind == "keyword" else ""


def statements(source: str) -> list[Line]:
    """Return the statements of Octave source as tokens, without comments and spaces."""
    text = without_argument_blocks(_without_block_comments(source))
    lines: list[Line] = []
    tokens: list[Token] = []
    brackets: list[str] = []

    def finish(quiet: bool = False) -> None:
        if tokens:
            lines.append(Line(tokens.copy(), quiet))
            tokens.clear()

    position = 0
    while position < len(text):
        token = _next_token(text, position, tokens[-1] if tokens else None, brackets)
        position = token.end
        if token.kind in ("space", "comment"):
            continue
        if token.kind == "keyword":
            brackets.clear()
            finish()
        elif not brackets and token.text in (",", ";", "\n"):
            finish(token.text == ";")
            continue
        elif not brackets and _starts_body(tokens, token):
            finish()
        tokens.append(token)
        if token.kind == "keyword" and token.text in BARE:
            finish()
        elif token.text in ("(", "[", "{"):
            brackets.append(token.text)
        elif token.text in (")", "]", "}") and brackets:
            brackets.pop()
        elif len(tokens) == 1 and token.kind == "name":
            words = _COMMAND_WORDS.match(text, position)
            if words and words.group().strip() and words.group().split()[0] not in KEYWORDS:
                tokens.append(Token("words", words.group(), position, words.end()))
                position = words.end()
    finish()
    return lines


def _next_token(text: str, position: int, previous: Token | None, brackets: list[str]) -> Token:
    if text[position] == "'":
        apart = previous is not None and previous.end < position and brackets[-1:] in (["["], ["{"])
        if (previous is None or apart or not previous.ends_operand) and (quoted := _QUOTED.match(text, position)):
            return Token("string", quoted.group(), position, quoted.end())
    match = _TOKEN.match(text, position)
    assert match and match.lastgroup
    kind, word = match.lastgroup, match.group()
    if kind == "name" and previous and previous.text == "." and previous.end == position:
        kind = "field"
    elif kind == "name" and word in KEYWORDS and not (word == "end" and brackets):
        kind = "keyword"
    return Token(kind, word, position, match.end())


def _starts_body(tokens: list[Token], token: Token) -> bool:
    """Return whether the token starts a body that follows its header with no comma, as in `for k = 1:n x += k; end`."""
    if len(tokens) < 2 or tokens[0].text not in HEADERS | {"function"} or not tokens[-1].ends_operand:
        return False
    return token.kind == "name" or token.text == "["


def _without_block_comments(text: str) -> str:
    depth = start = 0
    for mark in _BLOCK_MARK.finditer(text):
        if mark[1] == "{":
            start = start if depth else mark.start()
            depth += 1
        elif depth and not (depth := depth - 1):
            text = text[:start] + blank(text[start : mark.end()]) + text[mark.end() :]
    return text


def without_argument_blocks(text: str) -> str:
    """Return the text with MATLAB's `arguments` blocks blanked. They only validate, and Octave does not run them."""
    return _ARGUMENT_BLOCK.sub(lambda block: blank(block.group()), text)


def blank(text: str) -> str:
    """Return the text with spaces in place of all but its newlines, so that offsets and line numbers are kept."""
    return re.sub(r"[^\n]", " ", text)
