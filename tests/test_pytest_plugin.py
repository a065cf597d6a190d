import subprocess
import sys

import pytest

import gdbridge
from support import DESCENT_M, DESCENT_PY, THREE_POINTS, edited

NOTES = """
<!-- gdbridge: gradient-descent -->
After 1 step, J = 2.5231.

<!-- gdbridge: gradient-descent -->
After 2 steps, J = 1.4714.

```python
print(1 / 4)
```
```output
0.25
```
"""
EXERCISE = """
octave = "half.m"
python = "half.py"
[inputs]
x = { range = [1, 2] }
[[cases]]
name = "small"
inputs = { x = 1 }
[[cases]]
name = "large"
inputs = { x = 100 }
"""


@pytest.fixture
def run_pytest(write, tmp_path):
    write("notes.md", NOTES)
    write("prose.md", "Only words.\n")
    write("half.toml", EXERCISE)
    write("half.m", "function y = half(x)\n  y = x / 2;\nend\n")
    write("half.py", "def half(x):\n    y = min(x, 50) / 2\n    return y\n")
    write("pyproject.toml", "[tool.pytest.ini_options]\n")

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", "-rA", "-p", "no:cacheprovider", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300).stdout

    return run


def outcomes(output):
    return {tuple(line.split()[:2]) for line in output.splitlines() if line.startswith(("PASSED ", "FAILED "))}


@pytest.mark.parametrize("arguments", [["--gdbridge"], ["-o", "gdbridge=true", "-n", "2"]])
def test_each_case_and_example_is_a_test(arguments, run_pytest):
    output = run_pytest(*arguments)
    assert outcomes(output) == {
        ("PASSED", "half.toml::small"),
        ("FAILED", "half.toml::large"),
        ("PASSED", "half.toml::generated"),
        ("PASSED", "notes.md::line-2"),
        ("FAILED", "notes.md::line-5"),
        ("PASSED", "notes.md::line-11"),
    }, output
    assert "line 5: J at step 2 is printed as 1.4714, but should be 1.4741." in " ".join(output.split())


def test_without_the_flag_nothing_is_collected_or_imported(run_pytest, write):
    write(
        "test_light.py",
        """
        import sys

        def test_light():
            ours = {name for name in sys.modules if name.startswith("gdbridge")}
            assert ours == {"gdbridge", "gdbridge.pytest_plugin"}
            assert not {"numpy", "oct2py", "pydantic"} & sys.modules.keys()
        """,
    )
    assert outcomes(run_pytest()) == {("PASSED", "test_light.py::test_light")}


def test_collecting_needs_no_octave_and_reports_a_broken_file(run_pytest, write, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    write("broken.toml", 'octave = "half.m"\n')
    output = run_pytest("--gdbridge", "--collect-only")
    assert "6 tests collected, 1 error" in output
    assert "the key cases is missing" in output


def test_assert_match_fails_with_the_report(write):
    octave = write("gradientDescent.m", DESCENT_M)
    assert gdbridge.assert_match(octave, write("right.py", DESCENT_PY), inputs=THREE_POINTS).verdict == "match"
    wrong = write("wrong.py", edited(DESCENT_PY, "theta - alpha", "theta + alpha"))
    with pytest.raises(AssertionError, match=r"(?s)differ.*Step 1, theta.*Cause: gradient-sign"):
        gdbridge.assert_match(octave, wrong, inputs=THREE_POINTS)
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        gdbridge.assert_match(octave, write("broken.py", edited(DESCENT_PY, "y.size", "1 / 0")), inputs=THREE_POINTS)
