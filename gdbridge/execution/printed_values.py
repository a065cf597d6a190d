"""Turning the log of a program's print calls into outputs: each printed value, with its label, at full precision."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

import numpy as np

from gdbridge.execution.curves import Coordinate, coordinates, is_even, numbers_points, without_grid
from gdbridge.languages.outline import Argument, PrintCall
from gdbridge.languages.program import Program
from gdbridge.languages.scripts import Variables, variables_of
from gdbridge.model.run import Origin, Words
from gdbridge.model.value import Value, is_empty, is_whole

_CONVERSION = re.compile(r"%[-+ #0]*\d*(?:\.\d*)?[hl]?[a-zA-Z]")
# A word or a number, with any minus before it, or a run of marks. Most runs are only punctuation, arrows or rules.
_TOKEN = re.compile(r"-?\d+(?:\.\d+)?|(?:(?<![\w-])-)?[^\W\d_]+\d*|(?:[<>=+~!≤≥≠]|-(?!\w))+")
_SIGNS = {"+": "+", "<": "<", ">": ">", "<=": "<=", ">=": ">=", "!=": "!=", "~=": "!=", "≤": "<=", "≥": ">=", "≠": "!="}
_MISS_LIMIT = 20  # formatted texts in a row that may be passed over in the search for those that a string holds
_UNKNOWN = Argument(frozenset([""]))


class _Field(NamedTuple):
    """A value in a line of text. `slot` is its place in the template of call number `site`."""

    site: int
    slot: int
    argument: Argument
    value: Value
    times: int = 1  # the template was used so often, and the value has an element for each time
    coordinate: Coordinate = Coordinate()  # if it is plotted


class _Computed(NamedTuple):
    """Text that the code worked out, rather than text that stands in a print call."""

    text: str


_Piece: TypeAlias = "str | _Field | _Computed"


@dataclass
class _Stream:
    """All that one field of one print call has printed."""

    call: PrintCall
    first: _Field
    label: str
    is_alone: bool  # the call prints no other value
    values: list[Value] = field(default_factory=list)
    directions: list[int] = field(default_factory=list)


class Printout(NamedTuple):
    outputs: dict[str, Value]
    origins: dict[str, Origin]
    words: Words
    text: str


@dataclass(frozen=True, eq=False)
class PrintReader:
    """Reads the logs of one staged program."""

    program: Program
    calls: Sequence[PrintCall]

    @cached_property
    def _possible_words(self) -> frozenset[str]:
        texts = (text for call in self.calls if call.in_branch and call.action != "plot" for text in call.texts)
        return frozenset(filter(None, (_words(part) for text in texts for part in _template_parts(text))))

    @cached_property
    def _variables(self) -> Mapping[tuple[object, str], Variables]:
        return {(routine.source.path, routine.name): variables_of(routine) for routine in self.program.routines}

    def read(self, log: tuple[Value, ...], stray: str) -> Printout:
        """Return what a log holds. `stray` is the text that was printed in ways that the log does not see."""
        streams: dict[tuple[int, int, int], _Stream] = {}
        said: list[str] = []
        chosen: set[str] = set()
        texts, heading, before = [], "", ""
        for site, text, pieces in self._printed_lines(log):
            call, count = self.calls[site], sum(isinstance(piece, _Field) for piece in pieces)
            texts.append(text)
            for piece in pieces:
                if isinstance(piece, _Field):
                    key = site, piece.site, piece.slot
                    if key not in streams:
                        streams[key] = _Stream(call, piece, _label(before) or heading, count == 1)
                    streams[key].values += list(piece.value) if piece.times > 1 else [piece.value]  # type: ignore[arg-type]
                    streams[key].directions += [piece.coordinate.direction] * (call.action == "plot")
                    heading = before = ""
                    continue
                written = piece if isinstance(piece, str) else piece.text
                if words := _words(written):
                    said.append(words)
                    chosen.update([words] * (isinstance(piece, _Computed) or (call.in_branch and not count)))
                *ended, before = (before[-200:] + written).split("\n")
                heading = next(filter(None, map(_label, reversed(ended))), heading)
        for line in filter(re.compile(r"\d").search, stray.splitlines()):
            said.append(_words(line))
            chosen.add(said[-1])
        outputs, origins = self._outputs(list(streams.values()))
        return Printout(outputs, origins, Words(tuple(said), frozenset(chosen), self._possible_words), "".join(texts))

    def _printed_lines(self, log: tuple[Value, ...]) -> Iterator[tuple[int, str, list[_Piece]]]:
        """Yield each print call's number, its text and its pieces, with formatted numbers traced to their values."""
        formatted: list[tuple[str, list[_Piece]]] = []
        at = 0
        while at < len(log):
            site, count = (int(np.asarray(number).item()) for number in log[at : at + 2])
            text, template, *values = log[at + 2 : at + 2 + count]
            at += 2 + count
            pieces = list(self._pieces(site, str(template), values, formatted))
            if self.calls[site].action == "format":
                formatted.append((str(text), pieces))
            else:
                yield site, str(text), pieces

    def _pieces(
        self, site: int, template: str, values: list[Value], formatted: list[tuple[str, list[_Piece]]]
    ) -> Iterator[_Piece]:
        call = self.calls[site]
        known = call.arguments[len(call.arguments) - len(values) :] if len(call.arguments) >= len(values) else ()
        arguments = known or (_UNKNOWN,) * len(values)
        if call.action == "plot":
            values = without_grid(values)
            yield from (_Field(site, i, arguments[i], values[i], coordinate=c) for i, c in coordinates(values))
            return
        parts = _template_parts(template)
        if not values:  # the template is all of it, as in fprintf(message)
            yield from self._text("".join(parts), call, (_UNKNOWN, *call.arguments)[-1], formatted)
            return
        fields = [_Field(site, i, *pair) for i, pair in enumerate(zip(arguments, values, strict=True))]
        # Octave's printf deals the elements of its arguments out to its template, again and again.
        is_printf = call.source.language == "octave" and template not in ("%s", "%s\n")
        if is_printf and (
            len(parts) != len(values) + 1 or any(np.size(v) != 1 for v in values if isinstance(v, np.ndarray))
        ):
            fields = _dealt(fields, len(parts) - 1)
        # The newest formatted text is the last in the line, so the line is traced from its end.
        is_computed = (
            is_printf and len(call.arguments) > len(values) and not call.arguments[-len(values) - 1].is_literal
        )
        pieces: list[list[_Piece]] = []
        for part, each in reversed(list(zip_longest(parts, fields))):
            if each and isinstance(each.value, str):
                pieces.append(list(self._text(each.value, call, each.argument, formatted)))
            elif each:
                pieces.append([each])
            pieces.append((is_computed and _traced(part or "", formatted)) or [part or ""])
        yield from (piece for group in reversed(pieces) for piece in group)

    def _text(
        self, text: str, call: PrintCall, argument: Argument, formatted: list[tuple[str, list[_Piece]]]
    ) -> Iterator[_Piece]:
        if argument.is_literal:
            yield text
        elif pieces := _traced(text, formatted):
            yield from pieces
        else:
            variables = self._variables.get((call.source.path, call.routine))
            is_fixed = variables and argument.reads <= variables.settings
            yield text if is_fixed or not argument.reads else _Computed(text)

    def _outputs(self, streams: list[_Stream]) -> tuple[dict[str, Value], dict[str, Origin]]:
        outputs: dict[str, Value] = {}
        origins = {}
        seen: Counter[str] = Counter()
        for stream in streams:
            value, origin = _stacked(stream.values), self._origin(stream)
            if origin is None or (value is None and not origin.label):
                continue
            name = f"{origin.variable or origin.how}@{stream.call.line}"
            seen[name] += 1
            name += f".{seen[name]}" * (seen[name] > 1)
            outputs[name], origins[name] = value, origin
        return outputs, origins

    def _origin(self, stream: _Stream) -> Origin | None:
        """Return what a printed value is, or None for a running time, which no two programs share."""
        call, argument, times = stream.call, stream.first.argument, len(stream.values)
        variables = self._variables.get((call.source.path, call.routine)) or Variables()
        if not argument.reads.isdisjoint(variables.timings):
            return None
        entry = self.program.entry
        inputs = set(entry.parameters) - set(variables.every) if call.routine == entry.name else set()
        is_echo = (
            (argument.is_literal and not call.in_branch)
            or argument.variable in variables.settings
            or argument.variable in inputs
        )
        # A counter that a branch prints alone is an answer, as in a list of primes.
        is_counter = (
            argument.shifted in variables.counters
            and _numbers_rows(stream.values)
            and not (call.in_branch and stream.is_alone)
        )
        is_plot, is_x = call.action == "plot", stream.first.coordinate.is_x
        is_axis = is_x and is_even(stream.values[0])
        return Origin(
            "plotted" if is_plot else "printed",
            argument.variable,
            label=stream.label * (not is_plot),
            place=call.source.place(call.line),
            # To echo a setting shows nothing, but to plot it says which axis it is on.
            is_result=not (is_axis and numbers_points(stream.values[0]) if is_plot else is_echo or is_counter),
            is_counter=is_counter or is_axis,
            expression=(call.routine, argument.text),
            times=times,
            is_echo=is_echo,
            is_x=is_x,
            directions=tuple(stream.directions),
        )


