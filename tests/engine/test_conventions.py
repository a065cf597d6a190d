"""Conventions are proposed and never assumed, and a person's word brings right ports to a match, but no wrong one."""

import pytest

import gdbridge
from gdbridge.errors import GdbridgeError
from support import DESCENT_PY, edited


def function(header, body):
    return f"function {header}\n{body}\nend\n"


def python(parameters, body):
    return f"import numpy as np\ndef work({parameters}):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


HALVING = function("[x, h] = work(x, n)", "h = zeros(n, 1);\nfor k = 1:n\n x = x / 2 + 1; h(k) = x;\nend")
MATRIX = {"A": "[4 1 2; 0.5 3 1]"}

# Each is the reference, its inputs, and a port in which SLIP stands where a mistake can be put in.
PORTS = {
    "output-order": (
        function("[lo, hi] = work(v)", "lo = min(v); hi = max(v);"), {"v": "[3.5 1.5 2]"},
        python("v", "return v.max() SLIP, v.min()"),
    ),
    "argument-order": (
        function("r = work(a, b)", "r = a / b;"), {"a": 3.5, "b": 2.5}, python("p, q", "return q / p SLIP"),
    ),
    "history-start": (
        HALVING, {"x": 9.5, "n": 4},
        python("x, n", "h = [x]\nfor k in range(n):\n    x = x / 2 + 1\n    h.append(x SLIP)\nreturn x, h"),
    ),
    "history-last": (
        HALVING, {"x": 9.5, "n": 4}, python("x, n", "for k in range(n):\n    x = x / 2 + 1\nreturn x, x SLIP"),
    ),
    "zero-based": (
        function("[top, p] = work(v)", "[top, p] = max(v);"), {"v": "[3.5 7.5 2]"},
        python("v", "return v.max() SLIP, v.argmax()"),
    ),
    "transposed": (function("B = work(A)", "B = 2 * A;"), MATRIX, python("A", "return 2 * A.T SLIP")),
    "diagonal": (
        function("S = work(A)", "[~, S, ~] = svd(A);"), MATRIX, python("A", "return np.linalg.svd(A)[1] SLIP"),
    ),
    "pages-first": (
        function("P = work(A)", "P = cat(3, A, 2 * A, 3 * A, A.^2);"), MATRIX,
        python("A", "return np.array([A, 2 * A, 3 * A SLIP, A**2])"),
    ),
    "column-signs": (
        function("V = work(A)", "[V, ~] = eig(A * A'); V = V .* sign(V(1, :));"), MATRIX,
        python("A", "V = np.linalg.eigh(A @ A.T)[1]\nreturn V * np.sign(V[0]) * [1, -1] SLIP"),
    ),
    "row-vectors": (
        function("s = work(u, v)", "s = dot(u, v);"), {"u": "[1.5; 2]", "v": "[3; 4.5]"},
        function("s = work(u, v)", "s = u * v' SLIP;"),
    ),
    "numpy-matrix": (function("G = work(A)", "G = A' * A;"), MATRIX, python("A", "return A.T * A SLIP")),
}  # fmt: skip


@pytest.mark.parametrize("convention", PORTS)
def test_a_convention_is_proposed_and_then_accepted(compared, convention):
    reference, inputs, port = PORTS[convention]
    (proposed,) = compared(reference, port.replace("SLIP", ""), inputs).results
    assert (proposed.verdict, proposed.if_accepted) == ("unsure", (convention,))
    assert proposed.message.startswith("They agree if ") and f"Add --accept {convention}." in proposed.message
    assert compared(reference, port.replace("SLIP", ""), inputs, accept=[convention]).verdict == "match"


@pytest.mark.parametrize("convention", PORTS)
@pytest.mark.parametrize("accept", [[], list(PORTS)], ids=["none accepted", "all accepted"])
def test_no_convention_hides_a_mistake(compared, convention, accept):
    reference, inputs, port = PORTS[convention]
    (result,) = compared(reference, port.replace("SLIP", "* 1.0001"), inputs, accept=accept).results
    assert result.verdict in ("differ", "error") and result.if_accepted == ()


def test_an_index_among_the_inputs_counts_from_zero_too(compared):
    pair = function("r = work(v, k)", "r = v(k);"), python("v, k", "return v[k]")
    inputs = {"v": "[1.5 2.5 3.5]", "k": 2}
    assert compared(*pair, inputs).results[0].if_accepted == ("zero-based",)
    assert compared(*pair, inputs, accept=["zero-based"]).verdict == "match"


def test_several_inputs_count_from_zero_beside_a_whole_value(compared):
    pair = function("r = work(v, k, at, s)", "r = s * v(k) + v(at);"), python("v, k, at, s", "return s * v[k] + v[at]")
    inputs = {"v": "[1.5 2.5 4.5]", "k": 2, "at": "[1 3]", "s": 3}
    assert compared(*pair, inputs, accept=["zero-based"]).verdict == "match"


