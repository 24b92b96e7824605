import json
import shlex
import sys
from pathlib import Path

from tests.claims.helpers import change, in_layout
from tests.helpers.support import NOW

POLICY = "memory-hygiene.yaml"
FALSE, TRUE, RULE = "Refunds are tried five times.", "Prices are in euros.", "Keep functions short."
PAY = "def refund():\n    for attempt in range(3):\n        send()\n\nCURRENCY = 'EUR'\n"
THREE, EUROS = {"path": "pay.py", "quote": "in range(3)"}, {"path": "pay.py", "quote": "CURRENCY = 'EUR'"}
LAYOUTS = ["CLAUDE.md", "tiers", "ledger", ".serena/memories/pay.md"]


def start(repo, layout="CLAUDE.md", notes=(FALSE, TRUE, RULE)):
    file = in_layout(repo, layout, notes)
    change(repo, {"pay.py": PAY, POLICY: "report_only_days: 0\nphase: 3\n"}, when="2026-12-02T09:00:00Z")
    return file


def packet(repo, *flags, now=NOW):
    return repo.json("audit", *flags, now=now)


def id_of(repo, words):
    (found,) = [item["id"] for item in packet(repo, "--private")["statements"] if words in item["text"]]
    return found


def submit(repo, *rows, by="reader", code=0):
    text = "\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows)
    return repo.hygiene("audit", "--submit", "-", "--by", by, "--json", stdin=text, code=code).json


def correction(repo, text="Refunds are tried three times.", proof=THREE):
    return {"id": id_of(repo, "five times"), "verdict": "wrong", "text": text, "proof": [proof]}


def holds(repo):
    return {"id": id_of(repo, "euros"), "verdict": "holds", "proof": [EUROS]}


RULES, APPROVE = {"*": {"verdict": "rule"}}, {"*": {"verdict": "approve", "reason": "The code says so."}}
MENDED = "Refunds are tried three times."
READS = {
    "five times": {"verdict": "wrong", "text": MENDED, "proof": [THREE]},
    "euros": {"verdict": "holds", "proof": [EUROS]},
} | RULES


class Agent:
    """Sets up the scripted agent, and reads its log."""

    def __init__(self, folder, monkeypatch):
        self.rules = folder / "agent.json"
        script = Path(__file__).with_name("scripted.py")
        monkeypatch.setenv(
            "HYGIENE_AGENT_COMMAND", shlex.join([sys.executable, "-S", str(script), str(self.rules)])
        )
        self.answers()

    def answers(self, *reader, verifier=(APPROVE,)):
        self.rules.write_text(json.dumps({"reader": reader or [READS], "verifier": verifier}))
        self.rules.with_suffix(".log").write_text("")

    @property
    def tasks(self):
        return [json.loads(line) for line in self.rules.with_suffix(".log").read_text().split("\n")[:-1]]

    @property
    def roles(self):
        return [task["role"] for task in self.tasks]
