"""A link, a heading anchor, an import, a `[[wikilink]]` or a `mem:name` that leads nowhere."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase
from hygiene.claims.mentions import Mention
from hygiene.claims.moves import how_it_went, successor
from hygiene.markdown.cues import cue
from hygiene.markdown.links import has_anchor, link_target, loose_name
from hygiene.markdown.patterns import regex

_PATTERN = regex(r"[*<>{}$]|\.\.\.|…|YYYY|NNN|XXX|path/to/")
_FRONT_MATTER_NAME = regex(r"\A---[ \t\r]*\n(?:.*\n){0,20}?[ \t]*name:(.*)")
_SERENA = ".serena/memories/"


def is_pattern(target: str) -> bool:
    return bool(_PATTERN.search(target))


def _anchor(code: Codebase, mention: Mention) -> Verdict | None:
    claim, path = mention.claim, mention.claim.name
    if not claim.symbol or not path.endswith(".md") or re.fullmatch(r"L\d+(?:-L\d+)?|top", claim.symbol):
        return None
    text = code.memory[path].text if path in code.memory else code.content(path)
    if not text or has_anchor(text, claim.symbol) or _PATTERN.search(claim.symbol):
        return None
    had_it = (edit for edit in code.edits_of([path]) if has_anchor(code.old_text(edit.old), claim.symbol))
    commit = next((edit.commit for edit in had_it), None)
    if not commit and (mention.entry.file == path or cue("sample-link").fullmatch(claim.symbol)):
        return None
    return Verdict(
        claim, "obsolete", f"has no heading #{claim.symbol}", subject=f"{path}#{claim.symbol}", commit=commit
    )


def _only_namesake(code: Codebase, path: str) -> str:
    """The one live file that fits the longest end of the path, as when the note itself has moved."""
    parts = path.split("/")
    for length in range(len(parts), bool(cue("common-file").fullmatch(parts[-1])), -1):
        if found := [name for name in code.live.ending("/".join(parts[-length:])) if name in code.files]:
            return found[0] if len(found) == 1 else ""
    return ""


def _topic_spelled_otherwise(code: Codebase, mention: Mention) -> str:
    home, wanted = posixpath.join(posixpath.dirname(mention.entry.file), ""), loose_name(mention.claim.name)
    found = [path for path in code.memory_files if path.startswith(home) and loose_name(path) == wanted]
    may_be_named = len(found) == 1 and (mention.entry.private or not code.memory[found[0]].private)
    return found[0] if may_be_named else ""


def _dead(code: Codebase, mention: Mention) -> Verdict | None:
    claim, entry, path = mention.claim, mention.entry, mention.claim.name
    commit, in_index = code.deleted_in(path) if path in code.gone.all else None, entry.kind == "link"
    # Without history, such a link may be an address on the project's site.
    if (is_from_the_top := claim.written.startswith("/")) and (not commit or code.git.prefix):
        return None
    # People also write links from the project's root.
    if code.exists(claim.written) and not commit:
        return None
    is_a_sample = cue("sample-link").fullmatch(claim.written) and not in_index
    if not commit and (is_a_sample or not path.endswith(".md")):
        return None
    # What git ignores may be on another machine, but an ignored index is on the one where its topics would be.
    is_all_here = in_index and entry.private
    if not is_all_here and (code.in_submodule(path) or path[0] == "/" or code.is_ignored(path)):
        return None
    # A namesake of a file that was deleted is another file.
    new = successor(code, path) if commit else "" if in_index else _only_namesake(code, path)
    if not new and in_index:
        new = _topic_spelled_otherwise(code, mention)
    if not new:
        detail = how_it_went(code, path) if commit else "does not exist"
        return Verdict(
            claim, "obsolete", detail, subject=path, commit=commit, is_void=detail == "was deleted"
        )
    replacement = "/" + link_target(new, "") if is_from_the_top else link_target(new, entry.file)
    replacement += "/" * new.endswith("/")
    if claim.written.startswith("./") and replacement[0] != ".":
        replacement = "./" + replacement
    return Verdict(
        claim, "obsolete", f"is now {new}", new, subject=path, commit=commit, replacement=replacement
    )


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    doubted = []
    for mention in (mention for mention in mentions if not _PATTERN.search(mention.claim.written)):
        path = mention.claim.name
        if path in code.live.all or code.source.kind(path) != "missing":
            yield mention, _anchor(code, mention) or Verdict(mention.claim, "holds", path, subject=path)
        elif mention.entry.kind == "link" or mention.is_asserted:
            doubted.append(mention)
    paths = {mention.claim.name for mention in doubted if mention.claim.name[0] != "/"}
    code.is_ignored(*(path for path in paths if not code.in_submodule(path)))
    code.past.look_up_renames(paths & code.gone.all if paths else ())
    yield from ((mention, verdict) for mention in doubted if (verdict := _dead(code, mention)))


def _names_of(path: str, text: str) -> set[str]:
    named = _FRONT_MATTER_NAME.match(text[:4000])
    return {loose_name(path), loose_name(named[1].strip(" \r\"'") if named else path)}


def check_names(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    """Agents write a wikilink to a topic that is still to be written, so only a deleted one is dead."""

    def live_names() -> set[str]:
        topics = (name for path, document in code.memory.items() for name in _names_of(path, document.text))
        return {*topics, *(loose_name(path) for path in code.files if path.endswith(".md"))}

    for mention in mentions:
        claim, wanted = mention.claim, loose_name(mention.claim.name)
        if wanted in code.once(check_names, live_names) or not mention.is_asserted:
            continue
        folder = _SERENA if claim.value else posixpath.join(posixpath.dirname(mention.entry.file), "")
        topics = sorted(path for path in code.gone.all if path.startswith(folder) and path.endswith(".md"))
        deleted = (
            (path, commit) for path in topics if (commit := code.deleted_in(path)) and path in commit.changes
        )
        texts = ((path, commit, code.old_text(commit.objects(path)[0])) for path, commit in deleted)
        meant = ((path, commit) for path, commit, text in texts if wanted in _names_of(path, text))
        if found := next(meant, None):
            new = successor(code, found[0])
            name = new.removeprefix(folder).removesuffix(".md") if new.startswith(folder) else ""
            detail = f"is now {new}" if name else "was deleted"
            path, commit = found
            yield mention, Verdict(claim, "obsolete", detail, subject=path, commit=commit, replacement=name)
        elif (
            claim.value
            and mention.entry.file.startswith(_SERENA)
            and not cue("sample-link").fullmatch(claim.name)
        ):
            yield mention, Verdict(claim, "obsolete", "is no memory", subject=f"mem:{claim.name}")
