"""The log of what one case prints, formats and plots, in the form that gdbridge_print.m gives it."""

from __future__ import annotations

import re
import sys
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import zip_longest
from string import Formatter
from typing import Any

import numpy as np

from gdbridge.languages.python.worker import tables
from gdbridge.languages.python.worker.convert import as_value
from gdbridge.languages.python.worker.placeholders import WHAT, Placeholder, holds_placeholder
from gdbridge.model.value import Opaque, Value

_LIMIT = 2**20  # calls
_UNPRINTED_LIMIT = 100_000  # formatted texts that are kept in case a later call prints them
_CONVERSION = re.compile(r"%[^a-zA-Z]*[hlL]?([a-zA-Z])")
_NAMED_FIELD = re.compile(r"%\((\w+)\)")


class _Character(str):
    """A text of one character with an identity of its own. Python shares one object among the plain ones."""


class Prints:
    """Printing reaches this log in place of standard output, so whatever does get there was printed in another way."""

    def __init__(self) -> None:
        self._entries: list[list[Value]] = []
        self._formatted: deque[tuple[int, str, str, list[Any]]] = deque(maxlen=_UNPRINTED_LIMIT)
        self._by_identity: dict[int, tuple[int, str, str, list[Any]]] = {}  # of the text, which each entry keeps alive
        self._capture_start: int | None = None

    def items(self) -> tuple[Value, ...]:
        return tuple(item for entry in self._entries for item in entry)

    def print(self, site: int, function: Any, /, *values: Any, **options: Any) -> Any:
        if options.get("file") not in (None, sys.stdout):
            return function(*values, **options)
        between, end = (
            default if options.get(n) is None else options[n] for n, default in (("sep", " "), ("end", "\n"))
        )
        template = _escaped(between).join(["%s"] * len(values)) + _escaped(end)
        values = tuple(map(_table_as_text, values))
        return self._log_text(site, between.join(map(str, values)) + end, template, values)

    def display(self, site: int, function: Any, /, *values: Any, **_: Any) -> None:
        """Log what a notebook shows, less its pictures and what drawing calls return, such as a histogram."""
        for value in values:
            if not holds_placeholder(value):
                self.print(site, function, value)
            elif type(value) in (list, tuple):
                self.display(site, function, *value)

    def line(self, site: int, function: Any, text: Any = "", /, *_: Any, **options: Any) -> Any:
        """Log a call that prints its first argument, and takes a style in the others."""
        return self.print(site, function, text, **options)

    def write(self, site: int, _function: Any, text: str, /) -> int:
        self._log_text(site, text, "%s", [text])
        return len(text)

    def savetxt(self, site: int, function: Any, file: Any, values: Any, /, *more: Any, **options: Any) -> Any:
        return self.print(site, function, values) if file is sys.stdout else function(file, values, *more, **options)

    def start_capture(self) -> None:
        self._capture_start = len(self._entries)

    def end_capture(self) -> Placeholder:
        """Take back what was logged since `start_capture`, and return an object whose `show` logs it after all."""
        start = len(self._entries) if self._capture_start is None else self._capture_start
        held, self._entries[start:], self._capture_start = self._entries[start:], [], None
        captured = Placeholder()
        vars(captured)["show"] = lambda: self._entries.extend(held)
        return captured

    def plot(self, site: int, function: Any, /, *values: Any, **options: Any) -> Any:
        self._log(site, "", "", [None if isinstance(v, str) or holds_placeholder(v) else v for v in values])
        return function(*values, **options)

    def format(self, site: int, function: Any, value: Any, /, *more: Any, **options: Any) -> Any:
        value = _table_as_text(value)
        return self._note(site, function(value, *more, **options), "%s", [value])

    def method(self, name: str) -> Callable[..., Any]:
        """Return a function that calls a method of its first argument."""
        return lambda owner, *more, **options: getattr(owner, name)(*more, **options)

    def formatter(self, site: int, function: Any) -> Callable[..., Any]:
        return partial(self.format, site, function)

    def percent(self, site: int, template: Any, values: Any) -> Any:
        if isinstance(template, str) and holds_placeholder(values):  # it has no number to format
            template = _CONVERSION.sub("%s", template.replace("%%", "\0")).replace("\0", "%%")
        text = template % values
        if isinstance(template, str) and isinstance(values, Mapping) and (names := _NAMED_FIELD.findall(template)):
            return self._note(site, text, _NAMED_FIELD.sub("%", template), [values[name] for name in names])
        given = values if isinstance(values, tuple) else [values]
        kinds = _CONVERSION.findall(template.replace("%%", "")) if isinstance(template, str) else []
        shown = map(_as_shown, given, kinds) if len(kinds) == len(given) else given
        return self._note(site, text, template, list(shown))

    def format_method(self, site: int, template: Any, /, *given: Any, **named: Any) -> Any:
        text = template.format(*given, **named)
        if not isinstance(template, str):
            return text
        parts = list(Formatter().parse(template))
        values, position = [], 0
        for _, field, specification, _ in parts:
            if field is not None:
                is_automatic = not field[:1].isalnum() and field[:1] != "_"
                value = Formatter().get_field(f"{position}{field}" if is_automatic else field, given, named)[0]
                values.append(_as_shown(value, specification or ""))
                position += 1 + (specification or "").count("{}")
        pieces = (_escaped(literal) + "%s" * (field is not None) for literal, field, _, _ in parts)
        return self._note(site, text, "".join(pieces), values)

    def f_string(self, site: int, *parts: str | tuple[Any, int, str]) -> Any:
        text = "".join(part if isinstance(part, str) else _field_text(*part) for part in parts)
        template = "".join(_escaped(part) if isinstance(part, str) else "%s" for part in parts)
        return self._note(
            site, text, template, [_as_shown(part[0], part[2]) for part in parts if not isinstance(part, str)]
        )

    def _note(self, site: int, text: Any, template: str, values: Sequence[Any]) -> Any:
        """Return a formatted text, having kept the values in it. Numbers cannot change, and are converted later."""
        if isinstance(text, str):
            kept = [value if isinstance(value, (int, float)) else _logged(value) for value in values]
            text = _Character(text) if len(text) < 2 else text
            if len(self._by_identity) > _UNPRINTED_LIMIT:
                self._by_identity.clear()
            self._by_identity[id(text)] = site, text, template, kept
            self._formatted.append(self._by_identity[id(text)])
        return text

    def _log_text(self, site: int, text: str, template: str, values: Sequence[Any]) -> None:
        """Log a printed text. A table in it is logged row by row, as a loop would print it."""
        held = tables.recent and [table for table in reversed(tables.recent) if table.text in text]
        if not held:
            self._recall(values)
            self._log(site, text, template, values)
            return
        # Two tables may look alike, and differ in the digits that are not shown.
        whole = [table for table in held if any(value is table.text for value in values)]
        table = (whole or held)[0]
        if whole and len(values) > 1:
            for value in values:
                self._log_text(site, f"{value}\n", "%s\n", [value])
            return
        before, _, after = text.partition(table.text)
        self._log_around_table(site, before)
        self._log(site, table.heading + "\n", _escaped(table.heading) + "\n%s", [""])
        for row in table.rows:
            self._recall(row)
            self._log(site, "  ".join(map(str, row)) + "\n", "  ".join(["%s"] * len(row)) + "\n", row)
        self._log_around_table(site, after)

    def _log_around_table(self, site: int, text: str) -> None:
        if text.strip():
            self._log_text(site, text, "%s", [text])

    def _recall(self, values: Sequence[Any]) -> None:
        """Make formatted texts the newest, since they may have been made long before they are printed."""
        if len(values) == len(self._formatted) == 1 and self._formatted[0][1] is values[0]:  # the usual print
            return
        texts = [self._by_identity.get(id(value)) for value in values if isinstance(value, str)]
        found = [entry for entry in texts if entry]
        if len(found) == len(texts):
            for entry in reversed(found):
                if self._formatted and self._formatted[-1] is entry:
                    self._formatted.pop()
            self._formatted.extend(found)

    def _log(self, site: int, text: str, template: str, values: Sequence[Any]) -> None:
        if len(self._entries) > _LIMIT:
            raise OverflowError(f"the code prints or formats more than the limit of {_LIMIT} times")
        self._entries += [_entry(*formatted) for formatted in self._formatted]
        self._formatted.clear()
        self._entries.append(_entry(site, text, template, [_logged(value) for value in values]))


