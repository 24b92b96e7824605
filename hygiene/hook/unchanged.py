"""Answers a hook from the last look, while nothing has changed. It imports next to nothing."""

import json

from hygiene.cache.answers import Request
from hygiene.hook.sessions import known_to, note_as_known

START, STOPS = "SessionStart", ("Stop", "AfterAgent")
RESUMED = "resume"
"""What went false while such a session was away is not its doing."""


def last_answer(request: Request, event: dict[str, str]) -> str | None:
    """Returns None where the hook must look again, or has something new to say."""
    if not (found := request.answer()):
        return None
    look, session = json.loads(found[0]), event.get("session_id", "")
    known = known_to(look["sessions"], session)
    if event["hook_event_name"] != START:
        return "" if known is not None and known.issuperset(look["proved"]) else None
    if known is None or event.get("source") == RESUMED:
        note_as_known(look["sessions"], session, set(look["keys"]))
    return str(look["start"])
