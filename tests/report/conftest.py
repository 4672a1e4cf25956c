import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from report.planted import HTML, build_report, plant_category, plant_statements, plant_whyact, shaded_video, video
from vidcause.files import write_json
from vidcause.paths import MARKER
from vidcause.report import parts


@pytest.fixture(scope="module")  # Playwright keeps an event loop running, which no other module should meet
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """Whatever a test does with it, nothing may be logged as an error, asked of the network or run from a title."""
    context = browser.new_context(offline=True)
    page, errors, requests = context.new_page(), [], []
    page.on("console", lambda message: message.type in ("error", "warning") and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.errors = errors
    yield page
    hacked = page.evaluate("window.hacked")
    context.close()
    assert not errors and not hacked
    assert requests and all(url.startswith(("file:", "data:")) for url in requests)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Both papers' results. The videos lie outside the project, under a name that has to be quoted."""
    root = tmp_path_factory.mktemp("report")
    (root / "project").mkdir()
    with chdir(root / "project"):
        path = shaded_video(root / "my videos" / "100% #1 é?.mp4")
        videos = [
            video("best", title=HTML, path=path),
            video("gone", path="deleted.mp4", url="https://www.youtube.com/watch?v=abcdefghijk"),
            video("worst", key="best", path=path),
            video("long", "dropped", "too long: over 10 s", path=path),
            video("broken", "failed", f"undecodable: {HTML}", url="javascript:window.hacked=1"),
            video("later", "pending", "not downloaded yet", duration_s=None),
        ]
        plant_category("apple", videos, annotated=["best", "long"])
        plant_whyact(path)
        plant_statements(("best", path, 10, HTML), ("vlog", None, 62, "it is dirty"))
        agreed = {"clean": {"clips": 2, "fleiss_kappa": 0.61, "reasons": {"remove dirt": 0.45}}}
        write_json(parts.AGREEMENT, {"fleiss_kappa": 0.61, "actions": agreed, "modality": {}, "confidence": {}})
        scores = {"guided": {"state_precision": 0.25, "action_precision": None}}
        write_json(
            parts.ABLATIONS,
            {"plots": ["ablations.size.png"], "unchanged": scores, "ablations": {"size_half": {"methods": scores}}},
        )
        shutil.copy(next(Path("results/store/stills").rglob("*.jpg")), parts.ABLATIONS.with_suffix(".size.png"))
        write_json(MARKER, {"demo": True})
        extras = [parts.CHANGEIT, parts.ABLATIONS, parts.CLIPS, parts.REASONS, parts.AGREEMENT, parts.STATEMENTS]
        return build_report([*parts.stages("apple"), *extras])
