import numpy as np
import pytest

from browsing import words
from gdbridge.explorer.simulator import State
from support import DESCENT_M, DESCENT_PY, edited


def ranges(simulator):
    return {s.key: (s.value, s.low, s.high, s.step) for s in simulator.controls.sliders}


def table_file(write, table):
    return write("points.csv", "\n".join(",".join(map(repr, row)) for row in table.tolist()))


def test_the_bundled_exercise_has_the_course_pages_ranges(simulator):
    assert ranges(simulator) == {
        "theta.0": (0, -1, 3, 0.1),
        "theta.1": (0, -1, 3, 0.1),
        "alpha.0": (0.1, 0.01, 1, 0.01),
        "num_iters.0": (2, 0, 30, 1),
    }


@pytest.mark.parametrize(("x_scale", "y_scale"), [(100, 100), (4000, 5e5), (1e-3, 1e-4)])
def test_ranges_fit_other_data(simulate, write, x_scale, y_scale):
    x = np.random.default_rng(0).uniform(0.3, 1, 40)
    y = (0.2 + x + 0.1 * np.sin(40 * x)) * y_scale
    simulator = simulate(data=table_file(write, np.column_stack([x * x_scale, y])))
    found, limit = ranges(simulator), simulator.controls.landscape.alpha_limit
    for key, best in zip(("theta.1", "theta.0"), np.polyfit(x * x_scale, y, 1), strict=True):
        _, low, high, step = found[key]
        assert low < min(0, best) < max(0, best) < high
        assert 30 <= (high - low) / step <= 101
    alpha, low, high, _ = found["alpha.0"]
    assert low < alpha < limit < high < 1.5 * limit
    for share, grows in ((0.98, False), (1.1, True)):
        case = simulator.controls.case({"alpha.0": share * limit, "num_iters.0": 30})
        costs = simulator.pair.judged(case).steps["J"].reference.rows
        assert (costs[-1] > costs[0]) == grows


def test_values_that_the_user_sets_are_kept_and_within_reach(simulate):
    found = ranges(simulate(inputs={"alpha": 1.234, "num_iters": 500, "theta": "[7.25; 0]"}))
    assert [found[key][0] for key in ("alpha.0", "num_iters.0", "theta.0")] == [1.234, 500, 7.25]
    assert all(low <= value <= high for value, low, high, _ in found.values())


def test_several_features_get_the_limit_but_no_contours(simulate, write):
    simulator = simulate(data=table_file(write, np.random.default_rng(0).uniform(0, 50, (20, 4))))
    assert simulator.controls.window is None
    assert words(simulator.view(State())["html"]["main-limit"]).startswith("converges below 0.00")


def test_an_input_that_one_side_sets_itself_gets_no_slider(simulate, write):
    port = edited(
        edited(DESCENT_PY, "y, theta, alpha", "y, alpha"), "m = y.size", "m, theta = y.size, np.zeros(X.shape[1])"
    )
    simulator = simulate(write("gradientDescent.m", DESCENT_M), write("port.py", port))
    assert list(ranges(simulator)) == ["alpha.0", "num_iters.0"]
    assert words(simulator.view(State())["html"]["main-verdict"]).startswith("match")
