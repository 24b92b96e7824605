"""Which statements wait for a reader, and which of them are likeliest to be false."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from hygiene.claims.audit import AuditedStatement
from hygiene.claims.named import named_in, state_of, tokens_in
from hygiene.claims.statements import Statement
from hygiene.config.agents import INSTRUCTION_LAYOUTS
from hygiene.engine.survey import Survey
from hygiene.markdown.words import digest
from hygiene.rules.audited import FOUND_FALSE, has_outgrown, is_declined

# Why a statement waits, the most urgent first.
_LOST_PROOF, _SUSPECT, _AT_START_UP, _ON_DEMAND, _CODE_CHANGED, _DUE = range(6)


def _general_files(state: Survey, unread: Sequence[AuditedStatement]) -> set[str]:
    """Instructions that are loaded on demand and name nothing of this project, such as a skill on writing well."""
    code, memory = state.context.project.codebase, state.memory
    entries = (read.statement.entry for read in unread if read.statement.entry.layout in INSTRUCTION_LAYOUTS)
    texts = {e.file: memory.documents[e.file].text for e in entries if memory.loading_of(e) == "on demand"}
    return {
        file
        for file, text in texts.items()
        if not any(named_in(code, text)) and not any(map(code.gone.ending, tokens_in(text)))
    }


def copies_of(state: Survey) -> dict[Statement, list[Statement]]:
    """Teams keep one file under several agents' names. Its first copy answers for the others, so they stay alike."""
    groups: dict[Hashable, list[Statement]] = defaultdict(list)
    for statement, *_ in state.context.audit.all:
        entry = statement.entry
        folders = frozenset(reach.where for reach in state.memory.reaches(entry))
        groups[state.memory.documents[entry.file].text, statement.line, entry.private, folders].append(
            statement
        )
    return {first: others for first, *others in groups.values() if others}


def findings_on(state: Survey, statement: Statement) -> set[str]:
    """Returns a hash of each of its literals that a checker has found false, and cannot repair."""

    def by_line() -> dict[tuple[str, int], list[str]]:
        found, repaired = defaultdict(list), {place for p in state.proposals for place in p.repaired}
        for finding in (finding for finding in state.findings if finding.code != FOUND_FALSE):
            for place in (place for place in finding.exact if place[:3] not in repaired):
                found[place.file, place.line].append(digest(place.text)[:8])
        return found

    found = state.context.once(findings_on, by_line)
    return {name for place in statement.places for name in found.get(place, ())}


def _densities(statements: Iterable[Statement]) -> dict[Hashable, float]:
    """Returns the paths and names to a character, by section. What names nothing is mostly a rule."""
    names, sizes = Counter[Hashable](), Counter[Hashable]()
    for statement in statements:
        names[statement.section] += len(tokens_in(statement.text))
        sizes[statement.section] += len(statement.text)
    return {section: names[section] / size for section, size in sizes.items()}


def _echoes(reads: Sequence[AuditedStatement]) -> Iterator[Statement]:
    """Returns the unread statements that have a path or a name which a reader has corrected elsewhere."""
    dead = set[str]()
    for read in reads:
        if read.is_false and read.record:
            dead.update(proof.absent for proof in read.record.proof)
            dead |= {*tokens_in(read.statement.text)} - {*tokens_in(read.record.text or read.statement.text)}
    unread = (read.statement for read in reads if dead and not read.record)
    return (statement for statement in unread if not dead.isdisjoint(tokens_in(statement.text)))


def to_read(state: Survey, *, private: bool) -> list[AuditedStatement]:
    """For each reason, suspects come first, then their sections, since rot clusters, and then the densest ones."""
    context, loading_of = state.context, state.memory.loading_of
    allowed = [read for read in context.audit.all if private or not read.statement.entry.private]
    unread = [read for read in allowed if not read.record]
    suspects = {s for s, *_ in allowed if findings_on(state, s) or context.is_doubted(s)}
    suspects.update(_echoes(allowed))
    mended = {(file, line) for proposal in state.proposals for file, line, _ in proposal.repaired}
    rotten = {s.section for s, *_ in allowed if s in suspects or not mended.isdisjoint(s.places)}
    general = _general_files(state, unread) - {file for file, _ in rotten}
    densities = _densities(read.statement for read in unread)

    def need(read: AuditedStatement) -> int | None:
        statement, record = read.statement, read.record
        if read.state == "unconfirmed":
            return _LOST_PROOF
        if record and has_outgrown(context, statement, record) and not is_declined(context, record.proposal):
            return _LOST_PROOF
        if not record and statement.entry.file in general:
            return None
        if statement in suspects and not read.is_false:
            # A proof covers one part of a statement, and the code may have made another false since.
            if not record or not findings_on(state, statement).issubset(record.findings):
                return _ON_DEMAND if loading_of(statement.entry) == "on demand" else _SUSPECT
        if not record:
            return _AT_START_UP if loading_of(statement.entry) == "always" else _ON_DEMAND
        if record.names and record.seen != state_of(context.project.codebase, record.names):
            return _CODE_CHANGED
        return _DUE if context.audit.is_due(read) else None

    def rank(read: AuditedStatement) -> tuple[float, ...]:
        if needs[read.statement] == _DUE and read.record:
            return _DUE, read.record.ts.timestamp()
        section, is_suspect = read.statement.section, read.statement in suspects
        return needs[read.statement], not is_suspect, section not in rotten, -densities.get(section, 0)

    needs = {read.statement: found for read in allowed if (found := need(read)) is not None}
    copies = copies_of(state)
    wanted = needs.keys() - {copy for statement in needs for copy in copies.get(statement, ())}
    return sorted((read for read in allowed if read.statement in wanted), key=rank)
