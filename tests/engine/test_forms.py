"""The form in which Python wants its inputs is found by trial."""

import pytest

TOTAL = "function r = work(v, at)\nr = sum(v(at));\nend"
INPUTS = {"v": "[1.5; 2.5; 4.25]", "at": "[3; 1]"}


def test_the_error_is_that_of_the_form_which_gets_furthest(compared):
    port = "def late(v):\n    return v.no_such_thing\ndef work(v, at):\n    first = v[:, 0]\n    return late(first)"
    (result,) = compared(TOTAL, port, INPUTS).results
    assert result.verdict == "error" and "line 2: AttributeError" in result.message


@pytest.mark.parametrize(("picked", "accepted"), [("at[:, 0] - 1", []), ("at[:, 0]", ["zero-based"])])
def test_a_column_of_indices_is_tried_as_integers(compared, picked, accepted):
    port = f"def work(v, at):\n    return sum(v[{picked}].tolist())"
    assert compared(TOTAL, port, INPUTS, accept=accepted).verdict == "match"


@pytest.mark.parametrize(("scale", "verdict", "given"), [(1, "match", "rows"), (2, "differ", "columns")])
def test_a_function_that_is_written_for_rows_gets_rows(compared, scale, verdict, given):
    pair = "function r = work(f)\nr = sum(f(1:3));\nend", f"def work(f):\n    return {scale} * f([1, 2, 3]).sum()"
    (result,) = compared(*pair, {"f": "@(x) x .* [0.5 2 4]"}).results
    assert result.verdict == verdict and f"1-D arrays go in as {given}." in " ".join(result.notes)


def test_a_function_that_makes_a_matrix_of_a_column_still_gets_one(compared):
    pair = "function r = work(f)\nr = f([1; 2; 3]);\nend", "def work(f):\n    return f([1, 2, 3])"
    assert compared(*pair, {"f": "@(x) x .^ (0:2)"}).verdict == "match"
