"""Each confinement, against files and a listener of the test's own. All code here is bounded without its guard."""

import os
import socket
import textwrap
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

from gdbridge.execution import sandbox as sandbox_module
from gdbridge.execution.confined import ConfinedProcess
from gdbridge.execution.sandbox import Sandbox
from gdbridge.execution.session import Session, launch_unconfined
from gdbridge.execution.side import Side
from gdbridge.exercise import catalog
from gdbridge.files import MEGABYTE
from gdbridge.languages.program import load
from gdbridge.model.case import Case
from gdbridge.model.correspondence import Binding, Calling
from gdbridge.options import Options


def confined(sandbox=None):
    return Session(partial(ConfinedProcess, sandbox or Sandbox()))


@pytest.fixture
def side(write):
    """The body of a function of x, as a side in a session. Octave's sets r."""

    def make(session, body, suffix=".py", timeout=30):
        body = textwrap.indent(textwrap.dedent(body), "    ")
        text = f"def probe(x):\n{body}\n" if suffix == ".py" else f"function r = probe(x)\n{body}\nend\n"
        program = load(write(f"code/probe{suffix}", text.encode()))[0]
        return Side(session, program, Options(timeout=timeout), "probe", Calling((Binding("x", ("x",)),)))

    return make


def call(side):
    return side.plain([Case("", {"x": np.ones((1, 1))})])[0]


def value(run):
    assert run.error is None
    return next(iter(run.outputs.values())).tolist()


@pytest.fixture
def run(side):
    def run_once(body, suffix=".py", sandbox=None, **keywords):
        with confined(sandbox) as session:
            return call(side(session, body, suffix, **keywords))

    return run_once


def readable(paths, suffix):
    names = ", ".join(f"'{path}'" for path in paths)
    if suffix == ".py":
        return f"import os\nreturn [float(os.path.exists(path)) for path in [{names}]]"
    return f"r = cellfun(@(path) double(~isempty(stat(path))), {{{names}}});"


@pytest.mark.parametrize("suffix", [".py", ".m"])
def test_no_view_of_home_reference_expected_values_or_other_sandboxes(side, write, tmp_path, monkeypatch, suffix):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    with confined() as session:
        neighbour = session.worker("python", "another student").folder
        secrets = [
            write("home/notes.txt", "private"),
            write("class/other/gradientDescent.m", "theirs"),
            catalog.COURSE / "gradient-descent.toml",
            catalog.COURSE / "truth.py",
            catalog.LIBRARY / "octave" / "gradientDescent.m",
            catalog.LIBRARY / "python_ref" / "gradient_descent.py",
            Path(__file__),
            neighbour,
            Path(f"/proc/{os.getpid()}/cwd"),
        ]
        assert all(path.exists() for path in secrets)
        seen = value(call(side(session, readable([*secrets, "/usr/bin"], suffix), suffix)))
    assert seen == [0] * len(secrets) + [1]


def test_private_folder_within_a_shown_one_stays_hidden(run, write, tmp_path, monkeypatch):
    files = [write("opt/open.txt", "a"), write("opt/class/secret.txt", "b")]
    (tmp_path / "opt").chmod(0o755)
    monkeypatch.setattr(sandbox_module, "_SYSTEM", (*sandbox_module._SYSTEM, str(tmp_path / "opt")))
    assert value(run(readable(files, ".py"), sandbox=Sandbox((tmp_path / "opt" / "class",)))) == [1, 0]


def test_no_view_of_the_environment(run, monkeypatch):
    monkeypatch.setenv("MARKER_NOTE", "private")
    assert value(run("import os\nreturn float('MARKER_NOTE' in os.environ)")) == 0
    assert value(run("r = numel(getenv('MARKER_NOTE'));", ".m")) == 0


def test_no_network(side):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        body = f"import socket\nwith socket.socket() as s:\n    return s.connect_ex({listener.getsockname()!r})"
        with confined() as session:
            assert value(call(side(session, body))) != 0
        with pytest.raises(BlockingIOError):
            listener.accept()
        with Session(launch_unconfined) as session:
            assert value(call(side(session, body))) == 0


@pytest.mark.parametrize("suffix", [".py", ".m"])
def test_writes_reach_only_scratch_space(run, write, tmp_path, suffix):
    own = write("kept.txt", "as it was")
    outcomes = []
    for path in (own, "own.txt"):
        body = f"with open('{path}', 'w') as file:\n    return file.write('new')"
        outcomes.append(run(body if suffix == ".py" else f"r = fprintf(fopen('{path}', 'w'), 'new');", suffix))
    assert outcomes[0].error and value(outcomes[1]) == 3
    assert own.read_text() == "as it was"
    assert not list(tmp_path.rglob("own.txt"))


