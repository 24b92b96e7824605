"""The time of a command, which knows how long the command's answer would stay the same."""

from datetime import datetime
from typing import Any

_DAY = 86_400


class Clock(datetime):
    """Notes the nearest later moment that it is compared with. A limit on an age must be whole days."""

    steady_seconds: float = _DAY

    def _note(self, other: object, *, daily: bool = False) -> None:
        if isinstance(other, datetime) and not isinstance(other, Clock):
            ahead = other.timestamp() - self.timestamp()
            if daily or ahead >= 0:
                Clock.steady_seconds = min(Clock.steady_seconds, ahead % _DAY if daily else ahead)

    def __lt__(self, other: Any) -> bool:
        self._note(other)
        return super().__lt__(other)

    def __gt__(self, other: Any) -> bool:
        self._note(other)
        return super().__gt__(other)

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __sub__(self, other: Any) -> Any:
        self._note(other, daily=True)
        return super().__sub__(other)

    def __rsub__(self, other: datetime) -> Any:
        return -(self - other)

    def date(self) -> Any:
        self._note(datetime(self.year, self.month, self.day, tzinfo=self.tzinfo), daily=True)
        return super().date()
