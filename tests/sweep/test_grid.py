import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdbridge.errors import GdbridgeError
from gdbridge.model.case import Case
from gdbridge.model.value import Formula
from gdbridge.sweep.chunks import ChunkOutcome
from gdbridge.sweep.grid import Grid, axis_values, read_axis
from gdbridge.sweep.tally import LISTED, Tally

INPUTS = {
    "A": np.zeros((2, 3)),
    "v": np.zeros((3, 1)),
    "a": np.zeros((1, 1)),
    "f": Formula("@(x) x", "value = @(x) x;"),
}


def grid_of(vary):
    axes = [read_axis(label, axis_values(label, values), INPUTS, {}) for label, values in vary.items()]
    return Grid(Case("base", INPUTS), axes)


@pytest.mark.parametrize(
    ("label", "element"),
    [
        ("a", (0, 0)),
        ("a(1)", (0, 0)),
        ("v[1]", (1, 0)),
        ("v(1)", (0, 0)),
        ("v[-1]", (2, 0)),
        ("A[0, 2]", (0, 2)),
        ("A[1][0]", (1, 0)),
        ("A(2,3)", (1, 2)),
    ],
)
def test_brackets_count_from_0_and_parentheses_from_1(label, element):
    assert grid_of({label: "1:2"}).axes[0].element == element


@pytest.mark.parametrize(
    ("vary", "said"),
    [
        ({"v": "1:2"}, r"up to v\[2\] counting from 0, or v\(3\)"),
        ({"v(0)": "1:2"}, "v is a vector of 3"),
        ({"v[3]": "1:2"}, "v is a vector of 3"),
        ({"A[1]": "1:2"}, r"A is 2x3.*A\[1,2\]"),
        ({"v[:]": "1:2"}, "name an input or one element"),
        ({"f": "1:2"}, "only numbers"),
        ({"other": "1:2"}, "no input named other"),
        ({"a": "1:0.1:0"}, "holds no values"),
        ({"a": "[1 NaN]"}, "finite real numbers"),
        ({"a": "many"}, "finite real numbers"),
        ({"v[0]": "1:2", "v(1)": "1:2"}, "the same number"),
        ({"v[0]": "1:2000", "v[1]": "1:2000", "a": "1:2000"}, "8,000,000,000 cases, and the limit"),
    ],
)
def test_bad_axes_are_refused_with_the_remedy(vary, said):
    with pytest.raises(GdbridgeError, match=said):
        grid_of(vary)


def test_names_show_values_as_they_were_meant():
    grid = grid_of({"a": "-0.3:0.1:0.3", "v[0]": "[1e-20 1]"})
    assert [grid.name(point) for point in (6, 9)] == ["a=0, v[0]=1e-20", "a=0.1, v[0]=1"]


@given(st.lists(st.integers(1, 4), min_size=3, max_size=3))
def test_columns_and_cases_hold_every_combination_once(sizes):
    grid = grid_of({label: np.arange(1, size + 1) for label, size in zip(["v[0]", "v[2]", "a"], sizes, strict=True)})
    points = np.arange(grid.size)
    cases = grid.cases(points)
    found = [(case.inputs["v"][0, 0], case.inputs["v"][2, 0], case.inputs["a"][0, 0]) for case in cases]
    assert found == list(itertools.product(*(range(1, size + 1) for size in sizes)))
    assert np.array_equal(grid.batch(points)["v"], [case.inputs["v"] for case in cases])
    assert not INPUTS["v"].any()


def tallied(grid, differs, pieces=1):
    tally = Tally(grid)
    for points in np.array_split(np.arange(grid.size), pieces)[::-1]:
        verdicts = np.where(differs(*grid.positions(points)), "differ", "match")
        tally.add(ChunkOutcome(points, verdicts, np.zeros(len(points), bool)))
    return tally


@pytest.mark.parametrize(
    ("differs", "words"),
    [
        (lambda a, v: a >= 7, "all 12 cases with a from 7 to 9"),
        (lambda a, v: (a == 0) | (a > 7), "all 12 cases with a at 0 or from 8 to 9"),
        (lambda a, v: a + v > 10, "3 of the 4 cases with a from 8 to 9 and v[0] from 2 to 3"),
        (lambda a, v: a % 2 == 1, "all 20 cases with a at 5 values from 1 to 9"),
        (lambda a, v: a * v == 27, "1 case, a=9, v[0]=3"),
        (lambda a, v: a >= 0, "all 40 cases"),
    ],
)
def test_a_region_in_words(differs, words):
    assert tallied(grid_of({"a": "0:9", "v[0]": "0:3"}), differs).regions["differ"].in_words() == words


@given(st.integers(1, 9))
def test_the_tally_does_not_depend_on_the_chunks(pieces):
    grid = grid_of({"v[0]": "1:3", "a": "1:120", "v[1]": "1:2"})
    whole, parts = (tallied(grid, lambda v, a, w: (a > 60) & (w == 1), count) for count in (1, pieces))
    assert len(whole.regions["differ"].examples) == LISTED
    assert np.array_equal(whole.regions["differ"].examples, parts.regions["differ"].examples)
    assert whole.map() == parts.map()


def test_the_map_shows_the_axes_that_matter_in_at_most_60_cells():
    grid = grid_of({"v[0]": "1:3", "a": "1:120", "v[1]": "1:2"})
    drawn = tallied(grid, lambda v, a, w: (a > 60) & (w == 1)).map()
    assert (drawn["x"]["name"], drawn["y"]["name"]) == ("a", "v[1]")
    assert drawn["x"]["values"][:2] == [1.5, 3.5]
    assert drawn["differ"] == [[0] * 60, [0] * 30 + [0.5] + [1] * 29]
