"""Chooses the statements that fit, the most doubtful first, and shows them in the order of their files."""

import json
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise

from pydantic import Field

from hygiene.claims.audit import AuditedStatement
from hygiene.claims.codebase import Codebase
from hygiene.engine.survey import Survey, survey
from hygiene.loop.llm import tokens_left
from hygiene.markdown.words import estimate_tokens, excerpt, lines_only_in, listing, plural, safe_to_show
from hygiene.model.result import Coverage
from hygiene.model.serialization import JsonModel
from hygiene.project import Project
from hygiene.reader.facts import Facts
from hygiene.reader.questions import Question, about_proposals
from hygiene.reader.queue import to_read

_MOST_QUESTIONS, _MOST_COMMITS, _MOST_FILES = 5, 12, 12
# For the packet's own first and last lines.
_FRAME_TOKENS = 150
USUAL_TOKENS = 12_000


class Item(JsonModel):
    id: str
    file: str
    line: int
    end_line: int
    headings: list[str]
    lead: str
    text: str
    facts: list[str]
    rank: int = Field(default=0, exclude=True)
    """The lower, the sooner it should be read."""

    def lines(self, previous: "Item | None") -> Iterator[str]:
        """Every line of a note has a mark of ours before it, so none can pose as an id or a fact."""
        if not previous or previous.file != self.file:
            yield f"\n# {self.file}"
        is_new_place = not previous or (previous.file, previous.headings) != (self.file, self.headings)
        is_shown = any(
            item and item.file == self.file and item.text.startswith("#") for item in (self, previous)
        )
        if (
            self.headings
            and is_new_place
            and not (is_shown and (not previous or self.line - previous.end_line < 5))
        ):
            yield f"## {' > '.join(self.headings[-2:])}"
        is_led = previous and not is_new_place and self.lead in (previous.lead, previous.text)
        if self.lead and not is_led:
            yield f" : {self.lead}"
        first, *rest = self.text.split("\n")
        yield from (f"{self.id} {first}", *(f" | {line}" for line in rest), *(f" > {f}" for f in self.facts))


class Packet(JsonModel):
    """Its keys are public. Every text in it has had its secrets masked."""

    statements: list[Item] = []
    remaining: int = 0
    context: list[str] = []
    questions: list[Question] = []
    audit: Coverage | None = None
    tokens: int = 0
    notices: list[str] = []

    def lines(self) -> Iterator[str]:
        yield from (f" > {line}" for line in self.context)
        for previous, item in pairwise([None, *self.statements]):
            yield from item.lines(previous) if item else ()

    def task(self) -> dict[str, object]:
        return {"statements": [item.fields() for item in self.statements], "context": self.context}

    def to_json(self) -> str:
        return json.dumps(self.fields(), ensure_ascii=False)


def _tokens(text: str) -> int:
    return estimate_tokens(len(text.encode("utf-8", "replace")) + 1)


def _item(read: AuditedStatement, facts: Sequence[str]) -> Item:
    statement, entry = read.statement, read.statement.entry
    lost = [f"its proof has gone: {read.fault}"] if read.fault else []
    if read.record and read.state == "wrong":
        changed = lines_only_in(read.record.text, statement.text)
        lost.append(f"the new lines of the correction so far, which a new one replaces: {changed}")
    return Item(
        id=statement.id, file=excerpt(entry.file, 500), line=statement.line, end_line=statement.end_line,
        headings=[excerpt(title, 80) for title in entry.headings], lead=excerpt(statement.lead, 120),
        text=safe_to_show(statement.text), facts=[excerpt(fact, 1500) for fact in (*lost, *facts)],
    )  # fmt: skip


def memory_files(state: Survey) -> str:
    """Names the shared ones, those that load at start-up first."""
    files = {e.file: state.memory.loading_of(e) for e in state.memory.entries if not e.private}
    files = {file: when for file, when in files.items() if state.context.project.is_memory(file)}
    names = sorted(files, key=lambda file: files[file] != "always")
    return excerpt(f"the memory, which is no proof: {listing(names, _MOST_FILES)}", 900)


