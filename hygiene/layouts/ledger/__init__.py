"""The ledger layout: `memory/continuity.md`, its threads, session logs and archive."""

from itertools import chain

from hygiene.files.workspace import Workspace
from hygiene.layouts.base import Inputs, Memory
from hygiene.layouts.ledger.facts import BAD_FOOTER, read_facts
from hygiene.layouts.ledger.footers import NAME
from hygiene.layouts.ledger.layout import ARCHIVE, CONTINUITY, INDEX, SESSIONS, THREADS, VISION, Ledger
from hygiene.layouts.ledger.logs import Log, read_log
from hygiene.layouts.ledger.settings import read_decay_policy
from hygiene.model.findings import Code, Finding

DATE_ONLY_SESSION = Code("date-only-session", "The name of a session log has no time of day.")
ODD_LOG_NAME = Code("odd-log-name", "The name of a session log says no time.")

_POLICY = "memory/decay-policy.md"
_NO_MEMORY = ("index.md", "readme.md")


def _paths_in(workspace: Workspace, folder: str) -> list[str]:
    # Planned files are known by their real path, which differs where `memory` is a link.
    paths = workspace.markdown_in(workspace.source.real(folder) or folder)
    names = {path: path.rpartition("/")[2].lower() for path in paths}
    return [path for path, name in names.items() if not name.startswith(".") and name not in _NO_MEMORY]


def _name_problem(log: Log) -> Finding | None:
    if log.started and not log.date_only:
        return None
    code, fault = ODD_LOG_NAME, "says no time, so it counts for nothing"
    if log.started:
        code, fault = DATE_ONLY_SESSION, "has no time of day, so its order is a guess"
    return Finding(code, f"This log's name {fault}. Name it YYYY-MM-DD-HHMMSS.md.", log.path, 1)


def read(inputs: Inputs, memory: Memory) -> None:
    workspace = inputs.workspace
    if inputs.policy.excludes(CONTINUITY) or not workspace.exists(CONTINUITY):
        return
    folders = [_paths_in(workspace, folder) for folder in (THREADS, SESSIONS, ARCHIVE, "memory")]
    # Together, so that git is asked once which of them it ignores.
    continuity, index, policy, *_ = workspace.documents(chain([CONTINUITY, INDEX, _POLICY], *folders))
    threads, sessions, books, others = map(workspace.documents, folders)
    logs = sorted(map(read_log, sessions), key=lambda log: log.name)
    other_facts = (fact.entry for other in others if other is not continuity for fact in read_facts(other))
    memory.by_name[NAME] = ledger = Ledger(
        continuity=continuity,
        policy=read_decay_policy(policy),
        logs=[log for log in logs if log.started],
        odd_logs=[log for log in logs if not log.started],
        past_documents=[*sessions, *books, index],
        index=index,
        keeps_thread_files=workspace.exists(THREADS),
        has_vision=workspace.exists(VISION),
        other_facts={entry.own_id: entry for entry in other_facts},
    )
    for document in (continuity, *threads):
        memory.admit(document)
        for entry, doubt, problem in read_facts(document, thread_file=document is not continuity):
            memory.entries.append(entry)
            memory.problems += [problem] if problem else []
            ledger.doubts |= {entry: doubt} if doubt else {}
    for entry, doubt, problem in chain.from_iterable(map(read_facts, books)):
        memory.archived.append(entry)
        ledger.doubts |= {entry: doubt} if doubt else {}
        ledger.malformed |= {entry} if problem else set()
    ledger.malformed.update(
        entry for problem in memory.problems if problem.code is BAD_FOOTER for entry in problem.entries
    )
    memory.problems += filter(None, map(_name_problem, logs))
