"""In Chromium: the address, the search, the keyboard, and figures that could mislead."""

import shutil
from pathlib import Path

import ffmpeg
import pandas as pd
import pytest
from playwright.sync_api import expect

import vidcause
from report.planted import (
    HTML,
    build_report,
    late_video,
    plant_category,
    plant_statements,
    plant_whyact,
    shaded_video,
    video,
)
from report.test_browser import choose, starts_at, visit
from vidcause.files import read_json, write_json
from vidcause.report import parts
from vidcause.tables.parquet import write_table

LONG = "A very long name of a recording that was made in the kitchen on a Monday morning, part "


@pytest.fixture
def many(page):
    path = shaded_video(Path("cafe\u0301 crema.mov.mp4"))
    videos = [video(f"v{n:02}", title=f"{LONG}{n}", key="one", path=path if n == 17 else None) for n in range(30)]
    plant_category("many", [*videos, video("bad", "failed", "undecodable")])
    visit(page, build_report(parts.stages("many")), "changeit-many.html")


def test_back_and_reload_keep_the_view_the_search_the_page_and_the_player(page, many):
    position, search, player = page.locator("#position"), page.get_by_role("searchbox"), page.locator("#player")
    choose(page, "Least confident")
    search.press_sequentially("kitchen")
    page.get_by_role("button", name="Next").click()
    page.locator(".frame.action").first.click()
    page.reload()
    expect(page.locator("#playing")).to_have_text(f"{LONG}17 · 0:07")
    page.go_back()
    expect(player).to_be_hidden()
    expect(search).to_have_value("kitchen")
    expect(position).to_have_text("13–24 of 30")
    page.go_back()
    expect(position).to_have_text("1–12 of 30")
    page.go_back()
    expect(search).to_have_value("")
    expect(page.locator("[aria-pressed=true]")).to_contain_text("Least confident")


def test_the_menu_of_actions_agrees_with_its_cards_after_leaving_and_coming_back(page, site):
    visit(page, site, "whyact.html")
    page.locator("#action").select_option("clean")
    page.get_by_role("searchbox").fill("nothing like it")
    page.get_by_role("link", name="Overview").click()
    page.go_back()
    expect(page.locator("#action")).to_have_value("clean")
    expect(page.get_by_role("searchbox")).to_have_value("nothing like it")
    expect(page.locator("#position")).to_have_text("None")


def test_a_search_takes_any_accents_an_extension_words_in_any_order_and_a_status(page, many):
    for words, wanted in {"CAFÉ": 17, "cafe": 17, "crema.mov.mp4": 17, "29 monday": 29, "failed": None}.items():
        page.get_by_role("searchbox").fill(words)
        expect(page.locator(".card h3")).to_have_text([f"{LONG}{wanted}" if wanted else "bad"])


def test_long_names_show_their_ends_and_the_keyboard_keeps_its_place(page, many):
    assert page.locator(".card h3").first.evaluate("title => title.scrollWidth <= title.clientWidth")
    page.get_by_role("button", name="Next").press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text(f"{LONG}12")
    expect(page.locator(":focus")).to_be_in_viewport()
    page.locator(".menu summary").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(page.locator(".menu div")).to_be_hidden()
    expect(page.locator(".menu summary")).to_be_focused()


def test_a_missing_file_is_told_from_an_unknown_format(page):
    ffmpeg.input(shaded_video(Path("moved.mp4"))).output("old.avi", vcodec="msmpeg4").run(quiet=True)
    plant_category("apple", [video("moved", path="moved.mp4"), video("old", path="old.avi")])
    site = shutil.copytree(build_report(parts.stages("apple")), Path("sent/results/report").absolute())
    shutil.copy("old.avi", "sent")
    for place, (problem, links) in enumerate([("was not found", []), ("format", ["Open the file"])]):
        visit(page, site, "changeit-apple.html")
        page.locator(".frame.action").nth(place).click()
        expect(page.locator("#problem")).to_contain_text(problem)
        expect(page.locator("#links a")).to_have_text(links)
    page.errors[:] = [error for error in page.errors if "ERR_FILE_NOT_FOUND" not in error]


