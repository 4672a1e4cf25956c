"""The whole loop in Chromium, against the real command."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

from report.conftest import browser  # noqa: F401
from review.drawn import HTML, STARTS
from support.cli import vidcause
from vidcause.config.reading import enter_workdir
from vidcause.review.answers import fit_answers
from vidcause.review.category import OpenCategory

expect.set_options(timeout=90_000)


@contextmanager
def server(port=0):
    """Yields its address, and ends in a crash."""
    command = [sys.executable, "-m", "vidcause.cli", "review", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


@pytest.fixture
def tabs(browser, project):  # noqa: F811
    context, errors = browser.new_context(), []
    context.set_default_timeout(90_000)
    context.on("weberror", lambda error: errors.append(error.error))
    yield context
    assert not errors and not any(page.evaluate("window.hacked") for page in context.pages)
    context.close()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def settled(page):
    expect(page.locator("#status")).to_contain_text("up to date")


def choose(page, video):
    page.locator(f'[data-video="{video}"]').click()


def rows(category):
    return sorted(Path(f"examples/{category}.csv").read_text().splitlines()[1:])


def actions(page):
    """The start and stop of each action that the page shows, by video."""
    shown = page.evaluate("sync.labels.videos.map((video) => [video.id, shown(video).marks])")
    return {video: [times for label, *times in marks if label == "action"] for video, marks in shown}


def assert_actions(page, shift):
    for name in ("b", "c"):
        assert actions(page)[name] == [pytest.approx([STARTS[name] + shift, STARTS[name] + shift + 4], abs=2)]


def test_find_correct_restart_and_export(tabs):
    page = tabs.new_page()
    with server() as address:
        page.goto(address)
        page.keyboard.type(f"=blue {HTML}\n")
        hit = page.locator(".hit").filter(has=page.get_by_text("a", exact=True)).first
        expect(hit.locator("img")).to_have_js_property("naturalWidth", 64)
        hit.locator("input").fill("cool")
        hit.locator("input").press("Enter")
        settled(page)
        expect(page.locator(".phrases")).to_have_text(f"blue {HTML}")
        assert rows("cool") == ["a,action,17,21"]
        assert_actions(page, 12)
        expect(page.locator("#videos :is(.initial, .end)")).to_have_count(0)  # nothing teaches the states

        # The user means the yellow after all, and moves the example there by keyboard.
        press(page, "Home" + " ArrowRight" * 5 + " i Shift+ArrowRight ArrowLeft o")
        settled(page)
        assert rows("cool") == ["a,action,5,14"]
        press(page, "z" + " ArrowLeft" * 5 + " . o")
        settled(page)
        assert rows("cool") == ["a,action,5,9.1"]
        assert_actions(page, 0)
        expect(page.locator('[data-video="b"]')).to_contain_text("changed")
        assert page.evaluate("[watcher.screen.videoWidth, watcher.screen.currentTime]") == pytest.approx(
            [64, 9.1], 1e-3
        )

    choose(page, "plain")
    press(page, "x")
    expect(page.locator("#problem")).to_contain_text("Not saved yet")
    with server(urlsplit(address).port):
        settled(page)
        page.reload()
        settled(page)
        assert rows("cool") == ["a,action,5,9.1", "plain,none,,"]
        choose(page, "b")
        press(page, "Enter")
        choose(page, "c")
        press(page, "Home Shift+ArrowRight Shift+ArrowRight a z")
        settled(page)
        seen = actions(page)
        assert "b,action,{},{}".format(*seen["b"][0]) in rows("cool")
        assert not any(row.startswith("c,") for row in rows("cool"))

    config = enter_workdir(Path(), None)
    live = fit_answers(OpenCategory(config, "cool")).labelled("guided", 0)
    vidcause("run", "results/export/clips", "--config", "changeit={only: [cool]}")
    clips = pd.read_csv("results/export/clips/clips.csv")
    assert sorted(clips.video_id.str.lstrip("'")) == sorted(live.occurrences.video_id)
    assert {"a", "b", "c"} <= set(clips.video_id) and all(Path("results/export/clips", f).exists() for f in clips.file)
    for name, table in live._asdict().items():
        pd.testing.assert_frame_equal(table, pd.read_parquet(f"results/changeit/cool/guided/{name}.parquet"), atol=1e-4)
    for row in live.occurrences.query("not given").itertuples():
        assert [row.action_start_s, row.action_stop_s] in seen[row.video_id]


def test_two_tabs_and_a_hand_edit(tabs):
    one, two, table = tabs.new_page(), tabs.new_page(), Path("examples/ripen.csv")
    with server() as address:
        for page in (one, two):
            page.goto(address.replace("/?", "/ripen?") + "#video=a")
            settled(page)
        expect(one.locator("#videos")).to_contain_text(HTML)
        box, grip = one.locator("#near").bounding_box(), one.locator("#near .action i").last
        grip.hover()
        one.mouse.down()
        one.mouse.move(box["x"] + box["width"] * 10.5 / 30, box["y"] + 40)
        two.route("**/labels", lambda route: route.continue_() if route.request.method == "PUT" else route.abort())
        one.mouse.up()
        settled(one)
        assert re.search(r"a,action,\d+,10\.5 a,end,10\.5,", " ".join(dragged := rows("ripen")))

        press(two, "x")  # it has not heard of the first tab's edit
        expect(two.locator("#problem")).to_contain_text("changed elsewhere")
        assert rows("ripen") == dragged
        two.unroute("**/labels")
        press(two, "y")
        expect(one.locator("#verdict")).to_have_text("example: not there")
        press(two, "z")
        expect(one.locator("#verdict")).to_have_text("example")
        assert rows("ripen") == dragged

        typed = table.read_text()
        table.write_text(f"{typed}b,acton,0:09,0:13\n")
        choose(one, "plain")
        press(one, "x")
        expect(one.locator("#problem")).to_contain_text(re.compile("Not saved yet.*'acton' is no label"))
        table.write_text(f"{typed}b,action,0:09,0:13\n")
        expect(two.locator("#counts")).to_have_text("3 of 6 labelled")
        assert table.read_text() == f"{typed}b,action,0:09,0:13\nplain,none,,\n"

        choose(one, "scored")
        press(one, "x a Enter")
        expect(one.locator("#verdict")).to_contain_text("cannot be edited")
        press(one, "n")
        settled(one)
        expect(one.locator("#name")).to_have_text(re.compile("^(c|=<img.*)$"))
        assert "scored" not in table.read_text()

        one.get_by_role("link", name="Report").click()
        one.goto(one.url.replace("index", "changeit-ripen"))
        one.evaluate("play(embedded('records').find((video) => video.id === 'a'), 5)")
        expect(one.locator("#player video")).to_have_js_property("videoWidth", 64)
