"""Code blocks in Markdown, each with the output that is printed under it."""

import re
import textwrap
from dataclasses import dataclass
from itertools import groupby

from gdbridge.languages.blocks import Block
from gdbridge.languages.outline import Language
from gdbridge.notes.document import Span, lines_of
from gdbridge.notes.outputs import has_content

_LANGUAGES: dict[str, Language] = {
    **dict.fromkeys(("octave", "matlab", "m"), "octave"),
    **dict.fromkeys(("python", "py", "python2", "python3", "py3", "ipython", "ipython3", "pycon"), "python"),
}
_OUTPUT = {"output", "out", "stdout", "result", "results"}
_UNMARKED = {"", "text", "txt", "plain", "plaintext", "none", "console", "shell-session"}
_ANNOUNCES = re.compile(
    r"(?i)\b(outputs?|prints?|printed|gives?|results?|shows?|displays?|produces?|returns?|get|see)\b"
)
_PROMPTS: dict[Language, re.Pattern[str]] = {
    "octave": re.compile(r"(?:>>|octave(?::\d+)?>)(?: |$)"),
    "python": re.compile(r">>>(?: |$)"),
}
_OTHER_COMMAND = re.compile(r"\s*\$ (?!python|octave|matlab|\./)")
_INDENTED = re.compile(r"(?:[ \t]*\n)+((?:(?: {4}|\t).*\n?|[ \t]*\n)+)")
SHOWS_ERROR = re.compile(
    r"(?m)^[\s>]*(?:(?:error|\w+Error): +(?!nan|NaN|[iI]nf\b)['a-zA-Z]|Traceback \(|Error using|parse error)"
)


@dataclass(frozen=True)
class Fence:
    """A fenced block in Markdown. `span` includes the fence lines and `body` does not."""

    span: Span
    body: Span
    kind: str  # the first word after the opening marks
    code: str
    line: int  # of the code's first line


@dataclass(frozen=True, eq=False, kw_only=True)
class Listing(Block):
    """A block of code with its place in the document, and where its output is printed."""

    start: int
    output: Span | None = None


def find_fences(text: str) -> list[Fence]:
    from markdown_it import MarkdownIt

    if "```" not in text and "~~~" not in text:
        return []
    starts = [line.start for line in lines_of(text, Span(0, len(text)))] + [len(text)] * 2
    # Without these rules, fences are found inside <details> and indented admonitions too.
    parser = MarkdownIt("commonmark").disable(["code", "html_block", "inline", "lheading", "reference"])
    fences = []
    for token in parser.parse(text):
        if token.type == "fence" and token.map:
            first, last = token.map
            words = re.findall(r"[\w-]+", re.sub(r"^\{code(-cell|-block)?\}", "", token.info.lower().strip()))
            body = Span(starts[first + 1], starts[first + 1 + token.content.count("\n")])
            kind = "output" if "cell-output" in token.info else words[0] if words else ""
            fences.append(Fence(Span(starts[first], starts[last]), body, kind, token.content, first + 2))
    return fences


def fenced_listings(text: str, fences: list[Fence], skipped: set[Fence]) -> list[Listing]:
    """Return the Octave and Python blocks that are not skipped, each with its output if it shows one."""
    listings = []
    for fence, following in zip(fences, [*fences[1:], None], strict=False):
        language = _LANGUAGES.get(fence.kind)
        if not language or fence in skipped:
            continue
        if _PROMPTS[language].match(fence.code.lstrip()):
            listings += _transcript(text, fence, language)
        else:
            output = _output_of(text, fence, following) if following not in skipped else None
            listings.append(_listing(text, language, textwrap.dedent(fence.code), fence.span.start, fence.line, output))
    return listings


def _listing(
    text: str, language: Language, code: str, start: int, line: int, output: Span | None, typed: bool = False
) -> Listing:
    shown = output.of(text) if output else ""
    fails = bool(SHOWS_ERROR.search(shown))
    return Listing(
        language, code, line, typed, fails, start=start, output=output if has_content(shown) and not fails else None
    )


def _output_of(text: str, fence: Fence, following: Fence | None) -> Span | None:
    """Return the span of the output shown for a code block, or None.

    The output is the next block if that is marked as output, or else an indented block right below. An unmarked block
    counts if it comes at once, or after words that announce it.
    """
    end = following.span.start if following else len(text)
    between = text[fence.span.end : end].strip(" \t\n>")
    if following and following.kind in _OUTPUT:
        return following.body
    indented = _INDENTED.match(text, fence.span.end, end)
    if indented and indented[1].strip() and not text[fence.span.start].isspace():  # as nbconvert writes outputs
        return Span(*indented.span(1))
    if not following or following.kind not in _UNMARKED or _OTHER_COMMAND.match(following.code):
        return None
    paragraphs = re.split(r"\n\s*\n", between)
    is_announced = len(paragraphs) <= 3 and _ANNOUNCES.search(paragraphs[-1])
    return following.body if not between or is_announced else None


def _transcript(text: str, fence: Fence, language: Language) -> list[Listing]:
    """Split an interactive session into one listing for each run of prompt lines, with the output under it."""
    spans = lines_of(text, fence.body)
    rows: list[tuple[int, str | None]] = []
    for i, line in enumerate(textwrap.dedent(fence.code).split("\n")[:-1]):
        goes_on = bool(rows) and rows[-1][1] is not None
        prompt = _PROMPTS[language].match(line) or (goes_on and re.match(r"(?:\.\.\.|>)(?: |$)", line))
        rows.append((i, line[prompt.end() :] if prompt else None))
    runs = [list(run) for _, run in groupby(rows, lambda row: row[1] is None)]
    listings = []
    for run, shown in zip(runs, [*runs[1:], []], strict=False):
        if run[0][1] is not None:
            code = "".join(f"{line}\n" for _, line in run)
            output = Span(spans[shown[0][0]].start, spans[shown[-1][0]].end) if shown else None
            first = run[0][0]
            listings.append(_listing(text, language, code, spans[first].start, fence.line + first, output, typed=True))
    return listings
