import re

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hygiene.checkpoint import evaluate
from hygiene.project import Project
from tests.checkpoint.memories import (
    BOUNDARY,
    CONTEXT,
    PRIORITY,
    RETRIES,
    RISK,
    STEP,
    alphax,
    checkpoint,
    tiered,
)
from tests.helpers.support import NOW, STATE, TOKEN, Repo, fact, state_text

FORMS = ((), ("--json",), ("--format", "md"))


def written(repo, *options):
    return repo.hygiene("checkpoint", "--format", "md", *options, code=None).out


def sections(page):
    return dict(re.findall(r"(?ms)^## ([^\n]+)\n(.*?)(?=^## |\Z)", page))


def test_the_terminal_view_gives_four_calls_then_one_action_and_what_is_parked(shop):
    tiered(shop, durable=fact("window", "Refunds are open for a month", evidence=""))
    out = shop.hygiene("checkpoint").out
    assert re.findall(r"(?m)^(PASS|PARTIAL|FAIL) +([\w-]+):", out) == [
        ("PASS", "re-entry"),
        ("PASS", "update"),
        ("PARTIAL", "evidence"),
        ("PASS", "action"),
    ]
    action, _, parked = out.partition("\nNext action\n")[2].partition("\nParked\n")
    assert "Add a retry test" in action
    assert "window cites no evidence" in " ".join(parked.split())


def test_the_written_evaluation_keeps_the_kinds_of_knowledge_apart(shop):
    tiered(
        shop,
        scratch="",
        durable=BOUNDARY + RETRIES + fact("window", "Refunds are open for a month", evidence=""),
    )
    found = sections(written(shop))
    places = {
        "Observed evidence": "window cites no evidence",
        "Remembered state": "get voucher refunds out",
        "Missing evidence": "No note is marked as a next step",
    }
    for title, words in places.items():
        assert [other for other in places if words in found[other]] == [title]
    assert list(found)[-2:] == ["Next action", "Parked"]


def test_each_claim_has_its_lifecycle_by_the_projects_own_policy(shop):
    shop.write("memory-hygiene.yaml", "durable_review_days: 45\n")
    tiered(shop)
    claim = checkpoint(shop)["claims"][1]
    assert claim["claim"] == "MAX_RETRIES is 5 for a refund"
    assert "confidence: decided; owner: ana; evidence: src/refunds.py" in claim["representation"]
    assert claim["retrieval_path"].startswith(f"{STATE} > Durable facts")
    assert "45 days" in claim["expiry_rule"]
    assert "src/refunds.py" in claim["verification"]
    assert written(shop).count("- Extraction reason: ") == 3


def test_the_blank_form_has_the_same_sections_and_needs_no_project(shop, tmp_path):
    tiered(shop)
    blank = Repo.create(tmp_path / "nothing", git=False).hygiene("checkpoint", "--blank").out
    assert list(sections(blank)) == list(sections(written(shop)))


def test_markup_in_a_note_stays_text(shop):
    # Click strips a colour from piped output by itself, but not this escape, which resets the terminal.
    markup = "<img src=x> [a](http://example.com/) | ![i](j) `c` \x1bc {{ 7*7 }}"
    tiered(
        shop, scratch=f"- [ ] {markup}\n", durable=fact("<b>id</b>", markup, evidence=markup, owner=markup)
    )
    page = MarkdownIt("commonmark", {"html": True}).enable("table").render(written(shop, "--since", "HEAD~1"))
    assert "&lt;img src=x&gt;" in page
    assert not re.search(r"<(?:img|a|b|code)\b", page)
    assert all("\x1b" not in shop.hygiene("checkpoint", *form, code=None).out for form in FORMS)


def test_secrets_are_masked_in_every_form(shop):
    password = "hunter2Xq9zLm4"
    shop.write("src/settings.py", f'DB_PASSWORD = "{password}"\n')
    tiered(
        shop,
        scratch=f"- [ ] Rotate {TOKEN} in src/refunds.py\n",
        episodic=f"- 2026-12-22 Risk: password: {password} is in the logs\n",
        durable=fact("db", 'DB_PASSWORD is "changeme"', evidence="src/settings.py")
        + fact("hook", "Deploys call the hook", evidence=f"https://bot:{password}@example.com/hook"),
    )
    alphax(shop, ("Voucher refunds", f"Replace {TOKEN}"), ("finance picks", f"{TOKEN} expires"))
    for form in FORMS:
        out = shop.hygiene("checkpoint", "--since", "HEAD~1", *form, code=None).out
        assert "REDACTED" in out
        assert password not in out
        assert TOKEN[4:16] not in out


LINES = [
    *f"{STEP}{PRIORITY}{RISK}{RETRIES}".splitlines(),
    *(
        "## Next steps",
        "## Noise",
        "| a |",
        "|---|",
        "- Next:",
        "  - [ ]",
        "```",
        "- ~~old~~",
        "- 2099-01-01 later",
    ),
]
VALUES = [
    "",
    "[]",
    "{}",
    "x",
    "[a, [b]]",
    "{source: {a: b}}",
    "[{id: a, evidence: a}]",
    "[{id: a, supersedes: a}]",
]
KEYS = ["boundary", "current", "evidence", "decisions", "top_risks", "open_items", "source_anchors"]


@settings(max_examples=40)
@given(
    tiers=st.tuples(*[st.lists(st.sampled_from(LINES), max_size=6)] * 3),
    context=st.dictionaries(st.sampled_from(KEYS), st.sampled_from(VALUES)),
)
def test_no_call_passes_without_evidence_or_falls_short_without_a_gap(tmp_path_factory, tiers, context):
    folder = Repo.create(tmp_path_factory.mktemp("any"), git=False)
    folder.write("src/refunds.py", "MAX_RETRIES = 5\n")
    folder.write(STATE, state_text(*("\n".join(lines) for lines in tiers)))
    folder.write(
        CONTEXT, "```yaml\n" + "".join(f"{key}: {value}\n" for key, value in context.items()) + "```\n"
    )
    result = evaluate(Project.open(folder.root, NOW))
    assert result.next_action
    for found in result.calls.values():
        assert found.evidence if found.call == "pass" else found.gap and found.remedy
