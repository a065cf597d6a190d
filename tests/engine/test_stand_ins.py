"""The stand-ins for plots, progress bars and tables, as the user's Python sees them."""

import textwrap

import pytest

import gdbridge

HEAD = "import numpy as np\nimport matplotlib.pyplot as plt\nx = np.arange(4.0)\n"

# Each sets `got` to what the real packages give.
STRUCTURES = {
    "a, b = plt.plot(x, x, x, 2 * x, 'r--', lw=2); got = len(plt.plot(x, np.ones((4, 3)), x))": "4",
    "got = [len(plt.semilogy([], [])), len(plt.plot(1, 2, 'o')), len(plt.bar(x, 1))]": "[1 1 4]",
    "n, bins, bars = plt.hist([1, 2, 2, 4, np.nan], 3); got = [*n, *bins, len(bars)]": "[1 2 1 1 2 3 4 3]",
    "got = plt.hist([[1, 2], [2, 3, 5]], bins=2, density=True, cumulative=True)[0]": "[1 1; 1/3 1]",
    "got = plt.hist(x, [0, 2, 4], weights=x, cumulative=-1)[0]": "[6 5]",
    "fig, axes = plt.subplots(2, 3); axes[1, 2].plot(x); got = [*axes.shape, len(list(axes.flat))]": "[2 3 6]",
    "got = [plt.subplots(nrows=3)[1].ravel().size, plt.subplots(squeeze=False)[1].ndim]": "[3 2]",
    "(a, b), (c, d) = plt.figure().subplots(2, 2); h, names = a.get_legend_handles_labels(); got = a is b": "0",
    "low, high = plt.ylim(); plt.ylim(low - 1, 1.1 * high); plt.title('%.1f%%' % high); got = len(plt.axis())": "4",
    "t = np.array(plt.gca().get_xlim()); plt.plot(t, np.exp(t), np.linspace(*plt.xlim(), 4), x); got = len(t)": "2",
    "got = [k for k, c in zip(x, plt.rcParams['axes.prop_cycle'].by_key()['color'])]": "0:3",
    "got = [k for k, c in enumerate(plt.cm.viridis(x / 4))]": "0:3",
    "line, = plt.figure().add_subplot(projection='3d').plot(x, x, x); got = hasattr(plt, 'plott')": "0",
    "from pylab import *\ngot = [det(eye(2) * 2), fft([1, 2])[0].real, rand(3).size, max(1, 2)]": "[4 3 3 2]",
    "from tqdm.auto import tqdm, trange\nwith tqdm(total=9) as bar: bar.update(2); bar.set_description('a')\n"
    "steps = trange(3)\nfor k in steps: steps.set_postfix(k=k)\ngot = [bar.n, k, len(tqdm(x))]": "[2 2 4]",
    "import pandas as pd; t = pd.DataFrame({'a': x}); t.plot(ax=plt.gca()).grid(); t.hist(); got = len(t)": "4",
    "from termcolor import colored\ngot = 'word' in colored('word', 'red')": "1",
    "import matplotlib.ticker as t\nclass Own(t.Formatter):\n  k = 3\ngot = Own().k": "3",
}

MISTAKES = {
    "plt.plott(x)": "no attribute 'plott'",
    "plt.plot(x, x[1:])": "x and y must have same first dimension",
    "plt.plot(x, None)": "must not be None",
    "plt.plot(x, lable='a')": "unexpected keyword argument 'lable'",
    "plt.scatter(x, x[1:])": "same size",
    "a, b = plt.plot(x, x)": "not enough values",
    "plt.subplots()[1].xlabel('x')": "no attribute 'xlabel'",
    "plt.subplots()[1][0].plot(x)": "not subscriptable",
    "plt.subplots(2, 2)[1][0].plot(x)": "no attribute 'plot'",
    "plt.subplot(2, 1, 0)": "1 <= num <= 2",
    "import matplotlib; matplotlib.plot(x)": "no attribute 'plot'",
    "import matplotlib.pyplt": "No module named",
    "from pylab import *; linsolve(x)": "NameError",
    "import tqdm; tqdm(x)": "not callable",
    "from prettytable import PrettyTable; PrettyTable(['a']).add_row([1, 2])": "incorrect number of values",
}


@pytest.mark.parametrize("code", STRUCTURES)
def test_a_stand_in_gives_the_real_structure(compared, code):
    report = compared(f"disp(0 + [{STRUCTURES[code]}])", f"{HEAD}{code}\nprint(np.array(got, float))")
    assert report.verdict == "match", report.results[0].message


@pytest.mark.parametrize("code", MISTAKES)
def test_broken_code_fails_as_it_really_does(compared, code):
    (result,) = compared("disp(1 + 1)", f"{HEAD}{code}\nprint(1 + 1)").results
    assert result.verdict == "error"
    assert "line 4" in result.message and MISTAKES[code] in result.message


@pytest.mark.parametrize(
    ("value", "verdict"),
    [
        ("high", "unsure"),
        ("2 * high - np.sum(x)", "unsure"),
        ("np.sum(x > high)", "unsure"),
        ("line.get_ydata()[1]", "unsure"),
        ("1 if high > 0 else 0", "error"),
        ("1 if high == 1 else 0", "error"),
        ("max(high, 1)", "error"),
        ("float(high)", "error"),
    ],
)
def test_a_made_up_value_decides_no_verdict(compared, value, verdict):
    start = f"{HEAD}line, = plt.plot(x)\nlow, high = plt.ylim()\n"
    for printing in (f"print({value})", f"print(f'{{{value}:.2f}}')", f"print('%.2f' % ({value}))"):
        assert compared("disp(0 + 1)", start + printing).verdict == verdict, printing
    function = "def f(a):\n" + textwrap.indent(f"{start}return {value}", "  ")
    assert compared("function y = f(a)\ny = a;\nend", function, {"a": "1"}).verdict == verdict


