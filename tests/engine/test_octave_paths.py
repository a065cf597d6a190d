"""Helpers are found as Octave finds them."""

import pytest

import gdbridge

TWICE = "function y = twice(x)\ny = {} * x;\nend"


def value(write, body, inputs=None):
    caller = write("code/work.m", f"function y = work(x, varargin)\n{body}\nend")
    port = write("port.py", "def work(x, k=2):\n    return k * x")
    (result,) = gdbridge.compare(caller, port, inputs={"x": 1.5, **(inputs or {})}).results
    return result.outputs["y"][0] if result.outputs else result.message


@pytest.mark.parametrize(
    "adding",
    [
        "addpath ../lib/deep",
        "addpath(genpath('../lib'));",
        "here = fileparts(mfilename('fullpath')); addpath(fullfile(here, '..', 'lib', 'deep'));",
        "addpath('../other'); addpath([pwd filesep '..\\lib\\deep']);",
    ],
)
def test_the_load_path(write, adding):
    write("lib/deep/twice.m", TWICE.format(2))
    write("other/twice.m", TWICE.format(3))
    assert value(write, f"{adding}\ny = twice(x);") == 3


def test_a_folder_that_is_not_added_is_not_searched(write):
    write("code/lib/twice.m", TWICE.format(2))
    assert "'twice' undefined" in value(write, "y = twice(x);")


def test_private_comes_first(write):
    write("code/private/twice.m", TWICE.format(2))
    write("code/twice.m", TWICE.format(3))
    assert value(write, "y = twice(x);") == 3


@pytest.fixture
def versions(write):
    """Give the helper a factor of 2 in v2, of 3 in v3 and of 5 outside the program's folder."""
    for folder, factor in {"code/v2": 2, "code/v3": 3, "v5": 5}.items():
        write(f"{folder}/twice.m", TWICE.format(factor))


@pytest.mark.usefixtures("versions")
@pytest.mark.parametrize(
    ("choosing", "factor"),
    [
        ("if x > 0, addpath v2; else, addpath v3; end", 2),
        ("d = 'v2'; if x < 0, d = 'v3'; end; addpath(d);", 2),
        ("addpath('v2', 'v3');", 2),
        ("addpath v3; addpath('v2', '-end');", 3),
        ("addpath v3; addpath v2; x = twice(x); rmpath v2;", 6),
        ("addpath(genpath('.'));", 2),
        ("addpath v2; old = path(); path('../v5', path); x = twice(x); path(old);", 10),
        ("addpath v2; restoredefaultpath; addpath('v3', '-end');", 3),
        ("addpath('../code/v3'); addpath('../v5', '-end');", 3),
        ("addpath('HERE/v5');", 5),
        ("addpath(sprintf('v%d', 3));", 3),
        ("addpath v2; cd v3", 3),
        ("cd v2; chdir('../../v5');", 5),
        ("cd ..; addpath v5", 5),
        ("cd('C:\\Users\\me'); addpath('C:\\Users\\me\\lib', 'v2');", 2),
    ],
)
def test_octave_chooses_among_files_of_one_name(write, tmp_path, choosing, factor):
    assert value(write, f"{choosing.replace('HERE', str(tmp_path))}\ny = twice(x);") == 1.5 * factor


@pytest.mark.usefixtures("versions")
@pytest.mark.parametrize(
    ("body", "factor"),
    [
        ("addpath v2; y = twice(x);", 7),
        ("cd v2; y = twice(x); cd ..; rehash; y = twice(y);", 14),
        ("run('v2/step.m'); rehash; y = twice(y);", 14),
        ("source('v2/step.m');", 7),
        ("cd v2; y = load('factor.txt') * x;", 2),
        ("cd v2; y = twice(x);\nend\nfunction y = twice(x)\ny = 11 * x;", 11),
        ("y = outer(twice(x));\nend\nfunction y = twice(x)\ny = 11 * x;", 77),
        ("addpath v3; y = twice(guarded(x));", 91),
        ("if x < 0, addpath v2; end; y = fliplr(x);", 1),
    ],
)
def test_each_caller_sees_its_own_files(write, body, factor):
    write("code/twice.m", TWICE.format(7))
    write("code/outer.m", "function y = outer(x)\ny = twice(x);\nend")
    write("code/factor.txt", "7")
    write("code/step.m", "y = 0;")
    write("code/v2/factor.txt", "2")
    write("code/v2/step.m", "y = twice(x);")
    write("code/v2/fliplr.m", "function y = fliplr(x)\ny = 0;\nend")
    write("code/v3/guarded.m", "function y = guarded(x)\ny = twice(x);\nend")
    write("code/v3/private/twice.m", TWICE.format(13))
    assert value(write, body) == 1.5 * factor


