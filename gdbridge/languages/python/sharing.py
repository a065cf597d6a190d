"""What the value of a Python expression may share with the variables around it.

A variable `a` stands for two things: the object itself, under the key "a", and all that is within it, under "a[]".
So `b = a.copy(); b[0] = 1` leaves `a` alone, while `b[0][0] = 1` may not.
"""

import builtins
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

WITHIN = "[]"

_VIEWS = {
    *("reshape", "ravel", "squeeze", "transpose", "swapaxes", "moveaxis", "rollaxis", "expand_dims", "permute_dims"),
    *("matrix_transpose", "view", "getfield", "real", "imag", "real_if_close", "conj", "conjugate", "trim_zeros"),
    *("diag", "diagonal", "einsum", "flip", "fliplr", "flipud", "rot90", "broadcast", "broadcast_to"),
    *("broadcast_arrays", "split", "array_split", "hsplit", "vsplit", "dsplit", "unstack", "nditer", "ndenumerate"),
    *("require", "frombuffer", "ndarray", "float64", "double", "atleast_1d", "atleast_2d", "atleast_3d", "asarray"),
    *("asanyarray", "asmatrix", "ascontiguousarray", "asfortranarray", "asarray_chkfinite", "vectorize"),
}
# The functions and methods whose value shares nothing with what they are given. `min` and `max` may pick an entry.
FRESH = {
    *dir(np),
    *dir(np.linalg),
    *dir(np.random),
    *dir(np.ndarray),
    *dir(math),
    "len",
    "int",
    "float",
    "range",
    "str",
}
FRESH -= {*_VIEWS, "copy", "min", "max"}
COPYING = {"copy", "list", "tuple", "dict", "set", "sorted"}  # give a new container of the same entries
NUMBERS = {"shape", "size", "ndim", "len", "int", "float"}  # give what nothing can change in place
# The methods that leave their owner alone, unless they are told `inplace`.
READING = {*dir(np.ndarray), *dir(str), "get", "keys", "values", "items", "head", "tail", "describe", "to_numpy"}
READING -= {"sort", "fill", "resize", "put", "itemset", "partition", "setfield", "setflags", "byteswap"}
READING -= {name for name in READING if name.startswith("__")}
# The functions that change an argument and also return something.
TAKING = {"next", "heappop", "heappushpop", "heapreplace", "shuffle", "fill_diagonal", "setattr"}
BUILT_IN = set(dir(builtins))


@dataclass(frozen=True)
class Shares:
    """The keys of the objects that a value may be or be a view of, and of those that may be within it."""

    itself: frozenset[str] = frozenset()
    within: frozenset[str] = frozenset()

    @staticmethod
    def of(key: str) -> "Shares":
        return Shares(frozenset([key]), frozenset([key + WITHIN]))

    def __or__(self, other: "Shares") -> "Shares":
        return Shares(self.itself | other.itself, self.within | other.within)

    @property
    def every(self) -> frozenset[str]:
        return self.itself | self.within

    @property
    def part(self) -> "Shares":
        """What an entry, a slice or an attribute of the value shares."""
        return Shares(self.every, self.within)

    @property
    def held(self) -> "Shares":
        """What a new container that holds the value shares."""
        return Shares(within=self.every)

    @property
    def copied(self) -> "Shares":
        return Shares(within=self.within)


def any_of(values: Iterable[Shares]) -> Shares:
    found = Shares()
    for value in values:
        found |= value
    return found


class Links(defaultdict[str, set[str]]):
    """For each key, the others that it may stand for."""

    def __init__(self) -> None:
        super().__init__(set)

    def bind(self, key: str, value: Shares) -> None:
        self[key] |= value.itself
        self[key + WITHIN] |= value.within

    def store(self, holder: Shares, value: Shares) -> None:
        for key in holder.within:
            self[key] |= value.every

    def reached(self, keys: Iterable[str]) -> frozenset[str]:
        found, pending = set(keys), list(keys)
        for key in pending:
            pending += self.get(key, set()) - found
            found |= self.get(key, set())
        return frozenset(found)
