"""The HTML page in a real browser."""

import itertools
import json
import math
import re
from datetime import timedelta

import pytest

from tests.helpers.browser import CHROMIUM, chromium
from tests.helpers.reports import HOSTILE, hostile
from tests.helpers.support import NOW, TOKEN, later

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")

PHONE, DESKTOP = 320, 1280
# Each piece of text: its size, its colour, and the first colour behind it.
TEXTS = """() => [...document.querySelectorAll('body *:not(title)')]
  .filter(e => [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()))
  .map(e => {
    let behind = e;
    while (getComputedStyle(behind).backgroundColor == 'rgba(0, 0, 0, 0)') behind = behind.parentElement;
    const style = getComputedStyle(e), box = e.getBoundingClientRect();
    return {text: e.textContent.slice(0, 40), size: parseFloat(style.fontSize), left: box.left, right: box.right,
            ink: e.tagName == 'text' ? style.fill : style.color, paper: getComputedStyle(behind).backgroundColor};
  })"""


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright")
    with chromium() as running:
        yield running


@pytest.fixture
def show(browser, tmp_path):
    """Opens a project's report with everything unfolded, and fails if it asks for anything or runs anything."""
    file, page, events = tmp_path / "report.html", browser.new_page(), []
    page.on("request", lambda request: request.url == file.as_uri() or events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))

    def opened(repo, now=NOW):
        repo.hygiene("report", "--output", file, now=now)
        page.goto(file.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        return page

    yield opened
    page.close()
    assert events == []


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def assert_fits(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == width
    for text in page.evaluate(TEXTS):
        assert text["size"] >= 12 and text["left"] >= 0 and text["right"] <= width, text
    for chart in page.locator("figure").all():
        labels = [label.bounding_box() for label in chart.locator("text[y='100%']:not([x='-8'])").all()]
        assert all(a["x"] + a["width"] < b["x"] for a, b in itertools.pairwise(labels))


def test_markup_stays_text_and_the_page_reads_in_light_and_dark_on_a_phone(show, repo):
    page = show(hostile(repo), later(days=12))
    assert page.locator("script, img, i, u, link[rel=stylesheet]").count() == 0
    for part in ("critique", "waiting", "done", "checkpoint"):
        assert HOSTILE[:28] in page.locator(f"#{part}").inner_text()
    assert TOKEN[:12] not in page.content()
    assert_fits(page, PHONE)
    assert_fits(page, DESKTOP)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        for text in page.evaluate(TEXTS):
            ink, paper = luminance(text["ink"]) + 0.05, luminance(text["paper"]) + 0.05
            assert (paper / ink if scheme == "light" else ink / paper) >= 4.5, (scheme, text)


def test_a_click_selects_a_whole_command_and_tiles_lead_to_their_section(show, rotten):
    page = show(rotten)
    page.get_by_role("link", name="To decide").click()
    assert page.locator("#waiting").bounding_box()["y"] == pytest.approx(0, abs=1)
    page.locator("#waiting .command").first.click()
    assert page.evaluate("getSelection().toString()") == rotten.json("report")["waiting"][0]["command"]


def drawn_scores(page):
    """Read off the dots, against the lines of the scale."""
    chart = page.locator("#score-chart")

    def middles(selector):
        return [
            box["y"] + box["height"] / 2 for box in (e.bounding_box() for e in chart.locator(selector).all())
        ]

    levels, floor = middles(".level"), int(chart.locator("text").first.text_content())
    return [
        round(floor + (100 - floor) * (levels[0] - y) / (levels[0] - levels[-1])) for y in middles("circle")
    ]


def test_charts_with_no_run_and_with_one(show, rotten):
    assert drawn_scores(show(rotten)) == [rotten.check()["score"]["after"]]
    score = rotten.json("run", "--apply")["score"]
    page = show(rotten)
    assert drawn_scores(page) == [score["before"], score["after"]]
    assert page.locator("#size-chart circle").count() == 6
    assert_fits(page, PHONE)


def test_charts_with_400_runs(show, rotten):
    rotten.json("run", "--apply")
    last = json.loads(rotten.read(".hygiene/runs.jsonl"))
    earlier = []
    for day in range(399, 0, -1):
        moment, size = NOW - timedelta(days=day), 2400 if day == 200 else round(500 + 250 * math.sin(day / 9))
        budget = last["budget"] | {"max_tokens_scratch": [size, size, 800]}
        changes = {"ts": moment.isoformat(), "run": f"{moment:%Y%m%dT%H%M%SZ}", "budget": budget}
        earlier.append(last | changes | {"score": [80, 90 - day % 7]})
    rotten.write(".hygiene/runs.jsonl", "".join(json.dumps(run) + "\n" for run in [*earlier, last]))

    page = show(rotten)
    assert "400 passes" in page.locator("#score-chart").inner_text()
    assert drawn_scores(page) == [last["score"][1]]
    # One day at three times the cap is not smoothed away.
    line, plot = (
        page.locator(f"#size-chart {part}").bounding_box() for part in (".s1 polyline", ".plot > svg")
    )
    assert line["y"] == pytest.approx(plot["y"], abs=2)
    assert "300%" in page.locator("#size-chart").text_content()
    assert len(page.content()) < 150_000
    assert_fits(page, PHONE)
