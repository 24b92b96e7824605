"""`hygiene audit`: a reader judges what rules cannot, and nothing is accepted from it without proof."""

from hygiene.commands.model import tokens_left
from hygiene.engine.survey import survey
from hygiene.insight.audit.packet import Packet, packet_of
from hygiene.project import Project
from hygiene.text.words import safe_to_show

USUAL_TOKENS = 12_000


def packet(project: Project, tokens: int | None, *, as_json: bool = False, private: bool = False) -> Packet:
    """With no size given, it keeps within the budget's caps."""
    project.require_memory()
    left = tokens_left(project)
    made = packet_of(survey(project), tokens or min(USUAL_TOKENS, left), as_json=as_json, private=private)
    made.notices += [safe_to_show(line) for line in project.unchecked]
    if not tokens and left < USUAL_TOKENS and made.remaining:
        made.notices.append(
            f"The token caps of the budget leave {left:,} tokens. The rest waits for a later pass."
        )
    return made
