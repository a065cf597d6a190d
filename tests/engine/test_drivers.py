"""Inputs that are recorded from the calls of scripts and tests."""

import json

import pytest

import gdbridge
from gdbridge.comparing.jobs import compare_files
from gdbridge.execution.session import Session
from gdbridge.languages.octave.spelling import as_text
from gdbridge.model.result import Report
from gdbridge.options import Options
from support import DESCENT_M, DESCENT_PY, cli, edited

APPLY_M = "function y = apply(f, x)\n  y = f(x) + x;\nend\n"
APPLY_PY = "def apply(f, x):\n    return x + f(x)\n"


@pytest.fixture(scope="module")
def session():
    with Session() as opened:
        yield opened


@pytest.fixture
def driven(session, write):
    def compare(name, text, octave=APPLY_M, python=APPLY_PY, **options):
        files = write("apply.m", octave), write("port.py", python)
        driver = files[0] if name == "apply.m" else write(name, text)
        return Report(tuple(compare_files(session, *files, Options(drivers=[driver], **{"generate": 0, **options}))))

    return compare


def values(report):
    """What the reference gave on each recorded call."""
    assert report.verdict == "match"
    return [round(result.outputs["y"][0].sum(), 9) for result in report.results]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("demo.m", "k = -2; apply(@(t) k^2 * t, 3)", [15]),
        ("demo.m", "k = 2; g = @(t) k * t; k = 5; apply(@(t) g(t) + k, 3)", [14]),
        ("demo.m", "w = [1 2 3]; s.name = 'a\"b'; apply(@(t) w(end) * t + numel(s.name), 2)", [11]),
        ("demo.m", "A = ones(30); apply(@(t) sum(A(:)) * t, 2)", [1802]),
        ("demo.m", "apply(@abs, -2)\napply(inline('t + 1'), 2)", [0, 5]),
        (
            "demo.m",
            "apply(@own, 2)\nfunction y = own(t)\n y = more2(t);\nend\nfunction y = more2(t)\n y = t + 2;\nend",
            [6],
        ),
        (
            "main.m",
            "function main()\n g = @(t) 4 * t;\n function y = inner(t)\n y = g(t);\n end\n apply(@inner, 2);\nend",
            [10],
        ),
        ("demo.m", "clear all\nx = nosuch(1);\napply(@(t) t, 2)\nerror('stop');\napply(@(t) t, 3)", [4, 6]),
        ("demo.m", "apply(@(t) t, 2)\napply(@(t) error('no'), 1)", [4]),
        ("demo.py", "from port import apply as go\nk = 3\nprint(go(lambda t: k * t, 2))", [8]),
        (
            "demo.py",
            "import port, numpy as np\ndef g(t):\n    u = t + 1\n    return u * u\n"
            "port.apply(g, 2)\nport.apply(np.sqrt, 4)",
            [11, 6],
        ),
        ("demo.py", "from port import *\nimport nosuch\napply(abs, [][0])\napply(abs, 2.5)", [5]),
    ],
)
def test_calls_are_recorded_with_all_that_their_functions_capture(driven, name, text, expected):
    assert values(driven(name, text + "\n")) == expected


def test_a_function_that_is_passed_still_finds_its_data(driven, write):
    write("gain.txt", "2.5\n")
    write("model.m", "function y = model(x)\n  y = load('gain.txt') * x;\nend\n")
    assert values(driven("demo.m", "apply(@model, 2)\n")) == [7]


def test_matlabs_function_based_tests_are_drivers(driven):
    text = """
        function tests = applyTest
          tests = functiontests(localfunctions);
        end
        function setupOnce(testCase)
          testCase.TestData.x = 7;
        end
        function testFirst(testCase)
          verifyEqual(testCase, apply(@(t) t, testCase.TestData.x), 0, 'AbsTol', 1e-9);
          nosuch();
          testCase.verifyTrue(apply(@(t) t, 2) > 0);
        end
        """
    assert values(driven("tests/applyTest.m", text)) == [14, 4]


def test_octaves_test_blocks_are_drivers(driven):
    blocks = (
        "%!shared x\n%! x = 3;\n%!assert (apply (@abs, x), 0)\n%!test <123>\n%! apply(@abs, 4);\n%!error <x> apply ()\n"
    )
    assert values(driven("apply.m", "", octave=APPLY_M + blocks)) == [6, 8]


def test_an_array_may_be_held_against_approx(driven):
    text = """
        import numpy, pytest
        from port import apply

        def test_both():
            assert numpy.ones(2) * apply(abs, 1) == pytest.approx([2, 2])
            apply(abs, 2)
        """
    assert values(driven("tests/test_port.py", text)) == [2, 4]


def test_pytest_files_are_drivers_with_their_fixtures_and_parameters(driven, write):
    write("tests/conftest.py", "import pytest\n\n@pytest.fixture\ndef start():\n    yield 5\n")
    text = """
        import pytest, unittest
        from port import apply

        @pytest.mark.parametrize("x, wanted", [(1, 0), pytest.param(2, 0, id="two")])
        def test_some(x, wanted):
            assert apply(abs, x) == pytest.approx(wanted)

        def test_fixture(start):
            assert False
            with pytest.raises(ValueError):
                apply(abs, start)

        class Old(unittest.TestCase):
            def setUp(self):
                self.x = 9

            def test_it(self):
                self.assertEqual(apply(abs, self.x), 0)
        """
    assert values(driven("tests/test_port.py", text)) == [2, 4, 10, 18]


