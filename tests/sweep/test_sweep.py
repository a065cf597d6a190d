import json
from collections import Counter

import numpy as np
import pytest

from gdbridge.errors import GdbridgeError
from gdbridge.report import render
from gdbridge.sweep import scheduling, sweep
from gdbridge.sweep.tally import LISTED
from support import DESCENT_M, DESCENT_PY, causes, cli, edited

SQUARE = "def f(x):\n    y = x * x\n    return y\n"


def counts(report):
    return +Counter(report.counts)


@pytest.fixture
def descent(write):
    return lambda python: (write("gradientDescent.m", DESCENT_M), write("port.py", python))


@pytest.fixture
def pair(write):
    return lambda one, other: (write("one.py", one), write("other.py", other))


def test_the_course_agrees_everywhere_and_diverges_past_the_stable_step_size():
    done = cli(
        *("sweep", "gradient-descent", "--case", "three-points", "--set", "num_iters=30", "--format", "json"),
        *("--vary", "theta[0]=-1:0.5:0", "--vary", "alpha=0.01:0.01:1"),
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["counts"]["match"], report["results"]) == (0, 300, [])
    # 2 over the largest eigenvalue of X'X/m is 0.8377.
    bounds = {"theta[0]": [-1, 0], "alpha": pytest.approx([0.84, 1])}
    assert report["sweep"]["regions"] == {"diverge": {"count": 51, "bounds": bounds}}
    assert report["sweep"]["worst"]["digits"] > 11
    assert "every step of theta and J." in report["message"]


def test_a_mistake_is_counted_everywhere_and_listed_up_to_the_cap_with_its_cause(descent):
    files = descent(edited(DESCENT_PY, "- y) / m", "- y)"))
    report = sweep(*files, vary={"alpha": "0:0.001:0.2"})
    assert counts(report) == {"match": 1, "differ": 200}
    assert (len(report.results), causes(report)) == (LISTED, {"gradient-scale"})
    assert "Differ: all 200 cases with alpha from 0.001 to 0.2." in report.message
    assert "Reproduce: gdbridge compare" in render(report)
    assert "alpha" in render(report, "html")


def test_an_accepted_cause_passes(descent):
    files = descent(edited(DESCENT_PY, "- y) / m", "- y)"))
    report = sweep(*files, vary={"alpha": "0.01:0.01:0.1"}, accept=["gradient-scale"])
    assert counts(report) == {"match": 10}
    assert "Accepted: gradient-scale" in report.message


def test_one_step_of_one_case_is_found_though_the_outputs_agree(pair):
    halving = "def f(x, n):\n    for k in range(n):\n        x = x / 2 + 1\n    return x\n"
    slip = edited(halving, "x = x / 2 + 1", "x = x / 2 + 1 + 1e-8 * (x == 1234 and k == 0)")
    report = sweep(*pair(halving, slip), vary={"x": "1:2000"}, inputs={"n": 80})
    assert counts(report) == {"match": 1999, "differ": 1}
    assert (report.results[0].name, report.results[0].first_difference.step) == ("f/x=1234", 1)


def test_one_file_is_held_against_its_exercise_with_any_number_of_steps(write):
    late = write("gradientDescent.m", edited(DESCENT_M, "1:num_iters", "1:min(num_iters, 8)"))
    report = sweep(late, vary={"num_iters": "0:10", "theta(2)": "[0 1 2]"})
    assert counts(report) == {"match": 27, "differ": 6}
    assert "all 6 cases with num_iters from 9 to 10" in report.message


def test_a_loop_that_breaks_out_is_compared_at_every_step(write):
    octave = "function x = root(a)\n x = a;\n while abs(x^2 - a) > 1e-9\n  x = (x + a / x) / 2;\n end\nend\n"
    python = """
        def root(a):
            x = a
            while True:
                if abs(x * x - a) <= 1e-9:
                    break
                x = (x + a / x) / 2 + 1e-7 * (x == 77)
            return x
    """
    report = sweep(write("root.m", octave), write("root.py", python), vary={"a": "2:100"})
    assert counts(report) == {"match": 98, "differ": 1}
    assert report.results[0].name == "root/a=77"


def test_rounding_beyond_the_strict_rule_still_matches(pair):
    files = pair(*(edited(SQUARE, "x * x", form) for form in ("x * 0.1 - 1", "(x - 10) / 10")))
    report = sweep(*files, vary={"x": "10 + (1:50) / 7e6"})
    assert counts(report) == {"match": 50}
    assert report.extra["sweep"]["worst"]["digits"] < 10


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("y = x * x", "y = x * x * (1 + 1e-10 * (x > 25))", {"match": 25, "differ": 5}),
        ("y = x * x", "y = x * x + 0 / (x - 7)", {"match": 29, "error": 1}),
        ("y = x * x", "y = float('nan') if x == 7 else x * x", {"match": 29, "differ": 1}),
        ("y = x if x > 2 else float('nan')", "y = x if x > 2 else float('nan')", {"match": 28, "unsure": 2}),
        ("y = [x, x]", "y = [x] * (2 + (x > 10))", {"match": 10, "differ": 20}),
        ("y = x + 2j", "y = x + 2j * (x != 9)  + 1j * (x == 9)", {"match": 29, "differ": 1}),
        ("y = x, 'odd' if x % 2 else 'eve'", "y = x, 'odd' if x % 2 or x == 8 else 'eve'", {"match": 29, "differ": 1}),
        ("y = str(x / 4)", "y = str(x / 4 + (x == 3))", {"match": 29, "differ": 1}),
        ("y = print(x / 8)", "y = print(x / 8 + (x == 19))", {"match": 29, "unsure": 1}),
        ("y = 1e15 + x / 2", "y = 1e15 + x / 2 + (x == 8)", {"match": 29, "differ": 1}),
        ("y = {'a': [x, 'n'], 'b': x}", "y = {'a': [x + (x == 4) / 9, 'n'], 'b': x}", {"match": 29, "differ": 1}),
        ("y = {'a': x, 'b': 'no'}", "y = {'a': x, 'b': 'on' if x == 23 else 'no'}", {"match": 29, "differ": 1}),
        ("y = {'a': x} | ({'b': 1} if x == 23 else {})", "y = {'a': x}", {"match": 29, "differ": 1}),
    ],
)
def test_each_case_gets_its_own_verdict(pair, one, other, expected):
    files = pair(*(edited(SQUARE, "y = x * x", body) for body in (one, other)))
    assert counts(sweep(*files, vary={"x": "1:30"})) == expected


