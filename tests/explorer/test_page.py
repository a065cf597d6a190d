"""The simulator in Chromium."""

import pytest
from playwright.sync_api import expect

from support import edited

expect.set_options(timeout=60_000)


@pytest.fixture
def page(browser, server):
    """Any script error, blocked resource or request to elsewhere fails the test."""
    opened, faults = browser.new_page(viewport={"width": 1280, "height": 900}), []
    opened.on("pageerror", lambda error: faults.append(error))
    opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
    opened.on("request", lambda request: request.url.startswith(server.origin) or faults.append(request.url))
    opened.goto(server.url)
    expect(row(opened, 2)).to_have_text(["0.4700", "0.6456", "1.4741"] * 2)
    yield opened
    opened.close()
    assert not faults


def row(page, step):
    return page.locator("#main-table tbody tr").nth(step).locator("td")


def place(page, x, y):
    frame = page.locator("#main-lead rect.frame").bounding_box()
    return frame["x"] + frame["width"] * (x + 1) / 4, frame["y"] + frame["height"] * (3 - y) / 4


def edit(page, file, old, new):
    editor = page.get_by_role("textbox", name=file)
    editor.fill(edited(editor.input_value(), old, new))
    editor.press("Control+Enter")


def test_the_start_follows_a_drag_on_its_grid_and_within_its_range(page):
    start, middle, outside = place(page, 0, 0), place(page, 2.02, 0.97), place(page, -1.5, 3.2)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*middle, steps=8)
    expect(row(page, 0)).to_have_text(["2.0000", "1.0000", "0.1667"] * 2)
    page.mouse.move(*outside)
    page.mouse.up()
    page.mouse.move(*start)
    expect(row(page, 0)).to_have_text(["-1.0000", "3.0000", "1.0000"] * 2)
    expect(page.get_by_role("slider", name="θ₁ at the start")).to_have_value("3")


def test_the_keyboard_moves_the_start_and_the_sliders(page):
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Shift+ArrowDown"):
        page.get_by_role("application").press(key)
    expect(row(page, 0).nth(0)).to_have_text("0.3000")
    expect(row(page, 0).nth(1)).to_have_text("-0.5000")
    page.get_by_role("slider", name="α").press("End")
    page.get_by_role("slider", name="steps").press("End")
    expect(page.locator("#main-table tbody tr")).to_have_count(31)
    expect(page.locator("#main-limit")).to_have_text("diverges past 0.8377")


def test_wrong_code_shows_its_cause_and_survives_a_reload_until_it_is_undone(page):
    edit(page, "gradient_descent.py", "theta - alpha", "theta + alpha")
    expect(page.locator("#main-verdict")).to_contain_text("gradient-sign")
    expect(page.locator("#main-table tr.parts td").nth(3)).to_have_text("-0.2667")
    page.reload()
    expect(page.locator("#main-verdict .badge")).to_have_text("differ")
    page.locator("#main").get_by_role("button", name="Undo all edits").click()
    expect(page.locator("#main-verdict .badge")).to_have_text("match")


def test_an_error_and_output_stay_text(page):
    edit(page, "normalEqn.m", "[m, n] = size(X);", "disp('<img src=x>'); error('<b>no</b>');")
    expect(page.locator("#normal-echo")).to_contain_text("<b>no</b>")
    expect(page.locator("#normal-echo pre")).to_have_text("<img src=x>")
    expect(page.locator("#main-verdict .badge")).to_have_text("match")


def test_a_late_reply_never_overwrites_a_newer_one(page):
    held = []
    page.route(
        "**/view", lambda route: held.append(route) if "examine" in route.request.post_data else route.continue_()
    )
    with page.expect_request(lambda request: "examine" in request.post_data):
        edit(page, "gradient_descent.py", "theta - alpha", "theta - 2 * alpha")
    page.locator("#main").get_by_role("button", name="Undo all edits").click()
    expect(page.locator("#main-verdict .badge")).to_have_text("match")
    with page.expect_request_finished() as late:
        held[0].continue_()
    assert "differ" in late.value.response().text()
    page.evaluate("new Promise((done) => setTimeout(done, 200))")
    assert page.locator("#main-verdict .badge").inner_text() == "match"


def test_worked_and_practice_modes(page):
    page.get_by_text("Worked", exact=True).click()
    expect(page.locator("#main-table tbody tr")).to_have_count(1)
    page.get_by_role("button", name="Next step").click()
    expect(page.locator("#main-lesson b")).to_have_text(["0.2667", "0.3667", "2.5231"])
    page.get_by_text("Practice", exact=True).click()
    page.get_by_label("theta(1) at step 0").click()
    page.keyboard.type("0\n0\n13/3\n0.2667\n0.34\n")
    expect(page.locator("#main-lesson")).to_contain_text("updates theta(1) first")
    page.get_by_label("theta(2) at step 1").fill("")
    page.keyboard.type("0.3667\n2.5231\n0.47\n0.6456\n1.4741\n")
    expect(page.locator("#main-lesson")).to_contain_text("All 9 cells are right")


def test_a_narrow_window_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_without_the_token_there_is_no_page(browser, server):
    with browser.new_page() as page:
        assert page.goto(server.origin).status == 403
        assert "Open the address that gdbridge explore printed" in page.inner_text("body")


def test_a_slip_with_no_known_cause_is_shown_at_its_line(page):
    edit(page, "gradient_descent.py", "theta - alpha", "0.9 * theta - alpha")
    where = page.locator("#main-verdict .where")
    expect(where.locator(".source").last).to_contain_text("0.9 * theta - alpha")
    expect(where.locator(".gives")).to_have_text(
        ["gives theta = [0.4700, 0.6456] when k = 2", "gives theta = [0.4433, 0.6089] when k = 1"]
    )
