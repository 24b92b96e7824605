from tests.helpers.support import STATE, fact, state_text

ABOUT_CLAIMS = ("dead-evidence", "changed-evidence", "dead-link", "stale-status")
LATER = "2026-12-10T12:00:00Z"
LEDGER = "memory/continuity.md"


def change(repo, files, message="Work", when=LATER):
    """None deletes a file."""
    for path, text in files.items():
        (repo.root / path).unlink() if text is None else repo.write(path, text)
    return repo.commit(message, when)


def rot(repo, note, before, after, file="CLAUDE.md"):
    """The note was true, and the commit that is returned made it false."""
    change(
        repo,
        {file: note if note.endswith("\n") else f"# Notes\n\n- {note}\n", **before},
        when="2026-12-02T12:00:00Z",
    )
    return change(repo, after, "Rework")


def stale(result):
    return [finding for finding in result["findings"] if finding["code"] in ABOUT_CLAIMS]


def words(repo):
    return [place["text"] for finding in stale(repo.check()) for place in finding["places"]]


def fix(repo, *more, code=0):
    return repo.json("fix", "--by", "ana", *more, code=code)


def in_layout(repo, layout, notes):
    """Writes the notes, and returns their file."""
    if layout == "tiers":
        repo.write(
            STATE,
            state_text(
                durable="".join(fact(f"n.{n}", note, as_of="2026-12-02") for n, note in enumerate(notes))
            ),
        )
        return STATE
    if layout == "ledger":
        footer = (
            "  <!-- id: n-{} | created: 2026-12-02 | last_used: 2026-12-02 | uses: 1 | tier: working -->\n"
        )
        rows = "".join(f"- {note}\n" + footer.format(n) for n, note in enumerate(notes))
        repo.write(LEDGER, "# Continuity\n\n## Key Decisions\n\n" + rows)
        created = ", ".join(f"n-{n}" for n in range(len(notes)))
        repo.write(
            "memory/sessions/2026-12-02-090000.md",
            f"# Session\n\n## Memory References\n\n- Created: {created}\n",
        )
        return LEDGER
    repo.write(layout, "# Notes\n\n" + "".join(f"- {note}\n" for note in notes))
    return layout
