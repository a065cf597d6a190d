"""The comments that tie notes to a case: `<!-- gdbridge: EXERCISE CASE name=value -->` or `% gdbridge: ...`."""

import re
from dataclasses import dataclass
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.notes.document import Span
from gdbridge.notes.examples import CaseSelection

_HTML_COMMENT = r"<!--(?P<html>(?s:.*?))(?:-->|\Z)"
_INLINE_CODE = r"(?<!`)(?P<ticks>`{1,3})[^`\n]{1,400}(?P=ticks)"
_IN_LATEX = re.compile(r"(?<!\\)%(?P<line>.*)")
_ELSEWHERE = re.compile(rf"(?m){_HTML_COMMENT}|^[ \t]*%(?P<line>%*[ \t]*gdbridge[ \t]*:.*)|{_INLINE_CODE}")
_SETTING = re.compile(r"(?:^|\s)([^\W\d]\w*)\s*=(?!=)")


@dataclass(frozen=True)
class Directive:
    """A `gdbridge:` comment. `words` is the text after the colon."""

    span: Span
    words: str


def find_comments(text: str, is_latex: bool) -> tuple[list[Span], list[Directive]]:
    """Return the spans of all comments, and the comments that are directives."""
    comments, directives = [], []
    for match in (_IN_LATEX if is_latex else _ELSEWHERE).finditer(text):
        body = match["line"] if match["line"] is not None else match.groupdict().get("html")
        if body is not None:
            comments.append(Span(*match.span()))
            if said := re.match(r"(?is)[-%\s]*gdbridge\s*:(.*)", body):
                directives.append(Directive(comments[-1], " ".join(said[1].rstrip("-").split())))
    return comments, directives


def read_selection(words: str, folder: Path) -> CaseSelection:
    """Parse a directive's words into the case that they name.

    File names are relative to `folder`, the folder of the notes.
    """
    head, *pairs = _SETTING.split(words)
    names = [a or b for a, b in re.findall(r'"([^"]+)"|(\S+)', head)]
    settings = {name: _unquoted(value.strip(" ,")) for name, value in zip(pairs[::2], pairs[1::2], strict=True)}
    if len(names) not in (1, 2) or not all(settings.values()):
        raise GdbridgeError(
            f"the comment says {words[:80]!r}. Write it as `gdbridge: EXERCISE [CASE] [name=value ...]`."
        )
    is_beside = names[0].endswith(".toml") or (folder / f"{names[0]}.toml").is_file()
    data, columns = settings.pop("data", None), settings.pop("columns", None)
    return CaseSelection(
        folder / f"{names[0].removesuffix('.toml')}.toml" if is_beside else names[0],
        names[1] if len(names) > 1 else None,
        settings,
        data and folder / data,
        column_names(columns),
    )


def column_names(text: str | None) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",")) if text else ()


def _unquoted(value: str) -> str:
    quoted = re.fullmatch(r"""(["'])(.*)\1""", value)
    return quoted[2] if quoted else value
