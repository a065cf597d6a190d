"""Values stated in prose, as in "After 2 steps: θ₀ = 0.4700"."""

import re
from dataclasses import dataclass

from gdbridge.errors import GdbridgeError
from gdbridge.names import meaning
from gdbridge.notes.document import Span, split
from gdbridge.notes.entries import Reader
from gdbridge.notes.examples import CaseSelection, Claim, Example, Vocabulary
from gdbridge.notes.labels import Label, read_label
from gdbridge.notes.markup import spelled
from gdbridge.notes.numerals import Numeral

_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_STEP = r"(?:step|iteration|update|epoch)"
_STEP_PHRASE = re.compile(
    rf"""(?ix)
      (?:\b(?:after|at|in)\s+(?:the\s+|just\s+|only\s+)?|\b(?=[\w,]+\s+{_STEP}s?\s+(?:gives?|leaves?|later|yields?)))
      (?P<count>\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,9}}|{"|".join(_COUNTS + _ORDINALS)}|a\s+single)
      (?:st|nd|rd|th)?\s+{_STEP}s?\b
    | (?:\b(?:after|at|in)\s+)?(?:\b{_STEP}\s+|\bk\s*=\s*)(?P<number>\d{{1,9}}|{"|".join(_COUNTS)})\b(?![.,]\d)
    | \b(?P<start>initially|initial|at\ the\ start|start(?:s|ing)?\ (?:from|at|with))\b
    | \b(?:finally|final|at\ the\ end|converges|converged)\b
    """
)
_RELATION = re.compile(
    r"(?P<sign>&?[=≈]|&?\\approx\b|&asymp;)(?:\s*&(?!\w))?"
    r"|(?::|\b(?:is|equals|becomes|reaches|(?:falls|drops|rises|converges) to)\b)"
    r"(?:\s+(?:now|then|about|approximately|roughly)\b)?"
    r"|\b(?:of|to)(?=\s+[-−]?\d+[.,]\d)"
)
_SENTENCE_END = re.compile(r"[.!?](?=\s+[^\W\d])")
_BRACKETED = re.compile(r"\([^()]{1,400}\)|\[[^\[\]]{1,400}\]")
_COLUMN_VECTOR = re.compile(r"[-\d.,\s]{1,60}(?:(?:\\\\|&)[-\d.,\s]{1,60})+")
_OPERATOR = re.compile(r"[ }]*(?:[-+−*/×·^(]\s*[\d(\\]|[%^]|\\(?:times|cdot|frac|sqrt|pi)|[π√])|[a-zA-Z]")
_AFTER_OPERATOR = re.compile(
    r"(?:\S\s*[-+−*/×·^]|[|∂Δ∇]|\\(?:partial|Delta|nabla|cdot)|\b(?:in|by|(?<!value )of))[\s{]*$"
)
_COUNTS_THINGS = re.compile(r"\d+ (?!and\b|at\b|after\b)[a-z]|[\d.]+ times")  # "the cost is 3 times as large"
_LABEL_WINDOW = 120
_SENTENCE_LIMIT = 20_000  # characters


@dataclass(frozen=True, eq=False)
class _StatedValue:
    left: Span  # ends with the name
    value: Span
    numerals: list[Numeral]
    is_equation: bool


def paragraph_example(
    reader: Reader, selection: CaseSelection, vocabulary: Vocabulary, needs_step: bool
) -> Example | None:
    """Return the values stated in the reader's region as an example, or None if no result is stated.

    With `needs_step`, only sentences that name a step are read.
    """
    document, text = reader.document, reader.text
    claims: list[Claim] = []
    seen: set[int] = set()  # offsets of the values that are accounted for
    faults, step = [], None
    for sentence in split(text, reader.region, _SENTENCE_END):
        phrases = list(_STEP_PHRASE.finditer(text, sentence.start, sentence.end))
        if needs_step and not any(phrase["count"] or phrase["number"] for phrase in phrases):
            continue
        if sentence.end - sentence.start > _SENTENCE_LIMIT:
            raise GdbridgeError(f"a sentence is over the limit of {_SENTENCE_LIMIT:,} characters. Break it up.")
        statements = _statements(reader, sentence)
        steps = _steps(text, statements, phrases, step)
        step = _step_of(phrases[-1]) if phrases else step
        for statement, at in zip(statements, steps, strict=True):
            labels = _labels(statement.left.of(text), vocabulary, len(statement.numerals))
            parts = [statement.numerals] if len(labels) == 1 else [[numeral] for numeral in statement.numerals]
            claims += [
                Claim(label, at, part, part[0].span, in_prose=True) for label, part in zip(labels, parts, strict=False)
            ]
            is_unknown = not labels and statement.is_equation and any(f.decimals for f in statement.numerals)
            if labels or is_unknown:
                seen.update(range(statement.value.start, statement.value.end))
            if is_unknown:
                name = (spelled(statement.left.of(text)).split() or [""])[-1]
                faults.append(
                    f"{document.place(statement.value.start)}: {name!r} is none of"
                    f" {', '.join(dict.fromkeys(vocabulary.names))}, so its value cannot be checked."
                    " Rename it, or move it to a paragraph of its own."
                )
    if not any(claim.label.variable in vocabulary.results for claim in claims):
        return None
    decimals = re.compile(r"\d+\.\d+(?:[eE][-+]?\d+)?").finditer(text, reader.region.start, reader.region.end)
    remarks = [
        f"{document.place(match.start())}: {match.group()}, which is not stated as a variable's value"
        for match in decimals
        if match.start() not in seen
    ]
    return Example(document, claims[0].span.start, selection, claims, tuple(faults), tuple(remarks))


