"""Regular expressions that are compiled at first use. Compiling all at import took a fifth of a light pass.

Write `(?>(?:ab)*)`, never `(?:ab)*+`: Python before 3.11.5 matches a possessive group wrongly.
"""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        # Kept on the instance, so that later calls go straight to the compiled pattern.
        value = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return value


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods; the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Lazy(source, flags))
