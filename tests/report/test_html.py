import re
from dataclasses import replace

import numpy as np
import pytest

import gdbridge
from browsing import chromium, titles, words
from gdbridge.model.check import Check, Difference
from gdbridge.model.result import Cause, Report, Result, Steps
from gdbridge.model.run import Series
from gdbridge.report import render
from support import DESCENT_M, DESCENT_PY, cli, edited

MARKUP = "</pre></svg><script>document.title='ran'</script><img src=x>"
DESCENT = ["Contours of J", "The line after 2 steps", "J by step", "J as a surface", "Difference by step"]


@pytest.fixture(scope="module")
def course():
    return gdbridge.check(generate=0)


def of(course, exercise):
    return render(Report(tuple(result for result in course.results if result.group == exercise)), "html")


def test_a_difference_is_told_in_order_and_read_without_scripts(write, tmp_path):
    files = write("gradientDescent.m", DESCENT_M), write("port.py", edited(DESCENT_PY, "/ (2 * m)", "/ 2 * m"))
    output = tmp_path / "report.html"
    assert cli("compare", *files, "--case", "three-points", "--format", "html", "--output", output).returncode == 1
    with chromium() as browser:
        page, fetched = browser.new_page(java_script_enabled=False, viewport={"width": 360, "height": 700}), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(output.as_uri())
        assert page.inner_text("h1").startswith("differ")
        assert page.locator("tr.parts td").all_inner_texts() == [
            "0.2667",
            "0.3667",
            "2.5231",
            "0.2667",
            "0.3667",
            "22.7083",
        ]
        where, cause = page.locator(".cause").all_inner_texts()
        assert "port.py, line 9" in where and "cost-scale" in cause
        assert page.locator("figure h4").all_inner_texts() == DESCENT
        assert all(svg.bounding_box()["width"] > 250 for svg in page.locator("figure > svg").all())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        light = page.evaluate("getComputedStyle(document.body).backgroundColor")
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    assert fetched == [output.as_uri()]


def test_the_whole_course_fits_in_300_kb(course):
    assert len(render(course, "html").encode()) < 300_000


@pytest.mark.parametrize(
    ("exercise", "expected"),
    [
        ("gradient-descent", DESCENT),
        ("line-descent", DESCENT),
        ("logistic-descent", ["J by step", "theta(1) by step", "Difference by step"]),
        ("newton", ["x by step", "Difference by step"]),
        ("normal-equation", ["The fitted line"]),
        ("feature-scaling", ["X_norm by element"]),
        ("cost", []),
    ],
)
def test_each_algorithm_gets_the_figures_that_apply(course, exercise, expected):
    assert titles(of(course, exercise)) == expected


def test_failures_come_first_and_many_of_them_stay_small(course):
    descent = next(result for result in course.results if result.group == "gradient-descent")
    failing = [replace(descent, checks=(Check("theta", "differs"),), group=f"student {i}") for i in range(60)]
    page = render(Report((descent, *failing)), "html")
    assert re.findall(r'class="badge (\w+)"', page)[:62] == ["differ"] * 61 + ["match"]
    assert "later results have no figures" in page
    assert len(page.encode()) < 300_000


def test_users_text_stays_text():
    series = Series(np.arange(3.0)[:, None])
    result = Result.of(
        MARKUP,
        "differ",
        MARKUP + "\x1b\ud800",
        Difference(1, MARKUP, (), 1, 2),
        causes=(Cause(MARKUP, "candidate", MARKUP, MARKUP, f"---\n+++\n-{MARKUP}\n+{MARKUP}"),),
        steps={MARKUP: Steps(series, Series(series.rows * 2))},
        inputs={MARKUP: MARKUP},
        notes=(MARKUP,),
        labels=(MARKUP, '" onload="'),
        printed=(MARKUP, ""),
        command=MARKUP,
    )
    grid = {"x": {"name": MARKUP, "values": [1]}, "y": None, "differ": [[1]], "diverge": [[0]]}
    page = render(Report((result,), MARKUP, extra={"map": grid}), "html")
    assert not re.search('<script|<img|" onload="|\x1b', page.encode().decode())
    assert words(page).count(MARKUP) > 15


def test_a_repair_is_shown_as_a_diff():
    cause = Cause("integer-division", "candidate", "It divides.", "a.py, line 2", "--- a\n+++ a\n@@ @@\n-1/m\n+1.0/m")
    page = render(Report((Result.of("a", "differ", "They differ.", causes=(cause,)),)), "html")
    assert re.findall(r'class="(added|removed)">(.*)', page) == [("removed", "-1/m"), ("added", "+1.0/m")]


def test_a_report_with_no_results_keeps_its_message_and_counts():
    page = render(Report(message="one\ntwo", unlisted_counts={"match": 12345}), "html")
    assert "one\ntwo" in page
    assert "12,345 match" in words(page)


def test_the_largest_and_most_speckled_map_stays_small():
    axis, shares = (
        {"name": "alpha", "values": np.linspace(0, 1, 60).tolist()},
        np.random.default_rng(0).random((60, 60)),
    )
    page = render(Report(extra={"map": {"x": axis, "y": axis, "differ": shares, "diverge": shares.T}}), "html")
    assert titles(page) == ["Where the sides do not match", "Where the method diverges"]
    assert len(page.encode()) < 120_000