def test_labels_among_the_inputs_count_from_zero_too(compared):
    reference = function("s = work(v, group)", "for k = 1:2, s(k) = sum(v(group == k)); end")
    port = python("v, group", "return [v[group == k].sum() for k in range(2)]")
    assert compared(reference, port, {"v": "[1.5 2.5 7.5]", "group": "[1 2 1]"}).results[0].if_accepted == (
        "zero-based",
    )


@pytest.mark.parametrize(
    ("octave", "port"),
    [
        pytest.param("r = x > 0;", "return x < 0", id="a flag"),
        pytest.param("[~, p] = max([1 x]); r.p = p; r.n = sum([3 x] > 1);", "return {'p': 1, 'n': 1}", id="a field"),
        pytest.param("r = [0 0]; for k = [1 1 2 2 2], r(k) = r(k) + 1; end", "return np.array([1, 2])", id="counts"),
        pytest.param("r = x + 1;", "return x", id="a value"),
        pytest.param("r = round(x + 0.5);", "return round(x + 0.5)", id="a rounded value"),
        pytest.param("r = 0; while x < 99, x *= 2; r++; end", "return 5", id="a count"),
        pytest.param("[~, a] = max([1 x 9]); [~, b] = min([1 x 9]); r = a - b;", "return 1", id="a distance"),
        pytest.param("v = [1 2 x]; n = numel(v); r = n + 0 * v(n) + 0 * sum(1:n);", "return 2", id="a length"),
        pytest.param("for r = 1:9, if r > x, break; end; end", "return 2", id="a number of passes"),
    ],
)
def test_only_an_index_may_be_off_by_one(compared, octave, port):
    assert (
        compared(function("r = work(x)", octave), python("x", port), {"x": 2}, accept=["zero-based"]).verdict
        == "differ"
    )


def test_the_first_place_is_an_index_too(compared):
    pair = function("p = work(v)", "[~, p] = max(v);"), python("v", "return v.argmax()")
    assert compared(*pair, {"v": "[9.5 2]"}, accept=["zero-based"]).verdict == "match"


@pytest.mark.parametrize(
    "octave",
    [
        "p = find(v > 3, 1) + 0;",
        "[~, order] = sort(v, 'descend'); p = order(1);",
        "p = 1; while v(p) < 3, p++; end",
        "for k = 1:3, if v(k) > 3, p = k; end; end",
        "lo = find(v < 2, 1); hi = find(v == 2); p = floor((lo + hi) / 2);",
        "p = top(v);\nend\nfunction k = top(v)\n[~, k] = max(v);",
    ],
)
def test_an_index_is_followed_from_where_it_is_found(compared, octave):
    pair = function("p = work(v)", octave), python("v", "return v.argmax()")
    assert compared(*pair, {"v": "[1.5 7.5 2]"}, accept=["zero-based"]).verdict == "match"


def test_singular_vectors_change_sign_together(compared):
    reference = function("[U, V] = work(A)", "[U, ~, V] = svd(A, 'econ'); s = sign(U(1, :)); U .*= s; V .*= s;")
    port = "U, _, W = np.linalg.svd(A, full_matrices=False)\ns = np.sign(U[0])\nreturn -U * s, {}W.T * s"
    verdicts = [compared(reference, python("A", port.format(s)), MATRIX, accept=["column-signs"]).verdict for s in "-+"]
    assert verdicts == ["match", "differ"]


ESTIMATE = function("[x, err] = work(a)", "x = sqrt(a); err = abs(x - 1.4);")


@pytest.mark.parametrize(
    ("ending", "options", "verdict"),
    [
        ("x, 100 * err", {}, "differ"),
        ("x, None", {}, "differ"),
        ("x", {}, "differ"),
        ("x", {"ignore": ["err"]}, "match"),
        ("x, 100 * err", {"ignore": ["2"]}, "match"),
        ("2 * x, 100 * err", {"ignore": ["err"]}, "differ"),
        ("x, err, 'done'", {}, "match"),
        ("'done', 7, err, x", {"map": ["x=4", "err=err"]}, "match"),
        ("x, err", {"map": {"x": "err", "err": "x"}}, "differ"),
        ("x, err", {"ignore": ["x", "err"]}, "error"),
        ("{'root': x, 'err': err}", {}, "match"),
        ("np.array([x, err])", {}, "match"),
        ("np.array([x, err, 0])", {}, "differ"),
    ],
)
def test_every_output_is_compared_or_waived(compared, ending, options, verdict):
    port = python("a", f"x = np.sqrt(a)\nerr = abs(x - 1.4)\nreturn {ending}")
    assert compared(ESTIMATE, port, {"a": 2}, **options).verdict == verdict