def _statements(reader: Reader, sentence: Span) -> list[_StatedValue]:
    """Return the values that a sentence states, each with the text that names it.

    In a chain such as `J = 26/6 = 4.3333`, each bare value belongs to the first name.
    """
    text = reader.text
    found: list[_StatedValue] = []
    relations = list(_RELATION.finditer(text, sentence.start, sentence.end))
    left: Span | None = None
    begins = sentence.start
    for relation, end in zip(relations, [*(r.start() for r in relations[1:]), sentence.end], strict=False):
        before = Span(begins, relation.start())
        follows_value = bool(found) and found[-1].value.end == begins
        goes_on = not before.of(text).strip(" \n\\}") or (not follows_value and _is_formula(before.of(text)))
        if left is None or not relation["sign"] or not goes_on:
            left = Span(max(before.start, before.end - _LABEL_WINDOW), before.end)
        begins = relation.end()
        value = _value_span(reader, Span(relation.end(), end))
        numerals = reader.numerals(value) if value else None
        if value and numerals and (relation["sign"] or not _COUNTS_THINGS.match(text, value.start, end)):
            found.append(_StatedValue(left, value, numerals, bool(relation["sign"])))
            begins = value.end
        left = left if relation["sign"] else None
    return found


def _is_formula(text: str) -> bool:
    """Return whether the text between two equals signs is all one formula, with no new name at its end."""
    bare = _BRACKETED.sub("0", text).strip().rstrip("\\").strip()
    breaks = re.search(r"[,;]\s|\n|\\\\|(?<![\\\w])[a-z]{2,}\s+[^-+*/\s]", bare)
    return not breaks and bool(re.search(r"[-+−*/×·]|\\(?:frac|cdot|times)", bare))


def _value_span(reader: Reader, piece: Span) -> Span | None:
    """Return the span of the number or list that opens the piece, or None if there is none or it begins a formula."""
    text = reader.text
    start = piece.end - len(piece.of(text).lstrip(" \t\n{"))
    match = _BRACKETED.match(text, start, piece.end) or _COLUMN_VECTOR.match(text, start, piece.end)
    if not match or (match.re is _COLUMN_VECTOR and not re.search(r"(?:\\\\|&)\s*-?\d", match.group())):
        word = re.compile(r"\S{0,400}").match(text, start, piece.end)
        match = reader.pattern(Span(start, word.end() if word else start)).match(text, start, piece.end)
    is_transposed = match and re.compile(r" *\^\s*\{?\s*(?:T|\\top)").match(text, match.end(), piece.end)
    if not match or (_OPERATOR.match(text, match.end(), piece.end) and not is_transposed):
        return None
    return Span(start, match.end())


def _labels(left: str, vocabulary: Vocabulary, count: int) -> list[Label]:
    """Return the label of the name that ends the text, or of each name in a tuple such as (θ₀, θ₁)."""
    names = vocabulary.names
    listed = re.search(r"(?<![^\s])[(\[]([^()\[\]]*,[^()\[\]]*)[)\]]\s*$", left)
    if listed and count > 1:
        labels = [read_label(part, names) for part in listed[1].split(",")]
        return [label for label in labels if label] if all(labels) and len(labels) == count else []
    starts = [word.start() for word in re.finditer(r"(?<![^\s,;>(])[^\s,;]", left)][-4:]
    for start in starts:
        before = left[:start]
        label = read_label(left[start:], names)
        if label and not _AFTER_OPERATOR.search(before.rsplit("\n", 1)[-1]):
            is_count = meaning(label.variable) == "count" and label.variable not in vocabulary.results
            return [] if is_count and "_" not in left[start:] else [label]  # "after 2 steps: ..." names no input
    return []


def _steps(
    text: str, statements: list[_StatedValue], phrases: list[re.Match[str]], earlier: int | None
) -> list[int | None]:
    """Return each statement's step.

    It comes from a phrase right after the value, or else the last phrase before it, or else the next one. With no
    phrase, it is `earlier`, the step of the previous sentence.
    """
    trailing = {
        statement: phrase
        for statement in statements
        for phrase in phrases
        if 0 <= phrase.start() - statement.value.end < 20
        and phrase.group().startswith(("after", "at ", "in ", "initially"))
        and not text[statement.value.end : phrase.start()].strip(" \n}(")
        and not text.startswith(":", phrase.end())
    }
    leading = [phrase for phrase in phrases if phrase not in trailing.values()]
    steps = []
    for statement in statements:
        before = [phrase for phrase in leading if phrase.start() < statement.value.start]
        after = [phrase for phrase in phrases if phrase.start() >= statement.value.end]
        phrase = trailing.get(statement) or (before[-1] if before else after[0] if after else None)
        steps.append(_step_of(phrase) if phrase else earlier)
    return steps


def _step_of(phrase: re.Match[str]) -> int | None:
    word = (phrase["count"] or phrase["number"] or "").lower().replace(",", "")
    if not word:
        return 0 if phrase["start"] else None
    return int(word) if word.isdecimal() else next((ws.index(word) for ws in (_COUNTS, _ORDINALS) if word in ws), 1)
