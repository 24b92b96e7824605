"""The days in order: the pass that is due, on Mondays the review, then the agent's work."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from hygiene.model.proposals import NO_ROOM, NOTHING
from tests.helpers.simulation import audit, reviewer
from tests.helpers.simulation.agent import Agent
from tests.helpers.support import Repo

FIRST_MONDAY = datetime(2027, 1, 4, tzinfo=UTC)


@dataclass
class Week:
    decisions: list[str] = field(default_factory=list)
    """The operation of each proposal that was decided, with the answer."""
    over_budget: list[str] = field(default_factory=list)
    blocked: set[str] = field(default_factory=set)
    """Promotions that were listed, and that `--review` puts no question about."""
    facts: int = 0
    false_facts: int = 0
    notes: int = 0


class Simulation:
    def __init__(self, folder: Path, seed: int, policy: str = "safe") -> None:
        self.repo = Repo.create(folder)
        self.repo.write("README.md", "# A shop\n")
        self.agent = Agent(self.repo, seed)
        eve = FIRST_MONDAY - timedelta(hours=12)
        self.repo.hygiene("init", "--policy", policy, "--tool", "claude", now=eve)
        self.agent.work(eve)
        self.weeks: list[Week] = []
        self.tokens: list[tuple[int, int]] = []
        """Each morning: with the loop, and all that was written."""
        self.token_cap = self.merged = self.failed_runs = 0
        self.wrong_merges: list[str] = []

    def run(self, days: int, before_full_pass: Callable[[datetime], None] = lambda _: None) -> None:
        for day in range(days):
            midnight = FIRST_MONDAY + timedelta(days=day)
            if is_monday := day % 7 == 0:
                before_full_pass(midnight + timedelta(hours=5))
            result = self._command("run", "--due", now=midnight + timedelta(hours=5), code=None)
            assert result["mode"] == ("full" if is_monday else "light"), result
            self.failed_runs += any(finding["code"] == "score-drop" for finding in result["findings"])
            if is_monday:
                result = self._review(result, midnight + timedelta(hours=8))
            total = next(line for line in result["budget"] if line["name"] == "max_tokens_total")
            self.tokens.append((total["after"], self.agent.bytes_written // 4))
            self.token_cap = total["limit"]
            self.agent.work(midnight + timedelta(hours=10))

    def _command(self, *arguments: str, now: datetime, code: int | None = 0) -> dict:
        archived = len(self.repo.archive())
        result = self.repo.json(*arguments, now=now, code=code)
        merged, wrong = audit.merges(self.agent, self.repo.archive()[archived:])
        self.merged += merged
        self.wrong_merges += wrong
        return result

    def _review(self, state: dict, now: datetime) -> dict:
        """Goes on until nothing is asked, so what one decision brings up counts in the same week."""
        self.weeks.append(week := Week())
        while asked := reviewer.questions(state) or reviewer.questions(state := self.repo.check(now)):
            now += timedelta(minutes=1)
            detail = self.repo.json("proposals", asked[0]["id"], now=now)
            command, *flags = reviewer.answer(self.agent, detail)
            state = self._command(command, detail["id"], *flags, "--by", reviewer.NAME, now=now)
            why = flags[-1] if "--reason" in flags else "".join(flags[:1]) if command == "reject" else ""
            week.decisions.append(f"{detail['op']}: {command} {why}".strip())
        week.blocked = {p["id"] for p in state["proposals"] if p["waits_for"] in (NO_ROOM, NOTHING)}
        week.over_budget = [line["name"] for line in state["budget"] if line["after"] > line["limit"]]
        facts = audit.facts(self.repo.read())
        week.facts, week.false_facts = len(facts), sum(not self.agent.holds(text) for text in facts)
        week.notes = len(audit.statements(self.repo.read())) - len(facts)
        return state
