"""The line that says which installed client could read what the rules cannot."""

import shutil

from hygiene.markdown.words import plural
from hygiene.model.result import Coverage
from hygiene.output.terminal import with_root

# The facts, the answers and the verifier take about twice as much as the statements.
_TOKENS_A_TOKEN = 3


def agent_offer(audit: Coverage | None, root: str) -> list[str]:
    """No client is started."""
    name = next(filter(shutil.which, ("claude", "codex")), "")
    if not name or not audit or not audit.unread:
        return []
    tokens = round(1000 + _TOKENS_A_TOKEN * audit.unread_tokens, -3)
    command = with_root(f"hygiene fix --agent {name}", root)
    return [
        f"{name} could read the {plural(audit.unread, 'unread statement')}, for about {tokens:,} tokens: {command}"
    ]
