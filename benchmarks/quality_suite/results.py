"""Pairs whose work is right, for mistakes in what they return and print."""

from collections.abc import Iterator
from itertools import product

from quality_suite.planting import wrong_lists

# Each is the work in Octave, the same in Python, and the results that both then hold.
WORKS = [
    (
        "x = a; n = 0; path = [];\nwhile abs(x^2 - a) > 0.05\n  x = (x + a / x) / 2; n++; path(n) = x;\nend\n"
        "err = x^2 - a;",
        "x, n, path = a, 0, np.zeros(0)\nwhile abs(x**2 - a) > 0.05:\n    x = (x + a / x) / 2\n    n += 1\n"
        "    path = np.append(path, x)\nerr = x**2 - a",
        ["x", "err", "n", "path"],
    ),
    (
        "v = a * sqrt([1 5 3 9]);\nmiddle = mean(v); spread = std(v); scaled = (v - middle) / spread;",
        "v = a * np.sqrt([1, 5, 3, 9])\nmiddle, spread = v.mean(), v.std(ddof=1)\nscaled = (v - middle) / spread",
        ["scaled", "middle", "spread"],
    ),
    (
        "A = [a 1; 2 3];\nB = inv(A); d = det(A); regular = d > 0;",
        "A = np.array([[a, 1], [2, 3]])\nB = np.linalg.inv(A)\nd = np.linalg.det(A)\nregular = float(d > 0)",
        ["B", "d", "regular"],
    ),
]
A = 7.3


def pairs() -> Iterator[tuple[str, str, str, str]]:
    """Yield each way of giving results, the Octave, the right Python and a wrong one."""
    for (octave, python, names), way in product(WORKS, ("returned", "returned in a dict", "printed", "printed bare")):
        for values in wrong_lists(names):
            # A script that leaves a value unprinted still holds it in a variable, and that is no mistake.
            if way.startswith("printed") and (len(values) < len(names) or (way == "printed bare" and "None" in values)):
                continue
            kept = names if len(values) == len(names) else values
            yield (
                way,
                _octave(way, octave, names),
                _python(way, python, names, names),
                _python(way, python, kept, values),
            )


def _octave(way: str, work: str, names: list[str]) -> str:
    if way == "returned":
        return f"function [{', '.join(names)}] = work(a)\n{work}\nend\n"
    if way == "returned in a dict":
        return f"function s = work(a)\n{work}\n" + "".join(f"s.{name} = {name};\n" for name in names) + "end\n"
    return f"a = {A};\n{work}\n" + "".join(f"{name}\n" if way == "printed" else f"disp({name})\n" for name in names)


def _python(way: str, work: str, labels: list[str], values: list[str]) -> str:
    labelled = list(zip(labels, values, strict=True))
    if way.startswith("printed"):
        prints = "".join(f"print({f'{label!r}, ' * (way == 'printed')}{value})\n" for label, value in labelled)
        return f"import numpy as np\na = {A}\n{work}\n{prints}"
    record = "{" + ", ".join(f"{label!r}: {value}" for label, value in labelled) + "}"
    body = f"{work}\nreturn {', '.join(values) if way == 'returned' else record}"
    return "import numpy as np\ndef work(a):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
