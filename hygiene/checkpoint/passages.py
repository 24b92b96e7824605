"""Finds the passages that state a priority, a boundary, a risk or a step."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from hygiene.checkpoint.inputs import CheckpointInputs, Role, plain, roles_of
from hygiene.layouts.ledger.layout import SESSIONS
from hygiene.markdown.blocks import BULLET, indent_of
from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import mask
from hygiene.markdown.spans import sentences
from hygiene.model.entries import Entry
from hygiene.rules.native.limits import LOAD_LIMIT

_LONGEST = 4000
# Deep in a long story, "blocked on" or "out of scope" is about the story.
_LEAD = 200
_BOX = regex(r"\[([ xX])\] ")
_LABEL = regex(r"(?:^|(?<=[.;!] ))\W{0,3}(?:([^\W\d][\w '-]{0,30})(?: \([^()]{0,40}\))?(?::(?= |$)|：))")
_TAG = regex(r"[\[(]([\w -]{2,20})[\])]")
_IN_PROSE: tuple[Role, ...] = ("priority", "boundary", "risk", "action", "blocked")
_SETTLED = regex(r"(?i)✅|✔|~~|\W*(?:done|fixed|resolved|closed|none|no (?:\w+ )?blockers?)\b(?! when)")
_SOUGHT: tuple[Role, ...] = ("priority", "boundary", "risk", "action", "question", "blocked")


@dataclass(frozen=True, eq=False)
class Passage:
    entry: Entry
    line: int
    text: str
    stated: bool
    """A heading, label or tick box gives its role. Otherwise only its wording does."""
    parked: bool = False
    aside: bool = False
    """It stands in a topic file or a log, which speaks of one matter and not of the project."""

    @property
    def place(self) -> str:
        return f"{self.entry.file}:{self.line}"

    @classmethod
    def whole(cls, entry: Entry, stated: bool = False) -> "Passage":
        return cls(entry, entry.line, plain(mask(entry.text[:_LONGEST])), stated)


Passages = dict[Role, list[Passage]]


def _opens_with_label(line: str) -> bool:
    label = _LABEL.match(plain(line))
    return bool(label and roles_of(label[1]))


def _pieces(entry: Entry) -> Iterator[tuple[int, int, str]]:
    """Line, depth and text of the entry's lead, and of each sub-bullet, labelled line and table row."""
    lines = mask(entry.text[:_LONGEST]).split("\n")
    if entry.kind == "lines":
        rows = enumerate(lines[2:] if lines[0].lstrip().startswith("|") else (), entry.line + 2)
        yield from ((line, 0, plain(row).strip("| ")) for line, row in rows)
        return
    starts = [0] + [
        n for n, line in enumerate(lines) if n and (BULLET.match(line) or _opens_with_label(line))
    ]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        bullet = BULLET.match(lines[start]) if start else None
        text = plain("\n".join(lines[start:end])[bullet.end() if bullet else 0 :])
        yield entry.line + start, 1 + len(indent_of(lines[start])) if bullet else 0, text


def _heading_roles(entry: Entry) -> frozenset[Role]:
    """The nearest heading that has a role decides. The file's name is the farthest."""
    name = posixpath.basename(entry.file).removesuffix(".md")
    titles = (*entry.topic[-1:], *reversed(entry.headings), name)
    return next(filter(None, map(roles_of, titles)), frozenset())


def _labelled(text: str) -> Iterator[tuple[frozenset[Role], str]]:
    """In "Focus: refunds. Next: ship it" each label covers the words up to the next."""
    labels = [(match, roles) for match in _LABEL.finditer(text) if (roles := roles_of(match[1]))]
    ends = [match.start() for match, _ in labels[1:]] + [len(text)]
    for (match, roles), end in zip(labels, ends, strict=False):
        words = text[match.end() : end].strip()
        yield roles, f"{match[1]} {words}" if words and "blocked" in roles else words


def _worded(text: str, standing_order: bool) -> Iterator[tuple[Role, str]]:
    for role in _IN_PROSE:
        # "Need to run the linter first" is a habit there, not a step that is left.
        is_a_habit = standing_order and role in ("action", "blocked")
        if not is_a_habit and (match := cue(f"{role}-prose").search(text[:_LEAD])):
            own = sentences(text[: match.end()])[-1]
            yield role, text[match.end() - len(own) :]
    if not standing_order and cue("no-op").search(text[:_LEAD]):
        yield "action", text


def _passages_of(
    entry: Entry, standing_order: bool, aside: bool, is_lead: bool
) -> Iterator[tuple[Role, Passage]]:
    above = _heading_roles(entry)
    parents: list[tuple[int, frozenset[Role]]] = []
    for line, depth, text in _pieces(entry):
        box = _BOX.match(text)
        ticked = box[1] != " " if box else entry.ticked if line == entry.line else None
        text = text[box.end() :] if box else text
        parents = [parent for parent in parents if parent[0] < depth]
        roles = parents[-1][1] if parents else above
        labelled = list(_labelled(text))
        if labelled and not labelled[-1][1]:
            parents.append((depth, labelled[-1][0]))
            continue
        if ticked or _SETTLED.match(text) or (ticked is None and "done" in roles and not labelled):
            continue
        inherits = not depth or bool(parents)
        # "Test coverage:" under "Next steps" only introduces the steps below it.
        parents += [(depth, roles)] if inherits and text.endswith(":") else []
        parked = "parked" in roles or bool(cue("parked").search(text[:80]))
        tags = {role for tag in _TAG.findall(text[:40]) for role in roles_of(tag)}
        stated = dict.fromkeys(tags | (roles if inherits else set()), text)
        # A box in an instruction file is a checklist for every change.
        if ticked is False and not standing_order:
            stated["action"] = text
        stated |= {role: words for found, words in labelled for role in found if not _SETTLED.match(words)}
        worded = dict(_worded(text, standing_order)) if is_lead and not depth else {}
        for role, words in (worded | stated).items():
            if role in _SOUGHT and words:
                yield role, Passage(entry, line, words, role in stated, parked, aside)


def find_passages(inputs: CheckpointInputs) -> Passages:
    cut_off = {
        entry for finding in inputs.findings(LOAD_LIMIT) if finding.is_error for entry in finding.entries
    }
    found: Passages = defaultdict(list)
    # What an older log left to do, a later session may have done.
    for entry in (*inputs.live, *(inputs.logs[0] if inputs.logs else ())):
        if not entry.ticked and entry not in cut_off and entry.fields.get("key") != "evidence":
            topic = inputs.topic_of(entry)
            aside = bool(topic) or entry.layout == "log" or entry.kind == "link"
            is_lead = not topic or entry in topic.entries[:2]
            for role, passage in _passages_of(entry, inputs.is_instruction(entry), aside, is_lead):
                # A session log's blockers and warnings are those of its own work, and mostly met in it.
                if role in ("priority", "action") or not entry.file.startswith(SESSIONS + "/"):
                    found[role].append(passage)
    return found
