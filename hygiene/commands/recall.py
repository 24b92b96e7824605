"""Search the memory and its archives. Writes nothing."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict, replace

import click

from hygiene.cli.options import Call, common, progress
from hygiene.errors import InputError
from hygiene.layouts.archive import Archived
from hygiene.markdown.search import search
from hygiene.markdown.words import safe_to_show
from hygiene.model.entries import Entry
from hygiene.model.result import Hit
from hygiene.model.serialization import to_json
from hygiene.output.annotations import in_actions
from hygiene.output.recall import render_hits
from hygiene.project import Project


def _hit(entry: Entry) -> Hit:
    dated = entry.date
    date = str(dated.day) if dated and dated.day else entry.fields.get("created")
    place = " > ".join((entry.file, *entry.headings[-1:]))
    text, name, file, place = map(safe_to_show, (entry.text or entry.raw, entry.id, entry.file, place))
    return Hit(text, name, date, file, entry.line, place, entry.private)


def _archived(project: Project, found: Archived) -> Hit:
    entry = found.entry
    has_an_id = entry.id and entry.id[0] != "-"
    restore = f"hygiene restore {shlex.quote(safe_to_show(entry.id))}" if has_an_id else None
    why = ": ".join(filter(None, (found.op, found.reason)))
    return replace(
        _hit(entry),
        file=safe_to_show(project.source.shown(entry.file)),
        place=safe_to_show(found.origin),
        archived=True,
        archived_on=str(found.day) if found.day else None,
        why=safe_to_show(why),
        restore=restore,
    )


def _everything(project: Project) -> Iterator[Hit]:
    memory = project.memory
    for entry in (entry for entry in memory.entries if "digest" not in entry.tags):
        yield replace(_hit(entry), why=safe_to_show(project.history.decided.objection_to(entry)) or None)
    own = [found for layout in memory.layouts for found in layout.own_archive(memory)]
    yield from (_archived(project, found) for found in reversed([*project.archived(), *own]))


def recall(project: Project, query: str, limit: int, *, private: bool = True) -> list[Hit]:
    project.require_memory()
    if not any(map(str.isalnum, query)):
        raise InputError("Give some words to search for.")
    # Of one text, the live copy or else the last archived is shown.
    distinct: dict[tuple[str, str], Hit] = {}
    for hit in (hit for hit in _everything(project) if private or not hit.private):
        distinct.setdefault((hit.text, hit.file if not hit.archived else ""), hit)
    live = {hit.text for hit in distinct.values() if not hit.archived}
    hits = [hit for hit in distinct.values() if not (hit.archived and hit.text in live)]
    texts = [hit.text if hit.id.startswith("e-") else f"{hit.id} {hit.text}" for hit in hits]
    archived = {number for number, hit in enumerate(hits) if hit.archived}
    # An old wording may fit the query better than its correction does, and must not be read first.
    by_id = {hit.id: number for number, hit in enumerate(hits) if not hit.archived}
    found = search(query, texts, archived)
    ranked = (
        n
        for number in found
        for n in (by_id.get(hits[number].id, number) if number in archived else number, number)
    )
    return [hits[number] for number in dict.fromkeys(ranked)][:limit]


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, help="The most hits.")
@common()
def command(call: Call, words: tuple[str, ...], limit: int) -> None:
    with progress() as step:
        step("Searching")
        # Everyone can read a job's log.
        hits = recall(call.project(), " ".join(words), limit, private=not in_actions())
    text = render_hits(hits, " ".join(words), call.root)
    call.show(to_json({"hits": list(map(asdict, hits))}) if call.as_json else text)
