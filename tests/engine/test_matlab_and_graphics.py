"""MATLAB's ways and the stand-ins, run in real Octave."""

import pytest

from gdbridge.comparing.jobs import compare_files
from gdbridge.execution.session import Session
from gdbridge.languages.octave.remedies import remedy
from gdbridge.model.result import Report
from gdbridge.options import Options

OPTIONS = """
function y = scaled(x, shift, opts)
  arguments
    x (:,1) double {mustBeFinite}
    shift (1,1) = 0
    opts.factor (1,1) double {mustBePositive} = 2
    opts.way (1,1) string {mustBeMember(opts.way, ["up", "down"])} = "up"
    opts.extra
  end
  y = x * opts.factor + shift + isfield(opts, 'extra');
  if opts.way == "down", y = -y; end
end
function total = paired(a, b)
  arguments (Repeating)
    a
    b
  end
  total = [a{:}] * [b{:}]';
end
"""
# Each sets y, which must equal the Octave expression beside it.
RUNS = {
    "handles": (
        "h = plot(1:3, [1 2 3; 4 5 6]); h(2).Color = 'r'; set(h, 'LineWidth', 2); ax = gca; ax.XLabel.String = 'x';"
        "g = plot([7 8], 'o-', MarkerSize=4); legend([h(1) g], 'a', 'b');"
        "y = {numel(h), h(end).Color, get(h(1), 'linewidth'), ax.XLabel.String, g.YData, g.MarkerSize, ishandle(g)};",
        "{2, 'r', 2, 'x', [7 8], 4, true}",
    ),
    "arrays of handles": (
        "a = zeros(1, 2); b = gobjects(2, 1); c = [];\n"
        "for k = 1:2, a(k) = plot(k); b(k) = line(k, k); c = [c plot(k)]; d(k) = subplot(1, 2, k);"
        " M(k) = getframe; end\n"
        "b(2).Visible = 'off'; delete(a(1)); movie(M); y = [numel(a), length(b), length(c), numel(d)];",
        "[2 2 2 2]",
    ),
    "limits": (
        "tiledlayout(1, 2); nexttile; plot(1:3); v = ylim; text(1, 0.9 * v(2), ['top ' num2str(v(2))]);"
        "plot(xlim, [1 1]); axis([0 1 2 3]); o = findobj(gca, 'Type', 'line'); o(1).Color = 'k'; y = [ylim, axis];",
        "[2 3 0 1 2 3]",
    ),
    "computed": (
        "hist([1 2 2]); [n, c] = hist([1 2 2 3], 3); [a, b] = stairs([1 2], [3 4]); colormap jet;"
        " set(gcf, 'a', get(0, 'ScreenSize'));"
        "ode45(@(t, u) u, [0 1], 1); y = {n, [a b], colormap(gray(2)), size(jet, 2)};",
        "{[1 2 1], [1 3; 2 3; 2 4], [0 0 0; 1 1 1], 3}",
    ),
    "loops over handles": (
        "h = [plot(1), plot(2)]; y = 0; for each = h, each.Color = 'r'; y = y + 1; end; if h(1), y = y + 1; end\n"
        "found = findobj(gca); for k = 1:numel(found), set(found(k), 'Color', 'k'); end",
        "3",
    ),
    "contours": ("C = contour([0 0; 2 2], [1 1]); y = [5 0]; y(2) = C(1, 1); if C(1), y(3) = 7; end", "[5 1 7]"),
    "series": ("b = bar([1 2; 3 4]); b(2).FaceColor = 'r'; a = plotyy(1, 1, 1, 1); ylabel(a(2), 'y'); y = 1;", "1"),
    "video": (
        "v = VideoWriter('a.avi'); v.FrameRate = 5; open(v); writeVideo(v, getframe(gcf)); close(v); y = 1;",
        "1",
    ),
    "waiting on the clock": ("t = tic; while toc(t) < 0.01, end; y = 1;", "1"),
    "arguments": (
        "y = [scaled([1 2]), scaled(int8([1 2]), 'factor', 0.5), scaled([1 2], 1, way=\"down\", extra=0)];"
        "y(3, :) = paired(1, 2, 3, 4);",
        "[2 0.5 -4; 4 1 -6; 14 14 14]",
    ),
    "reductions": (
        "A = [1 NaN; 3 4]; B = magic(3); [m, k] = max(B, [], 'all');"
        "y = [sum(B, 'all'), m, k, mean(A, 'omitnan'), sum(A, 'all', 'omitnan'), any(B > 8,"
        " \"all\"), std(A(1, :), 'omitnan'),"
        " cumsum([1 2], 'reverse'), round(2.567, 2), round(1234, 2, 'significant'), maxk([1 NaN 3 2], 2), rms([3 3])];",
        "[45 9 6 2 4 8 1 0 3 2 2.57 1200 3 2 3]",
    ),
    "strings": (
        'n = 2; s = "n = " + n + ", " + true; t = ""; for k = 1:2, t = t + k; end\n'
        'y = {s, t, 1 + n + " m", strlength(s), contains(s, "TRUE", IgnoreCase=true), s == "no", string(pi), "\\alpha",'
        ' append("a ", "b"), double(string(4)), pad("a", 3, "left"), strip(" a "),'
        ' extractAfter("a=b", "="), count("aa", "a")};',
        "{'n = 2, true', '12', '3 m', 11, true, false, '3.1416', '\\alpha', 'a b', 4, '  a', 'a', 'b', 2}",
    ),
    "arrays of strings": (
        'names = ["Euler", "RK4"]; t = ""; for name = names, t = t + name; end; names(end + 1) = "Heun";\n'
        'w = split("a,b", ","); z = strings(1, 2); z(2) = "q";'
        'y = {t, sprintf("%s", names(2)), names(end), names == "RK4", join(names + "!", "-"),'
        ' join(compose("%d;", [1 2])), w(2), z(2)};',
        "{'EulerRK4', 'RK4', 'Heun', [false true false], 'Euler!-RK4!-Heun!', '1; 2;', 'b', 'q'}",
    ),
    "Octave's reading of quotes": (
        's = "abc"; y = {char("a" + 1), s + 1, ["ab", "cd"], sum(s == "abd"), s == "b", ["n: " num2str(1)], "a\\tb"};',
        "{'b', [98 99 100], 'abcd', 2, [false true false], 'n: 1', ['a' 9 'b']}",
    ),
    "a string's name used again": ('s = ["ab", "cd"]; t = s(1); s = [1 2]; t = 0; y = t + s(2);', "2"),
    "the user's own join": ("y = join(1, 2) + 1;\nend\nfunction c = join(a, b)\nc = [a b];", "[2 3]"),
    "a short option": ("y = sort([1 2], 'd');", "[2 1]"),
    "a file that only Octave runs": ('y = "a " + 1;  # codes', "[98 33]"),
}
FAILS = {
    "area = area + 1; y = area;": "area is used before it has a value",
    "count = count + 1; y = count;": "'count' undefined",
    "y = alpha * x;": "alpha is used before it has a value",
    "y = width * x;": "width is used before it has a value",
    "plot(1:3, 1:4); y = 1;": "vector lengths must match",
    "surf(1:2, 1:3, ones(2, 3)); y = 1;": "must be the same as length",
    "plot(1:3); v = ylim; y = 1; if v(2) > 2, y = 2; end": "read from a figure",
    "plot(1:3); v = ylim; y = 1; if v(2), y = 2; end": "read from a figure",
    "y = 0; for each = findobj(gca), y = y + 1; end": "read from a figure",
    "y = scaled(1, factor=-1);": "must be positive",
    "y = scaled(1, 'way', 'left');": "valid",
    "y = scaled(1, 0, 'nothing', 1);": "the names are factor, way, extra",
    "y = scaled(ones(2));": "size must be (:,1)",
    "y = table(1);": "limit of Octave",
    "y = tf(1, [1 1]);": "pkg install -forge control",
    "y = fitctree(1);": "part of a MATLAB toolbox",
}


