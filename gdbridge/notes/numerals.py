"""A numeral is one number as an author wrote it: where it is, what it says, and how to write another like it."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from gdbridge.judge.printed import Printed
from gdbridge.notes.document import Replacement, Span

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_LOWERED = str.maketrans(_RAISED + "−–", "0123456789-+--")
_GROUP_MARK = r"(?:,|\{,\}|\\,|[\u2009\u202f])"
_WORDS = {"nan": math.nan, "true": 1.0, "false": 0.0}
_PLAIN = r"[0-9]{1,400}\.[0-9]{1,400}|[0-9]{1,400}(?:\.(?![.\w]))?|\.[0-9]{1,400}"


def _pattern(digits: str, words: str) -> re.Pattern[str]:
    return re.compile(
        rf"""
        (?:(?P<sign>[-+−–]|&minus;|&\#8722;)[ ]{{0,3}}|(?<![\w.]))
        (?:
            (?P<word>{words})(?![a-zA-Z])
          | \\[dt]?frac\{{(?P<top>\d{{1,18}})\}}\{{(?P<bottom>[1-9]\d{{0,17}})\}}
          | (?P<digits>{digits})
            (?:(?:\.?[eE]|[ ]*(?:\\times|\\cdot|&times;|[×x·*])[ ]*10
                   (?:\^(?P<brace>\{{)?|(?P<tag><sup>)|(?=[{_RAISED}])))
               (?P<power>[-+−–]?[0-9]{{1,3}}|[{_RAISED}]{{1,4}})(?(brace)\}})(?(tag)</sup>))?
        )
        (?:[ ]*(?:\+/-|±|\\pm|&plusmn;)[ ]*(?P<margin>(?:[0-9]+[.,])?[0-9]+(?:[eE][-+]?[0-9]{{1,3}})?))?
        """,
        re.VERBOSE,
    )


_SPECIAL = r"NaN|nan|Inf|inf|∞|\\infty"
_GROUPED = rf"[1-9][0-9]{{0,2}}(?:{_GROUP_MARK}[0-9]{{3}}){{1,6}}(?![0-9])(?:\.[0-9]{{1,400}})?"
_FRACTION = r"[0-9]{1,18}/[1-9][0-9]{0,17}(?![0-9.])"
IN_OUTPUT = _pattern(_PLAIN, rf"{_SPECIAL}|True|False|true|false")
IN_LIST = _pattern(rf"{_FRACTION}|[0-9]{{0,400}}\.[0-9]{{1,400}}|[0-9]{{1,400}}", _SPECIAL)
WITH_POINT = _pattern(rf"{_FRACTION}|{_GROUPED}|[0-9]{{0,400}}\.[0-9]{{1,400}}|[0-9]{{1,400}}", _SPECIAL)
WITH_COMMA = _pattern(rf"{_FRACTION}|[0-9]{{1,400}}(?:(?:,|\{{,\}})[0-9]{{1,400}})?", _SPECIAL)


@dataclass(frozen=True, eq=False)
class Numeral:
    """One number as it is written in the notes.

    `match` was made on undecorated text, and `original` is the decorated text, which has the same offsets. `scale` is
    the common factor printed above a matrix.
    """

    match: re.Match[str]
    original: str
    scale: float = 1.0

    @property
    def span(self) -> Span:
        return Span(*self.match.span())

    @property
    def text(self) -> str:
        return " ".join(self.match.group().split()) + (f" (times {self.scale:g})" if self.scale != 1 else "")

    @property
    def _point(self) -> str:
        return "." if self.match.re is not WITH_COMMA else "{,}" if "{" in (self.match["digits"] or "") else ","

    @cached_property
    def digits(self) -> str:
        """The mantissa as Python would write it, without its sign."""
        return re.sub(_GROUP_MARK, "", (self.match["digits"] or "").replace(self._point, "."))

    @property
    def decimals(self) -> int:
        return len(self.digits.partition(".")[2])

    @property
    def is_decimal(self) -> bool:
        return bool(self.digits) and "/" not in self.digits

    @property
    def is_whole(self) -> bool:
        return not (self.decimals or self.match["power"] or self.match["margin"])

    @cached_property
    def printed(self) -> Printed:
        """The value, and how far a true value may lie from it given the printed digits or margin."""
        match, sign = self.match, -1 if self.match["sign"] not in (None, "+") else 1
        if match["word"]:
            return Printed(sign * _WORDS.get(match["word"].lower(), math.inf), 0.0)
        if not self.is_decimal:
            top, bottom = self.digits.split("/") if self.digits else (match["top"], match["bottom"])
            return Printed(sign * int(top) / int(bottom), 0.0)
        read = Printed.read(f"{self.digits}e{(match['power'] or '0').translate(_LOWERED)}")
        allowed = float(match["margin"].replace(",", ".")) if match["margin"] else read.allowed
        return Printed(sign * read.value * self.scale, allowed * self.scale)

    def is_cut_from(self, value: complex) -> bool:
        """Return whether these are the value's first digits, with the rest dropped rather than rounded."""
        printed = self.printed
        if value.imag or self.match["margin"] or value.real * printed.value < 0:
            return False
        return -1e-13 * abs(value) <= abs(value) - abs(printed.value) < 2 * printed.allowed * (1 - 1e-9)

    def holds(self, value: complex | None) -> bool:
        """Return whether the numeral agrees with the value to its printed digits.

        Dots after a numeral, as in 0.6455..., say that it is cut short on purpose, so it need not be rounded.
        """
        goes_on = self.match.string.startswith(("...", "…", r"\dots", r"\ldots"), self.match.end())
        return value is not None and (self.printed.holds(value) or (goes_on and self.is_cut_from(value)))

    def like(self, value: float, decimals: int | None = None) -> str:
        """Return the value in this numeral's format, as bare text."""
        return self._written(value, decimals, self.match.string)

    def replaced(self, value: float, decimals: int | None = None) -> Replacement:
        """Return the edit that prints the value here instead, leaving any markup inside the numeral as it is."""
        return Replacement(self.span, self._written(value, decimals, self.original))

    def _written(self, value: float, decimals: int | None, text: str) -> str:
        match = self.match
        if not (math.isfinite(value) and self.is_decimal):
            return plain_number(value / self.scale, 4 if decimals is None else decimals)
        size, decimals = abs(value) / self.scale, self.decimals if decimals is None else decimals
        parts: dict[str, str] = {}
        if match["power"]:
            digits, _, power = f"{size:.{decimals}e}".partition("e")
            parts["power"] = _power_like(int(power), match["power"])
        else:
            digits = f"{size:,.{decimals}f}" if size < 1e16 else f"{size:.{decimals}e}"
        mark = re.search(_GROUP_MARK, match["digits"]) if match.re is WITH_POINT else None
        is_negative = value < 0 and float(digits.replace(",", "")) != 0
        digits = digits.replace(",", mark.group() if mark else "").replace(".", self._point)
        parts["digits"] = digits[1:] if match["digits"].startswith(".") and digits.startswith("0.") else digits
        if match["sign"]:
            is_operator = match["sign"] == "+" or match.string[match.end("sign")] == text[match.end("sign")] == " "
            minus = "-" if match["sign"] == "+" else match["sign"]
            parts["sign"] = minus if is_negative else "+" * is_operator
        pieces, done = ["-" * (is_negative and not match["sign"])], match.start()
        for name in sorted(parts, key=match.start):
            pieces += [text[done : match.start(name)], parts[name]]
            done = match.end(name)
        return "".join([*pieces, text[done : match.end()]])


def plain_number(value: float, decimals: int) -> str:
    if not math.isfinite(value):
        return str(value).replace("nan", "NaN").replace("inf", "Inf")
    return f"{value:z.{decimals}{'f' if abs(value) < 1e16 else 'e'}}"


def shortest_decimals(value: float) -> int:
    """Return the fewest decimals that show the value to 12 significant digits."""
    return max(0, -int(Decimal(f"{value:.12g}").as_tuple().exponent)) if math.isfinite(value) else 0


def _power_like(power: int, model: str) -> str:
    """Return an exponent written in the style of `model`, with the same padding, sign and superscripts."""
    plain = model.translate(_LOWERED)
    digits = plain.lstrip("+-")
    is_padded = len(digits) > 1 and digits.startswith("0")
    sign = "-" if power < 0 else "+" * (plain.startswith("+") or is_padded)
    text = sign + str(abs(power)).zfill(len(digits) if is_padded else 1)
    if model[-1] in _RAISED:
        return text.translate(str.maketrans("0123456789-+", _RAISED))
    return text.replace("-", model[0]) if model[0] in "−–" else text