@lru_cache(maxsize=1024)
def _template_parts(template: str) -> tuple[str, ...]:
    """Return the text around a template's conversions. Octave's printf reads \\n even between single quotes."""
    plain = template.replace("%%", "\0").replace("\\n", "\n").replace("\\t", "\t")
    return tuple(part.replace("\0", "%") for part in _CONVERSION.split(plain))


@lru_cache(maxsize=4096)
def _label(text: str) -> str:
    """Return the words and numbers of a text, and with them the signs that tell `x < 0` from `x > 0`."""
    return _wording(text) if any(map(str.isalnum, text)) else ""


@lru_cache(maxsize=4096)
def _words(text: str) -> str:
    return "-" if text.strip() == "-" else _wording(text).casefold()


def _wording(text: str) -> str:
    tokens = (token if token[-1].isalnum() else _SIGNS.get(token) for token in _TOKEN.findall(text))
    return " ".join(filter(None, tokens))


def _dealt(fields: list[_Field], count: int) -> list[_Field]:
    """Return a field for each of a template's conversions, with the elements that fall to it."""
    arrays = [f.value.ravel(order="F") for f in fields if isinstance(f.value, np.ndarray)]
    if not count or len(arrays) < len(fields) or not (elements := np.concatenate(arrays)).size:
        return fields
    whole = fields[0].argument
    part = Argument(frozenset().union(*(f.argument.reads for f in fields)))
    columns = [elements[slot::count] for slot in range(min(count, elements.size))]
    return [
        _Field(fields[0].site, slot, whole if count == len(fields) == 1 else part, column, len(column))
        for slot, column in enumerate(columns)
    ]


