"""One round of edits, turned into new documents and proved. Nothing is written here."""

from collections.abc import Sequence
from dataclasses import dataclass

from hygiene.engine.proof import prove, reread
from hygiene.engine.splice import patch_for, spliced
from hygiene.engine.splicer import Splicer
from hygiene.files.workspace import Workspace
from hygiene.layouts.base import Memory
from hygiene.model.edits import Edit
from hygiene.model.proposals import Proposal
from hygiene.model.records import Patch
from hygiene.rules.context import Context

Planned = tuple[Proposal, Sequence[Edit]]


@dataclass(frozen=True)
class Round:
    workspace: Workspace
    memory: Memory
    patches: list[tuple[Patch, bool]]
    """Each with whether it is private."""


def plan_round(context: Context, steps: Sequence[Planned], number: int = 0) -> Round:
    splicer = Splicer(context.project, context.workspace, context.memory)
    for proposal, edits in steps:
        splicer.add(proposal, edits)
    documents, patches = [], []
    for path, splices in splicer.by_file().items():
        old = context.workspace.document(path)
        new, starts = spliced(old, splices)
        documents.append(reread(new))
        # The shared archive holds only shared text, even where some rule makes git ignore it.
        hidden = old.private and not path.startswith(context.project.locations.archive(False) + "/")
        for private in (False, True):
            placed = [
                (s, at) for s, at in zip(splices, starts, strict=True) if (s.private or hidden) == private
            ]
            if placed:
                patches.append((patch_for(number, old, new, placed, context.memory.entries), private))
    workspace = context.workspace.with_documents(documents)
    memory = context.project.read(workspace)
    prove((context.workspace, context.memory), (documents, memory), steps)
    return Round(workspace, memory, patches)
