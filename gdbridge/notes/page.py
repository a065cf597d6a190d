"""Reading one file of notes into the things to check. Nothing is run here."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.files import read_text
from gdbridge.notes.console import shown_commands
from gdbridge.notes.directives import Directive, find_comments, read_selection
from gdbridge.notes.document import SIZE_LIMIT, Document, Span, blanked
from gdbridge.notes.entries import Reader
from gdbridge.notes.examples import CaseSelection, Example, Vocabulary
from gdbridge.notes.listings import Fence, Listing, fenced_listings, find_fences
from gdbridge.notes.markup import undecorated
from gdbridge.notes.notebook import read_notebook
from gdbridge.notes.sentences import paragraph_example
from gdbridge.notes.table_claims import table_examples
from gdbridge.notes.tables import PageTable, aligned_table, find_tables

SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".tex", ".html", ".htm", ".txt", ".tsv", ".ipynb")
_BREAK = re.compile(r"\n[ \t>]*\n|(?i:</p>|</h\d>)")
_REACH = 3  # blocks, since a heading and a lead-in may stand between a directive and its example


@dataclass(eq=False)
class Page:
    """Everything that there is to check in one file of notes."""

    document: Document
    examples: list[Example] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    commands: list[tuple[str, Span]] = field(default_factory=list)  # each with its output
    faults: dict[int, str] = field(default_factory=dict)  # by offset
    remarks: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        """The names of the results that checking the page gives, in order."""
        starts = [
            *(example.start for example in self.examples if not example.is_blank),
            *(listing.output.start for listing in self.listings if listing.output),
            *(output.start for _, output in self.commands),
            *self.faults,
        ]
        return list(dict.fromkeys(map(self.document.name, sorted(starts))))


def read_page(
    path: Path, vocabulary: Callable[[CaseSelection], Vocabulary], default: CaseSelection | None = None
) -> Page:
    """Read a file's examples, code blocks and commands.

    Tables and sentences that have no directive are tied to `default`, if it is given.
    """
    content = read_text(path, SIZE_LIMIT)
    suffix = path.suffix.lower()
    document, cells, outputs = (
        read_notebook(path, content) if suffix == ".ipynb" else (Document(path, content, content), [], [])
    )
    page = Page(document, listings=cells)
    text = blanked(document.text, outputs)
    fences = [] if suffix == ".tex" else find_fences(text)
    prose = blanked(text, [fence.span for fence in fences])
    comments, directives = find_comments(prose, suffix == ".tex")
    fences = [fence for fence in fences if not _is_inside(fence.span.start, comments)]
    scan = _Scan(page, blanked(prose, comments), fences, vocabulary)
    for directive, following in zip(directives, [*directives[1:], None], strict=False):
        try:
            scan.apply(directive, following.span.start if following else len(text))
        except GdbridgeError as error:
            page.faults[directive.span.start] = _placed(error, document, directive.span.start)
    if default:
        scan.tie_the_rest(default)
    if suffix != ".ipynb":
        page.listings = fenced_listings(blanked(text, comments), fences, scan.skipped)
    page.remarks += [f"{document.place(x.start)}: code that is shown with an error" for x in page.listings if x.fails]
    page.examples.sort(key=lambda example: example.start)
    return page


def _is_inside(offset: int, spans: list[Span]) -> bool:
    i = bisect_left(spans, offset, key=lambda span: span.start)
    return i > 0 and offset < spans[i - 1].end


def _placed(error: GdbridgeError, document: Document, offset: int) -> str:
    """Return the error's message, starting with the file and line."""
    return str(error) if str(error).startswith(f"{document.path}, line") else f"{document.place(offset)}: {error}"


@dataclass(frozen=True)
class _Paragraph:
    span: Span


_Block = PageTable | Fence | _Paragraph


