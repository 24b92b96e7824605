"""Who gets a piece of memory, and when."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hygiene.config.agents import When


class Reach(NamedTuple):
    agent: str
    when: When
    where: str = ""
    """The folder for which it is loaded. A file that is loaded by a pattern has its own path here."""
    condition: str = ""
    private: bool = False
    """It holds on this machine only."""
    file: str = ""

    def covers(self, other: "Reach") -> bool:
        """True if the agent has this one whenever it gets the other."""
        if self.agent != other.agent or (self.private and not other.private):
            return False
        if self.when == "on demand":
            return other.when == "on demand" and self.file == other.file
        inside = not self.where or f"{other.where}/".startswith(f"{self.where}/")
        return inside and self.condition in ("", other.condition)

    def meets(self, other: "Reach") -> bool:
        """Nested files are loaded with those above them, and not with those beside them."""
        short, long = sorted((self.where, other.where), key=len)
        return self.agent == other.agent and (not short or f"{long}/".startswith(f"{short}/"))


def covers(kept: Sequence[Reach], lost: Iterable[Reach]) -> bool:
    return all(any(mine.covers(theirs) for mine in kept) for theirs in lost)