TABLE_M = "disp('k root third')\nfor k = 1:30\n  fprintf('%d %.3f %.3f\\n', k, sqrt(k), k / 3);\nend"
ROWS = "import numpy as np\nrows = [[k, k**0.5, k / 3 * SLIP] for k in range(1, 31)]\nnames = ['k', 'root', 'third']\n"
TABULATE = "from tabulate import tabulate\n"
PRETTY = "from prettytable import PrettyTable\nt = PrettyTable()\n"
TABLES = [
    TABULATE + "print(tabulate(rows, headers=names, floatfmt='.3f', tablefmt='grid'))",
    TABULATE + "text = tabulate([names, *rows], 'firstrow')\nprint(f'Results:\\n{text}\\n')",
    TABULATE + "print('Results', tabulate(dict(zip(names, zip(*rows))), 'keys'), sep='\\n')",
    TABULATE + "print(tabulate([[k, f'{a:.3f}', '%.3f' % b] for k, a, b in rows], names))",
    TABULATE + "print(tabulate([[k, round(a, 3), round(b, 3)] for k, a, b in rows], names))",
    "import pandas as pd\nprint(pd.DataFrame(rows, columns=names).to_markdown())",
    PRETTY + "t.field_names = names\nfor k, a, b in rows: t.add_row([k, round(a, 3), f'{b:.3f}'])\nprint(t)",
    PRETTY + "for n, c in zip(names, zip(*rows)): t.add_column(n, c)\nt.align['k'] = 'l'\nprint(t.get_string())",
    "import rich, rich.table\nt = rich.table.Table(*names)\nfor r in rows: t.add_row(*map(str, r))\nrich.print(t)",
    "lines = [f'{k} {a:.3f} {b:.3f}' for k, a, b in rows]\nprint(*names)\nfor line in lines: print(line)",
    "import sys\nnp.savetxt(sys.stdout, np.array(rows), '%.3f')",
    "from tqdm import tqdm\nfor k, a, b in tqdm(rows): tqdm.write(f'{k} {a:.3f} {b:.3f}')",
    "from termcolor import cprint\nfor k, a, b in rows: cprint(f'{k} {a:.3f} {b:.3f}', 'red')",
    "from IPython.display import Math, display\nfor k, a, b in rows: display(Math(f'{k}, {a:.3f}, {b:.3f}'))",
    "for row in rows: print(' '.join(map('{:.3f}'.format, row)))",
]


@pytest.mark.parametrize("code", TABLES)
def test_a_printed_table_is_compared_at_full_precision(compared, code):
    right = compared(TABLE_M, ROWS.replace("SLIP", "1") + code)
    assert right.verdict == "match", right.results[0].message
    assert compared(TABLE_M, ROWS.replace("SLIP", "(1 + 1e-8)") + code).verdict == "differ"


def test_plot_handles_of_one_name_are_no_results(compared):
    octave = "x = 0:3; h = plot(x); yl = ylim; disp(sum(x))"
    assert compared(octave, HEAD + "h = plt.plot(x)\nyl = plt.ylim()\nprint(x.sum())").verdict == "match"


def test_what_one_run_sets_on_pyplot_does_not_reach_the_next(compared):
    for _ in range(2):
        assert compared("disp(1 + 1)", HEAD + "plt.title('a')\nplt.title = 'b'\nprint(1 + 1)").verdict == "match"


def test_python_2_evaluates_input_and_not_raw_input(compared):
    code = "import math\na = input('a')\nb = raw_input('b')\nprint a + len(b)"
    assert compared("disp(6 + 3)", code, answers=("2*3", "2*3")).verdict == "match"


def test_texts_that_look_alike_keep_their_own_values(compared):
    octave = "disp(5 + 0.2); disp(5 - 0.1)"
    start = "from tabulate import tabulate\nx = 5\na, b = '%.0f' % (x + 0.2), '%.0f' % (x - 0.1)\n"
    assert compared(octave, start + "print(a, b)").verdict == "match"
    assert compared(octave, start + "s, t = tabulate([[a]]), tabulate([[b]])\nprint(s)\nprint(t)").verdict == "match"


def test_a_helper_is_not_hidden_by_a_stand_in_of_its_name(write):
    write("tabulate.py", "def double(x):\n    return 2 * x")
    pair = write("a.m", "disp(2 * 3)"), write("a.py", "from tabulate import double\nprint(double(3))")
    assert gdbridge.compare(*pair).verdict == "match"


def test_python_2_input_sees_the_names_of_its_caller(compared):
    assert compared("disp(pi / 4)", "from math import pi\nprint input()", answers=("pi/4",)).verdict == "match"


def test_a_made_up_value_is_no_text_either(compared):
    python = HEAD + "def f(a):\n  return str(plt.ylim()[1])"
    assert compared("function y = f(a)\ny = '1.0';\nend", python, {"a": "1"}).verdict == "unsure"
