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
