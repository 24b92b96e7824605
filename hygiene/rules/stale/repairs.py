"""Where there is one right answer: new words for the stale ones, or no row for what is gone."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from urllib.parse import unquote

from hygiene.claims.claim import Verdict
from hygiene.claims.mentions import Mention
from hygiene.claims.trees import without_rows
from hygiene.markdown.blocks import BULLET, indent_of
from hygiene.markdown.links import file_links, is_index_line
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt, listing, plural
from hygiene.model.edits import Archive, Edit, Move, Replace
from hygiene.model.entries import Entry
from hygiene.model.operations import Gate, Op, Trait
from hygiene.model.proposals import Answer, Proposal
from hygiene.rules.context import Context
from hygiene.rules.stale.fit import POINTERS, Stale, without_unfit_repairs

# What may stand around the name in a row that says nothing else.
_BARE_ROW = regex(r"\s*+[-*+] [*`]{0,3}(?:\[[^\[\]]*+\]\()?<>[)*`]{0,4}\s*+")
# The spaces that keep a column in line.
_GAP, _CELL_PADDING = regex(r"( {2,}+)(?=\S)"), regex(r"[^|\n]{0,400}?(?<! )( {2,}+)(?=\|)")


def _rows_about(mention: Mention, stale: Sequence[Stale]) -> set[int]:
    """Returns the lines of its entry that hold nothing but what is gone. A remark may still be true of something."""
    claim, line, text = mention.claim, mention.line, mention.line_text
    lines = [*mention.entry.raw.split("\n"), ""]
    if mention.rows:
        void = {m.claim.name: m.line for m, verdict in stale if verdict.is_void and m.rows is mention.rows}
        inside = [row for row in mention.rows if f"{row.path}/".startswith(claim.name + "/")]
        # The rows of a folder that is gone leave with it, or stay with it.
        above = (m.claim.name for m, _ in stale if m.rows is mention.rows)
        is_part_of_more = any(claim.name.startswith(path + "/") for path in above)
        says_more = any(row.path not in void or row.remark.strip() for row in inside)
        if is_part_of_more or says_more or 2 * len(void) >= len(mention.rows):
            return set()
        gone = {void[row.path] for row in inside}
        has_a_remark_below = lines[max(gone) + 1].lstrip(" │").startswith(("#", "//"))
        # Two trees may stand side by side.
        is_shared = any(re.search("[├└│]", row.remark) for row in mention.rows)
        return set() if has_a_remark_below or is_shared else gone
    before, _, after = text.rpartition(claim.written)
    runs_on = lines[line + 1].strip() and len(indent_of(lines[line + 1])) > len(indent_of(text))
    is_bare = _BARE_ROW.fullmatch(f"{before}<>{after}")
    return {line} if is_bare and not runs_on and not mention.entry.is_whole else set()


def _leaves_a_list(context: Context, entry: Entry, gone: set[int], leaving: Collection[Entry]) -> bool:
    """No list or heading may be left with nothing under it."""
    lines = entry.raw.split("\n")
    if len(gone) < len(lines):
        depths = [len(indent_of(line)) if line.strip() else -1 for line in lines]
        for number in gone:
            parent = next((n for n in reversed(range(number)) if 0 <= depths[n] < depths[number]), 0)
            after = next(
                (n for n in range(parent + 1, len(lines)) if n not in gone and depths[n] >= 0), parent
            )
            if BULLET.match(lines[number]) and depths[after] <= depths[parent]:
                return False
        return 0 not in gone and (len(lines) - len(gone) > 1 or not lines[0].rstrip("*").endswith(":"))
    in_its_file = (other for other in context.memory.entries if other.file == entry.file)
    beside = (other for other in in_its_file if entry.start in (other.end, other.start - len(lines)))
    return any(other not in leaving and BULLET.match(other.raw) for other in beside)


def _new_title(verdict: Verdict) -> str:
    """A link's title that repeats its path, or the end of that, changes with it."""
    claim, title = verdict.claim, verdict.claim.value.strip("`")
    if claim.kind != "link":
        return ""
    titles = {
        verdict.subject: verdict.new_path,
        posixpath.basename(verdict.subject): posixpath.basename(verdict.new_path.rstrip("/")),
        claim.written: unquote(verdict.replacement),
    }
    return titles.get(title, "")


def _mended(entry: Entry, found: Sequence[Stale], gone: set[int]) -> str:
    text, free = entry.raw, len(entry.raw)
    for mention, verdict in sorted(found, key=lambda pair: -pair[0].claim.start):
        claim = mention.claim
        if verdict.replacement and claim.end <= free:
            before, after, free = text[: claim.start], text[claim.end :], claim.start
            if (title := _new_title(verdict)) and claim.value in before:
                free = before.rindex(claim.value)
                before = before[:free] + before[free:].replace(claim.value.strip("`"), title, 1)
            # In a drawn tree, a fence or a padded table, what follows stays in its column.
            is_a_row = mention.line_text.lstrip().startswith("|")
            gap = (_CELL_PADDING if is_a_row else _GAP).match(after)
            if gap and (is_a_row or claim.form in ("tree", "shell")):
                width = max(1 if is_a_row else 2, len(gap[1]) + len(claim.written) - len(verdict.replacement))
                after = after[: gap.start(1)] + " " * width + after[gap.end() :]
            text = before + verdict.replacement + after
    return "\n".join(without_rows(text.split("\n"), gone))


