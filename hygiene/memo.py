"""A cache for work that several callers share, which lasts as long as the object that it belongs to."""

from collections.abc import Callable, Hashable
from typing import TypeVar

T = TypeVar("T")


class Memo:
    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        results: dict[Hashable, T] = vars(self).setdefault("_results", {})
        if key not in results:
            results[key] = make()
        return results[key]
