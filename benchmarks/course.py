"""A whole course against its pairs one by one. docs/speed.md has the method."""

import argparse
import tempfile
from pathlib import Path

from measuring import gdbridge, medians, peak_megabytes, print_table, seconds

# Each kind of function in Octave and in Python, with its inputs. NAME and K make the copies differ.
KINDS = [
    (
        "function s = NAME(f, a, b, n)\n  x = linspace(a, b, n + 1);\n  y = f(x);\n"
        "  s = K * (b - a) / n * (sum(y) - (y(1) + y(end)) / 2);\nend\n",
        "def NAME(f, a, b, n):\n    y = f(np.linspace(a, b, n + 1))\n"
        "    return K * (b - a) / n * (y.sum() - (y[0] + y[-1]) / 2)\n",
        {"f": "@(x) exp(-x) .* sin(x)", "a": "0", "b": "2", "n": "16"},
    ),
    (
        "function x = NAME(L, b)\n  n = numel(b);\n  x = zeros(n, 1);\n  for i = 1:n\n"
        "    x(i) = (K * b(i) - L(i, 1:i - 1) * x(1:i - 1)) / L(i, i);\n  end\nend\n",
        "def NAME(L, b):\n    x = np.zeros(len(b))\n    for i in range(len(b)):\n"
        "        x[i] = (K * b[i] - L[i, :i] @ x[:i]) / L[i, i]\n    return x\n",
        {"L": "[2 0 0; 1 3 0; -1 2 4]", "b": "[1; -2; 3]"},
    ),
    (
        "function x = NAME(g, x, tol)\n  gap = Inf;\n  while gap > tol\n    next = g(x) / K;\n"
        "    gap = abs(next - x);\n    x = next;\n  end\nend\n",
        "def NAME(g, x, tol):\n    gap = np.inf\n    while gap > tol:\n        new = g(x) / K\n"
        "        gap = abs(new - x)\n        x = new\n    return x\n",
        {"g": "@(x) cos(x)", "x": "0.5", "tol": "1e-6"},
    ),
    (
        "function [Z, mu] = NAME(X)\n  mu = mean(X);\n  Z = K * (X - mu) ./ std(X);\nend\n",
        "def NAME(X):\n    mu = X.mean(axis=0)\n    return K * (X - mu) / X.std(axis=0, ddof=1), mu\n",
        {"X": "[1.5 20; 2.5 35; 4 10; 3 45]"},
    ),
    (
        "function y = NAME(f, y, h, steps)\n  for k = 1:steps\n    y = y + h / K * f(y + h / 2 * f(y));\n  end\nend\n",
        "def NAME(f, y, h, steps):\n    for _ in range(steps):\n"
        "        y = y + h / K * f(y + h / 2 * f(y))\n    return y\n",
        {"f": "@(y) y .* (1 - y)", "y": "0.2", "h": "0.1", "steps": "20"},
    ),
]


def write_course(folder: Path, count: int) -> list[tuple[Path, str, dict[str, str]]]:
    """Write a course with a driver for every 15 functions. Return each pair's files and inputs."""
    pairs, drivers, modules = [], {}, {}
    for number in range(count):
        octave, python, inputs = KINDS[number % len(KINDS)]
        name, week = f"method{number}", f"week{number // 15}"
        file, module = folder / "matlab" / week / f"{name}.m", folder / "python" / f"{week}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(octave.replace("NAME", name).replace("K", f"{1 + number / 1000}"))
        modules.setdefault(module, ["import numpy as np\n"]).append(
            python.replace("NAME", name).replace("K", f"{1 + number / 1000}")
        )
        drivers.setdefault(file.with_name("lecture.m"), []).append(f"disp({name}({', '.join(inputs.values())}))")
        pairs.append((file, f"{module}:{name}", inputs))
    (folder / "python").mkdir()
    for file, parts in (drivers | modules).items():
        file.write_text("\n".join(parts) + "\n")
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=45)
    count = parser.parse_args().pairs
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        pairs = write_course(small, count)
        write_course(large, 10 * count)
        board, tenfold = (gdbridge("compare", str(c / "matlab"), str(c / "python")) for c in (small, large))
        [whole] = medians(board)
        sample = pairs[: 2 * len(KINDS)]
        recorded = (gdbridge("compare", str(m), py, "--from", str(m.with_name("lecture.m"))) for m, py, _ in sample)
        typed = (
            gdbridge("compare", str(m), py, *(word for n, v in inputs.items() for word in ("--set", f"{n}={v}")))
            for m, py, inputs in sample
        )
        singly = [sum(map(seconds, commands)) * count / len(sample) for commands in (recorded, typed)]
        peaks = [peak_megabytes(board)]
        longer = seconds(lambda: peaks.append(peak_megabytes(tenfold)))
    rows = [
        [f"{count} pairs, one board", f"{whole:.1f}", "1.0", f"{peaks[0][1]:.0f}"],
        ["one by one, each with `--from`", f"{singly[0]:.1f}", f"{singly[0] / whole:.1f}", ""],
        ["one by one, each on one case typed with `--set`", f"{singly[1]:.1f}", f"{singly[1] / whole:.1f}", ""],
        [f"{10 * count} pairs, one board", f"{longer:.1f}", f"{longer / whole:.1f}", f"{peaks[1][1]:.0f}"],
    ]
    print_table(["work", "seconds", "times as long", "MB in all processes"], rows)


if __name__ == "__main__":
    main()
