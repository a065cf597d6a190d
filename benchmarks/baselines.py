"""What speed.py measures gdbridge against: hand-written oct2py glue, and the course's functions in bare loops.

Run by speed.py as `baselines.py NAME [ARGUMENT...]`. Those that time themselves print their seconds.
"""

import itertools
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "python_ref"))

from gradient_descent import gradient_descent  # noqa: E402

X = np.array([[1.0, 0], [1, 1], [1, 2]])
Y = np.array([1.0, 3, 4])


def session(folder: Path) -> Any:
    from oct2py import octave

    octave.feval("cd", str(folder), nout=0)
    return octave


def one_call() -> None:
    from oct2py import octave

    octave.feval("sum", Y)


def glue(count: str) -> None:
    """The sweep's first cases, with one call and np.allclose for each."""
    octave = session(ROOT / "octave")
    starts, alphas = np.linspace(-1, 3, 41), np.linspace(0.01, 1, 100)
    started = time.perf_counter()
    for a, b, alpha in itertools.islice(itertools.product(starts, starts, alphas), int(count)):
        theta = np.array([a, b])
        theirs = octave.feval("gradientDescent", X, Y[:, None], theta[:, None], alpha, 30.0, nout=4)
        ours = gradient_descent(X, Y, theta, alpha, 30)
        assert np.allclose(theirs[2], ours[2]) and np.allclose(theirs[3].ravel(), ours[3])
    print(time.perf_counter() - started)


def stepping(steps: str) -> None:
    """The step table of the gradientDescent.m in the current folder, with one call a step."""
    octave, theta = session(Path.cwd()), np.zeros((2, 1))
    path = gradient_descent(X, Y, theta.ravel(), 0.01, int(steps))[2]
    for row in path[1:]:
        theta, _ = octave.feval("gradientDescent", X, Y[:, None], theta, 0.01, 1.0, nout=2)
        assert np.allclose(theta.ravel(), row)


def floor(cases: str, steps: str, rows: str) -> None:
    """Both functions in a bare loop, one after the other, with the data already in memory."""
    from gdbridge.execution import install

    count = int(rows)
    setup = f"X = [ones({count}, 1), rand({count}, 1)]; y = rand({count}, 1);"
    loop = f"for k = 1:{cases}, [a, b, c, d] = gradientDescent(X, y, [0; 0], 0.01, {steps}); end"
    command = [str(install.executable()), *install.OPTIONS, "--eval", f"{setup} tic; {loop}; disp(toc)"]
    environment = {**os.environ, **install.environment()}
    octave = subprocess.run(command, cwd=ROOT / "octave", env=environment, capture_output=True, check=True)
    random = np.random.default_rng(0)
    table, targets = np.column_stack([np.ones(count), random.random(count)]), random.random(count)
    started = time.perf_counter()
    for _ in range(int(cases)):
        gradient_descent(table, targets, np.zeros(2), 0.01, int(steps))
    print(time.perf_counter() - started + float(octave.stdout))


if __name__ == "__main__":
    {each.__name__: each for each in (one_call, glue, stepping, floor)}[sys.argv[1]](*sys.argv[2:])
