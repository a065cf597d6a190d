"""`zero-based` shifts positions and no counts. What could be either waits for a --map."""

import re

import pytest

ACCEPT = {"accept": ["zero-based"]}
V = {"v": "[1.5 0.25 7.5 2]"}


def pair(outputs, parameters, octave, python):
    body = "".join(f"    {line}\n" for line in python.split("\n"))
    return (
        f"function {outputs} = work({parameters})\n{octave}\nend",
        f"import math\nimport numpy as np\ndef work({parameters}):\n{body}",
    )


def maps_in(result):
    return re.findall(r"--map '?([^']*?[+-]1)", result.message)


# Each port is off by one in a count.
COUNTS = {
    "passes that number a log": (
        pair("k", "x", "for k = 1:9\n x = x / 2; e(k) = x;\n if e(k) < 1, break; end\nend", "return 2"), {"x": 6.5},
    ),
    "a tally that numbers a log": (
        pair("k", "x", "k = 1; h = x;\nwhile h(k) > 1\n h(k + 1) = h(k) / 2; k++;\nend", "return 3"), {"x": 6.5},
    ),
    "passes that are held against a limit": (
        pair("k", "x", "top = 3;\nfor k = 1:9\n x = x / 2;\n if k == top, break; end\nend", "return 2"), {"x": 6.5},
    ),
    "a length": (pair("[z, n]", "v", "n = length(v); z = v(n);", "return v[-1], len(v) - 1"), V),
    "a number of steps": (
        pair("z", "n", "y = 1;\nfor i = 1:n, y(i + 1) = y(i) / 3; end\nz = y(n + 1);", "return 3.0 ** -(n + 1)"),
        {"n": 4},
    ),
}  # fmt: skip

# Each has the map that says that its value is a position.
EITHER = {
    "a sum that picks": (
        pair("[i, z]", "v", "i = sum(v < 3); z = v(i);", "i = np.sum(v < 3) - 1\nreturn i, v[i]"), V, "i=i+1",
    ),
    "passes over data": (
        pair("k", "v", "s = 0;\nfor k = 1:4\n s = s + v(k);\n if s > 5, break; end\nend", "return 2"), V,
        "k=output1+1",
    ),
    "a pivot of a matrix that is worked on": (
        pair("k", "v", "A = v' * v;\nfor k = 1:4\n if A(k, k) < 0.1, return; end\n A = A / 2;\nend", "return 1"), V,
        "k=output1+1",
    ),
    "a range": (pair("r", "v", "r = 1:numel(v);", "r = np.arange(len(v))\nreturn r"), V, "r=r+1"),
    "a field": (
        pair("s", "v", "i = sum(v < 3); s.z = v(i); s.at = i;", "return {'z': v[2], 'At': 2}"), V, "s.at=At+1",
    ),
    "an input that must be whole": (
        pair("r", "n", "r = factorial(n);", "return math.factorial(int(n) + 1)"), {"n": 4}, "n=n+1",
    ),
    "a bound that picks": (
        pair("r", "v, k", "r = v(k) + sum(v(1:k));", "return v[k] + v[: k + 1].sum()"), V | {"k": 2}, "k=k+1",
    ),
}  # fmt: skip

POSITIONS = {
    "a bisection": (
        pair(
            "m", "v", "a = 1; b = 4; v = sort(v);\nwhile a <= b\n m = floor((a + b) / 2);\n"
            " if v(m) == 2, return; elseif v(m) < 2, a = m + 1; else, b = m - 1; end\nend", "return 2",
        ),
        V,
    ),
    "a permutation": (pair("p", "v", "p = 1:4; p([1 3]) = p([3 1]);", "return np.array([2, 1, 0, 3])"), V),
    "a search after a fill": (
        pair("p", "v", "for i = 1:4, w(i) = -v(i); end\nfor i = 1:4, if w(i) < -7, p = i; end; end", "return 2"), V,
    ),
    "an input that a helper uses": (
        pair("r", "v, k", "j = k; r = at(v, j);\nend\nfunction r = at(w, i)\nr = w(i);", "return v[int(k)]"),
        V | {"k": 2},
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", COUNTS)
def test_a_count_is_not_shifted_for_being_a_subscript(compared, name):
    code, inputs = COUNTS[name]
    assert compared(*code, inputs, **ACCEPT).verdict == "differ"


@pytest.mark.parametrize("name", EITHER)
def test_what_could_be_either_is_shifted_only_by_a_map(compared, name):
    code, inputs, mapped = EITHER[name]
    (result,) = compared(*code, inputs, **ACCEPT).results
    assert (result.verdict, result.if_accepted, maps_in(result)) == ("unsure", (), [mapped]), result.message
    assert compared(*code, inputs, map=[mapped]).verdict == "match"


@pytest.mark.parametrize("name", POSITIONS)
def test_a_position_is_known_by_its_use(compared, name):
    code, inputs = POSITIONS[name]
    assert compared(*code, inputs, **ACCEPT).verdict == "match"


@pytest.mark.parametrize(("last", "verdict"), [("len(v) - 1", "match"), ("len(v)", "differ"), ("len(v) - 2", "differ")])
def test_a_mapped_offset_holds_whatever_the_code_shows(compared, last, verdict):
    assert compared(*pair("n", "v", "n = numel(v);", f"return {last}"), V, map=["n=1+1"], **ACCEPT).verdict == verdict


def test_an_offset_is_turned_round_for_a_reference_in_python(compared):
    code, inputs, _ = EITHER["a sum that picks"]
    assert maps_in(compared(*code[::-1], inputs).results[0]) == ["i=i-1"]
    assert compared(*code[::-1], inputs, map=["i=i-1"]).verdict == "match"


def test_a_script_gets_the_maps_that_bring_it_to_a_match(compared):
    code = (
        "v = [1 2 9] / 2; i = sum(v < 3); z = v(i); fprintf('at %d\\n', i)",
        "import sys\nv = [0.5, 1, 4.5]\ni = sum(x < 3 for x in v) - 1\nz = v[i]\nprint('at', i)",
    )
    (result,) = compared(*code, **ACCEPT).results
    assert (result.verdict, compared(*code, map=maps_in(result)).verdict) == ("unsure", "match")