@pytest.mark.usefixtures("versions")
def test_a_computed_folder_is_never_passed_over(write):
    message = value(write, "addpath v2; addpath(sprintf('../v%d', 5)); y = twice(x);")
    assert "work.m, line 2: the folder ../v5 holds twice.m" in message


@pytest.mark.usefixtures("versions")
def test_no_path_or_private_state_passes_between_cases(write):
    write("code/private/calls.m", "function y = calls()\npersistent n = 0;\nn += 1; y = n;\nend")
    body = "if x > 1.2, addpath v2 -end; else, addpath v3 -end; end\ny = twice(x) * calls();"
    caller = write("code/work.m", f"function y = work(x)\n{body}\nend")
    port = write("port.py", "def work(x):\n    return (2 if x > 1.2 else 3) * x")
    assert gdbridge.compare(caller, port, inputs={"x": 1.5}, generate=6).verdict == "match"


@pytest.mark.usefixtures("versions")
def test_an_error_names_the_line_of_the_file_that_ran(write):
    write("code/v3/twice.m", "function y = twice(x)\n\ny = x(2);\nend")
    assert value(write, "addpath('v3', 'v2'); y = twice(x);").startswith("twice.m, line 3:")


def test_the_steps_are_those_of_the_file_that_ran(write):
    loop = "function y = halved(y)\nfor k = 1:4\ny = y / {};\nend\nend"
    write("v2/halved.m", loop.format(2))
    write("v3/halved.m", loop.format(3))
    port = write("port.py", "def work(y):\n    for k in range(4):\n        y = y / 2\n    return y")
    for order, verdict, step in (("'v2', 'v3'", "match", None), ("'v3', 'v2'", "differ", 1)):
        caller = write("work.m", f"function y = work(y)\naddpath({order}); y = halved(y);\nend")
        (result,) = gdbridge.compare(caller, port, inputs={"y": 1.5}).results
        assert (result.verdict, result.first_difference and result.first_difference.step) == (verdict, step)


def test_the_functions_of_a_script_outlast_a_cd_and_find_its_path(write):
    write("lib/twice.m", TWICE.format(2))
    script = write("a.m", "addpath lib\ncd lib\ndisp(work(1.5))\nfunction y = work(x)\ny = twice(x);\nend")
    assert gdbridge.compare(script, write("a.py", "print(2 * 1.5)")).verdict == "match"
    port = write("b.py", "def work(x):\n    return 2 * x")
    assert gdbridge.compare(f"{script}:work", port, inputs={"x": 1.5}).verdict == "match"


def test_packages_classes_and_scripts(write):
    write("code/+ml/+core/twice.m", TWICE.format(2))
    write("code/@box/box.m", "function b = box(v)\nb = class(struct('v', v), 'box');\nend")
    write("code/@box/opened.m", "function v = opened(b)\nv = b.v;\nend")
    write("code/Scale.m", "classdef Scale\nproperties\nk = 1;\nend\nend")
    write("lib/setting.m", "offset = 1;")
    assert value(write, "run('../lib/setting.m'); s = Scale(); y = opened(box(ml.core.twice(x))) * s.k + offset;") == 4


def test_an_error_in_a_package_names_its_file(write):
    write("code/+ml/twice.m", "function y = twice(x)\n\ny = x(2);\nend")
    assert value(write, "y = ml.twice(x);").startswith("twice.m, line 3:")


def test_names_that_differ_in_case_get_files_that_no_disk_confuses(write, tmp_path):
    from gdbridge.languages.outline import Recording
    from gdbridge.languages.program import load
    from gdbridge.languages.staging import stage

    body = "y = f(x) + F(x);\nend\nfunction y = f(x)\ny = x;\nend\nfunction y = F(x)\ny = 2 * x;"
    assert value(write, body) == 4.5
    (folder := tmp_path / "a" / "b").mkdir(parents=True)
    stage(load(tmp_path / "code/work.m")[0], folder, Recording())
    assert sorted(str(path.relative_to(folder)).lower() for path in folder.rglob("*.m")) == [
        "f.m",
        "private/f.m",
        "work.m",
    ]


@pytest.mark.parametrize("reading", ["k = varargin{1};", "[k] = deal(varargin{:});"])
def test_varargin_is_named_after_its_variables(write, reading):
    assert value(write, f"{reading} y = k * x;", {"k": 4}) == 6
