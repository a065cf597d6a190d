"""Reading the value in a cell or after an equals sign: one number or a list, with a point or a comma."""

import re
from dataclasses import dataclass
from functools import cached_property

from gdbridge.errors import GdbridgeError
from gdbridge.notes.document import Document, Span, blanked
from gdbridge.notes.numerals import IN_LIST, WITH_COMMA, WITH_POINT, Numeral

_COMMA = r"(?:,|\{,\})"
_EITHER = re.compile(rf"(?<![\d.,])[1-9]\d{{0,2}}{_COMMA}\d{{3}}(?![\d]|[.,]\d)")
_THOUSANDS = re.compile(rf"\d{_COMMA}\d{{3}}{_COMMA}\d{{3}}")
_FILLER = re.compile(r"(?:[\s,;&()\[\]{}\"'≈*†✓…]|\\\\|\\approx|\\l?dots|\^\s*\{?\s*(?:T|\\top)|[ᵀ.])*")
_REMARK = re.compile(r"\([^\W\d][^\d()]*\)\s*$")


@dataclass(frozen=True, eq=False)
class Reader:
    """A reader of the numbers in one table or paragraph.

    `text` is the document's text without its markup. The other numbers in `region` decide whether a comma marks
    decimals or thousands.
    """

    document: Document
    text: str
    region: Span

    @cached_property
    def _has_points(self) -> bool:
        return bool(re.search(r"\d\.\d", self.region.of(self.text)))

    @cached_property
    def _has_commas(self) -> bool:
        return bool(re.search(rf"\d{_COMMA}\d", _EITHER.sub("", self.region.of(self.text))))

    def numerals(self, span: Span) -> list[Numeral] | None:
        """Return the numbers in the span, or None if it has none or holds anything besides numbers."""
        value = span.of(self.text)
        matches = list(self.pattern(span).finditer(self.text, span.start, span.end))
        rest = blanked(value, [Span(m.start() - span.start, m.end() - span.start) for m in matches])
        if not matches or not _FILLER.fullmatch(_REMARK.sub("", rest)):
            return None
        return [Numeral(match, self.document.text) for match in matches]

    def pattern(self, span: Span) -> re.Pattern[str]:
        """Return the numeral pattern that suits this value's commas. Raise GdbridgeError if they are ambiguous."""
        value = span.of(self.text).strip()
        has_comma = re.search(rf"\d{_COMMA}\d", value) and not re.search(r"\.\d", value)
        if value.startswith(("(", "[")):
            return WITH_COMMA if has_comma and re.search(r";|\d,?\s+[-−]?\d|\{,\}", value) else IN_LIST
        if not has_comma or _THOUSANDS.search(value):
            return WITH_POINT
        if not (either := _EITHER.search(value)) or (self._has_commas and not self._has_points):
            return WITH_COMMA
        if self._has_points:
            return WITH_POINT
        raise GdbridgeError(
            f"{self.document.place(span.start)}: the comma in {either.group()} may mark decimals or thousands."
            " Write the number with a point, or with no comma."
        )
