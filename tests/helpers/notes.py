from hygiene.project import Project
from tests.helpers.support import NOW, STATE, state_text

CONTINUITY = "memory/continuity.md"
TODAY = "2026-12-25T08:00:00Z"


def note(text, anchor="", when=TODAY):
    return f"- {when} [observed] {f'[id: {anchor}] ' if anchor else ''}{text}\n"


def tiered(repo, **sections):
    repo.write(STATE, state_text(**sections))
    return repo


def ledger(repo, **facts):
    """Each fact is `name=text`, or `name=(text, tier)`."""
    listed = ""
    for name, given in facts.items():
        text, tier = (given, "working") if isinstance(given, str) else given
        footer = f"id: {name.replace('_', '-')} | created: 2026-12-01 | last_used: 2026-12-01 | uses: 1 | tier: {tier}"
        listed += f"- {text}\n  <!-- {footer} -->\n\n"
    repo.write(CONTINUITY, f"# Continuity\n\n## Key Decisions\n\n{listed}## Open Threads\n")
    names = ", ".join(name.replace("_", "-") for name in facts)
    repo.write("memory/sessions/2026-12-01-090000.md", f"# Work\n\n## Memory References\n\n- {names}\n")
    return repo


def entries(repo):
    return Project.open(repo.root, NOW).memory.entries


def texts(repo):
    return [entry.text for entry in entries(repo)]


def waiting(result):
    (proposal,) = [p for p in result["proposals"] if p["status"] == "open"]
    return proposal