@pytest.mark.parametrize(
    ("parameters", "body", "mapped"),
    [("span", "return span[1] / span[0]", ["[a b]=span"]), ("top, bottom", "return top / bottom", ["b=top"])],
)
def test_parameters_are_linked_by_a_map(compared, parameters, body, mapped):
    reference = function("r = work(a, b)", "r = b / a;")
    assert compared(reference, python(parameters, body), {"a": 1.5, "b": 4}, map=mapped).verdict == "match"


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"ignore": ["error_"]}, "no such result. Did you mean err"),
        ({"map": ["x=nothing"]}, "nothing is no parameter or result"),
        ({"map": ["x"]}, "should be REFERENCE=CANDIDATE"),
        ({"accept": ["zero-base"]}, "Did you mean zero-based"),
    ],
)
def test_a_word_that_names_nothing_is_refused(compared, options, says):
    with pytest.raises(GdbridgeError, match=says):
        compared(ESTIMATE, python("a", "return a**0.5, 0"), {"a": 2}, **options)


def test_only_a_history_may_lose_its_start(compared):
    reference = function("[x, h] = work(A)", "x = A(1, :); h = 1;\nfor k = 1:4, h(k + 1) = h(k) / 2; end")
    ports = (python("A", f"return A[0]{cut}, [0.5**k for k in range(1, 5)]") for cut in ("", "[1:]"))
    assert [compared(reference, port, MATRIX, accept=["history-start"]).verdict for port in ports] == [
        "match",
        "differ",
    ]


@pytest.mark.parametrize(
    "wrong", ["theta[1:], costs", "np.append(1, theta), costs", "theta, costs[1:]", "theta, costs[:-1]"]
)
def test_the_conventions_of_the_course_hide_no_lost_element(write, wrong):
    port = write("b.py", edited(DESCENT_PY, "return theta, costs", f"return {wrong}"))
    assert gdbridge.check(port, case="several-features").verdict == "differ"


@pytest.mark.parametrize(
    ("passes", "returned", "verdict"),
    [
        ("num_iters + 1", "path", "match"),
        ("num_iters", "path", "differ"),
        ("num_iters", "theta, path", "match"),
        ("num_iters", "path, theta", "match"),
    ],
)
def test_a_path_may_lack_its_end_only_if_that_is_returned_too(write, passes, returned, verdict):
    port = f"""
        def gradient_descent(X, y, theta, alpha, num_iters):
            path = []
            for _ in range({passes}):
                path.append(theta)
                theta = theta - alpha / len(y) * X.T @ (X @ theta - y)
            return {returned}
    """
    assert gdbridge.check(write("b.py", port), generate=3, trace=["none"]).verdict == verdict


def test_not_found_may_be_minus_one_on_both_sides(compared):
    reference = function("p = work(v, t)", "p = [-1, -1];\nfor i = 1:2, if v(i) > t, p(1) = i; end; end")
    port = python("v, t", "return np.array([np.argmax(v > t), -1])")
    assert compared(reference, port, {"v": "[1.5 7.5]", "t": 3.5}, accept=["zero-based"]).verdict == "match"


def test_only_a_decomposition_has_free_signs(compared):
    pair = function("[Q, R] = work(A)", "[Q, R] = qr(A);"), python("A", "Q, R = np.linalg.qr(A)\nreturn -Q, R")
    assert compared(*pair, MATRIX, accept=["column-signs"]).verdict == "differ"


@pytest.mark.parametrize(
    ("reference", "port", "given", "mapped"),
    [
        ("a = v(1); b = v(2);", python("v", "return v[0], {'q': v[1]}"), "[1.5 2.5]", "b=q"),
        ("a = v(1); b = v(2:3);", python("v", "return v"), "[1.5 2.5 4]", "[a b]=1"),
        ("a = v.p; b = v.q;", python("q, p", "return p, q"), "struct('p', 1.5, 'q', 4)", "v=[q p]"),
    ],
)
def test_a_map_reaches_into_values(compared, reference, port, given, mapped):
    assert compared(function("[a, b] = work(v)", reference), port, {"v": given}, map=[mapped]).verdict == "match"


@pytest.mark.parametrize("part", ["[1:]", "[-1]"])
def test_a_vector_that_a_loop_fills_in_is_no_history(compared, part):
    reference = function("x = work(L, b)", "for i = 1:3\n x(i, 1) = 0; x(i) = (b(i) - L(i, 1:i) * x) / L(i, i);\nend")
    port, inputs = python("L, b", f"return np.linalg.solve(L, b){part}"), {"L": "[2 0 0; 1 3 0; 1 1 7]", "b": [1, 2, 4]}
    assert compared(reference, port, inputs, accept=["history-start", "history-last"]).verdict == "differ"


def test_two_ends_that_a_port_takes_as_one_span_are_proposed_as_a_map(compared):
    sides = (
        "function y = work(a, b, c)\n  y = c * (b - a);\nend\n",
        "def work(span, c):\n    return c * (span[1] - span[0])\n",
    )
    inputs = {"a": 0.5, "b": 2.25, "c": 3.5}
    [proposed] = compared(*sides, inputs).results
    assert proposed.verdict == "unsure" and "add --map '[a b]=span'" in proposed.message
    assert compared(*sides, inputs, map=["[a b]=span"]).verdict == "match"
