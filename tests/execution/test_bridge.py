"""Each way in which oct2py or Octave gives a wrong answer, hangs or leaves things behind."""

import os
import signal
import subprocess
import time

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from gdbridge.execution.session import Session
from gdbridge.execution.side import Side, together
from gdbridge.languages.program import load
from gdbridge.model.case import Case
from gdbridge.model.correspondence import Binding, Calling
from gdbridge.options import Options
from support import GDBRIDGE, cli

TWICE_PY = "def f(x):\n    y = 2 * x\n    return y\n"


def function(body, name="f"):
    return f"function y = {name}(x)\n{body}\nend\n"


@pytest.fixture(scope="module")
def session():
    with Session() as shared_session:
        yield shared_session


def side_of(session, path, owner="one", **options):
    """One owner means one process, which is the hard case: nothing may pass from test to test."""
    return Side(session, load(path, owner)[0], Options(**options), "it", Calling((Binding("x", ("x",)),)))


def cases_of(values):
    return [Case("", {"x": x if isinstance(x, str) else np.array(x, ndmin=2) * 1}) for x in values]


def runs(session, path, *values, **options):
    return side_of(session, path, **options).plain(cases_of(values))


def answers(session, path, *values):
    return [run.error or run.outputs["y"].item() for run in runs(session, path, *values)]


@pytest.fixture(scope="module", params=["f.m", "f.py"])
def echo(request, session, tmp_path_factory):
    path = tmp_path_factory.mktemp("echo") / request.param
    path.write_text(function("y = x;") if path.suffix == ".m" else "def f(x):\n    y = x\n    return y\n")
    return side_of(session, path)


@settings(max_examples=20)
@given(st.lists(arrays(np.float64, array_shapes(min_dims=2, max_dims=2)), min_size=1, max_size=4))
def test_numbers_come_back_with_every_bit_and_their_shape(echo, matrices):
    matrices = [*matrices, np.array([[-0.0, 5e-324, np.inf], [np.nan, 1e308, np.pi]]), np.array([[1 - 2j], [3j]])]
    column = echo.reply({"x": matrices}, len(matrices)).columns["out.y"]
    assert [(column[i].shape, column[i].tobytes()) for i in range(len(matrices))] == [
        (matrix.shape, matrix.tobytes()) for matrix in matrices
    ]


def test_text_comes_back_whole(echo):
    text = "José's θ\"); exit; %\n"
    assert echo.plain(cases_of([text]))[0].outputs == {"y": text}


def test_awkward_results_come_back(session, write):
    path = write("f.m", function("y = {sparse([true false]), int8([1 2]), ['ab'; 'cd'], @sin, single(0.5)}{x};"))
    sparse, integers, letters, handle, single = runs(session, path, 1, 2, 3, 4, 5)
    assert [run.outputs["y"].tolist() for run in (sparse, integers, single)] == [[1, 0], [1, 2], 0.5]
    assert letters.outputs["y"] == ("ab", "cd")
    assert np.ravel(handle.outputs["y"].values) == pytest.approx(np.sin(handle.outputs["y"].points))


@pytest.mark.parametrize("text", ["-1.50", "12", "0101", "1" * 20])
def test_text_that_spells_a_number_stays_text(echo, text):
    assert echo.plain(cases_of([text]))[0].outputs == {"y": text}


def test_none_keeps_its_place_among_the_results(session, write):
    (run,) = runs(session, write("f.py", "def f(x):\n    root = note = None\n    return root, x, note\n"), 1)
    assert run.outputs == {"root": None, "x": 1, "note": None}


def test_a_field_that_the_first_case_lacks_is_not_lost(session, write):
    path = write("f.m", function("y.a = x; if x > 1, y.b = -x; end"))
    assert [run.outputs["y"] for run in runs(session, path, 1, 2)] == [{"a": 1}, {"a": 2, "b": -2}]


def test_a_file_edited_within_the_second_is_not_stale(session, write):
    assert [answers(session, write("f.m", function(f"y = {n};")), 0) for n in range(3)] == [[0], [1], [2]]


def test_each_folder_gets_its_own_function_and_helper(session, write):
    for folder, value in (("a", 1), ("b", 2)):
        write(f"{folder}/helper.m", function(f"y = {value};", "helper"))
    a, b, c = (write(f"{folder}/f.m", function("y = helper(x);")) for folder in "abc")
    assert [answers(session, path, 0) for path in (a, b, a)] == [[1], [2], [1]]
    assert "'helper' undefined" in answers(session, c, 0)[0]


@pytest.mark.parametrize("name", ["save", "load", "fwrite", "fopen", "min", "max", "sum", "cellfun", "fieldnames"])
def test_a_helper_named_like_a_built_in_serves_its_own_program_only(session, write, name):
    write(f"own/{name}.m", function("y = 7 * x;", name))
    side = side_of(session, write("own/f.m", function(f"printf('hello'); y = {name}(x);")))
    for _ in range(2):
        assert [(run.outputs["y"], run.printed) for run in side.rerun(cases_of([1, 2]), False)] == [
            (7, "hello"),
            (14, "hello"),
        ]
    assert answers(session, write("f.m", function("y = sum([x, max(x, 5), min(x, 5)]);")), 1) == [7]


@pytest.mark.parametrize(
    "body",
    [
        "persistent n = 0; n += 1; y = n * x;",
        "global n; if isempty(n), n = 0; end; n += 1; y = n * x;",
        "y = x * ~strcmp(pwd(), tempdir()); cd(tempdir());",
        "clear all; clear functions; y = 1;",
    ],
)
def test_no_state_passes_between_cases(session, write, body):
    assert answers(session, write("f.m", function(body)), 1, 1, 1) == [1, 1, 1]


