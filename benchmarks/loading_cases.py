"""Small projects that differ in what an agent loads. `{}` stands for a word that only that place has."""

import re
from itertools import count

_HOPS = {f"docs/{n}.md": f"{{}}\n\n@{n + 1}.md\n" for n in range(1, 7)}
_FORMS = {
    "heading": "## See @docs/heading.md", "bold": "**@docs/bold.md**", "quote": "> @docs/quote.md",
    "table": "| a |\n|---|\n| @docs/table.md |", "stop": "See @docs/stop.md.", "comma": "See @docs/comma.md, too",
    "two words": "@docs/two\\ words.md", "round": "A guide (@docs/round.md)", "span": "`@docs/span.md`",
    "fence": "```\n@docs/fence.md\n```", "comment": "<!-- @docs/comment.md -->", "dot": "- @./docs/dot.md",
    "anchor": "@docs/anchor.md#top", "mail": "ana@docs/mail.md", "colon": "@docs/colon.md: the guide",
    "link": "[@docs/link.md](https://example.com)", "italic": "_@docs/italic.md_",
}  # fmt: skip
# Claude Code's warning quotes the first line that it cuts, so that one has no word.
_INDEX = "".join(f"- {'{}' if n in (0, 199, 201) else n}\n" for n in range(210))
_LONG = "{}\n" + "- filler\n" * 3600 + "{}\n" + "- filler\n" * 100 + "{}\n"

CASES = {
    "every name": dict.fromkeys(
        ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md", "api/CLAUDE.md", "api/AGENTS.md",
         ".claude/memory/MEMORY.md", ".claude/agent-memory/dev/MEMORY.md", "MEMORY.md", "GEMINI.md"], "{}\n"
    ),
    "rules": {
        ".claude/rules/plain.md": "{}\n",
        ".claude/rules/deep/er.md": "{}\n",
        ".claude/rules/cursor.mdc": "{}\n",
        ".claude/rules/paths.md": "---\npaths:\n  - src/**\n---\n{}\n",
        ".claude/rules/everywhere.md": '---\npaths: "**"\n---\n{}\n',
        ".claude/rules/blank.md": "---\npaths:\n---\n{}\n",
        ".claude/rules/globs.md": "---\nglobs: src/**\n---\n{}\n",
        ".claude/rules/apply.md": "---\napplyTo: src/**\n---\n{}\n",
        "api/.claude/rules/nested.md": "{}\n",
        ".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships\n---\n{}\n",
    },
    "import forms": {
        "CLAUDE.md": "\n\n".join([*_FORMS.values(), "@docs/plain.txt", "@package.json"]) + "\n",
        **{f"docs/{name}.md": "{}\n" for name in _FORMS},
        "docs/plain.txt": "{}\n",
        "package.json": '["{}"]\n',
    },
    "import hops": {"CLAUDE.md": "@docs/1.md\n", **_HOPS},
    "import in a scoped rule": {".claude/rules/a.md": "---\npaths: src/**\n---\n{} @../../b.md\n", "b.md": "{}\n"},
    "comments and front matter": {"CLAUDE.md": "---\nname: {}\n---\n{}\n\n<!-- {} -->\n\n{}\n"},
    "AGENTS.md alone": {"AGENTS.md": "{} @b.md\n", ".claude/AGENTS.md": "{}\n", "b.md": "{}\n"},
    "AGENTS.md and a local file": {"AGENTS.md": "{}\n", "CLAUDE.local.md": "{}\n"},
    "AGENTS.md and .claude/CLAUDE.md": {"AGENTS.md": "{}\n", ".claude/CLAUDE.md": "{}\n"},
    "AGENTS.md and a nested CLAUDE.md": {"AGENTS.md": "{}\n", "api/CLAUDE.md": "{}\n", ".claude/rules/a.md": "{}\n"},
    "AGENTS.md and an empty CLAUDE.md": {"AGENTS.md": "{}\n", "CLAUDE.md": ""},
    "link as text": {"AGENTS.md": "{}\n", "CLAUDE.md": "AGENTS.md"},
    "override": {"AGENTS.md": "{}\n", "AGENTS.override.md": "{}\n"},
    "empty override": {"AGENTS.md": "{}\n", "AGENTS.override.md": ""},
    "long AGENTS.md": {"AGENTS.md": _LONG},
    "a raised limit": {"AGENTS.md": _LONG, ".codex/config.toml": "project_doc_max_bytes = 65536\n"},
    "fallback name": {"TEAM.md": "{}\n", ".codex/config.toml": 'project_doc_fallback_filenames = ["TEAM.md"]\n'},
    "excluded": {
        "CLAUDE.md": "{}\n", ".claude/rules/a.md": "{}\n", ".claude/rules/b.md": "{}\n",
        ".claude/settings.json": '{"claudeMdExcludes": ["**/rules/a.md"]}',
    },
    "moved memory": {
        "notes/MEMORY.md": _INDEX, "notes/topic.md": "{}\n",
        ".claude/settings.local.json": '{"autoMemoryDirectory": "ROOT/notes"}',
    },
    "memory moved by shared settings": {
        "CLAUDE.md": "{}\n", "notes/MEMORY.md": "{}\n", ".claude/settings.json": '{"autoMemoryDirectory": "ROOT/notes"}',
    },
    "memory moved to a relative path": {
        "CLAUDE.md": "{}\n", "notes/MEMORY.md": "{}\n", ".claude/settings.local.json": '{"autoMemoryDirectory": "notes"}',
    },
}  # fmt: skip


def lay_out(repo, files):
    """Writes the files, and returns the file and line of each word."""
    places, numbers = {}, count(1000)
    for path, text in files.items():
        text = re.sub(r"\{\}", lambda _: f"canary{next(numbers)}", text).replace("ROOT", repo.root.as_posix())
        repo.write(path, text)
        for number, line in enumerate(text.split("\n")):
            places |= dict.fromkeys(re.findall(r"canary\d+", line), (path, number))
    return places
