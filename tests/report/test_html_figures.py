import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gdbridge import svg
from gdbridge.course.descent_figures import contours
from gdbridge.course.landscape import Landscape
from gdbridge.model.check import Difference
from gdbridge.model.result import Result, Steps
from gdbridge.model.run import Series
from gdbridge.report.figures import descent_figures, figures
from gdbridge.report.step_figures import difference_by_step, sweep_maps

pytestmark = pytest.mark.filterwarnings("error")
INPUTS = {"X": np.array([[1.0, 0], [1, 1], [1, 2]]), "y": np.array([[1.0], [3], [4]])}
LANDSCAPE = Landscape.of(INPUTS)
WINDOW = svg.Axis("a", -1, 3), svg.Axis("b", -1, 3)


def any_rows(width):
    return arrays(float, st.tuples(st.integers(0, 5), st.just(width)), elements=st.floats())


def assert_drawable(drawn):
    for figure in drawn:
        for element in ElementTree.fromstring(figure.svg).iter():
            geometry = " ".join(v for k, v in element.attrib.items() if k not in ("class", "aria-label"))
            assert not re.search("nan|inf", geometry), geometry
        assert len(figure.svg) < 25_000


def points(figure, kind):
    outline = re.search(rf'class="{kind}" d="([^"]*)"', figure.svg)[1]
    return np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", outline), float)


def test_the_landscape_of_the_three_points():
    assert LANDSCAPE.minimum == pytest.approx([7 / 6, 1.5])
    assert (LANDSCAPE.least_cost, LANDSCAPE.cost(np.zeros(2))) == pytest.approx((1 / 36, 13 / 3))
    assert LANDSCAPE.alpha_limit == pytest.approx(6 / (4 + 10**0.5))


@pytest.mark.parametrize("X", [[[1, 2], [1, 2], [1, 2]], [[1, 0], [1, 0], [1, 0]], [[1, np.nan], [1, 1], [1, 2]]])
def test_data_that_fix_no_line_have_no_landscape(X):
    assert Landscape.of({**INPUTS, "X": np.array(X, float)}) is None


def test_the_cost_is_the_same_all_round_each_contour():
    drawn = contours(LANDSCAPE, WINDOW, [], np.zeros(2), 1).svg
    x, y, angle = map(float, re.search(r'"rings" transform="translate\((.*?),(.*?)\) rotate\((.*?)\)', drawn).groups())
    around, size = np.linspace(0, 6, 20), svg.Plot(*WINDOW).size
    for a, b in np.array(re.findall(r'rx="(.*?)" ry="(.*?)"', drawn), float):
        pixels = complex(x, y) + (a * np.cos(around) + 1j * b * np.sin(around)) * np.exp(1j * np.radians(angle))
        costs = LANDSCAPE.cost(np.column_stack([-1 + 4 * pixels.real / size[0], 3 - 4 * pixels.imag / size[1]]))
        assert costs == pytest.approx(np.full(20, costs[0]), rel=0.02)


def test_a_line_is_cut_where_it_crosses_the_frame():
    line = np.array([[0.5, 0.5], [2.5, 1.5], [3, 3], [0.5, 3], [0.5, -1]])
    starts, ends = svg.clipped(line, np.zeros(2), np.ones(2))
    assert np.hstack([starts, ends]).tolist() == [[0.5, 0.5, 1, 0.75], [0.5, 1, 0.5, 0]]


def test_a_late_difference_in_a_long_run_is_drawn_above_the_band():
    reference = np.ones((100_000, 2))
    candidate = reference + 1e-15
    candidate[77_777, 1] += 1e-6
    steps = Steps(Series(reference), Series(candidate), Series(np.full_like(reference, 1e-12)))
    figure = difference_by_step("theta", steps, 77_777)
    band = points(figure, "allowed")[0, 1]
    assert (points(figure, "line gap")[:, 1] < band).sum() == 1
    assert_drawable([figure])


def test_blank_cells_of_a_printed_table_are_not_drawn():
    rows = np.arange(1.0, 6)[:, None]
    steps = {"x": Steps(Series(rows), Series(np.ma.masked_array(rows, [0, 1, 0, 1, 0])))}
    assert len(points(figures(Result.of("", "match", "", steps=steps))[0], "dots second")) == 3


def test_a_map_puts_the_first_row_at_the_bottom():
    axis = {"name": "a", "values": [0, 1]}
    differ, diverge = sweep_maps({"x": axis, "y": axis, "differ": [[0, 1e-6], [0, 0]], "diverge": [[0, 0], [0, 0]]})
    assert points(differ, "cell differ s1").tolist() == [[1, 1]]
    assert diverge.caption == "No case diverges."


@given(any_rows(2), any_rows(2), any_rows(1), any_rows(1), st.integers(0, 1), st.integers(0, 5))
def test_any_steps_can_be_drawn(a, b, first_cost, second_cost, start, step):
    theta = Steps(Series(a), Series(b, start), Series(np.abs(a)))
    steps = {"theta": theta, "J": Steps(Series(first_cost), Series(second_cost, start))}
    result = Result.of("", "differ", "", Difference(step, "theta", (1,), 0, 1), steps=steps, inputs=INPUTS)
    assert_drawable(figures(result))
    assert_drawable(descent_figures(result, LANDSCAPE, WINDOW, (("theta", 0), ("theta", 1)), np.zeros(2)))


@given(arrays(float, (4, 2), elements=st.floats(-1e30, 1e30)), arrays(float, 2, elements=st.floats(-1e30, 1e30)))
def test_any_data_can_be_drawn_with_the_start_and_the_minimum_in_view(table, start):
    if landscape := Landscape.of({"points": table}):
        window = landscape.window(start)
        for axis, values in zip(window, np.column_stack([start, landscape.minimum]), strict=True):
            assert axis.low <= values.min() <= values.max() <= axis.high
        assert_drawable(descent_figures(Result.of("", "error", ""), landscape, window, None, start))


@given(arrays(st.sampled_from([float, complex, np.int8, bool]), (2, 3, 2)))
def test_any_outputs_can_be_drawn(sides):
    result = Result.of("", "differ", "", Difference(None, "A", (2, 1), 0, 1), outputs={"A": tuple(sides)})
    drawn = figures(result)
    assert len(drawn) == 1
    assert_drawable(drawn)
