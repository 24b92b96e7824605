"""Small agent memories, and ways to look at what the command says of them."""

from collections import Counter

FOLDER = ".claude/memory"
INDEX = f"{FOLDER}/MEMORY.md"


def findings(repo, code):
    return [finding for finding in repo.check()["findings"] if finding["code"] == code]


def budget(repo):
    return {line["name"]: (line["before"], line["limit"]) for line in repo.check()["budget"]}


def approve_all(repo):
    """In one command, as someone does who pastes every id that `check` printed."""
    ids = [proposal["id"] for proposal in repo.check()["proposals"] if not proposal["needs"]]
    return repo.json("approve", *ids, "--by", "ana")


def topic(name, body="Some detail.", kind="project", description="What it is about"):
    return f"---\nname: {name}\ndescription: {description}\ntype: {kind}\n---\n\n{body}\n"


def notes(count, start=0, width=0):
    """Bullets of which no two are alike, each `width` bytes long with its line end if that is given."""
    lines = (f"- Ticket OPS-{n} concerns module_{n}" for n in range(start, start + count))
    return "".join(f"{line} ".ljust(width - 1, ".").rstrip() + "\n" for line in lines)


def markdown_files(repo):
    """The agents' files, without ours."""
    ours = (".hygiene/", "memory-archive/", "MEMORY-STATE.md", "memory-run-log.md")
    return {
        path: data
        for path, data in repo.files().items()
        if path.endswith(".md") and not path.startswith(ours)
    }


def words(files):
    return Counter(word for data in files.values() for word in data.split())