def test_close_confidences_keep_their_order_and_cards_say_whose_they_are(page):
    plant_category("apple", [video(name) for name in "abc"], annotated=["a"])
    metrics = parts.stages("apple")[-1]
    answers = pd.read_parquet(file := metrics.with_name("predictions.parquet"))
    write_table(file, answers.assign(confidence=answers.video_id.map({"a": 0.999991, "b": 0.999993, "c": 0.999992})))
    figures = read_json(metrics)
    figures["methods"]["guided"]["seeds"] *= 3
    figures["methods"]["position"]["action_iou"] = 0.9
    write_json(metrics, figures)
    visit(page, build_report(parts.stages("apple")), "changeit-apple.html")
    expect(page.locator(".card h3")).to_have_text(["b", "c", "a"])
    expect(page.locator("#seed")).to_have_text("Cards show the first seed; the figures are the mean of 3.")
    expect(page.locator("#methods tr.default .meter:not(.best) .value")).to_have_text(["0.33"])
    expect(page.locator("#methods tr.default .meter:not(.best) .value")).to_have_css("font-weight", "400")
    expect(page.locator("#methods tr.trivial .value", has_text="0.90")).to_have_css("font-weight", "700")


def test_an_action_stands_beside_its_best_baseline_and_its_shares_count_the_same_clips(page):
    plant_whyact(shaded_video(Path("clip.mp4")))
    figures = read_json(parts.REASONS)
    figures["methods"]["most_frequent"] = figures["methods"]["all_reasons"] | {"actions": {"clean": {"f1": 0.9}}}
    figures["methods"]["all_reasons"]["actions"]["clean"]["f1"] = 0.5
    write_json(parts.REASONS, figures)
    visit(page, build_report([parts.CLIPS, parts.REASONS]), "whyact.html")
    expect(page.locator(".verb-row summary .best")).to_have_text("0.90most_frequent")
    expect(page.locator(".inside th small")).to_have_text(["share of 1 clip"] * 2)  # not the dev or the mined one


def test_a_videos_page_and_table_hold_its_changes_and_reasons_on_one_clock(page):
    path = late_video(Path("late.mp4"))
    plant_category("apple", [video("late", title=HTML, path=path), video("lacking")])
    plant_category("egg", [video("late", key="namesake", path="other/late.mp4"), video("x", key="late", path=path)])
    plant_statements(("late", path, 13, HTML), ("vlog", None, 62, "it is dirty"))
    site = build_report([*parts.stages("apple"), *parts.stages("egg"), parts.STATEMENTS])
    visit(page, site, "changeit-apple.html")
    assert starts_at(page, page.locator(".frame.initial").first) == pytest.approx(3 + 4.5, abs=0.1)
    page.locator(".card h3 a").first.click()
    expect(page.locator("h1")).to_have_text(HTML)
    expect(page.locator(".events > span")).to_have_text(["apple", "Stated reasons"])
    expect(page.locator(".events .said")).to_have_attribute("style", "left:75%;width:25%")
    expect(page.locator("mark")).to_have_text(["I clean <i>it</i>", HTML])
    expect(page.locator(".note")).to_have_text("Looked for and not found: egg.")
    assert starts_at(page, page.get_by_role("button", name="0:09–0:12")) == pytest.approx(12, abs=0.1)
    page.get_by_role("link", name="Videos").click()
    page.get_by_role("searchbox").fill("dirty")
    expect(page.locator(".card .facts")).to_have_text(["vlog · 1 stated reason"])

    table = vidcause.load_timeline("late", directory=Path.cwd())
    assert table[["kind", "name", "time_s", "start_s", "stop_s"]].to_numpy().tolist() == [
        ["change", "apple", 7, 4, 9],
        ["change", "egg", 7, 4, 9],
        ["statement", "clean", pytest.approx(10, abs=0.05), pytest.approx(9, abs=0.05), pytest.approx(12, abs=0.05)],
    ]
    assert table.path[0] == str(Path(path).absolute()) and len(vidcause.load_timeline()) == 4
    assert vidcause.load_timeline("lacking").empty
    with pytest.raises(vidcause.UserError, match="Did you mean 'lacking'"):
        vidcause.load_timeline("lackin")
