import json
import os
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import gdbridge
from gdbridge.execution.plain_data import plain, value_of
from gdbridge.execution.wire import same_bits
from gdbridge.exercise.definition import find_exercise
from gdbridge.freezing import freeze_exercise
from gdbridge.model.value import Formula, shaped
from gdbridge.options import Options
from support import DESCENT_PY, cli, edited

NO_OCTAVE = {**os.environ, "OCTAVE_EXECUTABLE": "no-such-octave"}
SLOPE_M = "function d = slope(f, x, h)\n  d = (f(x + h) - f(x - h)) / (2 * h);\nend\n"
SLOPE_PY = "def slope(f, x, h):\n    return 0.5 * f(x + h) / h - 0.5 * f(x - h) / h\n"
CASES = '[inputs]\nx = { range = [1, 2] }\n[[cases]]\nname = "one"\ninputs = { f = "@(x) exp(x)", x = 1.5, h = 1e-6 }\n'


@pytest.fixture
def frozen(write, tmp_path):
    write("slope.m", SLOPE_M)
    write("slope.py", SLOPE_PY)
    exercise = find_exercise(write("slope.toml", f'octave = "slope.m"\npython = "slope.py"\n{CASES}'))
    return freeze_exercise(exercise, tmp_path / "frozen", Options())


def test_measured_rounding_is_kept_so_that_a_right_port_matches_with_no_octave(frozen, write):
    assert min(result.digits for result in gdbridge.check(frozen).results) < 12
    assert cli("check", frozen, env=NO_OCTAVE).returncode == 0
    write("slope.py", edited(SLOPE_PY, "0.5 * f(x - h) / h", "0.5 * f(x - 1.01 * h) / h"))
    assert cli("check", frozen, env=NO_OCTAVE).returncode == 1


def test_a_student_checks_their_own_file_where_the_solution_would_be(frozen, tmp_path, write):
    shutil.copytree(frozen.parent, tmp_path / "student/frozen")
    mine = write("student/slope.m", edited(SLOPE_M, "(2 * h)", "h"))
    assert gdbridge.check(mine, exercise=tmp_path / "student/frozen/slope.toml").verdict == "differ"
    mine.write_text(SLOPE_M)
    assert gdbridge.check(mine, exercise=tmp_path / "student/frozen/slope.toml").verdict == "match"


@pytest.mark.parametrize("changed", ["slope.m", "slope.toml"])
def test_a_change_of_its_source_is_noticed_and_other_line_ends_are_not(frozen, tmp_path, changed):
    source = tmp_path / changed
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    assert gdbridge.check(frozen).verdict == "match"
    source.write_bytes(source.read_bytes() + b"\n")
    with pytest.raises(gdbridge.GdbridgeError, match=f"out of date, since .*{changed} has changed"):
        gdbridge.check(frozen)


def test_new_inputs_a_damaged_file_and_a_taken_name_are_refused(frozen, tmp_path):
    with pytest.raises(gdbridge.GdbridgeError, match="its cases are fixed"):
        gdbridge.check(frozen, inputs={"x": 3})
    with pytest.raises(gdbridge.GdbridgeError, match="is no frozen copy"):
        freeze_exercise(find_exercise(tmp_path / "slope.toml"), tmp_path, Options())
    frozen.with_suffix(".json.xz").write_bytes(b"nonsense")
    with pytest.raises(gdbridge.GdbridgeError, match="is damaged"):
        gdbridge.check(frozen)


def test_steps_are_frozen_and_so_is_an_input_held_at_its_default(write, tmp_path):
    frozen = freeze_exercise(find_exercise("gradient-descent"), tmp_path / "frozen", Options(generate=4))
    own_start = edited(edited(DESCENT_PY, "y, theta, alpha", "y, alpha"), "m = y.size", "m = y.size; theta = 0 * X[0]")
    for number, text in enumerate((DESCENT_PY, own_start)):
        assert gdbridge.check(write(f"right{number}.py", text), exercise=frozen).verdict == "match"
    wrong = gdbridge.check(write("wrong.py", edited(DESCENT_PY, "- y) / m", "- y)")), exercise=frozen)
    assert (wrong.verdict, wrong.results[0].first_difference.step) == ("differ", 1)


@pytest.mark.parametrize("key", ['octave = "slope.m"', 'python = "slope.py"'])
def test_an_exercise_may_have_one_implementation(write, key):
    files = write("slope.m", SLOPE_M), write("slope.py", SLOPE_PY)
    exercise = write("slope.toml", f"{key}\n{CASES}")
    with pytest.raises(gdbridge.GdbridgeError, match="one implementation, and nothing to compare it with"):
        gdbridge.check(exercise)
    assert [gdbridge.check(file, exercise=exercise).verdict for file in files] == ["match", "match"]
    assert (
        gdbridge.check(write("mine.py", edited(SLOPE_PY, "0.5 * f(x + h)", "f(x + h)")), exercise=exercise).verdict
        == "differ"
    )
    output = "d" if "octave" in key else '"output 1"'
    for printed, verdict in (("4.4817", "match"), ("4.4917", "differ")):
        write("slope.toml", f'{key}\n{CASES}printed = {{ {output} = "{printed}" }}\n')
        assert [result.verdict for result in gdbridge.check(exercise).results] == [verdict]


NUMBERS = arrays.arrays(
    st.sampled_from(["float64", "complex128", "bool", "int32", "uint8"]),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
)
VALUES = st.recursive(
    NUMBERS | st.text(max_size=4) | st.none() | st.just(Formula("@sin", "value = @sin;")),
    lambda inner: (
        st.lists(inner, max_size=3).map(tuple)
        | st.lists(inner, max_size=3).map(lambda entries: shaped(entries, "cell", (1, len(entries))))
        | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
)


@given(VALUES)
def test_any_value_survives_as_plain_data(value):
    back = value_of(json.loads(json.dumps(plain(value))))
    assert type(back) is type(value) and same_bits(back, value)
    assert not isinstance(value, np.ndarray) or (back.shape, back.dtype) == (value.shape, value.dtype)
