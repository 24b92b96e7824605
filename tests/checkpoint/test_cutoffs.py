import pytest

from tests.checkpoint.memories import (
    ALL_FAIL,
    ALL_PASS,
    BOUNDARY,
    RETRIES,
    alphax,
    call,
    checkpoint,
    grades,
    tiered,
)
from tests.helpers.support import STATE, Repo, fact


def test_the_past_is_read_as_it_was_whatever_came_later(shop):
    sha = tiered(shop)
    shop.write("src/refunds.py", "MAX_RETRIES = 8\n")
    shop.commit("Retry more", "2026-12-24T08:00:00Z")
    shop.write(STATE, "not even a memory now")
    shop.write("CLAUDE.md", "Be brief.\n")
    for cutoff in (sha, sha[:8], "HEAD~1", "2026-12-23", "23 Dec 2026", "2026-12-24T07:59:00Z"):
        result = checkpoint(shop, "--at", cutoff)
        assert (grades(result), result["commit"]) == (ALL_PASS, sha)
    assert call(shop, "update", "--at", "2026-12-24")[0] == "fail"


def test_later_evidence_is_never_backdated(shop):
    early = tiered(shop, durable=fact("fees", "The gateway keeps its fee", evidence="docs/fees.md"))
    shop.write("docs/fees.md", "# Fees\n")
    shop.commit("Document the fees", "2026-12-24T08:00:00Z")
    assert call(shop, "evidence")[0] == "pass"
    assert call(shop, "evidence", "--at", early)[0] == "fail"


def test_a_note_dated_after_the_cutoff_does_not_count(shop):
    tiered(shop, scratch="- 2026-12-24 Next: batch refunds in src/refunds.py", when="2026-12-01T12:00:00Z")
    result = checkpoint(shop, "--at", "2026-12-02")
    assert result["calls"]["action"]["call"] == "partial"
    assert "dated after the cutoff" in result["notices"][-1]


def test_a_branch_counts_from_its_merge(shop):
    tiered(shop)
    shop.git("checkout", "-qb", "side")
    shop.write("src/refunds.py", "MAX_RETRIES = 8\n")
    shop.commit("Retry more", "2026-12-23T13:00:00Z")
    shop.git("checkout", "-q", "main")
    shop.git("merge", "-q", "--no-ff", "--no-commit", "side")
    shop.commit("Merge", "2026-12-24T12:00:00Z")
    assert grades(checkpoint(shop, "--at", "2026-12-23")) == ALL_PASS


def test_an_ignored_file_is_not_called_gone_at_a_commit(shop):
    shop.write(".gitignore", "local/\n")
    shop.write("local/load-test.txt", "ok\n")
    tiered(shop, durable=fact("load", "The worker survives the load test", evidence="local/load-test.txt"))
    assert call(shop, "evidence")[0] == "pass"
    assert call(shop, "evidence", "--at", "HEAD")[0] == "pass"


def test_before_the_memory_began_it_is_empty(shop):
    tiered(shop)
    assert grades(checkpoint(shop, "--at", "2026-11-30")) == ALL_FAIL


def test_since_tells_what_stayed_changed_and_should_have(shop):
    window = "Refunds are open for {} days"
    plain = "- The staging database listens on port {}\n"
    first = tiered(
        shop,
        durable=BOUNDARY
        + RETRIES
        + fact("window", window.format(30))
        + fact("fax", "Orders come by fax")
        + plain.format(5432),
    )
    shop.write("src/refunds.py", "MAX_RETRIES = 8\n")
    tiered(
        shop,
        durable=BOUNDARY
        + RETRIES
        + fact("window", window.format(60))
        + fact("fees", "Fees are kept")
        + plain.format(5433),
        when="2026-12-24T12:00:00Z",
    )
    since = checkpoint(shop, "--since", first)["since"]

    def names(group):
        return [found["text"].partition(":")[0] for found in since[group]]

    assert since["calls"]["update"] == "pass"
    assert names("should_have_changed") == ["refunds.retries"]
    assert names("changed") == ["window", "The staging database listens on port 5433"]
    assert (names("added"), names("removed")) == (["fees"], ["fax"])
    assert "scope.invoices" in names("stayed")
    assert "update went from pass to fail" in shop.hygiene("checkpoint", "--since", first, code=1).out
    written = shop.hygiene("checkpoint", "--since", first, "--format", "md", code=1).out
    assert "### Should have changed (1)" in written


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--at", "2020-01-01"), "--at 2020-01-01 is before the first commit"),
        (("--since", "2020-01-01"), "--since 2020-01-01 is before the first commit"),
        (("--at", "deadbeef"), "--at deadbeef is neither a date (YYYY-MM-DD) nor a commit"),
        (("--at", ""), "neither a date"),
        (("--at", "--all"), "neither a date"),
        (("--at", "2026-02-30"), "is no real date"),
        (("--at", "03/04/2026"), "could be day/month or month/day"),
        (("--at", "2027-06-01"), "lies in the future"),
        (("--at", "HEAD~1", "--since", "HEAD"), "is later than the checkpoint"),
        (("--format", "md", "--json"), "exclude each other"),
    ],
)
def test_a_bad_cutoff_is_named(shop, options, message):
    tiered(shop)
    assert message in shop.hygiene("checkpoint", *options, code=2).err


def test_a_cutoff_needs_history(shop, tmp_path):
    tiered(shop)
    shallow = Repo.clone(shop.root.as_uri(), tmp_path / "shallow", "--depth", "1")
    assert "git fetch --unshallow" in shallow.hygiene("checkpoint", "--at", "2026-12-01", code=2).err
    assert grades(checkpoint(shallow)) == ALL_PASS
    plain, unborn = Repo.create(tmp_path / "plain", git=False), Repo.create(tmp_path / "unborn")
    assert "in no repository" in plain.hygiene("checkpoint", "--at", "HEAD", code=2).err
    assert "no commit yet" in unborn.hygiene("checkpoint", "--at", "2026-12-01", code=2).err


def test_a_folder_with_no_memory_is_an_error(shop):
    assert "No memory found" in shop.hygiene("checkpoint", code=2).err


def test_nothing_is_written_not_even_in_the_git_folder(shop):
    tiered(shop)
    alphax(shop)
    shop.append(STATE, "- 2026-12-24 [observed] Not committed yet\n")

    def everything():
        return {path: path.read_bytes() for path in shop.root.rglob("*") if path.is_file()}

    before = everything()
    for options in ((), ("--format", "md"), ("--at", "HEAD~1"), ("--since", "2026-12-01")):
        shop.hygiene("checkpoint", *options, code=None)
    assert everything() == before
