"""The site as a reader meets it: opened from disk in Chromium. The `page` fixture checks its console and requests."""

from pathlib import Path

import ffmpeg
import numpy as np
import pytest
from playwright.sync_api import expect

from report.planted import HTML, build_report, plant_category, plant_whyact, shaded_video, video
from vidcause.report import parts


def visit(page, site, name):
    page.goto((site / name).as_uri())


def choose(page, view):
    page.locator("#views").get_by_role("button", name=view).click()


def starts_at(page, target, **click):
    """Click, and give the time from which the video then plays."""
    player = page.locator("video")
    player.evaluate("video => { video.sought = null; video.onseeking = () => video.sought ??= video.currentTime }")
    target.click(**click)
    page.wait_for_function("video => video.currentTime > (video.sought ?? Infinity)", arg=player.element_handle())
    second = player.evaluate("video => video.sought")
    page.get_by_role("button", name="Close").click()
    page.wait_for_function("!location.search.includes('play=')")
    return second


def test_the_overview_sets_methods_beside_baselines_and_papers(page, site):
    visit(page, site, "index.html")
    expect(page.locator(".demo")).to_contain_text("Demo")
    expect(page.locator("#changeit .incomplete")).to_contain_text("pending: 1")
    expect(page.locator("#changeit tr.default .value")).to_have_text(["0.50", "1.00", "0.33", "0.67", "1.00"])
    expect(page.locator("#changeit tr.default small").nth(2)).to_have_text("0.03–1.00")  # one hit is no certainty
    expect(page.locator("#changeit tr.trivial")).to_contain_text("position")
    expect(page.locator(".absent .printed")).to_have_text(["0.35 / 0.68", "0.44 / 0.44"])
    steps = ["Listed 6", "undecodable failed −1", "not downloaded yet pending −1", "too long dropped −1", "Kept 3"]
    rows = page.locator("#changeit .funnel tr").all_inner_texts()
    assert [" ".join(row.split()) for row in rows] == [*steps, "of these, below θ 1"]
    expect(page.locator("#ablations img")).to_have_js_property("naturalWidth", 64)
    expect(page.locator("#whyact tr.default .value")).to_have_text(["0.67", "0.67"])
    expect(page.locator("#whyact .funnel").last).to_contain_text("static")
    page.locator(".cover").click()
    expect(page.locator("h1")).to_have_text("apple")


def test_videos_by_confidence_with_the_doubtful_ones_a_click_away(page, site):
    visit(page, site, "changeit-apple.html")
    titles = page.locator(".card h3")
    expect(titles).to_have_text([HTML, "gone", "worst"])
    best = page.locator(".card").first
    expect(best.locator(".verdict")).to_have_text(["✓", "✓", "✗"])
    expect(best.locator("img").first).to_have_js_property("naturalWidth", 64)
    expect(best.locator(".lane.action .truth")).to_have_attribute("style", "left:50%;width:25%")
    expect(page.locator(".threshold")).to_have_text("θ = 0.35")
    expect(page.locator("#training h4")).to_contain_text(["guided: loss"])
    for view, wanted in {
        "Least confident": ["worst", "gone", HTML],
        "Below θ": ["worst"],
        "Pending": ["later"],
        "Rejected": ["broken", "long"],
    }.items():
        choose(page, view)
        expect(titles).to_have_text(wanted)
    expect(page.locator(".why-not")).to_have_text([f"undecodable: {HTML}", "too long: over 10 s"])
    expect(page.locator(".card").first.get_by_role("button")).to_have_count(0)  # its address is no web address


def test_a_click_plays_that_moment(page, site):
    visit(page, site, "changeit-apple.html")
    best, lanes = page.locator(".card").first, page.locator(".lanes").first
    assert starts_at(page, best.locator(".frame.action")) == pytest.approx(7.5, abs=0.1)
    assert starts_at(page, best.locator(".frame.initial")) == pytest.approx(4.5, abs=0.1)
    quarter = {"x": lanes.bounding_box()["width"] / 4, "y": 5}
    assert starts_at(page, lanes, position=quarter) == pytest.approx(3, abs=0.1)
    expect(page.locator("#playing")).to_contain_text(HTML)


def test_moments_count_from_the_first_frame_of_a_file_that_starts_late(page):
    ffmpeg.input(shaded_video(Path("plain.mp4"))).output("late.mp4", c="copy", output_ts_offset=2).run(quiet=True)
    plant_category("apple", [video("late", path="late.mp4")])
    visit(page, build_report(parts.stages("apple")), "changeit-apple.html")
    assert starts_at(page, page.locator(".frame.initial")) == pytest.approx(2 + 4.5, abs=0.1)


def test_a_deleted_video_offers_its_address(page, site):
    visit(page, site, "changeit-apple.html")
    page.locator(".card", has_text="video deleted").locator(".frame.action").click()
    expect(page.locator("#problem")).to_contain_text("not on this computer")
    expect(page.locator("#links a")).to_have_attribute("href", "https://www.youtube.com/watch?v=abcdefghijk&t=7s")