class _Scan:
    """A pass over the page's tables, paragraphs and code blocks, which ties each to a case at most once."""

    def __init__(
        self, page: Page, prose: str, fences: list[Fence], vocabulary: Callable[[CaseSelection], Vocabulary]
    ) -> None:
        self.page = page
        self.vocabulary = vocabulary
        self.text = undecorated(prose)
        self.skipped: set[Fence] = set()
        self._taken: set[int] = set()
        tables = find_tables(prose)
        self._prose = blanked(prose, [table.span for table in tables])
        blocks: list[_Block] = [*tables, *fences, *self._paragraphs()]
        self._blocks = sorted(blocks, key=lambda block: block.span.start)

    def _paragraphs(self) -> list[_Paragraph]:
        found: list[_Paragraph] = []
        start = 0
        for end, after in [*(m.span() for m in _BREAK.finditer(self._prose)), (len(self._prose), 0)]:
            words = self._prose[start:end]
            if self.text[start:end].strip() and words.strip():
                span = Span(end - len(words.lstrip()), start + len(words.rstrip()))
                # A line that ends in a colon leads into a list or a displayed formula.
                leads_in = found and self._prose[found[-1].span.end - 1] == ":"
                if leads_in and not self.page.document.text[found[-1].span.end : span.start].strip():
                    span = Span(found.pop().span.start, span.end)
                found.append(_Paragraph(span))
            start = after
        return found

    def apply(self, directive: Directive, limit: int) -> None:
        """Apply a directive to the blocks that follow it and start before `limit`."""
        first = bisect_left(self._blocks, directive.span.end, key=lambda block: block.span.start)
        near = [block for block in self._blocks[first : first + _REACH] if block.span.start < limit]
        if directive.words == "skip":
            self._taken |= {block.span.start for block in near[:1]}
            self.skipped |= {block for block in near[:1] if isinstance(block, Fence)}
        elif directive.words == "run":
            if not (near and isinstance(near[0], Fence) and near[0].code.startswith("$ ")):
                raise GdbridgeError("`gdbridge: run` goes right above a code block that starts with `$ gdbridge`.")
            self.page.commands += shown_commands(self.page.document, near[0])
            self.skipped.add(near[0])
        else:
            self._tie_first(near, read_selection(directive.words, self.page.document.path.parent))

    def _tie_first(self, near: list[_Block], selection: CaseSelection) -> None:
        """Tie the first of these blocks that states values. Raise GdbridgeError if none does."""
        vocabulary = self.vocabulary(selection)
        for block, following in zip(near, [*near[1:], None], strict=False):
            self._taken.add(block.span.start)
            found = self._examples(block, selection, needs_step=False)
            self.page.examples += found
            if isinstance(following, PageTable) and not isinstance(block, PageTable):
                # Words that lead into a table are tied along with it.
                gap = self.page.document.text[block.span.end : following.span.start]
                if block.span.of(self._prose).endswith(":") or not _BREAK.search(gap):
                    continue
                self.page.remarks += [self._untied(following)] * bool(found)
            if found:
                self.skipped |= {block} if isinstance(block, Fence) else set()
                return
            if isinstance(block, PageTable):
                raise GdbridgeError(
                    f"no column of the table below is one of {', '.join(dict.fromkeys(vocabulary.results))}."
                    " Rename the headers, or add columns=NAME,NAME,... to the comment."
                )
        raise GdbridgeError(
            "this comment is followed by no table, and by no paragraph that states a value as in"
            f" `{vocabulary.results[0]} = 0.47`. Move it right above one."
        )

    def _untied(self, table: PageTable | Fence) -> str:
        return f"{self.page.document.place(table.span.start)}: a table that is tied to no case"

    def tie_the_rest(self, selection: CaseSelection) -> None:
        """Tie every block that no directive has taken to this case."""
        document = self.page.document
        for block in self._blocks:
            if block.span.start in self._taken or (isinstance(block, Fence) and block.kind not in ("tsv", "csv")):
                continue
            try:
                found = self._examples(block, selection, needs_step=True)
            except GdbridgeError as error:
                self.page.faults[block.span.start] = _placed(error, document, block.span.start)
                continue
            self.page.examples += found
            if not found and not isinstance(block, _Paragraph):
                self.page.remarks.append(self._untied(block))

    def _examples(self, block: _Block, selection: CaseSelection, needs_step: bool) -> list[Example]:
        document, vocabulary = self.page.document, self.vocabulary(selection)
        is_fence = isinstance(block, Fence)
        span = block.body if isinstance(block, Fence) else block.span
        reader = Reader(document, self._text_with_fences if is_fence else self.text, span)
        table = (
            block if isinstance(block, PageTable) else aligned_table(document.text if is_fence else self._prose, span)
        )
        has_equations = table is not block and re.search(r"(?<![-+=])[=≈](?![+=])", span.of(reader.text))
        if table and not has_equations and (found := table_examples(table, reader, selection, vocabulary)):
            return found
        is_prose = isinstance(block, _Paragraph) or (isinstance(block, Fence) and block.kind == "math")
        example = paragraph_example(reader, selection, vocabulary, needs_step) if is_prose else None
        return [example] if example else []

    @cached_property
    def _text_with_fences(self) -> str:
        return undecorated(self.page.document.text)