def _context(code: Codebase, reads: Sequence[AuditedStatement]) -> list[str]:
    """What the project holds, and what has been done since these were last read or written."""
    if not reads or not code.files:
        return []
    top = sorted({path.partition("/")[0] + "/" * ("/" in path) for path in code.files if path[0] != "."})
    edits = [commits[0].committed for r in reads[:1] if (commits := code.commits_of(r.statement.entry.file))]
    since = min((read.record.ts for read in reads if read.record), default=edits[0] if edits else None)
    work = [c for c in code.git.log.commits if not c.changes.keys() <= code.memory_files]
    later = [commit for commit in work if since and commit.committed > since]
    lines = [f"top level: {listing(top, 30).replace(',', '')}"] if any(not r.record for r in reads) else []
    shown = (later or work)[: min(_MOST_COMMITS, 2 + len(reads) // 2)]
    lines += (f"commit {commit.short} {excerpt(commit.subject, 70)}" for commit in shown)
    return [excerpt(line, 600) for line in lines]


def packet_of(
    state: Survey,
    most_tokens: int,
    *,
    as_json: bool = False,
    private: bool = False,
    with_questions: bool = True,
    without: Container[str] = (),
) -> Packet:
    """Private notes go into it only with `private`. `without` has the ids of statements to leave out."""
    code = state.context.project.codebase
    wanted = [read for read in to_read(state, private=private) if read.statement.id not in without]
    packet, room, candidates = Packet(audit=state.context.audit.coverage), most_tokens - _FRAME_TOKENS, []

    def take(tokens: int, share: float = 1) -> bool:
        fits = tokens <= (room - packet.tokens) * share
        packet.tokens += tokens * fits
        return fits

    # Facts cost time, so they are found only for what may fit.
    size = 0
    for read in (read for read in wanted if _tokens(read.statement.text) < room):
        if (size := size + _tokens(read.statement.text)) > room:
            break
        candidates.append(read)
    context = [memory_files(state), *_context(code, candidates)] if candidates else []
    packet.context = [line for line in context if take(_tokens(line) + 1, 0.1)]
    questions = about_proposals(state, private=private)[:_MOST_QUESTIONS] if with_questions else []
    packet.questions = [q for q in questions if take(_tokens(q.model_dump_json()), 0.2)]
    facts, items = Facts(code, [read.statement for read in candidates]), list[Item]()
    doubts = {
        later: [f"may repeat or may disagree with {other.file}:{other.line}: {excerpt(other.text, 160)}"]
        for other, later, _ in state.context.doubts
        if private or not other.private
    }
    for read in candidates:
        item = _item(read, [*doubts.pop(read.statement.entry, ()), *facts.about(read.statement)])
        previous = items[-1] if items else None
        shown = item.model_dump_json() + " " * 24 if as_json else "\n".join(item.lines(previous))
        if not take(_tokens(shown)):
            if items:
                break
            continue
        items.append(item)
    order = {read.statement.id: number for number, read in enumerate(state.context.audit.all)}
    for rank, item in enumerate(items):
        item.rank = rank
    packet.statements = sorted(items, key=lambda item: order[item.id])
    packet.remaining, packet.tokens = len(wanted) - len(items), packet.tokens + _FRAME_TOKENS * bool(items)
    hidden = [read for read in state.context.audit.all if read.statement.entry.private and not private]
    if left_out := sum(read.state in ("unread", "unconfirmed") for read in hidden):
        packet.notices.append(
            f"Left out: {plural(left_out, 'statement')} in files that git does not track. `--private` adds them."
        )
    return packet


def items_to_mend(
    state: Survey, notes: Mapping[str, list[str]], *, private: bool, with_facts: bool
) -> list[Item]:
    """The statements with these ids, each with the notes on what was amiss."""
    reads = [
        r
        for r in state.context.audit.all
        if r.statement.id in notes and (private or not r.statement.entry.private)
    ]
    facts = Facts(state.context.project.codebase, [read.statement for read in reads if with_facts])
    return [_item(read, [*notes[read.statement.id], *facts.about(read.statement)]) for read in reads]


def in_parts(items: Sequence[Item], most_tokens: int, context: Sequence[str] = ()) -> list[Packet]:
    """Packets of about one size, cut between sections where that can be done. The most urgent comes first."""
    sizes = [_tokens("\n".join(item.lines(previous))) for previous, item in pairwise([None, *items]) if item]
    even = sum(sizes) / (sum(sizes) // most_tokens + 1)
    parts: list[Packet] = []
    for item, size in zip(items, sizes, strict=True):
        last = parts[-1].statements[-1] if parts else None
        in_a_section = last and (last.file, last.headings) == (item.file, item.headings)
        if not parts or parts[-1].tokens >= (1.25 * most_tokens if in_a_section else even):
            parts.append(Packet(context=list(context)))
        parts[-1].statements.append(item)
        parts[-1].tokens += size
    return sorted(parts, key=lambda part: min(item.rank for item in part.statements))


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
