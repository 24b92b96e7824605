"""Dated logs that have had their days."""

from collections.abc import Iterator
from datetime import timedelta

from hygiene.config.agents import OPENCLAW_DIGESTS
from hygiene.layouts.native.layout import Native
from hygiene.markdown.dates import quarter
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import listing, plural
from hygiene.model.edits import Edit, Insert, Spot
from hygiene.model.entries import Entry
from hygiene.model.findings import Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Answer, Proposal
from hygiene.rules.context import Context, Output
from hygiene.rules.episodic import STALE_EPISODIC, compaction
from hygiene.rules.tiered.digests import given_words

# A memory bank has no other record of recent work, so its dated entries get longer than a daily log.
_LEAST_DAYS = {"memory-bank": 30, "openclaw": 2}
_LOG_NAME = regex(r"\d{4}-\d\d-\d\d[\w-]{0,100}\.md")


def _digests(context: Context, group: list[Entry], words: str) -> Iterator[Insert]:
    """Lines that tell the agent where the text went: one a week for logs, one a file for a memory bank."""
    project, private = context.project, group[0].private
    folder = project.archive_shown(private)
    lines: dict[tuple[str, str], int | None] = {}
    for entry in group:
        dated = entry.date
        if entry.fills_file and dated and dated.day:
            monday = dated.day - timedelta(days=dated.day.weekday())
            text = f"- [digest] Logs of the week of {monday} are in {folder}/{quarter(project.today)}.md"
            lines.setdefault((OPENCLAW_DIGESTS, text), None)
        else:
            lines.setdefault(
                (entry.file, f"<!-- Older entries are listed in {folder}/INDEX.md -->"), entry.start
            )
    for number, ((path, text), line) in enumerate(lines.items(), 1):
        if words and number == len(lines):
            text = text.replace(" -->", f": {words} -->") if text.endswith("-->") else f"{text}: {words}"
        document = context.workspace.document(path)
        if text not in document.bare and (document.private or not private):
            lead = () if document.lines else ("# Archived logs\n",)
            yield Insert(text, Spot(path, len(document.lines) if line is None else line, lead))


def _compact(context: Context, group: list[Entry], what: str) -> Proposal:
    moves = compaction(context, group).edits

    def edits(answer: Answer) -> list[Edit]:
        return [*moves(answer), *_digests(context, group, given_words(answer.text))]

    # The agent's own tools look these files up by date, so no policy moves them unasked.
    return Proposal(Op.COMPACT, group, what, edits, gate="review" if group[0].fills_file else "auto")


def old_logs(context: Context, native: Native) -> Output:
    project, taken = context.project, context.being_taken(but=Op.MERGE)
    # Moving a log that a live note points to would leave that note pointing at nothing.
    own = (file for file in native.files.values() if file.files.layout == "openclaw")
    live = (file for file in own if file.files.syntax != "log")
    cited = {f"memory/{name}" for file in live for name in _LOG_NAME.findall(file.document.text)}
    for layout, least in _LEAST_DAYS.items():
        days = max(least, project.budget.max_episodic_days)
        old = [
            entry
            for entry in context.memory.tier("episodic", layout)
            if not (entry.kept or entry in taken or entry.file in cited)
            if (written := context.written_at(entry))
            and project.now > written + (entry.ttl or timedelta(days=days))
        ]
        for group in context.groups(Op.COMPACT, old):
            files = listing(list(dict.fromkeys(entry.file for entry in group)), 2)
            nouns = ("dated log", "dated logs") if group[0].fills_file else ("dated entry", "dated entries")
            what = f"{plural(len(group), *nouns)} older than {days} days: {files}"
            yield Finding.on(group, STALE_EPISODIC, f"{what}.")
            yield _compact(context, group, what)