def test_no_state_passes_between_python_cases(session, write):
    path = write("f.py", "seen = []\ndef f(x):\n    seen.append(1)\n    x += len(seen)\n    y = x\n    return y\n")
    side, shared = side_of(session, path), np.ones((1, 1))
    assert [run.outputs["y"] for run in side.plain([Case("", {"x": shared}) for _ in range(3)])] == [2, 2, 2]


def test_a_reset_path_does_not_bring_back_the_last_answer(write):
    with Session() as own:
        side = side_of(own, write("f.m", function("if x > 1, restoredefaultpath(); end; y = x;")))
        found = [side.plain(cases_of([x]))[0] for x in (1, 2, 3)]
    assert found[0].outputs["y"] == 1
    assert all(run.error or run.outputs["y"] == x for x, run in enumerate(found, 1))


def test_each_case_keeps_its_own_printing_and_error(session, write):
    path = write("f.m", function("if mod(x, 2), printf('%d', x); end\nif x == 30, error('no'); end; y = x;"))
    found = runs(session, path, *range(40))
    assert [run.printed for run in found] == [str(x) * (x % 2) for x in range(40)]
    assert [(x, run.error) for x, run in enumerate(found) if run.error] == [(30, "f.m, line 3: no.")]


def test_two_threads_get_their_own_answers(session, write):
    a, b = (write(f"{n}/f.m", function(f"y = {n} * x;")) for n in (2, 3))
    found = together(*(lambda path=path: [answers(session, path, x)[0] for x in range(4)] for path in (a, b)))
    assert found == ([0, 2, 4, 6], [0, 3, 6, 9])


@pytest.mark.parametrize(
    ("name", "trouble", "said"),
    [
        ("f.m", "while true, disp(1); end", "time limit of 1 s. Check that the loop at f.m, line 2 ends"),
        ("f.m", "kill(getpid(), 9);", "made Octave crash"),
        ("f.m", "builtin('exit', 0);", "made Octave crash or exit"),
        ("f.m", "z = ones(6e7, 1); while true, end", "memory limit of 0.3 GB"),
        ("f.py", "while True: print(1)", "time limit of 1 s"),
        ("f.py", "import os; os._exit(0)", "made Python crash or exit"),
        ("f.py", "z = b'x' * 480_000_000\n        while z: pass", "memory limit of 0.3 GB"),
    ],
)
def test_a_lost_process_is_an_error_and_is_replaced(write, name, trouble, said):
    python = f"def f(x):\n    if x:\n        {trouble}\n    y = 5\n    return y\n"
    path = write(name, function(f"if x, {trouble} end\ny = 5;") if name == "f.m" else python)
    with Session(memory_limit=int(0.3 * 2**30) + 1) as own:
        (run,) = runs(own, path, 1, timeout=1 if "time" in said else 60)
        assert run.fatal
        assert said in run.error
        assert answers(own, path, 0) == [5]


def test_start_up_files_do_not_run_and_no_folder_is_touched(write, tmp_path):
    folder, temporary, home = (tmp_path / name for name in ("José's 作业 (1)", "tmp é 'x' %d", "home"))
    temporary.mkdir()
    trap = f"fclose(fopen('{tmp_path}/ran', 'w'));\n"
    for path in (folder / ".octaverc", home / ".octaverc", folder / "PKG_ADD"):
        write(path, trap)
    files = write(folder / "f.m", function("y = x + x; save('out.txt', 'y');")), write(folder / "f.py", TWICE_PY)
    workspace = write(folder / "octave-workspace", "mine")
    before = set(tmp_path.rglob("*"))
    environment = os.environ | {"HOME": str(home), "TMPDIR": str(temporary)}
    done = cli("compare", *files, "--set", "x=3", cwd=folder, env=environment)
    assert done.returncode == 0, done.stdout
    assert set(tmp_path.rglob("*")) == before
    assert workspace.read_text() == "mine"


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("first", "ending", "status"),
    [
        ("f.m", signal.SIGINT, 130),
        ("f.m", signal.SIGTERM, 143),
        ("f.m", signal.SIGKILL, -9),
        ("f.py", signal.SIGKILL, -9),
    ],
)
def test_a_signal_leaves_no_process_or_file(write, tmp_path, first, ending, status):
    temporary, marks = tmp_path / "tmp", [tmp_path / f"running{i}" for i in (0, 1)]
    temporary.mkdir()
    python = "def f(x):\n    open({!r}, 'w').close()\n    while True:\n        pass\n"
    octave = function(f"fclose(fopen('{marks[0]}', 'w')); while true, end")
    texts = octave if first == "f.m" else python.format(str(marks[0])), python.format(str(marks[1]))
    files = write(first, texts[0]), write("g.py", texts[1])
    command = [*GDBRIDGE, "compare", *files, "--set", "x=1", "--timeout", "300"]
    children = []
    with psutil.Popen(
        command,
        env=os.environ | {"TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell job ignores it
    ) as process:
        try:
            assert eventually(lambda: all(mark.exists() for mark in marks))
            children = process.children(recursive=True)
            process.send_signal(ending)
            assert process.wait(60) == status
            assert eventually(lambda: not any(map(is_alive, children)) and not any(temporary.iterdir()))
            assert b"Traceback" not in process.stderr.read()
        finally:
            for left in filter(is_alive, (process, *children)):
                left.kill()