def _traced(text: str, formatted: list[tuple[str, list[_Piece]]]) -> list[_Piece]:
    """Return a string's pieces if it holds texts that were just formatted, which are then used up; else none."""
    pieces: list[_Piece] = []
    end, misses, i = len(text), 0, len(formatted)
    while i and end and misses < _MISS_LIMIT:
        i -= 1
        part = formatted[i][0].strip()
        start = text.rfind(part, 0, end) if part else -1
        # A number is not a part of a longer one.
        if start < 0 or (text[start - 1 : start].isdigit() and part[0].isdigit() and not pieces):
            misses += 1
            continue
        pieces += [text[start + len(part) : end], *formatted.pop(i)[1][::-1]]
        end, misses = start, 0
    return [text[:end], *pieces[::-1]] if pieces else []


def _stacked(values: list[Value]) -> Value:
    """Return the values of several prints as one, with a row for each."""
    if len(values) == 1 and not isinstance(values[0], np.generic):
        return values[0].squeeze() if isinstance(values[0], np.ndarray) else values[0]
    arrays = [value for value in values if isinstance(value, np.ndarray | np.generic)]
    if len(arrays) == len(values) and len({array.shape for array in arrays}) == 1:
        return np.array(arrays).squeeze()
    return None if all(map(is_empty, values)) else tuple(values)


def _numbers_rows(values: list[Value]) -> bool:
    """Return whether values are whole and never rise by more than one, as the numbers of rows do."""
    numbers = _stacked(values)
    if not (isinstance(numbers, np.ndarray) and numbers.shape == (len(values),) and numbers.dtype != object):
        return False
    steps = np.diff(numbers)
    return is_whole(numbers) and bool(np.all((steps <= 1) & (numbers[1:] >= 0)))