def test_clips_show_their_words_reasons_and_scores(page, site):
    visit(page, site, "whyact.html")
    card = page.locator(".card")
    expect(card.locator(".words p")).to_have_text(
        "Since you ask. 🙂 I clean the <i>sink</i> because it is dirty. Done."
    )
    expect(card.locator("mark")).to_have_text(["clean", "because"])
    expect(card.locator(".facts")).to_have_text(f"{HTML} · 1:00–1:12")
    expect(card.locator("li")).to_have_text(["remove dirt0.80", f"{HTML}0.30", "(no reason given)0.10"])
    expect(card.locator("li.chosen")).to_have_count(1)
    assert starts_at(page, card.locator(".frame")) == pytest.approx(0, abs=0.1)  # the file holds the clip alone
    choose(page, "Test")
    expect(card.locator(".verdict")).to_have_count(2)
    card.get_by_role("button", name="Play").click()
    expect(page.locator("#links a")).to_have_attribute("href", "https://www.youtube.com/watch?v=-abcdefghij&t=75s")
    page.keyboard.press("Escape")
    page.wait_for_function("!location.search.includes('play=')")
    choose(page, "Rejected clips")
    expect(card).to_contain_text("static: 0.99")
    choose(page, "Vlogs left out")
    expect(card.locator("h3, .tag, .why-not")).to_have_text(["mute", "dropped", "no captions"])


def test_actions_show_reasons_agreement_f1_and_objects(page, site):
    visit(page, site, "whyact.html")
    row = page.locator(".verb-row summary")
    expect(row.locator("> *")).to_have_text(["clean", "3", "0.67", "1.00all_reasons", "0.61"])
    row.click()
    expect(page.locator(".inside tr", has_text="remove dirt").locator("td")).to_have_text(
        ["remove dirt", "1.00", "1.00", "0.45"]
    )
    labels = page.locator("#map text")
    expect(labels).to_have_text(["clean", "sink", "<i>", "hob"])
    places = {(label.get_attribute("x"), label.get_attribute("y")) for label in labels.all()}
    assert len(places) == 4  # although all three points were planted on one spot


def test_every_page_fits_a_small_phone_and_hides_no_figure(page, site):
    page.set_viewport_size({"width": 320, "height": 640})
    for file in site.glob("*.html"):
        visit(page, site, file.name)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, file.name
    visit(page, site, "changeit-apple.html")
    page.locator(".card h3 a").first.click()
    expect(page.locator("h1")).to_have_text(HTML)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    visit(page, site, "index.html")
    figures = page.locator("tr.default td").all()
    assert "F1 over seconds" in [cell.get_attribute("data-title") for cell in figures]
    assert all((box := cell.bounding_box()) and box["x"] + box["width"] <= 320 for cell in figures)


def test_two_thousand_videos_make_one_page_of_cards(page):
    videos = [video(f"v{n:04}", duration_s=300) for n in range(2000)]
    plant_category("big", videos, labels=np.repeat([0, 1, 2, 3], 75))
    site = build_report(parts.stages("big"))
    assert (site / "changeit-big.html").stat().st_size < 3_000_000
    visit(page, site, "changeit-big.html")
    assert page.locator("*").count() < 1500
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#position")).to_have_text("13–24 of 2,000")
    expect(page.locator(".card h3").first).to_have_text("v0012")
    page.get_by_role("searchbox").fill("V1999")
    expect(page.locator(".card h3")).to_have_text(["v1999"])


def test_unfinished_parts_are_shown_and_labelled(page):
    plant_category("egg", [video("only")], threshold=None)
    plant_whyact(shaded_video(Path("clip.mp4")))
    build_report([*parts.stages("egg"), parts.CHANGEIT])
    visit(page, parts.REPORT.parent.resolve(), "changeit-egg.html")
    expect(page.locator("#methods")).to_contain_text("No video has an annotation")
    expect(page.locator("#relevance")).to_contain_text("There is no θ")

    site = build_report([parts.stages("egg")[0], parts.CLIPS], waiting=[parts.REASONS])
    for name, notice in {"index": "whyact/metrics.json", "changeit-egg": "not trained", "whyact": "not scored"}.items():
        visit(page, site, f"{name}.html")
        expect(page.locator(".notice:visible")).to_contain_text([notice])
        expect(page.locator(".card, .cover").first).to_be_visible()
        expect(page.locator(".demo")).to_have_count(0)


def test_features_alone_have_timelines_and_answers_say_where_they_come_from(page):
    videos = [video(name, features=f"results/store/own_features/{name}") for name in ("taught", "shown", "lacking")]
    plant_category("own", videos, given=["taught"])
    visit(page, build_report([*parts.stages("own"), parts.CHANGEIT]), "changeit-own.html")
    expect(page.locator(".card h3")).to_have_text(["shown", "lacking"])
    expect(page.locator(".lane")).to_have_count(6)
    expect(page.locator(".card :is(.picture, button)")).to_have_count(0)
    page.locator(".lanes").first.click()
    expect(page.locator("#player")).to_be_hidden()
    for view, name, tag in (("Not found", "lacking", "not found"), ("Given", "taught", "given")):
        choose(page, view)
        expect(page.locator(".card h3")).to_have_text([name])
        expect(page.locator(".card .tag").first).to_have_text(tag)
