import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gdbridge.judge import reruns, rounding
from gdbridge.judge.quantities import Quantity
from gdbridge.judge.rounding import EPSILON, LARGE_NUDGE, Agreement, Noise

magnitudes = st.builds(lambda digits, power: digits * 10.0**power, st.floats(1, 9), st.integers(-200, 200))
rows = arrays(float, (1, 4), elements=magnitudes)


def grades(a, b, roughness=None):
    """For a well-conditioned output, whose every element moves as its inputs do."""
    noise = Noise(2 * EPSILON * np.abs(a), LARGE_NUDGE * np.abs(a), np.abs(a).max())
    return rounding.grade(Quantity("x", a, b), noise, roughness, None)[0]


@given(rows, st.integers(-50, 50))
def test_a_few_ulp_agree_at_any_scale(a, ulps):
    assert not grades(a, a * (1 + ulps * EPSILON)).any()


@given(rows, st.integers(0, 3), st.floats(1e-10, 10))
def test_no_element_hides_behind_a_larger_one(a, column, error):
    b = a.copy()
    b[0, column] *= 1 + error
    assert grades(a, b)[0, column] == Agreement.DIFFERS


@given(magnitudes, st.floats(1e-8, 10), st.floats(0, 100))
def test_no_roughness_buys_a_match(value, error, roughness):
    a = np.array([[value]])
    assert grades(a, a * (1 + error), a * roughness).item() != Agreement.AGREES


@given(magnitudes, st.integers(2, 11))
def test_the_digits_are_those_that_agree(value, count):
    quantity = Quantity("x", np.array([[value]]), np.array([[value * (1 + 10.0**-count)]]))
    found, allowed = rounding.grade(quantity, None, None, None)
    assert rounding.digits(quantity, allowed, found) == pytest.approx(count, abs=0.01)


def test_a_tolerance_that_is_no_number_passes_nothing():
    assert rounding.grade_by_tolerance(Quantity("x", np.ones((1, 1)), np.zeros((1, 1))), np.nan, 0)[0].all()


def test_roughness_is_what_a_smooth_curve_leaves():
    at = np.linspace(0.1, 1, 9) ** 1.5
    smooth = np.exp(1e-3 * at).reshape(-1, 1, 1)
    assert reruns.roughness(smooth[0], list(smooth), at) < 1e-14
    assert 1e-7 < reruns.roughness(smooth[0], list(smooth.round(6)), at) < 1e-6