def _entry(site: int, text: str, template: str, values: list[Any]) -> list[Value]:
    converted = [as_value(value) if isinstance(value, (int, float)) else value for value in values]
    return [np.array(float(site)), np.array(2.0 + len(values)), text, template, *converted]


def _logged(value: Any) -> Value:
    """Return a copy of a value as it is now. An object that cannot be compared counts as the text that it prints."""
    if type(value) is str:
        return value
    if isinstance(value, Placeholder):
        return Opaque(WHAT)
    converted = as_value(value, consume=False)
    if isinstance(converted, Opaque) or (isinstance(converted, Mapping) and not isinstance(value, Mapping)):
        has_text = any(getattr(type(value), name) is not getattr(object, name) for name in ("__repr__", "__str__"))
        return str(value) if has_text else None
    return converted


def _table_as_text(value: Any) -> Any:
    """Return a table of PrettyTable or Rich as its text, and any other value as it is."""
    if type(value).__module__ == "rich.table":
        cells = [column.cells for column in value.columns]
        return tables.rendered([column.header for column in value.columns], zip_longest(*cells))
    return str(value) if isinstance(value, tables.PrettyTable) else value


def _as_shown(value: Any, specification: str) -> Any:
    """Return the number that a format shows, where it does more than round: %d drops a fraction, and :% scales."""
    if isinstance(value, float) and specification in ("d", "i"):
        return int(value)
    return 100 * value if specification.endswith("%") and isinstance(value, (int, float)) else value


def _field_text(value: Any, conversion: int, specification: str) -> str:
    return format(value if conversion < 0 else Formatter().convert_field(value, chr(conversion)), specification)


def _escaped(text: str) -> str:
    return text.replace("%", "%%")