def _proposal(context: Context, op: Op, texts: Mapping[Entry, str], found: Sequence[Stale]) -> Proposal:
    changes = (
        f"{v.claim.written} {f'becomes {v.replacement}' if v.replacement else 'is gone, and so is its row'}"
        for _, v in found
    )
    reason = excerpt(listing(list(dict.fromkeys(changes)), 2), 200)
    archive = Archive(reason) if op.takes else None
    edits = [
        Replace(entry, text, archive) if text else Move(entry, Archive(reason))
        for entry, text in texts.items()
    ]
    target = ", ".join(dict.fromkeys(verdict.new_path or verdict.replacement for _, verdict in found))
    where = next(iter(texts)).file if len(texts) == 1 else plural(len(texts), "note")
    causes = (f"{v.claim.written} {v.detail}" + (f": {v.commit.named}" if v.commit else "") for _, v in found)
    evidence = list(dict.fromkeys(causes))[:10]
    gate: Gate = "human" if any(map(context.is_sensitive, texts)) else "auto"
    reason += f", in {where}"
    repaired = {(m.entry.file, m.entry.line + m.line, m.claim.written): v.replacement for m, v in found}
    return Proposal(
        op, list(texts), reason, edits, target, gate, evidence=evidence, is_repair=True, repaired=repaired
    )


def _reindex(entry: Entry, dead: Sequence[Stale]) -> Proposal:
    """An index is there to point, so a link that leads nowhere goes from it."""

    def edits(_: Answer) -> list[Edit]:
        archive, text = Archive("its link was dead"), _mended(entry, dead, set())
        links, lost = file_links(text), {m.claim.name for m, v in dead if not v.replacement}
        if lost and len(links) == 1 and "\n" not in text and is_index_line(text):
            return [Move(entry, archive)]
        for link in (link for link in links if link.path_from(entry.file) in lost):
            text = text.replace(link.written, link.title)
        return [Replace(entry, text, archive)]

    verdict = dead[0][1]
    target = excerpt(verdict.claim.written, 100)
    reason = (
        f"{target} is now {verdict.replacement}" if verdict.replacement else f"drop the dead link to {target}"
    )
    return Proposal(Op.REINDEX, [entry], f"{entry.file}: {reason}", edits, verdict.new_path, is_repair=True)


def repairs(context: Context, stale: Sequence[Stale]) -> Iterator[Proposal]:
    """One proposal for each cause. An entry is in one of them, with all of its repairs."""
    busy = context.entries_in(lambda proposal: proposal.op.moves and not proposal.op.has(Trait.CHOICE))
    # A reader's correction of the whole statement takes the place of a repair of some words.
    corrected = {
        (e.file, n) for e in context.entries_in(lambda p: p.is_from_the_audit) for n in range(e.start, e.end)
    }
    by_entry: dict[Entry, list[Stale]] = defaultdict(list)
    for mention, verdict in stale:
        entry = mention.entry
        is_leaving = entry in busy and (entry.ages or entry.is_whole)
        is_corrected = (entry.file, entry.start + mention.line) in corrected
        if context.may_compare(entry) and not is_leaving and not is_corrected:
            by_entry[entry].append((mention, verdict))
    for entry in [entry for entry in by_entry if entry.kind == "link"]:
        links = (pair for pair in by_entry[entry] if pair[0].claim.kind == "link")
        if dead := [
            (mention, verdict) for mention, verdict in links if verdict.subject == mention.claim.name
        ]:
            del by_entry[entry]
            yield _reindex(entry, dead)
    by_entry = without_unfit_repairs(context, by_entry)
    rows = {
        e: {n for m, v in found if v.is_void for n in _rows_about(m, found)} for e, found in by_entry.items()
    }
    leaving = {entry for entry, gone in rows.items() if gone}
    groups: dict[Hashable, tuple[Op, dict[Entry, str], list[Stale]]] = {}
    for entry, found in by_entry.items():
        gone = rows[entry] if rows[entry] and _leaves_a_list(context, entry, rows[entry], leaving) else set()
        if made := [(m, v) for m, v in found if v.replacement or (v.is_void and m.line in gone)]:
            only_points = all(v.replacement and v.claim.kind in POINTERS for _, v in made)
            op = Op.REPOINT if only_points else Op.CORRECT
            first = made[0][1]
            cause = entry.key if first.claim.kind == "link" else first.commit or first.subject
            key = op, cause, entry.private, entry.owner, context.is_sensitive(entry)
            _, texts, reasons = groups.setdefault(key, (op, {}, []))
            texts[entry] = _mended(entry, found, gone)
            reasons += made
    yield from (_proposal(context, *group) for group in groups.values())
