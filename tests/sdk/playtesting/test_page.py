"""The page, in a real browser."""

import shutil
from pathlib import Path

import pytest

from tests.sdk.playtesting.field import HOSTILE, STYLES, write_model
from tests.sdk.playtesting.test_logs import QUIT, SESSION, WALK, episode, judge


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("put chromium on PATH to test the page in a browser")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a report, and fails the test on a script error or a request to anywhere else."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda sent: sent.is_navigation_request() or faults.append(sent.url))

    def open_report(results):
        page.goto(Path(results.report).as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []


def picture(page):
    return page.evaluate("document.getElementById('map').toDataURL()")


def test_findings_are_pinned_played_back_and_filtered(play, visit, tmp_path):
    model = write_model(tmp_path / "m.onnx", {"left": [0, 4, 0, 4, 0], "right": [0, 4, 0, 0, 4]})
    before = play({"exception": (30, -6)}, model=model)
    field = {"exception": (30, -6), "trap": (20, 6)}
    page = visit(play(field, model=model, baseline=before.report))
    rows = page.locator(".entry")
    assert rows.locator(".badge").all_inner_texts() == ["Stuck", "New", "Exception", "Known"]
    assert "left fell from 100%" in rows.first.inner_text()

    x, y = page.evaluate("onScreen(data.pins[0].position)")
    page.click("#map", position={"x": x, "y": y})
    assert "playalike replay" in rows.first.inner_text()

    page.click("text=Watch on the map >> visible=true")
    pictures = set()
    for seconds in ("1", "3"):
        page.fill("#time", seconds)
        pictures.add(picture(page))
    for control in ("#show-paths", "#show-heat", "#zoom-in", "[data-mix='1']"):
        page.click(control)
        pictures.add(picture(page))
    assert len(pictures) == 6
    assert [row.is_visible() for row in rows.all()] == [False, True]
    assert page.evaluate("visiblePins().map(pin => pin.label)") == ["2"]


def test_each_floor_has_its_own_map(visit, tmp_path):
    upstairs = [[x, 8, 20] for x, _, _ in WALK]
    page = visit(judge(tmp_path, SESSION, *episode(WALK), *episode(upstairs, reward=0), QUIT))
    assert page.locator("#floor option").all_inner_texts()[1:] == [
        "Floor 1 (y = 0)",
        "Floor 2 (y = 8)",
    ]
    pictures = set()
    for floor in ("0", "1"):
        page.select_option("#floor", floor)
        for failures in (False, True):
            page.set_checked("#show-failures", failures)
            pictures.add(picture(page))
    assert len(pictures) == 3  # Only the upper floor has a failure to show.


def test_names_and_stacks_stay_text(play, visit, tmp_path):
    model = write_model(tmp_path / "m.onnx", {HOSTILE: STYLES["brisk"], "b": STYLES["idle"]})
    field = {"exception": (5, 0), "bonus": (9, 0), "hostile": 1}
    page = visit(play(field, model=model, baseline=play(field, model=model).report))
    page.click("[data-mix='0']")
    page.click(".entry summary")
    readable = HOSTILE.partition("\x1b")[0]
    for place in (".filter", ".entry pre", ".entry strong", ".events", ".legend", "#episode"):
        assert readable in page.locator(place).first.text_content()
    assert page.locator("img").count() == 0
    assert page.evaluate("window.pwned") is None


@pytest.mark.parametrize(
    "field", [{"probe": 0}, {"still": 1, "limit": 9}, {"crash_at": 1}], ids=str
)
def test_a_playtest_with_little_to_draw_still_has_its_page(play, visit, field):
    results = play(field, episodes=3, restarts=1)
    assert results.summary in visit(results).inner_text(".verdict")
