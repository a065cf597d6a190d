"""What scripts print is taken from their print calls, at full precision."""

import pytest

ROOT_M = "x = sqrt(2); fprintf('root %f\\n', x)"
LINE_M = "p = polyfit(1:3, [2 3 7], 1); fprintf('The slope is %f\\nThe intercept is %f\\n', p(1), p(2))"
LINE_PY = "import numpy as np\na, b = np.polyfit([1, 2, 3], [2, 3, 7], 1)\n"

# Each is an Octave script, a Python script, and the verdict.
SCRIPTS = {
    "both round to the same text": ("x = 3 / 3; fprintf('%.0f\\n', x)", "x = 2.7 / 3\nprint(f'{x:.0f}')", "differ"),
    "other formats show one value": ("x = sqrt(2); fprintf('%.2f\\n', x)", "x = 2 ** 0.5\nprint('%.9e' % x)", "match"),
    "a whole number": ("n = sum(1:9); fprintf('n: %d\\n', n)", "n = sum(range(9))\nprint('n:', n)", "differ"),
    "NaN": ("a = 2; disp(a / 3); disp(a - 1)", "a = 2\nprint(a / 3)\nprint(a * float('nan'))", "differ"),
    "labels decide before order": (
        "v = [1 2 4]; fprintf('mean %f\\n', mean(v)); fprintf('top %f\\n', max(v));",
        "v = [1, 2, 4]\nprint('top', max(v))\nprint('Mean:', sum(v) / 3)",
        "match",
    ),
    "values under each other's labels": (
        "v = [1 2 4]; fprintf('mean %f\\n', mean(v)); fprintf('top %f\\n', max(v));",
        "v = [1, 2, 4]\nprint('top', sum(v) / 3)\nprint('mean', max(v))",
        "differ",
    ),
    "a value inside joined text": (
        "x = 1 / 3; disp(['x is ', num2str(x)])",
        "x = 1 / 3.00001\nprint('x is ' + str(x))",
        "differ",
    ),
    "a value that is formatted first": (
        "x = 1 / 3; s = sprintf('%.2f', x); disp(s)",
        "x = 1 / 3\ns = '{:.5f}'.format(x)\nprint(s)",
        "match",
    ),
    "a matrix printed row by row": (
        "A = [1 2; 3 4] / 3; fprintf('%f %f\\n', A')",
        "import numpy as np\nprint(np.array([[1, 2], [3, 4]]) / 3)",
        "match",
    ),
    "a printed value meets a variable": ("area = pi * 2^2", "import math\narea = math.pi * 4", "match"),
    "a printed value meets nothing": (
        "r = 2; area = pi * r^2, rim = 2 * pi * r",
        "import math\nprint('area', math.pi * 4)",
        "unsure",
    ),
    "another branch prints": (
        "x = 2 / 3; disp(x); if x > 0.5, disp('converged'); else, disp('failed'); end",
        "x = 2 / 3\nprint(x)\nif x < 0.5:\n    print('Converged!')\nelse:\n    print('Failed')",
        "differ",
    ),
    "an answer after very much printing": (
        "for k = 1:8000, fprintf('working on a long and tiresome part %d\\n', k); end\ndisp(sqrt(2))",
        "for k in range(1, 8001):\n    print('working on a long and tiresome part', k)\nprint(2 ** 0.6)",
        "differ",
    ),
    "the last of many numbers on a line": (
        "fprintf('%f ', sqrt(1:5000))",
        "print(*[k ** 0.5 + (k == 5000) for k in range(1, 5001)])",
        "differ",
    ),
    "many numbers on a line": ("fprintf('%f ', sqrt(1:5000))", "print(*[k ** 0.5 for k in range(1, 5001)])", "match"),
    "a right variable does not excuse a wrong print": (
        "v = sqrt(1:3); disp(v)",
        "v = [k ** 0.5 for k in (1, 2, 3)]\nprint(v[:2])",
        "differ",
    ),
    "labels outweigh variables": (
        "a = 1 / 3, B = 2 / 3",
        "a, B = 1 / 3, 2 / 3\nprint('a', B)\nprint('B', a)",
        "differ",
    ),
    "None under a label": ("B = inv([2 1; 1 3])", "B = [[0.6, -0.2], [-0.2, 2 / 5]]\nprint('B', None)", "differ"),
    "bare values in another order": (
        "a = 1 / 3; b = a * 2; disp(a), disp(b)",
        "a = 1 / 3\nb = a * 2\nprint(b, a)",
        "unsure",
    ),
    "bare values of other sizes in another order": (
        "a = 1 / 3; disp(a), disp(a * [1 2])",
        "a = 1 / 3\nprint([a, 2 * a])\nprint(a)",
        "unsure",
    ),
    "labels in other words": (LINE_M, LINE_PY + "print('Intercept:', b)\nprint('Slope:', a)", "match"),
    "values under the wrong words": (LINE_M, LINE_PY + "print('Intercept:', a)\nprint('Slope:', b)", "differ"),
    "labels that differ in case": (
        "r = 1 / 3; R = 2 / 3; fprintf('r %f\\nR %f\\n', r, R)",
        "print('R', 1 / 3)\nprint('r', 2 / 3)",
        "differ",
    ),
    "a forgotten f": (ROOT_M, "x = 2 ** 0.5\nprint('root {x}')", "unsure"),
    "an error in place of the answer": (
        ROOT_M,
        "x = 2 ** 0.5\ntry:\n    print('root' + x)\nexcept TypeError as e:\n    print(e)",
        "unsure",
    ),
    "the right value under another label": (
        ROOT_M,
        "x = 2 ** 0.5\nprint('guess', x)\nprint('The root is', x + 1)",
        "differ",
    ),
    "%d drops the fraction": (ROOT_M, "x = 2 ** 0.5\nprint('root %d' % x)", "differ"),
    "a percentage": ("r = 1 / 3; fprintf('%.2f%%\\n', 100 * r)", "r = 1 / 3\nprint(f'{r:.2%}')", "match"),
    "rounding for show": (
        "x = sqrt(1:3); disp(round(x * 100) / 100)",
        "print([round(k ** 0.5, 4) for k in (1, 2, 3)])",
        "match",
    ),
    "a frame as text": (
        "disp(sqrt([1 2; 3 4]))",
        "import pandas as pd\nprint((pd.DataFrame([[1, 2], [3, 4]]) ** 0.5).to_string())",
        "match",
    ),
    "a loop's variable that is no row number": (
        "for n = [2 4 8], fprintf('%d %f\\n', n, 1 / n); end",
        "for n in (2, 4, 8):\n    print(n + 0.5, 1 / n)",
        "differ",
    ),
    "a number that a branch chooses": (
        "d = 1 / 3\nif d > 0, disp(1); else, disp(0); end",
        "d = 1 / 3\nprint(d)\nif d < 0:\n    print(1)\nelse:\n    print(0)",
        "differ",
    ),
    "right steps and a wrong table": (
        "x = 1;\nfor k = 1:4\n x = cos(x); fprintf('%f\\n', x);\nend",
        "from math import cos\nx, rows = 1, []\nfor k in range(4):\n    x = cos(x)\n"
        "    rows.append(2 * x)\nprint(rows[:3])",
        "unsure",
    ),
    "a helper that prints, on both sides": (
        "1;\nfunction show(v)\n disp(v);\nend\nshow(1 / 3);",
        "def show(v):\n    print(v)\nshow(1 / 3)",
        "match",
    ),
    "columns printed one by one": (
        "A = sqrt([1 2; 3 4; 5 6]); disp(A)",
        "print([1, 3**.5, 5**.5])\nprint([2**.5, 2, 6**.5])",
        "match",
    ),
    "two plots against a loop of them": (
        "plot(1:3, sqrt(1:3)); plot(1:5, sqrt(1:5));",
        "from pylab import *\nfor n in (3, 5):\n    plot(range(1, n + 1), sqrt(range(1, n + 1)))",
        "match",
    ),
    "nothing but settings": ("a = 3; b = 4;", "a = 3\nb = 4", "error"),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_printed_values(compared, name):
    octave, python, verdict = SCRIPTS[name]
    (result,) = compared(octave, f"import sys\n{python}").results
    assert result.verdict == verdict, result.message


def test_a_printed_value_that_meets_nothing_is_linked_or_ignored_by_name(compared):
    pair = "r = 2; area = pi * r^2, rim = 2 * pi * r", "import math\nprint('area', math.pi * 4)\naround = 4 * math.pi"
    assert [compared(*pair, **word).verdict for word in ({"ignore": ["rim"]}, {"map": ["rim=around"]})] == ["match"] * 2


@pytest.mark.parametrize(
    ("one", "other"),
    [("gap < tol", "gap > tol"), ("x <= 0", "x < 0"), ("a = b", "a != b"), ("+", "-"), ("to Inf", "to -Inf")],
)
@pytest.mark.parametrize(("test", "verdict"), [(">", "match"), ("<", "differ")])
def test_a_sign_tells_two_messages_apart(compared, one, other, test, verdict):
    octave = f"x = 2 / 3\nif x > 0, disp('{one}'); else, disp('{other}'); end"
    python = f"import sys\nx = 2 / 3\nprint(x)\nif x {test} 0:\n    print('{one}')\nelse:\n    print('{other}')"
    assert compared(octave, python).verdict == verdict


def test_dashes_and_arrows_are_only_punctuation(compared):
    octave = "x = 2 / 3\nif x > 0, disp('--> Done - well-posed!'); disp('+----+'); end"
    assert (
        compared(octave, "import sys\nx = 2 / 3\nprint(x)\nif x > 0:\n    print('done: well posed')").verdict == "match"
    )


@pytest.mark.parametrize(("first", "second", "verdict"), [(3, 7, "differ"), (7, 3, "match")])
def test_a_sign_tells_two_labels_apart(compared, first, second, verdict):
    python = f"import sys\nprint('P(x > 0) =', 1 / {first})\nprint('P(x < 0) =', 1 / {second})"
    assert compared("fprintf('P(x < 0) = %f\\nP(x > 0) = %f\\n', 1 / 3, 1 / 7)", python).verdict == verdict
