"""One look at one state of the memory: sizes, findings, proposals and score."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hygiene.engine.gates import gated
from hygiene.engine.score import Score, score
from hygiene.errors import InputError
from hygiene.layouts.base import Memory
from hygiene.markdown.words import excerpt
from hygiene.model.findings import Finding
from hygiene.model.proposals import Proposal
from hygiene.project import Project
from hygiene.rules import LIGHT_RULES, RULES, all_codes
from hygiene.rules.context import Context, Nomination, Options


@dataclass
class Survey:
    context: Context
    findings: list[Finding]
    proposals: list[Proposal]
    silenced: list[Finding]
    """Findings that someone rejected or turned off."""
    nominated: set[tuple[str, str]]

    @property
    def memory(self) -> Memory:
        return self.context.memory

    @cached_property
    def score(self) -> Score:
        context = self.context
        return score(context.project, self.findings, context.audit.coverage, context.options.carried)


def survey(project: Project) -> Survey:
    """Of the project as it is."""
    return survey_of(Context(project, project.workspace, project.memory, Options(), project.history.decided))


def survey_of(context: Context) -> Survey:
    """Runs the rules, which fill the new context."""
    nominated = set[tuple[str, str]]()
    overridden = [override.code for override in context.project.policy.findings]
    require_known_codes(overridden, f"{context.project.locations.policy}: `findings`")
    for rule in LIGHT_RULES if context.options.carried else RULES:
        for item in rule(context):
            if isinstance(item, Nomination):
                nominated.add(item)
            elif isinstance(item, Finding):
                context.note(item)
            elif context.decided.verdict(item.key) != "reject" and (
                not item.settles or context.shows(item.settles)
            ):
                context.proposals.append(item)
    return Survey(context, context.findings, gated(context), context.silenced, nominated)


def require_known_codes(codes: Sequence[str], where: str) -> None:
    known = [str(code) for code in all_codes()] if codes else []
    if unknown := next((code for code in codes if code not in known), None):
        nearest = difflib.get_close_matches(unknown, known, 1, 0)[0]
        raise InputError(f"{where} names `{excerpt(unknown)}`, which is no code. The nearest is `{nearest}`.")
