"""Damages a project that holds every layout, and runs the real commands on it."""

import random

from tests.helpers.scenarios import ledger
from tests.helpers.support import CHECKOUT, TOKEN

NATIVE = {
    "CLAUDE.md": "# Rules\n\n- Run `npm run test` first. See @docs/money.md and `docs/refunds.md`.\n- Freeze until 2026-01-01.\n",
    ".claude/memory/MEMORY.md": "# Index\n\n- [Money](money.md) — in cents\n- [Gone](gone.md) — and [[money]]\n",
    ".claude/memory/money.md": "---\nname: money\ndescription: Cents\ntype: project\n---\n\nMoney is in cents.\n",
    "memories/MEMORY.md": "Likes tea\n§\nLikes tea\n§\nWorks in Berlin",
    "memory-bank/progress.md": "# Progress\n\n[2025-05-17 16:33:00] - Shipped it\n\n## 2/27/2025 - Start\n\n- Began\n",
    ".alphaX/project-context.md": "```yaml\nboundary: checkout\ncurrent:\n  focus: refunds\nopen_items: [ship]\n```\n",
}
SHARDS = [
    *(
        "\n",
        "\n\n",
        "\r\n",
        "\t",
        "  ",
        "- ",
        "- [x] ",
        "1. ",
        "# ",
        "## Scratch\n",
        "## Durable\n",
        "---\n",
        "```",
        "`",
    ),
    *(
        "<!--",
        "-->",
        "|",
        ":",
        "[",
        "]",
        "(",
        ")",
        "](",
        "[[",
        "{",
        "\\",
        "*",
        "@",
        "§",
        "\x1b[31m",
        "\u2028",
        "\x0c",
    ),
    *(
        "id: ",
        "evidence: ",
        "(also seen: ",
        "[ttl: 999999w]",
        "uses: ",
        "supersedes: ",
        "../",
        "/",
        "~",
        "%s",
        "-1",
    ),
    *(
        "9999-12-31",
        "0000-00-00",
        "2026-12-01T99:99+99",
        "9" * 30,
        "9" * 5000,
        "٣",
        "²",
        "İ",
        "ß",
        "😀",
        "漢",
        TOKEN,
    ),
]
COMMANDS = [
    ["run", "--apply"],
    ["status"],
    ["proposals"],
    ["checkpoint"],
    ["report"],
    ["write", "A note"],
    ["undo"],
]


def every_layout(root):
    repo, _ = ledger(root)
    repo.copy_in(CHECKOUT / "tests/data/rotten").hygiene("init")
    for path, text in NATIVE.items():
        repo.write(path, text)
    repo.commit()
    repo.hygiene("run", "--light", "--apply")
    return repo


def _damaged(text, chance):
    for _ in range(chance.randint(1, 8)):
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 1, 4, 40])
        copied = text[(origin := chance.randint(0, len(text))) : origin + 120]
        text = text[:start] + chance.choice([*SHARDS, *[""] * 5, *[copied] * 5]) + text[end:]
    return text


def survives(repo, seed):
    """Any exception is a crash. A refusal must come with its message."""
    chance = random.Random(seed)
    paths = sorted(
        path for path in repo.files() if "SKILL" not in path and not path.startswith(".hygiene/local")
    )
    for path in chance.sample(paths, 4):
        repo.write(path, _damaged(repo.read(path), chance))
    for command in COMMANDS:
        done = repo.hygiene(*command, code=None)
        assert done.code in (0, 1) or done.err.startswith("hygiene: "), (seed, command)
