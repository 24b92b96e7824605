"""Topic files that nothing leads to."""

import posixpath
import re
from collections.abc import Collection, Sequence

from hygiene.globs import matching
from hygiene.layouts.facts import as_text
from hygiene.layouts.native.files import NativeFile
from hygiene.layouts.native.layout import Native
from hygiene.layouts.native.loads import weight_of
from hygiene.markdown.cues import cue
from hygiene.markdown.links import WIKILINK, file_links, is_index_line, link_target, loose_name
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import code_spans
from hygiene.markdown.words import excerpt
from hygiene.model.edits import Insert, Spot
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.operations import Op
from hygiene.model.proposals import Proposal
from hygiene.rules.context import Context, Output
from hygiene.rules.native.limits import NEAR

ORPHAN = Code("orphan", "No link leads to a topic file.", Cost("rot", 1, 4, "approve `reindex`"))

_MENTION = regex(r"(?<![\w./-])[\w./-]{1,200}(?:\.md|/(?![\w.-]))")
_COMPOUND = regex(r"(?<![\w*-])\w{1,80}(?:[-_][\w*]{1,80}){1,20}")
# Left out of the index on purpose.
_NO_TOPIC = regex(
    r"(?i)(?:^|/)(?:_?archived?/|(?:readme|_?template|claude|agents)\.md$|\d{4}-\d\d-\d\d\.md$)"
)


def _mentioned(file: NativeFile) -> list[str]:
    """An agent follows "see debugging.md" or "one file each in people/" as readily as a link."""
    text, folder = file.document.text, posixpath.dirname(file.path)
    names = _MENTION.findall(" ".join([word for word in text.split() if ".md" in word or "/" in word]))
    paths = (posixpath.normpath(posixpath.join(base, name)) for name in names for base in (folder, ""))
    return [*(link.path_from(file.path) for link in file_links(text)), *paths]


def _named_without_a_link(index: NativeFile, paths: Collection[str]) -> list[str]:
    """An index retires topics so: "closed: `oven-rewire` and `sprint-*`". A plain word counts only as code."""
    text = index.document.text
    names = {span.strip("`") for span in code_spans(text)} | set(_COMPOUND.findall(text))
    names = {posixpath.basename(name).removesuffix(".md") for name in names}
    starts = sorted(name for name in names if re.fullmatch(r"[\w.-]{3,}\*[\w.-]*|\*[\w.-]{3,}", name))[:200]
    stems = {path: posixpath.basename(path).removesuffix(".md") for path in paths}
    names.update(matching(stems.values(), starts))
    return [path for path, stem in stems.items() if stem in names]


def unreached(native: Native, index: NativeFile, topics: Sequence[NativeFile]) -> list[NativeFile]:
    home = posixpath.dirname(index.path)
    left = {topic.path: topic for topic in topics}
    by_name = {loose_name(name): t.path for t in topics for name in (t.front_matter.get("name", ""), t.path)}
    by_folder: dict[str, list[str]] = {}
    for path in left:
        by_folder.setdefault(posixpath.dirname(path), []).append(path)
    by_folder.pop(home, None)
    waiting = [*(file for file in native.files.values() if file.files.layout == "claude-instructions"), index]
    while waiting and left:
        file = waiting.pop()
        paths = _mentioned(file) + [
            by_name.get(loose_name(name.strip()), "") for name in WIKILINK.findall(file.document.text)
        ]
        paths += _named_without_a_link(file, left) if file.is_index else []
        paths += [inside for path in paths for inside in by_folder.pop(path, ())]
        waiting += filter(None, (left.pop(path, None) for path in paths))

    def is_retired(topic: NativeFile) -> bool:
        fields = (topic.front_matter.get(key, "") for key in ("status", "description"))
        return any(map(cue("retired-status").match, fields))

    return [t for t in left.values() if not _NO_TOPIC.search(t.path.removeprefix(home)) and not is_retired(t)]


def orphan_finding(topic: NativeFile, fits: bool) -> Finding:
    message = "No link leads here from the index, so the agent will not find it."
    message += "" if fits else " The index is too full for it."
    return Finding.on([topic.as_entry()], ORPHAN, message)


def _index_line(index: NativeFile, topic: NativeFile) -> str:
    title = topic.front_matter.get("name") or posixpath.basename(topic.path).removesuffix(".md")
    hook = topic.front_matter.get("description", "").strip(">|-")
    plain = [re.sub(r"[\[\]]", "", as_text(excerpt(text, 120))) for text in (title, hook)]
    return f"- [{plain[0]}]({link_target(topic.path, index.path)})" + (f" — {plain[1]}" if hook else "")


def _place(index: NativeFile) -> int:
    """After the last line that points to a live topic."""
    bullets = [e for e in index.entries if e.kind == "link" and is_index_line(e.raw) and not e.generated]
    live = [entry for entry in bullets if not cue("finished-title").search(" ".join(entry.topic[-1:]))]
    return max((entry.end for entry in live), default=len(index.document.lines))


def add_to_index(index: NativeFile, topic: NativeFile, finding: Finding) -> Proposal:
    edits = [Insert(_index_line(index, topic), Spot(index.path, _place(index)))]
    return Proposal(Op.REINDEX, finding.entries, f"add {topic.path} to its index", edits, settles=finding)


def orphans(context: Context) -> Output:
    native = context.memory.find(Native) or Native()
    # A topic that a dead link was meant for is the same fault, not a second one.
    meant = {proposal.target for proposal in context.proposals if proposal.is_repair}
    for index, topics in native.memory_folders().values():
        if not index:
            continue
        loads = [load for load in native.loads if load.file is index]
        room = [NEAR * load.amount - load.total for load in loads]
        is_generated = len(index.document.structure.generated) == len(index.document.lines) > 0
        for topic in (t for t in unreached(native, index, topics) if t.path not in meant):
            line = _index_line(index, topic) + "\n"
            left = [free - weight_of(line, load.limit.unit) for free, load in zip(room, loads, strict=True)]
            fits = all(free > 0 for free in left)
            # A full index leads on to what was spilled from it, where there is always room.
            spilled = (other for other in reversed(topics) if other.is_index and other is not topic)
            home = index if fits else next(spilled, None)
            yield (finding := orphan_finding(topic, home is not None))
            if home and not is_generated and (home.document.private or not topic.document.private):
                room = left if fits else room
                yield add_to_index(home, topic, finding)