def test_a_notebook_is_a_driver(driven):
    cell = {"cell_type": "code", "source": ["from port import apply\n", "apply(lambda t: t**2, 3)\n"]}
    assert values(driven("week.ipynb", json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}))) == [12]


def test_a_hot_function_gives_a_few_calls_of_every_kind(driven):
    report = driven("demo.m", "for k = 1:1500, apply(@abs, k); end\napply(@abs, [1 2 3]);\napply(@abs, -1);\n")
    given = [as_text(result.inputs["x"]) for result in report.results]
    assert len(given) == 8
    assert {"1", "[1 2 3]", "-1"} <= set(given) and any(text.isdigit() and int(text) > 1000 for text in given)


@pytest.mark.parametrize("text", ["while true, end", "while true, apply(@abs, 2); end\napply(@abs, 3)"])
def test_a_driver_that_never_ends_still_gives_its_calls(driven, text):
    assert values(driven("demo.m", f"apply(@abs, 2)\n{text}\n", timeout=6)) == [4, 6][: 1 + ("3" in text)]


def test_arguments_are_saved_before_they_change_and_only_if_given(driven):
    octave = (
        "function y = apply(x, k)\n  global shift\n  if nargin < 2, k = 2; end\n  x = k * x;\n  y = x + shift;\nend\n"
    )
    python = "def apply(x, k=3):\n    return k * x + shift\n"
    report = driven("demo.m", "global shift\nshift = 0.5;\napply(4, 5)\napply(4)\n", octave, python)
    assert [(sorted(result.inputs), result.verdict) for result in report.results] == [
        (["k", "shift", "x"], "match"),
        (["shift", "x"], "differ"),
    ]


def test_pythons_vectors_become_rows_where_the_octave_needs_them(driven):
    octave = "function y = apply(v)\n  y = v .* (1:numel(v));\nend\n"
    python = "import numpy as np\n\ndef apply(v):\n    return v * np.arange(1, len(v) + 1)\n"
    assert values(driven("demo.py", "import numpy, port\nport.apply(numpy.array([2.0, 3]))\n", octave, python)) == [8]


def test_a_long_call_is_cut_down_and_says_so(driven):
    octave = "function y = apply(x, n)\n  y = x;\n  for k = 1:n\n    y = y / 2 + sum(sin(1:20000)) / 7;\n  end\nend\n"
    python = "import numpy as np\n\ndef apply(x, n):\n    return x\n"
    [result] = driven("demo.m", "apply(1.5, 1e6)\n", octave, python, timeout=8).results
    assert result.inputs["n"].item() < 1e4
    assert any("n from 1000000 to" in note for note in result.notes)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("demo.m", "x = 1;\n", "demo.m does not call it"),
        ("demo.m", "load nothing.txt\napply(@abs, nothing)\n", "demo.m, line 1: load"),
        (
            "demo.py",
            "import port\ndef g(t):\n    for _ in 'ab':\n        t += 1\n    return t\nport.apply(g, 1)\n",
            "line 2 is no formula",
        ),
    ],
)
def test_a_driver_that_gives_nothing_is_explained(driven, name, text, said):
    with pytest.raises(gdbridge.GdbridgeError, match=said):
        driven(name, text)


def test_the_other_commands_take_drivers_too(write, tmp_path):
    write("gradientDescent.m", DESCENT_M)
    write("port.py", edited(DESCENT_PY, "alpha * slope", "min(alpha, 0.2) * slope"))
    driver = write("demo.m", "gradientDescent([1 0.5; 1 2; 1 3], [1; 2; 2], [0; 1], 0.05, 3);\n")
    checked = gdbridge.check(tmp_path / "port.py", drivers=[driver], generate=0)
    assert [(result.name, as_text(result.inputs["y"])) for result in checked.results] == [
        ("gradient-descent/demo-1", "[1; 2; 2]")
    ]
    swept = cli(
        "sweep",
        "gradientDescent.m",
        "port.py",
        "--from",
        "demo.m",
        "--vary",
        "alpha=[0.1 0.2 0.3]",
        "--format",
        "json",
        cwd=tmp_path,
    )
    assert json.loads(swept.stdout)["counts"] == {"match": 2, "differ": 1, "error": 0, "unsure": 0}
    assert cli("new", "mine", "--from", "gradientDescent.m", "--from", "demo.m", cwd=tmp_path).returncode == 0
    assert 'X = "[1 0.5; 1 2; 1 3]"' in (tmp_path / "mine.toml").read_text()
    fixed_rate = write("fixed.py", edited(DESCENT_PY, "alpha * slope", "0.05 * slope"))
    assert gdbridge.check(fixed_rate, exercise=tmp_path / "mine.toml").verdict == "differ"
