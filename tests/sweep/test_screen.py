"""The screen is only a shortcut: whatever it passes, the full judge must pass too."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdbridge.execution.session import Session
from gdbridge.options import Options
from gdbridge.sweep.chunks import judge_chunk
from gdbridge.sweep.grid import Grid, read_axis
from gdbridge.sweep.preparing import prepare

DECAY = """\
import numpy as np

def decay(scale, slip, n):
    v = np.array([scale, 1.0])
    sizes = np.zeros(50)
    for k in range(n):
        v = 0.9 * v {slip}
        sizes[k] = v[0]
    return v, sizes
"""


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    files = [tmp_path_factory.mktemp("pair") / name for name in ("right.py", "slipping.py")]
    for file, slip in zip(files, ("", "* (1 + slip * (k == 2))"), strict=True):
        file.write_text(DECAY.format(slip=slip))
    with Session() as session:
        yield prepare(session, files, {"slip": np.zeros(1)}, Options(inputs={"scale": 2, "n": 5}))


def powers(least, most):
    return st.sets(st.integers(least, most).map(lambda power: 10.0**power), min_size=1, max_size=3).map(sorted)


@settings(max_examples=12)
@given(powers(-200, 200), powers(-16, -2), st.sets(st.integers(0, 6), min_size=1, max_size=2).map(sorted))
def test_a_chunk_gets_the_verdicts_of_its_cases_judged_singly(prepared, scales, slips, counts):
    subject, start = prepared
    axes = {"scale": scales, "slip": [0, *slips], "n": counts}
    grid = Grid(start.base, [read_axis(n, np.array(v, float), start.base.inputs, {}) for n, v in axes.items()])
    points = np.arange(grid.size)
    outcome = judge_chunk(subject.comparison, None, grid, points, limit=60)
    assert outcome.verdicts.tolist() == [result.verdict for result in subject.comparison.judge(grid.cases(points))]