def function(body):
    return f"function y = work(x)\n{body}\nend\n{OPTIONS * ('scaled' in body)}"


@pytest.mark.parametrize("name", RUNS)
def test_code_gives_what_it_does_in_its_own_language(compared, name):
    body, expected = RUNS[name]
    report = compared(function(body), function(f"y = {expected};"), {"x": 1})
    assert report.verdict == "match", str(report)


@pytest.mark.parametrize("body", FAILS)
def test_broken_code_fails_with_the_reason(compared, body):
    report = compared(function(body), function("y = 1;"), {"x": 1})
    assert report.verdict == "error"
    assert FAILS[body] in " ".join(str(report).split())


@pytest.mark.parametrize("value", ["ylim()(2) * x", "numel(found)", "get(gca, 'FontSize')"])
def test_a_made_up_value_never_matches(compared, value):
    code = function(f"plot(1:3); found = findobj(gca); y = {value};")
    assert compared(code, code, {"x": 1}).verdict == "unsure"


@pytest.mark.parametrize(
    "printing",
    ['disp("root: " + x)', 'm = "root: " + string(x);\nfprintf("%s\\n", m)', 'disp(compose("root: %.2f", x))'],
)
@pytest.mark.parametrize(("error", "verdict"), [(0, "match"), (1e-7, "differ")])
def test_a_joined_number_is_compared_in_full(compared, printing, error, verdict):
    python = f"import math\nprint('root:', math.sqrt(2) + {error})"
    report = compared(f"x = sqrt(2);\nh = legend('a')\n{printing}", python)
    assert report.verdict == verdict, str(report)


