"""How long a drag in `gdbridge explore` takes to show, against a new Octave and a new Python for each move.

Chromium times each move itself: from the pointer event until the new table is in the page, and until the frame after
that. The target is a median under 50 ms.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from gdbridge.execution import install

MOVES = 30
ROOT = Path(__file__).parent.parent
WATCH = """() => {
  window.times = [];
  let moved;
  addEventListener("pointermove", () => { moved = performance.now(); }, true);
  new MutationObserver(() => {
    const filled = performance.now() - moved;
    const record = () => { times.push([filled, performance.now() - moved]); window.done?.(); };
    requestAnimationFrame(() => setTimeout(record));
  }).observe(document.getElementById("main-table"), { childList: true, characterData: true, subtree: true });
}"""
WAIT = "count => new Promise(done => times.length >= count ? done() : (window.done = done))"


def drag(browser: Browser, arguments: list[str]) -> np.ndarray:
    """Milliseconds for each move, until the table is filled and until it is painted."""
    command = [sys.executable, "-m", "gdbridge", "explore", "--no-browser", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(server.stdout.readline().strip())
            for selector in ("#main-table table", "#normal-table table"):
                page.wait_for_selector(selector)
            page.wait_for_selector("text=Looking for the cause", state="detached")
            frame = page.locator("#main-lead rect.frame").bounding_box()
            assert frame
            page.evaluate(WATCH)
            for i, angle in enumerate(np.arange(MOVES + 1) * 0.5):
                x, y = 0.5 + 0.3 * np.cos(angle), 0.5 + 0.3 * np.sin(angle)
                page.mouse.move(frame["x"] + frame["width"] * x, frame["y"] + frame["height"] * y)
                if not i:
                    page.mouse.down()
                page.evaluate(WAIT, i + 1)
            times = np.array(page.evaluate("times"))[1:]
            page.close()
            return times
        finally:
            server.terminate()


def afresh() -> float:
    """Milliseconds for one move if both programs are started for it, side by side."""
    octave = "[theta, J] = gradientDescent([1 0; 1 1; 1 2], [1; 3; 4], [0; 0], 0.1, 30)"
    python = (
        "from gradient_descent import *;"
        "print(gradient_descent(np.array([[1., 0], [1, 1], [1, 2]]), np.array([1., 3, 4]), np.zeros(2), 0.1, 30))"
    )
    commands = {
        "octave": [str(install.executable()), "--norc", "--quiet", "--no-history", "--eval", octave],
        "python_ref": [sys.executable, "-B", "-c", python],
    }
    started = time.perf_counter()
    children = [subprocess.Popen(c, cwd=ROOT / folder, stdout=subprocess.DEVNULL) for folder, c in commands.items()]
    assert not any([child.wait() for child in children])  # noqa: C419  # both are waited for
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        x = np.random.default_rng(0).uniform(0, 10, 10_000)
        for count in (1000, 10_000):
            np.savetxt(folder / f"{count}.csv", np.column_stack([x, 2 + x + np.sin(9 * x)])[:count], delimiter=",")
        wrong = folder / "gradient_descent.py"
        wrong.write_text((ROOT / "python_ref" / wrong.name).read_text().replace("miss / m", "miss / m / 2"))
        steps = ["--set", "num_iters=30"]
        settings = {
            "three points, 2 steps": [],
            "three points, 30 steps": steps,
            "1,000 points, 30 steps": ["--data", str(folder / "1000.csv"), *steps],
            "10,000 points, 30 steps": ["--data", str(folder / "10000.csv"), *steps],
            "a wrong file of the user's, 30 steps": [str(wrong), *steps],
        }
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print("| drag | in the page, median | painted, median | painted, 95% | new processes take |")
        print("|---|---|---|---|---|")
        for title, arguments in settings.items():
            times, baseline = drag(browser, arguments), statistics.median(afresh() for _ in range(3))
            filled, painted = np.median(times, axis=0)
            slowest = np.percentile(times[:, 1], 95)
            cells = [f"{figure:.0f} ms" for figure in (filled, painted, slowest)]
            print(f"| {title} | {' | '.join(cells)} | {baseline / filled:.1f}x as long |")


if __name__ == "__main__":
    main()
