"""The checksums by which `init --upgrade` knows a skill or a workflow that nobody has edited."""

from hygiene.schedule.templates import render
from hygiene.schedule.upgrade import checksum, skeleton
from tests.helpers.support import CHECKOUT

LIST = CHECKOUT / "schedules/released.txt"


def unlisted():
    """A line for each of today's that the list lacks."""
    texts = {
        path.parent.name: path.read_text("utf-8") for path in CHECKOUT.glob("schedules/skills/*/SKILL.md")
    }
    for direct in (False, True):
        choices = {
            "crons": ["1 1 * * 1"],
            "zone": "UTC",
            "branch": "b",
            "folder": "",
            "source": "s",
            "daily": False,
        }
        texts["workflow" + "-direct" * direct] = skeleton(
            render("github/workflow.yml", direct=direct, agent="", client=None, **choices)
        )
    listed = LIST.read_text("utf-8").split()
    return [
        f"{checksum(text)} {name}\n" for name, text in sorted(texts.items()) if checksum(text) not in listed
    ]
