"""Comparing the output printed in the notes with a fresh one, number by number."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gdbridge.judge.printed import Printed
from gdbridge.judge.wording import all_hold
from gdbridge.model.check import Difference
from gdbridge.notes.document import Document, Replacement, Span, lines_of, spaces
from gdbridge.notes.findings import Finding, Stale, counted, plain_result, stale_result, with_extra
from gdbridge.notes.numerals import IN_OUTPUT, Numeral

# Text whose digits are not results: commands, timings, sizes in MATLAB's headings, addresses, colours and prompts.
_NO_RESULT = re.compile(
    r"""(?mx)
      ^[ \t>]*(?:\$\ ?[a-z.].*|>>.*|octave:\d+>.*|warning:.*|Out\s*\[\d+\]:|Name:.*dtype:.*)
    | ^.*(?:Elapsed\ time|CPU\ times|Wall\ time|\ per\ loop|\wWarning:\ ).*
    | \b\d+(?:×\d+)+ | <[A-Za-z][^<>\n]{0,200}> | \x1b\[[\d;]*m | \b0x[0-9a-f]+
    """
)
_SCALE = re.compile(r"[\s>]*(?:Common scale factor is\s+(\S+)|(1\.0*e[-+]\d{1,3})\s*\*)\s*")
_COLUMNS = re.compile(r"[\s>]*Columns? (\d+)(?: (?:through|and|to) \d+)?:?\s*")
_ELLIPSIS = re.compile(r"[\s>]*(?:\.\.\.|…|⋮|\[\.\.\.\]|\[…\])\s*")
_WORDS = re.compile(r"(?!NaN|Inf)(?<![A-Za-z])[A-Za-z]{2}|=")
_NOISE = 1e-12
_Parts = list[list[Numeral]]


def has_content(output: str) -> bool:
    """Return whether the output holds more than prompts, timings and the like."""
    return bool(re.search(r"\w", _NO_RESULT.sub("", output)))


def read_output(original: str) -> _Parts:
    """Return the numbers in reading order, split into parts at each line of dots.

    A matrix that is printed a few columns at a time is put back together.
    """
    text = _NO_RESULT.sub(lambda match: spaces(match.group()), original)
    parts: list[list[list[Numeral]]] = [[]]
    scale, first_row, row = 1.0, None, None
    for line in lines_of(text, Span(0, len(text))):
        words, rows = line.of(text), parts[-1]
        if (factor := _SCALE.fullmatch(words)) and IN_OUTPUT.fullmatch(factor[1] or factor[2]):
            scale = float(factor[1] or factor[2]) or 1.0
        elif heading := _COLUMNS.fullmatch(words):
            first_row = len(rows) if heading[1] == "1" or first_row is None else first_row
            row = first_row
        elif _ELLIPSIS.fullmatch(words):
            parts.append([])
            first_row = row = None
        elif words.strip(" \t>"):
            if _WORDS.search(words):
                scale, first_row, row = 1.0, None, None
            numerals = [Numeral(match, original, scale) for match in IN_OUTPUT.finditer(text, line.start, line.end)]
            if row is not None and row < len(rows):
                rows[row] += numerals
            else:
                rows.append(numerals)
            row = None if row is None else row + 1
        elif rows and row is None and scale != 1 and rows[-1] and rows[-1][0].scale == scale:
            scale = 1.0  # a blank line ends the matrix
    return [[numeral for numerals in rows for numeral in numerals] for rows in parts]


def count_numbers(output: str) -> int:
    return sum(map(len, read_output(output)))


def judge_output(document: Document, span: Span, fresh: str) -> Finding:
    """Compare the output printed at `span` with what the code prints, which is `fresh`."""
    printed = span.of(document.text)
    parts, own = read_output(printed), [numeral for part in read_output(fresh) for numeral in part]
    count, pairs = sum(map(len, parts)), _paired(parts, own)
    if pairs is None or not (count or _words(printed) == _words(fresh) or len(parts) > 1):
        differs = (
            f"has {counted(count, 'number')}, but the code prints {len(own)}" if count or own else "is not the code's"
        )
        return _unlike(document, span, f"the output {differs}", fresh)
    if not count and len(parts) > 1:
        message = f"{document.place(span.start)}: the output has no number to check. Show a part that has some."
        return Finding(document, span.start, plain_result(document, span.start, "error", message))
    wrong = [(a, b) for a, b in pairs if not _agree(a, b)]
    if not wrong:
        result = plain_result(document, span.start, "match", all_hold(count) if count else "The printed text holds.")
        return Finding(document, span.start, with_extra(result, checked=count or 1))
    stale = [
        Stale(document.line(span.start + a.span.start), _subject(printed, a), a.text, _like(a, b), b.printed.value)
        for a, b in wrong
    ]
    first = Difference(None, stale[0].what, (), stale[0].value, wrong[0][0].printed.value)
    is_noise = all(_is_noise(a.printed.value, b.printed.value) for a, b in wrong)
    advice = "\nRounding alone can do that. Print fewer digits, or state a margin such as +/- 1e-12."
    result = stale_result(document, span.start, stale, first, "unsure" if is_noise else "differ")
    result = with_extra(replace(result, printed=(fresh, printed)), checked=count).with_remark(advice * is_noise)
    edits = [Replacement(Span(span.start + a.span.start, span.start + a.span.end), _like(a, b)) for a, b in wrong]
    return Finding(document, span.start, result, edits)


def same_words(document: Document, span: Span, fresh: str, pattern: re.Pattern[str]) -> Finding | None:
    """Return a failure if the printed and fresh outputs differ in the words that `pattern` finds, or else None.

    A printed output that is shortened with a line of dots may leave some words out.
    """
    printed = span.of(document.text)
    shown, own = pattern.findall(printed), pattern.findall(fresh)
    remaining = iter(own)
    is_part = len(read_output(printed)) > 1 and all(word in remaining for word in shown)
    return None if shown == own or is_part else _unlike(document, span, "the report has other verdicts", fresh)


def _unlike(document: Document, span: Span, how: str, fresh: str) -> Finding:
    """Return the finding for an output that differs in more than its numbers, and so cannot be updated."""
    lines = [line[:160] for line in fresh.splitlines() if line.strip()]
    shown = "\n".join(lines[:12] + ["..."] * (len(lines) > 12)) or "(nothing)"
    message = f"{document.place(span.start)}: {how}. It now prints:\n{shown}"
    result = replace(plain_result(document, span.start, "differ", message), printed=(fresh, span.of(document.text)))
    return Finding(document, span.start, result, refusal="more than its numbers has changed; paste in the new output")


def _words(output: str) -> list[str]:
    return re.findall(r"\w+", _NO_RESULT.sub("", output))


def _paired(parts: _Parts, own: Sequence[Numeral]) -> list[tuple[Numeral, Numeral]] | None:
    """Pair each printed number with a fresh one, or return None if their counts do not fit.

    The first part is placed at the start and the last at the end. A part between them goes where it first fits best.
    """
    spare = len(own) - sum(map(len, parts))
    if spare < 0 or (spare and len(parts) == 1):
        return None
    pairs: list[tuple[Numeral, Numeral]] = []
    at = 0
    for i, part in enumerate(parts):
        skip = 0
        if i == len(parts) - 1:
            skip = spare
        elif i and part:
            # Its opening numbers, where a step's number usually is, are enough to place it.
            skip = max(range(spare + 1), key=lambda k: [_agree(a, own[at + k + j]) for j, a in enumerate(part[:6])])
        pairs += zip(part, own[at + skip : at + skip + len(part)], strict=True)
        at, spare = at + skip + len(part), spare - skip
    return pairs


def _precision(numeral: Numeral) -> Printed:
    """Return a fresh number with the rounding that its digits imply.

    A program writes 2 or 1.5 for exactly that value, but 0.0278 or 123.46 for a value near it.
    """
    is_rounded = numeral.decimals >= 4 or (
        not numeral.is_whole and len(numeral.digits.replace(".", "").lstrip("0")) >= 4
    )
    return numeral.printed if is_rounded else Printed(numeral.printed.value, 0.0)


def _agree(printed: Numeral, fresh: Numeral) -> bool:
    own = _precision(fresh)
    allowed = 0.0 if printed.is_whole and printed.scale == 1 else printed.printed.allowed
    if printed.is_whole and not fresh.is_whole:
        allowed = 1e-12  # shown as 2. or 2 by one version and as 1.9999999999999 by another
    return Printed(printed.printed.value, max(allowed, own.allowed)).holds(own.value)


def _is_noise(a: float, b: float) -> bool:
    return max(abs(a), abs(b)) < _NOISE or abs(a - b) < 100 * _NOISE * min(abs(a), abs(b))


def _like(printed: Numeral, fresh: Numeral) -> str:
    """Return the fresh number in the printed one's format, unless that would hide the change or invent digits."""
    value = fresh.printed.value
    if fresh.match["word"] or (printed.scale == fresh.scale == 1 and (printed.is_whole or printed.match["word"])):
        return fresh.text
    if printed.scale == fresh.scale == 1 and printed.printed.allowed < _precision(fresh).allowed:
        return fresh.text
    return printed.replaced(value).text


def _subject(output: str, numeral: Numeral) -> str:
    """Return the name that the number is printed under, on its own line or on one above."""
    before = output[max(0, numeral.span.start - 2000) : numeral.span.start]
    names = re.findall(r"(?<![\w.])([^\W\d]\w{0,40}(?:\([\w, ]{1,20}\))?) ?[=:]", re.sub(r"Columns? .*", "", before))
    is_beside = re.search(r"[=:] *$", before)
    return "a number" if not names else names[-1] if is_beside else f"a number of {names[-1]}"
