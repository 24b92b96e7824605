"""The merge driver settles what is certain, and nothing else."""

import random

import pytest
from click.testing import CliRunner

from hygiene.cli import cli
from tests.helpers.support import EFFORT, Repo, fact, later, state_text
from tests.helpers.team import start


@pytest.fixture
def merged(tmp_path):
    def merge(*sides, encoding="utf-8"):
        """Returns None for a conflict."""
        paths = [tmp_path / name for name in ("base", "ours", "theirs")]
        for path, text in zip(paths, sides, strict=True):
            path.write_bytes(text.encode(encoding))
        status = CliRunner().invoke(cli, ["merge", *map(str, paths)], catch_exceptions=False).exit_code
        text = paths[1].read_bytes().decode(encoding)
        assert status == ("<<<<<<<" in text)
        return None if status else text

    return merge


def written(notes):
    headings = sorted({heading for heading, _ in notes})
    return "# Memory\n" + "".join(
        f"\n## {heading}\n\n" + "".join(f"- {text}\n" for under, text in notes if under == heading)
        for heading in headings
    )


def read_back(text):
    notes, heading = [], ""
    for line in text.split("\n"):
        heading = line[3:] if line.startswith("## ") else heading
        notes += [(heading, line[2:])] if line.startswith("- ") else []
    return notes


def edited(chance, base, side, kinds):
    notes = list(base)
    for number in range(chance.randint(1, 3)):
        kind, place = chance.choice(kinds), chance.randrange(len(notes))
        heading, text = notes[place]
        if kind == "add":
            notes.insert(place + chance.randint(0, 1), (heading, f"{side} note {number}"))
        elif kind == "remove":
            del notes[place]
        elif kind == "edit":
            notes[place] = (heading, chance.choice([f"{text} {side}", text.replace(" ", "  "), f"_{text}"]))
        elif kind == "move":
            notes[place] = (chance.choice("ABCD"), text)
        else:
            notes = [(under + side * (under == heading), words) for under, words in notes]
    return notes


BASE = [(heading, f"old note {heading}{number}") for heading in "ABC" for number in range(4)]


def test_no_edit_is_lost_and_nothing_removed_comes_back(merged):
    chance, settled = random.Random(1), 0
    for _ in range(400 * EFFORT):
        kinds = ["add", "add", "remove", "edit", "move", "rename"]
        sides = [edited(chance, BASE, side, kinds) for side in ("ours", "theirs")]
        if (text := merged(*map(written, (BASE, *sides)))) is None:
            continue
        settled, notes = settled + 1, read_back(text)
        assert len(notes) == len(set(notes))
        for side in sides:
            removed = {words for _, words in BASE} - {words for _, words in side}
            assert set(side) - set(BASE) <= set(notes), sides
            assert removed.isdisjoint(words for _, words in notes), sides
        assert set(BASE).intersection(*sides) <= set(notes) <= {*sides[0], *sides[1]}
    assert settled > 150 * EFFORT


def test_added_notes_and_one_sides_removals_always_merge(merged):
    chance = random.Random(2)
    for _ in range(100 * EFFORT):
        ours, theirs = (
            edited(chance, BASE, "ours", ["add", "remove"]),
            edited(chance, BASE, "theirs", ["add"]),
        )
        notes = read_back(merged(*map(written, (BASE, ours, theirs))))
        assert sorted(notes) == sorted({*ours, *(set(theirs) - set(BASE))})


LESSON, PORT = "- Lesson: never deploy on Fridays", fact("port", "The port is 80")


@pytest.mark.parametrize(
    "sides",
    [
        (state_text(LESSON), state_text("", LESSON), state_text(LESSON.replace("Fri", "Mon"))),
        (state_text(LESSON), state_text("", LESSON), state_text()),
        (state_text(LESSON), state_text(LESSON + "!"), state_text(LESSON + "?")),
        (state_text(), state_text(durable=PORT), state_text(durable=PORT.replace("80", "81"))),
        ("Always:\n- a\n", "Never:\n- a\n- b\n", "Always:\n- a\n- c\n"),
    ],
    ids=["moved and edited", "moved and removed", "edited twice", "one id twice", "another label"],
)
def test_what_is_not_certain_is_a_conflict(merged, sides):
    assert merged(*sides) is None


@pytest.mark.parametrize(("encoding", "eol"), [("utf-8", "\n"), ("cp1251", "\r\n"), ("utf-16", "\r\n")])
def test_the_bytes_of_both_sides_stay(merged, encoding, eol):
    sides = (
        state_text(notes).replace("\n", eol)
        for notes in ("", "- Наш  \n- b", "- Их\n  - below", "- Наш  \n- b\n- Их\n  - below")
    )
    assert merged(next(sides), next(sides), next(sides), encoding=encoding) == next(sides)


def test_ticks_and_the_later_stamp_stay(merged):
    box, other = (f"- [ ] Do it <!-- hygiene:p-00000{number} -->\n" for number in (1, 2))
    ticked = box.replace("[ ]", "[x]")
    assert set(merged(box, box + other, ticked).splitlines(True)) == {ticked, other}
    assert merged(ticked, box + other, ticked) == box + other
    stamps = [f"Last hygiene: {day}\n" for day in ("never", "2026-12-24", "2026-12-25")]
    assert merged(*stamps) == stamps[2]


def test_two_clones_on_the_default_branch_keep_whole_facts_in_the_archive(repo, tmp_path):
    facts = [fact(name, f"The {name} queue is {n}", evidence=f"{name}.py") for n, name in enumerate("ab")]
    start(repo, scratch="- 2026-12-01 Old", durable=fact("m", "Logs are JSON").join(facts))
    repo.hygiene("init", "--merge-driver")
    repo.hygiene("run")
    repo.commit()
    clone = Repo.clone(repo.root, tmp_path / "clone")
    for hours, (each, name) in enumerate(((repo, "a"), (clone, "b")), 1):
        proposal = each.proposal("revoke", f"{name}.py")["id"]
        each.hygiene("approve", proposal, "--by", "ana", "--commit", now=later(hours=hours))
    repo.git("pull", "-q", "--no-rebase", "--no-edit", str(clone.root), "main")
    assert all(text in repo.archive() for text in facts) and "queue" not in repo.memory()


def test_two_changes_to_one_fact_conflict_even_on_different_lines(merged):
    base = state_text(durable=fact("retry.count", "Retries stop after 5"))
    assert merged(base, base.replace("after 5", "after 3"), base.replace("active", "revoked")) is None


def test_two_facts_under_one_id_conflict_however_far_apart(merged):
    others = fact("a.one", "Alpha is first") + fact("b.two", "Beta comes second")
    sides = (others, fact("db", "It is Postgres") + others, others + fact("db", "It is MySQL"))
    assert merged(*(state_text(durable=side) for side in sides)) is None
