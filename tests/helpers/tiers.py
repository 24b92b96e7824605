import re
import textwrap

from tests.helpers.support import STATE, state_text

AT_ONCE = "phase: 2\nreport_only_days: 0\n"
OLD, FRESH = "- 2026-12-01 The walrus job is slow", "- 2026-12-25 The heron job is new"


def applying(repo, scratch=f"{OLD}\n{FRESH}", **tiers):
    repo.write("memory-hygiene.yaml", AT_ONCE)
    repo.write(STATE, state_text(scratch=scratch, **tiers))
    repo.commit(when="2026-12-24T10:00:00Z")
    return repo


def tiers_holding(repo, word):
    """The first word of the section of each live note that has the word. It shares no code with the product."""
    found, section = [], ""
    # A formatter may have wrapped a digest, which names the notes that it stands for.
    for line in re.sub(r"\n  (?=\S)(?!\w+: )", " ", repo.read()).split("\n"):
        section = line.split()[1] if line.startswith("## ") else section
        found += (
            [section] * len(re.findall(rf"\b{word}\b", line))
            if section != "Hygiene" and "[digest]" not in line
            else []
        )
    return found


def reflow(repo, bullet="-", width=40):
    """Does to every Markdown file what `prettier --prose-wrap always` does."""
    for path in (STATE, *(name for name in repo.files() if name.startswith("memory-archive/"))):
        lines = []
        for line in repo.read(path).split("\n"):
            line = re.sub(r"^[-*+] ", bullet + " ", line)
            line = re.sub(r"<!--.*?-->", lambda comment: comment[0].replace(" ", "\0"), line)
            if re.match(r"[-*+] (?!id:)|From ", line):
                indent = "" if line[0] == "F" else "  "
                line = textwrap.fill(
                    line, width, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
                )
            lines.append(line.replace("\0", " "))
        repo.write(path, "\n".join(lines))
