"""Remakes docs/report.png: eight weeks of an invented project, run through the real command."""

import random
import sys

from benchmarks.common import scratch_folder
from tests.helpers.browser import CHROMIUM, chromium
from tests.helpers.reports import Diary
from tests.helpers.support import CHECKOUT, Repo, fact, later

DAYS = 56
PARTS = ["label printer", "rate lookup", "webhook queue", "address parser", "depot map", "returns form"]
CHORES = [
    "Profiled the {} on build {}",
    "Reviewed the {} changes in PR {}",
    "Traced a timeout in the {} to job {}",
]
RETURNING = {
    "The carrier sandbox needs the staging VPN": (35, 40, 45, 51),
    "Label tests need the fonts package": (43, 48),
}
FACTS = [
    fact("labels.format", "Shipping labels are printed as PDF at 300 dpi", as_of="2026-11-10"),
    fact("priority", "Current priority: delivery estimates for the spring release", as_of="2026-12-20"),
    fact("scope", "Out of scope: international parcels", as_of="2026-12-20"),
    fact("risk", "Risk: carriers send events out of order", as_of="2026-12-20"),
    fact("deploy.command", "Deploys go through the rollout script", evidence="scripts/rollout.sh"),
    fact("tracking.retention", "Tracking events are kept for 18 months", owner=""),
]


def lived_in(folder):
    repo, dice = Repo.create(folder / "parcel-tracker"), random.Random(7)
    repo.write("README.md", "# Parcel tracker\n")
    repo.write("scripts/rollout.sh", "#!/bin/sh\n")
    budget = "- max_tokens_scratch: 300\n- max_tokens_episodic: 500\n- max_entries: 40\n"
    repo.git("config", "user.name", "ana")
    repo.git("config", "user.email", "ana@example.com")
    diary = Diary.start(repo, "phase: 2\nauto_apply: [compact]\n", budget, durable="".join(FACTS))

    def chores(most):
        return [
            dice.choice(CHORES).format(dice.choice(PARTS), dice.randrange(100, 999))
            for _ in range(dice.randint(1, most))
        ]

    for day in range(-9, DAYS + 1):
        diary.jot(day, *chores(2), *(text for text, days in RETURNING.items() if day in days))
        diary.jot(day, *chores(2), section="Episodic (recent)")
        if day == 22:
            repo.edit(
                "MEMORY-STATE.md",
                "Tracking events are kept for 18 months\n",
                "Tracking events are kept for 18 months\n  owner: ana\n",
            )
        if day == 52:
            repo.write("MEMORY-STATE.md", repo.read().replace("as_of: 2026-12-20", "as_of: 2027-02-15"))
            diary.jot(
                day,
                "Estimates use the depot's time zone (evidence: README.md) (owner: ana)",
                section="Episodic (recent)",
                confidence="decided",
            )
        if day == DAYS:
            diary.jot(day, "Next: add the depot time zones to scripts/rollout.sh")
        if day >= 0:
            repo.commit(when=later(days=day, hours=-1))
            repo.hygiene("run", "--light" if day % 7 else "--full", now=later(days=day), code=None)
    return repo


def main():
    if not CHROMIUM:
        sys.exit("Chromium is not on PATH.")
    with scratch_folder() as folder, chromium() as browser:
        html = lived_in(folder).hygiene("report", "--format", "html", now=later(days=DAYS, hours=1)).out
        page = browser.new_page(viewport={"width": 1100, "height": 800})
        page.set_content(html)
        card = page.locator("#critique .cards").bounding_box()
        clip = {"x": 0, "y": 0, "width": 1100, "height": card["y"] + card["height"] + 10}
        page.screenshot(path=CHECKOUT / "docs/report.png", full_page=True, clip=clip)
    print("Wrote docs/report.png.")


if __name__ == "__main__":
    main()
