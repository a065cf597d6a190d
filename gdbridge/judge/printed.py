"""Numbers as they stand in notes and exercise files, where the digits shown are the tolerance."""

import cmath
import math
import re
from dataclasses import dataclass
from decimal import Decimal

NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?(?![\w])")


@dataclass(frozen=True)
class Printed:
    value: float
    allowed: float  # half a unit of the last digit

    @classmethod
    def read(cls, text: str) -> "Printed":
        exact = Decimal(text)
        return cls(float(exact), float(Decimal(5).scaleb(int(exact.as_tuple().exponent) - 1)))

    def holds(self, value: complex) -> bool:
        """Return whether a value would be printed so.

        The slack beyond half a unit is for a value that sits on the boundary, or is printed in full.
        """
        if not math.isfinite(self.value):
            return value == self.value or (math.isnan(self.value) and cmath.isnan(value))
        return abs(value - self.value) <= self.allowed + 1e-13 * abs(self.value)
