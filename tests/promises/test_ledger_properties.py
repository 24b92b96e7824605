"""The promises, on random ledgers and on a sample of real ones."""

import random
from collections import Counter

import pytest

from tests.helpers.ledger_replay import clone, replay, states
from tests.helpers.ledgers import (
    BOOK,
    CONTINUITY,
    INDEX,
    POLICY,
    archived,
    archived_footers,
    build,
    fact,
    found,
    live,
    live_footers,
    log_path,
    memory_files,
    review,
    settled_review,
)
from tests.helpers.support import needs_corpus

_BODIES = ["{0}.", "**{0}**\n  wrapped", "{0}:\n  - part\n\n  more", "{0}\n  ```\n  - code\n  ```"]


def random_ledger(repo, rng):
    """Each fact's text by its id, and the ids that must not be archived after a review."""
    logs, names = rng.randrange(1, 14), [f"n-{number}" for number in range(rng.randrange(2, 14))]
    places = {place: [] for place in ("decisions", "threads", "invariants", "archived", "file")}
    texts, lasting = {}, set()
    for name in names:
        place = rng.choice([*places, "decisions", "archived"])
        box = rng.choice(["[x] ", "[ ] "]) if place in ("threads", "file") else ""
        box = rng.choice(["[x] ", ""]) if place == "archived" else box
        texts[name] = box + rng.choice(_BODIES).format("".join(rng.choices("abcdefgh", k=12)))
        tier = rng.choice(["working", "active", "archive-candidate", *["core"] * (place == "decisions")])
        places[place].append((name, fact(name, texts[name], tier=tier, uses=rng.randrange(4))))
        if place == "invariants" or tier == "core" or box == "[ ] ":
            lasting.add(name)
    for name, text in places.pop("file") if rng.random() < 0.5 else ():
        repo.write(f"memory/open-threads/thread-{name}.md", text)
    places["threads"] += places.pop("file", [])
    named = {n: ", ".join(rng.sample(names, rng.randrange(3) if n else len(names) - 1)) for n in range(logs)}
    build(
        repo,
        **{place: [text for _, text in items] for place, items in places.items()},
        logs=logs,
        named=named,
    )
    if rng.random() < 0.5:
        repo.write(CONTINUITY, repo.read(CONTINUITY).replace("-->\n\n", "-->\n"))
    repo.write(
        POLICY,
        "- active_window: 2\n- archive_window: 4\n- thread_stale_window: 6\n- verify_invariants_every: 8\n",
    )
    lasting |= {
        name for number in range(max(0, logs - 5), logs) for name in named[number].split(", ") if name
    }
    old, new = rng.sample(names, 2)
    if rng.random() < 0.4:
        repo.append(log_path(0), f"- Superseded: {old} → {new}\n")
        lasting.discard(old)
    return texts, lasting, log_path(logs - 1)


@pytest.mark.parametrize("seed", range(20))
def test_every_fact_ends_in_one_place_and_undo_inverts_the_review(repo, seed):
    texts, lasting, newest = random_ledger(repo, random.Random(seed))
    before = memory_files(repo)
    settled_review(repo, *["--session-log", newest] * (seed % 2))
    places = Counter(fields["id"] for fields in (*live_footers(repo), *archived_footers(repo)))
    everything = b"".join(memory_files(repo).values()).decode()
    for name, text in texts.items():
        assert places[name] == everything.count(f"- {text}\n  <!-- id: {name} |") == 1
    assert lasting <= live(repo).keys()
    index = repo.read(INDEX).replace("`", "").split("\n") if archived(repo) else []
    assert sorted(line.split()[1] for line in index if line.startswith("- ")) == sorted(archived(repo))
    repo.hygiene("undo")
    assert memory_files(repo) == before


@needs_corpus
@pytest.mark.parametrize("name", ["mercury", "agent-memory"])
def test_past_states_of_real_ledgers_agree_with_their_own_scripts(tmp_path, name):
    repo, every = clone(name, tmp_path), states(name)
    for state in [*every[20::60], *[state for state in every if state["over_archived"]][:1]]:
        faults, result = replay(repo, state)
        assert not faults and not found(result, "dangling") and not found(result, "bad-footer")


@needs_corpus
def test_one_run_and_one_approval_put_mercury_in_order(tmp_path):
    repo = clone("mercury", tmp_path)
    lines = [
        line for line in repo.read(CONTINUITY).split("\n") if "<!-- id" not in line and "**last_" not in line
    ]
    review(repo)
    repo.hygiene("approve", "--op", "condense", "--all", "--by", "ana")
    result = repo.check()
    assert not result["findings"] and not result["proposals"]
    assert (
        next(row["before"] for row in result["budget"] if row["name"] == "closed_narrative_max_lines") < 150
    )
    assert set(lines) <= {*repo.read(CONTINUITY).split("\n"), *repo.read(BOOK).split("\n")}
    repo.hygiene("undo")
    repo.hygiene("undo")
    assert not repo.git("status", "--short", "memory")
