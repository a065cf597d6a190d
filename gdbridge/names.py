"""Telling whether two names stand for the same thing."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache

from gdbridge.course.synonyms import DECORATION, EXAMPLES, FILLERS, PATTERNS, SYNONYMS

_QUANTITY_OF = {name: quantity for quantity, names in SYNONYMS.items() for name in names.split()}
_GREEK = str.maketrans({"θ": "theta", "α": "alpha", "λ": "lambda", "μ": "mu", "σ": "sigma", "η": "eta"})


@cache
def plain(name: str) -> str:
    """Return a name without case or separators, so that num_iters and numIters are one."""
    return re.sub(r"[\W_]", "", name.lower()).translate(_GREEK)


@cache
def meaning(name: str) -> str | None:
    """Return the quantity that a name customarily stands for, such as "cost" for J_history."""
    patterned = (quantity for quantity, pattern in PATTERNS.items() if pattern.fullmatch(plain(name)))
    return _QUANTITY_OF.get(plain(name)) or _QUANTITY_OF.get(_stem(name)) or next(patterned, None)


def example_value(name: str) -> str | None:
    """Return a value that suits an input of this name, as `--set` would take it, if custom suggests one."""
    return EXAMPLES.get(meaning(name) or "")


def _stem(name: str) -> str:
    return DECORATION.sub("", plain(name)) or plain(name)


def _without_zero(name: str) -> str:
    """Return x for both x0 and x, since a start is often named after the state."""
    return plain(name).removesuffix("0")


def _quantity(name: str) -> Hashable:
    return meaning(name) or (name,)


_KEYS: tuple[Callable[[str], Hashable], ...] = (str, plain, _stem, _without_zero, _quantity)  # the surest first


def same_name(one: str, other: str) -> bool:
    """Return whether two names are one, up to case and underscores."""
    return plain(one) == plain(other)


@cache
def alike(one: str, other: str) -> bool:
    """Return whether two names are the same or synonyms."""
    return any(key(one) == key(other) for key in _KEYS)


def match_names(names: Iterable[str], others: Iterable[str]) -> dict[str, str]:
    """Return each name's partner among `others`: by spelling first, then by synonym.

    Where several names could take one partner, or one name several, the names do not tell, and none is matched.
    """
    left, right = list(names), list(others)
    matched: dict[str, str] = {}
    for key in _KEYS:
        groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, free in enumerate((left, right)):
            for name in free:
                groups[key(name)][side].append(name)
        matched |= {own[0]: theirs[0] for own, theirs in groups.values() if len(own) == len(theirs) == 1}
        taken = set(matched.values())
        left, right = [n for n in left if n not in matched], [n for n in right if n not in taken]
    return matched


def words_of(name: str) -> list[str]:
    """Return the words of a name in camelCase or snake_case."""
    return re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)


@cache
def telling_words(label: str) -> tuple[str, ...]:
    """Return the words of a printed label in lower case, less those such as "the" and "is" if it has others."""
    words = label.casefold().split()
    return tuple([word for word in words if word not in FILLERS] or words)


def listed(texts: Sequence[str], limit: int) -> str:
    """Return the first few texts with commas between them, and dots if there are more."""
    return ", ".join(texts[:limit]) + ", ..." * (len(texts) > limit)


def closest(name: str, known: Sequence[str]) -> str:
    """Return the end of an error message about an unknown name: the likeliest one meant, and all that are known."""
    from difflib import get_close_matches

    near = [other for other in known if alike(name, other)] or get_close_matches(name, known, n=1)
    return (f"Did you mean {near[0]}? " if near else "") + f"Known: {listed(known, 40) or 'none'}."
