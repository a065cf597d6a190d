"""Code that only plots is compared by the picture that it draws."""

import pytest

HEAD = "from matplotlib.pyplot import *\nimport numpy as np\n"
UNEVEN = "x = [1.5 2 4 7];", "x = np.array([1.5, 2, 4, 7])"
EVEN = "x = 0:0.5:2;", "x = np.arange(5) / 2"


@pytest.mark.parametrize("x", [UNEVEN, EVEN], ids=["uneven", "even"])
@pytest.mark.parametrize(
    ("drawn", "verdict"),
    [
        ("plot(x, y)", "match"),
        ("plot(x, y)\nprint(y.sum())", "match"),
        ("plot(x[::-1], y[::-1])", "match"),
        ("plot(y, x)", "differ"),
        ("plot(y, x)\nprint(y.sum())", "differ"),
        ("plot(x[::-1], y)", "differ"),
        ("plot(x, y[::-1])", "differ"),
        ("plot(2 * x, y)", "differ"),
        ("plot(x**2, y)", "differ"),
    ],
)
def test_each_array_is_compared_on_its_own_axis(compared, x, drawn, verdict):
    pair = f"{x[0]} y = exp(x); plot(x, y)", f"{HEAD}{x[1]}\ny = np.exp(x)\n{drawn}"
    assert compared(*pair).verdict == compared(*pair, accept=["output-order"]).verdict == verdict


@pytest.mark.parametrize(("x", "verdict"), [("range(4), ", "match"), ("", "match"), ("y**3, ", "differ")])
def test_points_may_be_numbered_from_zero(compared, x, verdict):
    assert compared("y = sqrt(1:4); plot(1:4, y)", f"{HEAD}y = np.sqrt([1, 2, 3, 4])\nplot({x}y)").verdict == verdict


def test_data_may_be_drawn_before_a_fit_or_after_it(compared):
    octave = f"{UNEVEN[0]} y = [2 1 5 6]; plot(x, y, 'o', x, x * mean(y ./ x))"
    python = f"{HEAD}{UNEVEN[1]}\ny = np.array([2, 1, 5, 6])\nplot(x, x * np.mean(y / x))\nscatter(x, y)"
    assert compared(octave, python).verdict == "match"


def test_plotting_its_data_does_not_excuse_a_script_its_variables(compared):
    pair = f"{UNEVEN[0]} total = sum(x); plot(x)", f"{HEAD}{UNEVEN[1]}\nother = x.prod()\nplot(x)"
    assert compared(*pair).verdict == "unsure"


@pytest.mark.parametrize("ending", ["", "return 0", "return gcf()", "return show()", "print(x.sum()); return gca()"])
@pytest.mark.parametrize(("drawn", "verdict"), [("x, y", "match"), ("y, x", "differ")])
def test_a_function_may_plot_its_inputs_whatever_it_returns(compared, drawn, ending, verdict):
    pair = "function work(x, y)\nplot(x, y, 'rx');\nend", f"{HEAD}def work(x, y):\n    plot({drawn})\n    {ending}"
    assert compared(*pair, {"x": "[1.5; 2; 4]", "y": "[0.3; 0.7; 1.9]"}).verdict == verdict


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("print(x / 3); return 0", "match"),
        ("print(x / 4); return 0", "differ"),
        ("print(x * 2); return x / 3", "match"),
    ],
)
def test_a_closing_constant_does_not_take_the_place_of_what_is_printed(compared, body, verdict):
    assert compared("function work(x)\ndisp(x / 3)\nend", f"def work(x):\n    {body}", {"x": 2.5}).verdict == verdict


@pytest.mark.parametrize(
    ("drawn", "verdict"),
    [("[b, a], [k, 0]", "match"), ("[a, b], [0, k]", "match"), ("[b, a], [0, k]", "differ")],
)
def test_each_segment_of_a_loop_may_be_drawn_from_either_end(compared, drawn, verdict):
    octave = "for k = 1:3, a = k / 2; b = 1; plot([a b], [0 k]); end"
    python = f"{HEAD}for k in (1, 2, 3):\n    a, b = k / 2, 1\n    plot({drawn})"
    assert compared(octave, python).verdict == verdict


def test_rounding_gives_a_closed_curve_no_direction(compared):
    octave = "t = (0:8) * pi / 4; plot(cos(t), sin(t))"
    python = f"{HEAD}t = np.arange(9) * np.pi / 4\nplot(np.cos(t), np.sin(t) + 1e-16 * t)"
    assert compared(octave, python).verdict == "match"
