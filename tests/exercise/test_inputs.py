import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import gdbridge
from gdbridge.errors import GdbridgeError
from gdbridge.exercise.inputs import as_value
from gdbridge.languages.octave.spelling import as_text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-3", [[0.001]]),
        ("[1 -2; 3 - 1, 4]", [[1, -2], [2, 4]]),
        ("[[1, 0], [1, 1]]", [[1, 0], [1, 1]]),
        ("np.array([1, 2.5])", [[1, 2.5]]),
        ("[1 2]'", [[1], [2]]),
        ("0:0.1:0.3", [[0, 0.1, 0.2, 0.3]]),
        ("[ones(2,1) (1:2)']", [[1, 1], [1, 2]]),
        ("-2^2", [[-4]]),
        ("2^3^2", [[64]]),
        ("[1 1; 0 1]^3", [[1, 3], [0, 1]]),
        ("np.pi/2", [[np.pi / 2]]),
    ],
)
def test_numbers_in_either_spelling(text, value):
    assert as_value("x", text).tolist() == value


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("0,1", "write decimals with a point"),
        ("[1 2; 3]", "rows are not all of one length"),
        ("[[1, 2], [3]]", "rows are of one length"),
        ("1/[1 2]", "nonconformant arguments"),
        ("[1 2", "] is missing"),
        ("1:6e7", "more than 50,000,000 elements"),
        ("@(x) x); disp(1", "cannot be read"),
        ("absent(2)", "'absent' undefined"),
    ],
)
def test_bad_values_name_the_input_and_the_cause(text, says):
    with pytest.raises(GdbridgeError, match=f"Input x: .*{says}"):
        as_value("x", text)


@given(arrays.arrays(float, arrays.array_shapes(min_dims=2, max_dims=2, max_side=3)))
def test_a_matrix_reads_back_from_its_text(matrix):
    np.testing.assert_array_equal(as_value("x", as_text(matrix)), matrix)


@given(st.text("0123456789.,;:[]()+-*/^' x@e", max_size=12))
def test_no_text_gives_a_traceback(text):
    try:
        assert as_value("x", text) is not None
    except GdbridgeError as error:
        assert str(error).startswith("Input x: ")


@pytest.mark.parametrize(
    "formula",
    [
        "@(x) -x^2 + 2^-x / 3 * x",
        "@(x) [x -1] * [2; x']",
        "@(x) sqrt(-x) + (x > 1)",
        "lambda x: -x**2**0.5 / np.exp(x)",
    ],
)
def test_a_formula_means_the_same_in_both_languages(write, formula):
    pair = write("a.m", "function r = at(f, x)\nr = f(x);\nend"), write("b.py", "def at(f, x):\n return f(x)")
    assert gdbridge.compare(*pair, inputs={"f": formula, "x": 1.5}).verdict == "match"


def test_a_string_reaches_both_sides_as_it_is(write):
    text = "it's \"50%\" \\n'); exit; é"
    pair = write("a.m", "function r = f(s)\nr = double(s);\nend"), write("b.py", "def f(s):\n return list(s.encode())")
    result = gdbridge.compare(*pair, inputs={"s": f"'{text}'"}).results[0]
    assert (result.verdict, bytes(result.outputs["r"][0].astype(np.uint8)).decode()) == ("match", text)


def test_any_expression_is_worked_out_by_octave():
    assert as_value("A", "hilb(2) \\ [1; 0]").ravel() == pytest.approx([4, -6])
    assert as_value("k", "int8([100 200])").tolist() == [[100, 127]]
    assert as_value("A", "rand(2)").tolist() != as_value("B", "rand(2)").tolist()


@pytest.mark.parametrize("word", ["exit", "forward-euler", "rand"])
def test_a_word_is_text_and_is_never_run(word):
    assert as_value("method", word) == word


def test_values_come_from_files(write, tmp_path):
    from scipy.io import savemat

    write("houses.csv", "town;area;price\nAa;1,5;3\nBb;2;4,5\n")
    savemat(tmp_path / "saved.mat", {"X": np.eye(2), "s": {"k": np.int32(3), "name": "rk4"}})
    assert as_value("x", "houses.csv:price,area", tmp_path).tolist() == [[3, 1.5], [4.5, 2]]
    assert as_value("x", "saved.mat:X", tmp_path).tolist() == [[1, 0], [0, 1]]
    assert as_text(as_value("x", "saved.mat:s", tmp_path)) == 'struct("k", int32(3), "name", "rk4")'
    with pytest.raises(GdbridgeError, match=r"holds X, s. Name one, as in saved.mat:NAME"):
        as_value("x", "saved.mat", tmp_path)


@pytest.mark.parametrize("columns", ["price", "area,price", "2,1"])
def test_data_says_which_column_is_y(write, columns):
    data = write("houses.csv", "price,area\n1,0\n3,1\n4,2\n")
    (result,) = gdbridge.check("normal-equation", data=f"{data}:{columns}").results
    assert result.outputs["theta"][0] == pytest.approx([7 / 6, 1.5])
    assert "From houses.csv, y is column price, and the features are area." in result.notes
