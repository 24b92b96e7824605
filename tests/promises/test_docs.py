"""The manual says what the product does."""

import re

from tests.helpers import reference
from tests.helpers.support import CHECKOUT


def test_the_tables_of_codes_and_operations_are_current():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run ./dev docs."


def test_every_link_between_the_pages_leads_somewhere():
    for page in (CHECKOUT / "README.md", *(CHECKOUT / "docs").glob("*.md")):
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles], (
                page.name,
                anchor,
            )
