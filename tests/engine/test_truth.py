import re

import numpy as np
import pytest

from gdbridge.course import truth
from pairs import octave, python
from support import DESCENT_M, DESCENT_PY, THREE_POINTS, edited

SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{n}" for n in range(1, 6))]
# Filip's powers of x must be rounded to double precision before any code sees them, and that costs it 7 digits.
ATTAINABLE = dict.fromkeys(SETS, 13) | {"Filip": 7}


def nist(shared, name):
    text = (shared / "data" / "nist" / f"{name}.dat").read_text()
    powers, certified = np.array(re.findall(r"^\s*B(\d+)\s+(\S+)", text, re.MULTILINE), float).T
    table = np.loadtxt(text.splitlines()[60:])
    y, x = table[:, 0], table[:, 1:]
    return x**powers if x.shape[1] == 1 else np.column_stack([np.ones(len(y)), x]), y, certified


def right_digits(values, certified):
    return float(np.clip(-np.log10(max(np.abs(values / certified - 1).max(), 1e-16)), 0, 16))


@pytest.mark.parametrize("name", SETS)
def test_the_truth_gives_the_certified_values(shared, name):
    X, y, certified = nist(shared, name)
    with truth.decimal.localcontext():
        assert right_digits(truth.normal_eqn(X, y)["theta"].astype(float), certified) >= ATTAINABLE[name]


@pytest.mark.parametrize("name", SETS)
def test_the_digits_claimed_are_those_that_a_method_has(shared, compared, name):
    X, y, certified = nist(shared, name)
    reference = octave("X \\ y", "X, y").replace("out", "theta")
    candidate = python("np.linalg.solve(X.T @ X, X.T @ y)", "X, y")
    (result,) = compared(reference, candidate, {"X": X, "y": y}, exercise="normal-equation").results
    claimed = result.extra["true_digits"]
    for role, values in zip(claimed, result.outputs["theta"], strict=True):
        actual = right_digits(values, certified)
        assert min(claimed[role], ATTAINABLE[name]) == pytest.approx(min(actual, ATTAINABLE[name]), abs=0.5)
    assert f" {int(claimed['reference'])} digits right" in result.message
    assert result.verdict != "match" or min(claimed.values()) > 4


def held(compared, reference, candidate):
    (result,) = compared(reference, candidate, THREE_POINTS, exercise="gradient-descent").results
    return result


def test_both_sides_wrong_though_they_agree(compared):
    reference, candidate = edited(DESCENT_M, "(2 * m)", "m"), edited(DESCENT_PY, "(2 * m)", "m")
    assert compared(reference, candidate, THREE_POINTS).verdict == "match"
    result = held(compared, reference, candidate)
    assert result.message.startswith("Both sides are wrong, though they agree.")
    assert (result.verdict, [(c.id, c.side) for c in result.causes]) == ("differ", [("cost-scale", "both")])


def test_the_wrong_side_is_named_where_no_cause_is(compared):
    result = held(compared, edited(DESCENT_M, "(2 * m)", "(2 * m + 1)"), DESCENT_PY)
    assert "The Octave is wrong, going by the truth." in result.message
    assert not result.causes


def test_an_output_that_only_the_candidate_returns_is_held_to_the_truth(compared):
    reference = edited(DESCENT_M, "[theta, J_history] =", "theta =")
    report = compared(reference, edited(DESCENT_PY, "(2 * m)", "m"), exercise="gradient-descent", generate=2)
    assert report.verdict == "differ"
    assert all(result.message.startswith("The Python is wrong") for result in report.results)


def test_a_history_that_lacks_step_one_is_not_taken_for_one_without_the_start(compared):
    report = compared(
        DESCENT_M, edited(DESCENT_PY, "theta, costs", "theta, costs[1:]"), exercise="gradient-descent", generate=2
    )
    assert report.verdict == "differ"