def test_a_menu_takes_an_answer_and_a_starting_value_may_be_a_join(compared):
    code = 'label = "choice " + 1;\nk = menu(label, "a", "b");\ndisp(10 * k)'
    assert compared(code, "disp(2 * 10)", answers=("2",)).verdict == "match"
    assert compared(code, "disp(2 * 10)", answers=("3",)).verdict == "error"


def test_code_and_data_in_other_folders(tmp_path):
    files = {
        "lib/twice.m": "function y = twice(x)\ny = 2 * x;\nend",
        "lib/settings.m": "rate = 3;",
        "work/data/d.txt": "5",
        "work/out/old.txt": "",
        "work/a.m": "addpath(genpath('../lib')); run('settings.m'); save('out/r.mat', 'rate');\n"
        "old = cd('data'); d = load('d.txt'); cd(old);\ndisp(twice(rate) + d)",
        "work/b.m": "disp(5 + 6)",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    with Session() as session:
        report = Report(tuple(compare_files(session, tmp_path / "work/a.m", tmp_path / "work/b.m", Options())))
    assert report.verdict == "match", str(report)
    assert not (tmp_path / "work/out/r.mat").exists()


def test_a_package_that_is_installed_only_needs_loading():
    hint = "The 'tf' function belongs to the control package from Octave Forge which you have installed but not loaded."
    said = remedy(f"'tf' undefined\n\n{hint}")
    assert "pkg load control" in said and "pkg install" not in said


DECLARED = """
function y = work(x, n, shift, opts)
  arguments
    x
    n (1,1) double = x + 1
    shift = 0
    opts.scale = 1
    opts.passes = 1
  end
  y = shift;
  for k = 1:opts.passes, y = y + opts.scale * x ^ n; end
end
"""
DECLARED_PORT = """
def work(x, n=3, shift=0, *, scale=1, passes=1):
    return shift + sum(scale * x**n for _ in range(passes))
"""


@pytest.mark.parametrize(
    ("inputs", "value"),
    [
        ({"scale": 3}, 24),
        ({"shift": 0.5}, 8.5),
        ({"passes": 2, "shift": 1, "scale": 3}, 49),
        ({"n": 2, "scale": 3}, 12),
    ],
)
def test_options_go_by_name_and_what_is_left_out_gets_its_default(compared, inputs, value):
    for pair in ((DECLARED, DECLARED_PORT), (DECLARED_PORT, DECLARED)):
        (result,) = compared(*pair, {"x": 2, **inputs}).results
        assert (result.verdict, *next(iter(result.outputs.values()))) == ("match", value, value), result.message


def test_options_can_come_as_one_struct(compared):
    port = "def work(x, opts):\n    return opts['scale'] * x**3"
    assert compared(DECLARED, port, {"x": 2, "opts": "struct('scale', 3)"}).verdict == "match"


@pytest.mark.parametrize("opening", ["(x, n = 3, shift = 0)", "(x, n, shift)\narguments\nx\nn = 3\nshift = 0\nend"])
def test_a_default_before_a_given_argument(compared, opening):
    reference = f"function y = work{opening}\ny = x ^ n + shift;\nend"
    assert compared(reference, DECLARED_PORT, {"x": 2, "shift": 0.5}).verdict == "match"
