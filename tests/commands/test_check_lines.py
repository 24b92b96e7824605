import pytest

from tests.claims.helpers import change
from tests.helpers.support import later

CODE = "def draw():\n    return 'label'\n"
NOTES = "- Labels are in `src/labels.py`.\n- Tax is in `src/tax.py`.\n- Keep it short.\n- Keep it short.\n"


@pytest.fixture
def shop(repo):
    change(
        repo,
        {"src/labels.py": CODE, "src/tax.py": "RATE = 7\n", "CLAUDE.md": NOTES},
        when="2026-11-02T09:00:00Z",
    )
    change(repo, {"src/labels.py": None, "src/printing.py": CODE, "src/tax.py": None})
    return repo


def test_false_lines_lead_one_each_and_one_step_ends(shop):
    lines = shop.hygiene("check").out.splitlines()
    assert [line.split()[:2] for line in lines[:2]] == [[f"CLAUDE.md:{n}:", "dead-evidence"] for n in (1, 2)]
    assert ["[*]" in line for line in lines[:2]] == [True, False]
    assert [line for line in lines if line.startswith("Next:")] == lines[-1:]
    assert lines[-1].startswith("Next: hygiene fix --diff")
    assert "(trust)" not in "".join(lines) and "(trust)" in shop.hygiene("check", "--score").out


def test_select_shows_and_fails_on_only_its_codes(shop):
    assert {f["code"] for f in shop.json("check", "--select", "duplicate,secret")["findings"]} == {
        "duplicate"
    }
    shop.hygiene("check", "--strict", "--select", "secret")
    assert "dead-link" in shop.hygiene("check", "--select", "dead-lnk", code=2).err


def test_nobody_loses_points_for_not_installing_us(repo):
    change(repo, {"CLAUDE.md": "- Keep it short.\n"})
    assert repo.check()["score"]["after"] == 100


def test_a_quiet_pass_tells_of_each_false_line_once(shop):
    first = shop.hygiene("run", "--due", "--quiet").out
    assert "src/tax.py" in first and "Next: hygiene fix" in first and "duplicate" not in first
    assert not shop.hygiene("run", "--due", "--quiet", now=later(days=4)).out