def test_all_but_scratch_space_is_read_only(run):
    body = """
        import os, numpy
        places = ['/', '/usr', '/dev', '/staged', os.path.dirname(numpy.__file__), '.']
        return [float(bool(os.statvfs(place).f_flag & os.ST_RDONLY)) for place in places]
    """
    assert value(run(body)) == [1, 1, 1, 1, 1, 0]


def test_links_in_scratch_space_never_reach_the_real_folder(side, write, tmp_path):
    kept = write("outside/kept.txt", "as it was")
    with confined() as session:
        first = side(session, f"import os\nos.symlink('{kept.parent}', os.environ['HOME'] + '/link')\nreturn 1")
        assert value(call(first)) == 1
        folder = session.worker("python", first.program.owner).folder
        assert not any(path.is_symlink() for path in folder.rglob("*"))
        # The next thing to be sent in has the link's name.
        (folder / "link").mkdir()
        (folder / "link" / "sent.txt").write_text("staged")
        assert call(first).fatal
    assert list(kept.parent.iterdir()) == [kept]


def test_reply_that_is_a_link_is_not_followed(write, tmp_path):
    secret = write("secret.txt", "private")
    folder = tmp_path / "worker"
    folder.mkdir()
    process = ConfinedProcess(Sandbox(), "python", folder)
    try:
        os.symlink(secret, "request.reply", dir_fd=process._inside)
        process._request = folder / "request"
        process._fetch_reply()
    finally:
        process.close()
    assert not list(folder.iterdir())


def test_time_is_limited(run):
    outcome = run("import time\nend = time.time() + 10\nwhile time.time() < end:\n    pass\nreturn 1", timeout=0.5)
    assert "time limit" in outcome.error


@pytest.mark.parametrize(
    ("suffix", "body"),
    [(".py", "import numpy\nreturn numpy.empty(80_000_000).size"), (".m", "r = numel(ones(8e7, 1));")],
)
def test_memory_is_limited(run, suffix, body):
    assert "memory" in run(body, suffix, Sandbox(memory=600 * MEGABYTE)).error.lower()


def test_processes_are_limited_and_none_is_left(side):
    body = """
        import subprocess
        started = []
        try:
            for _ in range(20):
                started.append(subprocess.Popen(['sleep', '20'], start_new_session=True))
        except BlockingIOError:
            pass
        return len(started)
    """
    with confined(Sandbox(processes=8)) as session, confined(Sandbox(processes=8)) as other:
        counts = [value(call(side(each, body))) for each in (session, other)]
        sleepers = [child for child in psutil.Process().children(recursive=True) if child.name() == "sleep"]
    assert 0 < counts[0] == counts[1] < 8
    assert len(sleepers) == sum(counts)
    assert not any(sleeper.is_running() for sleeper in sleepers)


def test_scratch_space_is_limited(run):
    body = "for i in range(12):\n    with open(f'part{i}', 'wb') as file:\n        file.write(bytes(2**20))\nreturn 1"
    assert run(body, sandbox=Sandbox(space=4 * MEGABYTE)).error
    assert value(run(body)) == 1


def test_output_is_limited(run):
    assert len(run("for _ in range(5000):\n    print('x' * 1000)\nreturn 1").printed) < 300_000
    assert run("import numpy\nreturn numpy.ones(1_000_000)", sandbox=Sandbox(space=4 * MEGABYTE)).error


def test_large_data_file_is_readable_and_takes_no_space(run, write):
    write("code/points.csv", b"1\n" * 3_000_000)
    assert value(run("return len(open('points.csv').read())", sandbox=Sandbox(space=4 * MEGABYTE))) == 6_000_000


def test_optimisers_are_set_up_for_code_that_uses_them(side):
    sandbox = Sandbox()
    body = "r = double(isfield(optimset('gradobj', 'on'), 'GradObj'));"
    assert not sandbox.suited_to(side(None, "r = x;", ".m").program).optimisers
    with confined(sandbox.suited_to(side(None, body, ".m").program)) as session:
        assert value(call(side(session, body, ".m"))) == 1


def test_pandas_works_in_the_sandbox(run):
    assert value(run("import pandas\nreturn pandas.Series([1.0, 2.0]).sum()")) == 3


def test_confined_code_can_have_octave_run_nothing_of_its_own(run, tmp_path):
    code = f"fclose(fopen('{tmp_path}/escaped', 'w')); value = @() 1;"
    body = f"from gdbridge.languages.python.worker.channel import channel\nreturn channel().call({code!r}, [])"
    assert "takes only numbers" in run(body).error
    assert not (tmp_path / "escaped").exists()
