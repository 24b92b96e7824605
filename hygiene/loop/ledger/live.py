"""The memory without the ledger's past, for the commands that run every hour or at every start-up."""

from collections.abc import Iterable
from dataclasses import replace

from hygiene.files.workspace import Workspace
from hygiene.layouts.base import Memory
from hygiene.layouts.ledger.layout import ARCHIVE, CONTINUITY, SESSIONS, Ledger
from hygiene.markdown.document import Document
from hygiene.project import Project


class _WithoutLogs(Workspace):
    """A ledger may have thousands of logs, of which only the names are needed here."""

    def markdown_in(self, folder: str, *, deep: bool = False, ending: str = ".md") -> list[str]:
        if folder != SESSIONS:
            return [] if folder == ARCHIVE else super().markdown_in(folder, deep=deep, ending=ending)
        return [f"{folder}/{name}" for name in self.source.names(folder) if name.lower().endswith(".md")]

    def documents(self, paths: Iterable[str]) -> list[Document]:
        wanted = list(paths)
        logs = [path for path in wanted if path.startswith(SESSIONS + "/")]
        others = super().documents(path for path in wanted if not path.startswith(SESSIONS + "/"))
        return [*others, *map(Document, logs)]


def live_memory(project: Project) -> Memory:
    """Right for sizes and dates. It knows nothing of what the logs say, so no rule may judge it."""
    if not project.workspace.exists(SESSIONS):
        return project.memory
    workspace = _WithoutLogs(**vars(project.workspace))
    return project.read(replace(workspace, originals=dict(workspace.originals)))


def review_is_due(project: Project) -> bool:
    """No trigger fires twice without a new log in between."""
    if not project.workspace.exists(CONTINUITY):
        return False
    # The names alone show that no log has come since.
    logs = [name.removesuffix(".md") for name in project.source.names(SESSIONS) if name[0].isdigit()]
    last = project.history.last_full_pass
    if last and last.ledger_through == max(logs, default=""):
        return False
    memory = live_memory(project)
    if not (ledger := memory.find(Ledger)) or (last and last.ledger_through == ledger.newest_log):
        return False
    sizes = ledger.sizes(memory, project.policy, project.budget)
    too_big = any(size.value > size.limit and size.name.startswith("continuity") for size in sizes)
    return too_big or ledger.sessions_since_review() >= max(1, ledger.policy.review_every)