def test_printed_values_are_swept(pair):
    files = pair(*(f"def f(x):\n    print(x / 8 {slip})" for slip in ("", "+ 1e-6 * (x == 19)")))
    assert counts(sweep(*files, vary={"x": "1:30"})) == {"match": 29, "differ": 1}


def test_every_loop_is_swept(pair):
    loop = "    {0} = 5.0\n    for k in range(80):\n        {0} = 1 + ({0} - 1) / {1}\n"
    texts = (
        "def f(x):\n" + loop.format("a", r) + loop.format("b", 2) + "    return a, b" for r in (3, "(3 + (x == 217))")
    )
    assert counts(sweep(*pair(*texts), vary={"x": "1:300"})) == {"match": 299, "differ": 1}


def test_a_guessed_map_brings_no_case_to_a_match(write):
    octave = write("f.m", "function i = f(x)\n v = [1 2 x]; i = sum(v < 99.5); z = v(i);\nend")
    python = write("f.py", "def f(x):\n    return 1 + (x < 99.5)")
    assert counts(sweep(octave, python, vary={"x": "1:200"})) == {"unsure": 200}
    assert counts(sweep(octave, python, vary={"x": "1:200"}, map=["i=1+1"])) == {"match": 200}


def test_conventions_hold_over_the_grid(write):
    octave = write("f.m", "function p = f(x)\n [~, p] = max([2.5, x, 1.5]);\nend")
    python = write("f.py", "import numpy as np\ndef f(x):\n    return np.argmax([2.5, x, 1.5]) + (x == 217)")
    assert counts(sweep(octave, python, vary={"x": "1:300"})) == {"unsure": 299, "differ": 1}
    assert counts(sweep(octave, python, vary={"x": "1:300"}, accept=["zero-based"])) == {"match": 299, "differ": 1}


def test_a_given_tolerance_decides(pair):
    files = pair(SQUARE, edited(SQUARE, "x * x", "x * x + 0.5"))
    assert counts(sweep(*files, vary={"x": "1:100"}, rtol=1e-3)) == {"match": 78, "differ": 22}


def test_a_crash_is_traced_to_its_case_and_the_rest_count_as_errors(pair):
    files = pair(SQUARE, "import os\n" + edited(SQUARE, "y = x * x", "y = os._exit(1) if x == 6 else x * x"))
    report = sweep(*files, vary={"x": "1:7"})
    assert counts(report) in (
        {"match": 5, "error": 2},
        {"match": 6, "error": 1},
    )  # another worker may have run the last
    assert report.results[0].name == "f/x=6"
    assert "other.py:f made Python crash" in report.results[0].message
    assert report.counts["error"] == 1 + report.extra["sweep"]["not_run"]


def test_the_first_case_that_hangs_is_named(pair):
    decay = "def f(a):\n    x = 1.0\n    while x > 1e-3:\n        x = a * x\n    return x\n"
    report = sweep(*pair(decay, decay), vary={"a": [0.5, 0.9, 1]}, timeout=6)
    assert counts(report) == {"match": 2, "error": 1}
    assert report.results[0].name == "f/a=1"
    assert "time limit of 6 s" in report.results[0].message


def test_several_workers_of_small_chunks_cover_each_case_once(descent, monkeypatch):
    for name, value in {"_CHUNK_NUMBERS": 2000, "_WORTH_A_WORKER": 1e-9, "core_count": lambda: 2}.items():
        monkeypatch.setattr(scheduling, name, value)
    seen = []
    files = descent(edited(DESCENT_PY, "alpha * slope", "alpha * slope * (1 + 1e-6 * (alpha == 0.3))"))
    report = sweep(*files, vary={"alpha": np.arange(400) / 1000}, progress=seen.append)
    assert counts(report) == {"match": 399, "differ": 1}
    bars = [text for text in seen if text.startswith("[")]
    assert len(bars) > 2
    assert bars[-1] == f"[{'#' * 30}] 400 of 400 cases"


@pytest.mark.parametrize(
    ("other", "said"),
    [
        ("import random\n" + edited(SQUARE, "x * x", "x * random.random()"), "draws random numbers"),
        (edited(SQUARE, "x * x", "x * z"), "other.py, line 2: NameError"),
    ],
)
def test_code_that_cannot_be_compared_anywhere_ends_the_sweep_at_once(pair, other, said):
    with pytest.raises(GdbridgeError, match=said):
        sweep(*pair(SQUARE, other), vary={"x": "1:1e6"})


def test_a_count_takes_whole_numbers():
    with pytest.raises(GdbridgeError, match="num_iters takes whole numbers"):
        sweep("gradient-descent", vary={"num_iters": "1:0.5:3"})


@pytest.mark.parametrize("vary", [["alpha"], ["alpha=1:2", "alpha=3"]])
def test_bad_usage_is_an_error(vary):
    done = cli("sweep", "gradient-descent", *(word for axis in vary for word in ("--vary", axis)))
    assert done.returncode == 2
    assert "--vary" in done.stderr
