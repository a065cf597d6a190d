import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdbridge
from gdbridge.errors import GdbridgeError
from gdbridge.exercise.cases import select_cases
from gdbridge.exercise.definition import find_exercise, load_exercise
from gdbridge.options import Options

HALVING = """
format = 1
name = "halving"
octave = "halve.m"
python = "halve.py"
steps = ["x"]

[inputs]
x = { range = [1, 9] }
n = { range = [1, 5], whole = true }

[[cases]]
name = "eight"
inputs = { x = 8, n = 2 }
printed = { x = "2.0" }
table = "1  4.0"
"""


@pytest.fixture
def halving(write):
    write("halve.m", "function x = halve(x, n)\nfor k = 1:n\nx = x / 2;\nend\nend")
    write("halve.py", "def halve(x, n):\n for k in range(n):\n  x *= 0.5\n return x")
    write("pyproject.toml", "[project]\nname = 'other'")
    return write("halving.toml", HALVING)


def test_a_format_1_exercise_runs_by_file_and_by_folder(halving):
    for target in (halving, halving.parent):
        report = gdbridge.check(target)
        assert report.counts["match"] == len(report.results) == 21
        assert "All 2 printed values hold" in report.results[0].message


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('octave = "halve.m"\npython = "halve.py"', "", "the key octave or python is missing"),
        ("steps =", "step =", "the key step is unknown. Did you mean steps"),
        ("range = [1, 9]", 'range = "wide"', "inputs.x.range is 'wide'; it should be a valid"),
        ("range = [1, 9]", "range = [9, 1]", r"inputs.x.range should be \[low, high\]"),
        ("format = 1", "format = 2", "Upgrade gdbridge"),
        ('name = "eight"', "name = ", "not valid TOML.*line 12"),
        ("x = 8, n = 2", "x = 8, n = 2.5", "case eight: Input n should hold whole numbers"),
        ("x = 8, n = 2", "x = 8", "Input n has no value"),
        ('x = "2.0"', 'z = "2.0"', "printed.z is no output"),
        ('"halve.m"', '"absent.m"', "absent.m: no such file"),
        ('"1  4.0"', '"7  4.0"', "a row for a step at which the code has no x"),
    ],
)
def test_faults_name_the_key_and_what_is_expected(halving, write, old, new, says):
    with pytest.raises(GdbridgeError, match=says):
        gdbridge.check(write("halving.toml", HALVING.replace(old, new)), generate=0)


def test_set_fills_from_the_first_case_and_theta_follows_the_size_of_x():
    inputs = {"X": "[1 0 0; 1 1 0; 1 2 5]", "Alpha": 0.2}
    (case,) = select_cases(find_exercise("gradient-descent"), Options(inputs=inputs))
    assert [case.inputs[name].tolist() for name in ("theta", "alpha", "y")] == [[[0]] * 3, [[0.2]], [[1], [3], [4]]]


def test_mismatched_sizes_name_both_inputs():
    with pytest.raises(GdbridgeError, match="y has 2 elements, but X has 3 rows"):
        select_cases(find_exercise("gradient-descent"), Options(inputs={"y": [1, 2]}))


@pytest.mark.parametrize("text", ["2,5\n3,7", "1,2,5\n1,3,7"])
def test_data_gains_one_column_of_ones(write, text):
    (case,) = select_cases(find_exercise("gradient-descent"), Options(data=write("points.csv", text)))
    assert (case.inputs["X"].tolist(), case.inputs["y"].tolist()) == ([[1, 2], [1, 3]], [[5], [7]])


@given(seed=st.integers(0, 2**32))
def test_generated_cases_follow_the_seed_and_meet_what_hides_mistakes(seed):
    exercise = load_exercise(find_exercise("gradient-descent").path)
    cases = [case for case in select_cases(exercise, Options(seed=seed)) if case.generated]
    assert {case.inputs["X"].shape[1] for case in cases} == {2, 3, 4, 5, 6}
    assert cases[0].inputs["num_iters"] == 1
    features = np.concatenate([case.inputs["X"][:, 1:].ravel() for case in cases])
    assert all(case.inputs["theta"].any() for case in cases)
    assert features.min() < -1 and features.mean() > 0.5  # of both signs, and not centred
    (again,) = select_cases(exercise, Options(seed=seed, case="generated-7"))
    assert np.array_equal(again.inputs["X"], cases[6].inputs["X"])
