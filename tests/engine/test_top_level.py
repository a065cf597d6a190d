"""A function gets the top-level code that may change what it uses, and none of the demonstrations beside it."""

import pytest

import gdbridge

OCTAVE = "function y = work(x)\n  y = 2 * x;\nend"
START = (
    "import numpy as np\nK = np.array([[2.0, 1], [1, 1]])\nRATE = 1.0\ndef work(x):\n    return K[0][0] * RATE * x\n"
)

CHANGES = {
    "a loop variable": "for row in K:\n    row += 1",
    "a zipped loop variable": "for i, (row, d) in enumerate(zip(K, [1, 0])):\n    row[i] += d",
    "a view from a call": "B = np.asarray(K)\nC = B.reshape(-1)\nC[0] = 3",
    "a joined list": "both = [K] + [np.ones(2)]\nfor each in both:\n    each += 1",
    "an entry that is appended": "kept = []\nkept.append(K)\nkept[0][0, 0] = 3",
    "a shallow copy": "K = [[2]]\nB = K.copy()\nB[0][0] = 3",
    "an alias in a function": "def up(M):\n    U = M\n    U[0] += 1\n    return U\nB = up(K)",
    "a default": "def up(M=K):\n    M += 1\nprint(up())",
    "a returned global": "def get():\n    return K\nB = get()\nB += 1",
    "a nested function": "def up(M):\n    def add():\n        M[0] += 1\n    return add()\nB = up(M=K)",
    "recursion": "def up(n, a, b):\n    if n:\n        return up(n - 1, b, a)\n    a += 1\nB = up(1, [], K)",
    "a printed method": "class P:\n    def __init__(s, M):\n        s.M = M\n    def up(s):\n        s.M += 1\n"
    "p = P(K)\nprint(p.up())",
    "an inherited constructor": "class A:\n    def __init__(s, M):\n        M += 1\n"
    "class B(A):\n    def __init__(s, *a):\n        super().__init__(*a)\nb = B(K)",
    "a list's method": "K = [[2], [3]]\nprint(K.pop(0))",
    "an iterator": "it = iter([1, 1.5])\nprint(next(it))\nRATE = next(it)",
    "a lambda": "up = lambda: K.fill(3)\nprint(up())",
    "a function under another name": "def up():\n    global RATE\n    RATE = 1.5\ngo = up\nprint(go())",
    "a callback": "def up(row):\n    row += 1\nB = list(map(up, K))",
    "a closure": "def make():\n    n = [1]\n    def up():\n        n[0] = 1.5\n    return up, lambda: n[0]\n"
    "up, get = make()\nprint(up())\nRATE = get()",
    "a decorator": "def up(f):\n    K[0] += 1\n    return f\n@up\ndef other():\n    pass",
    "a keyword": "B = np.add(K, 1, out=K)",
    "globals": "globals()['RATE'] = 1.5",
}
DEMONSTRATIONS = {
    "on a copy": "B = K.copy()\nwhile True:\n    B -= 1\n    B[0] = 1",
    "on a product": "n = K.shape[0]\nB = np.zeros(n) + 2 * K @ np.ones(n)\nwhile True:\n    B -= K.mean()",
    "on a number": "t = RATE\nwhile True:\n    t += RATE",
    "that only reads it": "def fit(M, w, r):\n    while True:\n        w -= r * M[0]\nw = fit(K, np.zeros(2), RATE)",
    "of a method": "class P:\n    def fit(s, M):\n        s.w = np.zeros(2)\n        while True:\n"
    "            s.w -= M[0]\nP().fit(K)",
    "of the function": "def run(f):\n    while True:\n        print(f(K))\nrun(work)",
    "that keeps its results": "kept = []\nwhile True:\n    kept.append(K)\n    kept.clear()",
    "with a callback": "seen = []\ndef note(v):\n    seen.append(v)\nwhile True:\n    list(map(note, [K.sum()]))",
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_to_what_the_function_uses_is_run(compared, name):
    native = {}
    exec(START + CHANGES[name], native)
    (result,) = compared(OCTAVE, START + CHANGES[name], {"x": 1.5}).results
    assert (result.verdict, result.outputs["y"][1]) == ("differ", native["work"](1.5))


@pytest.mark.parametrize("name", DEMONSTRATIONS)
def test_a_demonstration_is_not_run(compared, name):
    assert compared(OCTAVE, START + DEMONSTRATIONS[name], {"x": 1.5}, timeout=5).verdict == "match"


@pytest.mark.parametrize(
    ("top", "other", "factor"),
    [
        ("import other", "import settings\nsettings.K = [3]", 3),
        ("import other", "from settings import K as own\nown[0] += 1", 3),
        ("import via", "import settings as s\ns.K.insert(0, 3)", 3),
        ("from other import up as go\nprint(go())", "import settings\ndef up():\n    settings.K = [3]", 3),
        ("import other\nB = other.up(settings.K)", "def up(v):\n    v[0] += 1", 3),
        ("from settings import *\nK[0] = 3", "", 3),
        ("from settings import K\nK.insert(0, 3)", "", 3),
        ("from other import B\nprint(B)", "import settings\nB = [settings.K[0]]\nwhile True:\n    B[0] = 1", 2),
    ],
)
def test_changes_across_files(write, top, other, factor):
    write("settings.py", "K = [2]")
    write("other.py", other)
    write("via.py", "import other")
    port = write("work.py", f"import settings\ndef work(x):\n    return settings.K[0] * x\n{top}")
    (result,) = gdbridge.compare(write("work.m", OCTAVE), f"{port}:work", inputs={"x": 1.5}, timeout=5).results
    assert result.outputs["y"] == (3, 1.5 * factor), result.message
