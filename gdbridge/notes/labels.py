"""What a column's header, or the name before an equals sign, stands for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gdbridge.names import meaning, plain, same_name
from gdbridge.notes.markup import spelled

_COUNTER = r"(?:steps?|iter(?:ation)?s?\.?|it\.?|epochs?|pass|round|updates?)"
_STEP_HEADER = re.compile(
    rf"(?i)(?:(?:after |number of |no\.? of |# ?)?{_COUNTER}(?: ?(?:number|no\.?|#))?[ ,]*)?(?:\(?[kni]\)?|#)?"
    rf"(?: ?\({_COUNTER}\))?"
)
_ROW_STEP = r"[knit](?P<shift>[+-]1)?"
_SYMBOL = re.compile(
    r"(?P<name>[^\W\d_]+(?:_[^\W\d_]{2,})*)"
    rf"(?:_?(?P<subscript>\d{{1,6}})|\((?P<octave>\d{{1,6}})\)|\[(?P<python>\d{{1,6}})\]|[_(\[]{_ROW_STEP}[)\]]?)?"
)
_SUPERSCRIPT = re.compile(r"\^\((?:(?P<step>\d{1,9})|[knit](?P<shift>[+-]1)?)\)|\^[knit]\b")
_ARGUMENTS = re.compile(r"(?<=\w) ?\(((?:theta|w|beta|b)(?:_?\d+|_[kn])?,?)+\)")
_HARMLESS = {"value", "of", "the", "function", "final", "estimate", "parameter", "vector", "approx", "approximation"}
_ELEMENTS = {"intercept": 0, "bias": 0, "slope": 1}


@dataclass(frozen=True)
class Label:
    """A variable, or one element of it.

    `base` is the number that the index counts from. It is None for a subscript, which may count from 0 or 1.
    """

    variable: str
    index: int | None = None
    base: int | None = None
    step: int | None = None  # as in theta^(2)
    shift: int = 0  # as in x_{k+1}


def is_step_header(header: str) -> bool:
    text = spelled(header)
    return bool(text and _STEP_HEADER.fullmatch(text))


def read_label(text: str, names: Sequence[str]) -> Label | None:
    """Return the variable or element that an undecorated label means, or None.

    If two of `names` fit equally well, the earlier one is chosen.
    """
    text = spelled(text).rstrip(":")
    if len(text) > 80:
        return None
    raised = _SUPERSCRIPT.search(text)
    text = _ARGUMENTS.sub("", _SUPERSCRIPT.sub("", text))
    label = _symbol(text, names) or _phrase(text, names)
    if label and raised:
        return replace(label, step=int(raised["step"]) if raised["step"] else None, shift=int(raised["shift"] or 0))
    return label


def _phrase(text: str, names: Sequence[str]) -> Label | None:
    """Read a label of several words, such as "Cost (J)" or "intercept theta_0". All must name the same variable."""
    words = [word.strip(",.") for word in re.sub(r"(?<![^ ])\(([^ ]+)\)", r"\1", text).split()]
    found = [_symbol(word, names) for word in words if word.lower() not in _HARMLESS]
    labels = [label for label in found if label]
    if not labels or len(labels) < len(found) or len({label.variable for label in labels}) > 1:
        return None
    return max(labels, key=lambda label: (label.index is not None, label.base is None))


def _symbol(text: str, names: Sequence[str]) -> Label | None:
    """Read a label that is one name, with or without an index, such as "theta(2)" or "slope"."""
    if text.lower() in _ELEMENTS:
        vector = next((name for name in names if meaning(name) == "parameters"), None)
        scalar = _named(f"theta_{_ELEMENTS[text.lower()]}", names, loosely=False)
        return Label(vector, _ELEMENTS[text.lower()], 0) if vector else Label(scalar) if scalar else None
    if re.fullmatch(r"\w+(?: \w+)?", text) and (name := _named(text, names, loosely=not re.search(r"[\d_]", text))):
        return Label(name)
    parts = _SYMBOL.fullmatch(text)
    if not parts or not (name := _named(parts["name"], names, loosely=True)):
        return None
    for kind, base in (("subscript", None), ("octave", 1), ("python", 0)):
        if parts[kind]:
            return Label(name, int(parts[kind]), base if int(parts[kind]) else 0)
    return Label(name, shift=int(parts["shift"] or 0))


def _named(text: str, names: Sequence[str], loosely: bool) -> str | None:
    """Return the one of `names` that the text spells, or None. With `loosely`, a synonym also counts."""
    if same := [name for name in names if same_name(text, name)]:
        return text if text in same else same[0]
    # Accept a synonym such as "cost" for J, but not "initial theta", whose step a reader would take differently.
    is_synonym = loosely and meaning(text) and not re.search("init|start", plain(text))
    return next((name for name in names if meaning(name) == meaning(text)), None) if is_synonym else None
