"""No command costs the user a file, and no failure of gdbridge's own looks like a verdict."""

import json
import os

import pytest

import gdbridge
from gdbridge.comparing import jobs
from gdbridge.files import write_atomic
from support import DESCENT_M, DESCENT_PY, cli

EXERCISE = """\
octave = "a.m"
python = "b.py"
[inputs]
X = { shape = ["m", "n"], ones = true, data = "features" }
y = { shape = ["m"], data = "target" }
theta = { shape = ["n"], default = 0 }
[[cases]]
name = "one"
data = "points.txt"
inputs = { alpha = 0.1, num_iters = 2 }
"""
PAGE = "```python\nprint(1 / 4)\n```\n\n```output\n0.35\n```\n"


@pytest.fixture
def folder(write, tmp_path):
    files = {"a.m": DESCENT_M, "b.py": DESCENT_PY, "points.txt": "0 1\n1 3\n2 4\n", "own.toml": EXERCISE}
    files |= {"notes/page.md": PAGE, "loads.m": "disp(sum(load('points.txt')))", "sums.py": "print(3 + 0, 8 + 0)"}
    for name, text in files.items():
        write(name, text)
    (tmp_path / "link.txt").symlink_to("a.m")
    os.link(tmp_path / "b.py", tmp_path / "twin.txt")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "compare a.m b.py --output a.m",
        "compare a.m b.py:gradient_descent --output twin.txt",
        "compare absent.m a.m --output link.txt",
        "check gradient-descent --data points.txt --output points.txt",
        "check own.toml --output points.txt",
        "compare loads.m sums.py --output points.txt",
        "sweep a.m b.py --vary alpha=0.1 --output b.py",
        "notes notes --output notes/page.md",
        "grade cost notes --output notes/page.md",
    ],
)
def test_a_report_never_replaces_an_input(folder, command):
    target = folder / command.split()[-1]
    before = target.read_bytes()
    done = cli(*command.split(), "--format", "json", cwd=folder)
    assert (done.returncode, target.read_bytes()) == (2, before)
    assert "--output would replace" in json.loads(done.stdout)["message"]


@pytest.mark.parametrize("name", ["report.txt", "report.html", "report.json", "report.xml"])
def test_an_earlier_report_is_replaced_even_among_the_notes(folder, name):
    assert [cli("notes", "notes", "--output", f"notes/{name}", cwd=folder).returncode for _ in range(2)] == [1, 1]


def test_update_leaves_a_read_only_page(folder):
    page = folder / "notes/page.md"
    page.chmod(0o444)
    report = gdbridge.check_notes(page, update=True)
    assert (report.verdict, page.read_text()) == ("differ", PAGE)
    assert "read-only" in report.results[0].message


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_rewritten_file_keeps_its_links_its_owner_and_its_mode(tmp_path, link):
    file, other = tmp_path / "file", tmp_path / "other"
    file.write_text("the old and longer text")
    file.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(file, 1234, 2345)
    link(file, other)
    before = file.stat()
    write_atomic(other, "new")
    after = file.stat()
    assert (file.read_text(), other.samefile(file), sorted(tmp_path.iterdir())) == ("new", True, [file, other])
    assert (after.st_uid, after.st_gid, after.st_mode) == (before.st_uid, before.st_gid, before.st_mode)


LONG = "n" * 300


@pytest.mark.parametrize(
    ("command", "says"),
    [
        (f"compare {LONG}.m b.py", "too long"),
        (f"check {LONG}", "is not an exercise"),
        (f"notes {LONG}.md", "too long"),
        (f"check cost --generate 0 --output {LONG}", "too long"),
        (f"new {LONG} --from a.m", "too long"),
        ("compare loop.m b.py", "loop.m"),
        ("notes loop.md", "loop.md"),
        ("grade cost loop.m", "loop.m"),
        ("check cost --generate 0 --output loop.md", "loop.md"),
        ("check wide.toml", "too wide"),
        ("check digits.toml", "not valid TOML"),
        ("sweep cost --vary theta(1)=0:1e308", "theta(1)"),
    ],
)
def test_odd_input_is_a_short_error(folder, command, says):
    for name in ("loop.m", "loop.md"):
        (folder / name).symlink_to(name)
    (folder / "wide.toml").write_text(EXERCISE.replace("default = 0", "range = [-1e308, 1e308], default = 0"))
    (folder / "digits.toml").write_text(EXERCISE.replace("num_iters = 2", "num_iters = " + "7" * 5000))
    done = cli(*command.split(), cwd=folder)
    said = done.stdout + done.stderr
    assert (done.returncode, says in said, len(said) < 900) == (2, True, True), said
    assert "Traceback" not in said and "itself failed" not in said


def test_a_fault_of_gdbridge_is_an_error_of_its_own_kind(folder, monkeypatch):
    monkeypatch.setattr(jobs, "examine", lambda *_: 1 / 0)
    with pytest.raises(gdbridge.GdbridgeError, match=r"gdbridge itself failed at .* ZeroDivisionError"):
        gdbridge.check("cost", generate=0)
