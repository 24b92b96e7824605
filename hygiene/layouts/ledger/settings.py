"""`memory/decay-policy.md`. Its windows count session logs, not days."""

import re

from pydantic import BaseModel, ConfigDict

from hygiene.config.budget import read_number, settings
from hygiene.errors import InputError
from hygiene.markdown.document import Document


class DecayPolicy(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    working_window: int = 3
    """Logs for which a new fact with one use is `working`."""
    active_window: int = 8
    """Logs without a use after which a fact is an `archive-candidate`."""
    archive_window: int = 20
    """Logs without a use after which it is archived."""
    review_every: int = 10
    """Logs between reviews. The two caps below also start one."""
    continuity_max_facts: int = 30
    continuity_max_lines: int = 600
    closed_narrative_max_lines: int = 150
    """Past it, `condense` proposes stubs for closed threads."""
    verify_invariants_every: int = 40
    thread_stale_window: int = 40
    enabled: bool = False
    """Whether `make-core` is proposed, for a fact that meets the two settings below."""
    core_min_uses: int = 12
    core_min_reviews: int = 5


_KEYS = list(DecayPolicy.model_fields)


def _key_meant(word: str) -> str | None:
    if "_" not in word:
        return None
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, _KEYS, 1, 0.92)), None)


def read_decay_policy(document: Document) -> DecayPolicy:
    values: dict[str, int | bool] = {}
    for line, label, text in settings(document):
        if ":" in label:  # A `|` in the remark made the line look like a table's row.
            label, _, text = label.partition(":")
        key, text = re.sub(r"[ -]", "_", label.strip().lower()), text.strip()
        if key == "enabled":
            values.setdefault(key, text.lower().startswith(("true", "yes", "on")))
        elif key in _KEYS:
            if not (number := read_number(text)):
                raise InputError(
                    f"{document.path}:{line}: `{key}` needs a whole number, such as `- {key}: 20`."
                )
            values.setdefault(key, number[0])
        # Were a mistyped window ignored, facts would fade by the default one.
        elif read_number(text) and (meant := _key_meant(key)):
            raise InputError(f"{document.path}:{line}: `{key}` is no setting. Did you mean `{meant}`?")
    return DecayPolicy.model_construct(None, **values)
