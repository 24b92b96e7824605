"""A file or folder that once matched what the note says, where nothing matches now."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from hygiene.claims.binding import doubt, origin_of
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_source, is_test, is_vendored
from hygiene.claims.mentions import Mention
from hygiene.claims.moves import how_it_went, successor
from hygiene.claims.words import has_word, words_of_code
from hygiene.git.log import Commit
from hygiene.globs import each_match, matching
from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import listing

# Paths that never existed are mostly examples, unless the rest of their tree or list is plainly this repository.
_LEAST_ROWS_THAT_HOLD, _LEAST_SHARE_THAT_HOLDS = 5, 0.5
# A folder that was emptied this often comes and goes by design.
_MOST_EMPTYINGS = 2
_ROW_START = regex(r"[ \t]*+(?:[-*+] |\| ?)[ *`]*+")
_LONGEST_PLAN = timedelta(days=30)


def _is_title(code: Codebase, mention: Mention) -> bool:
    """The top row of a tree may be the project's own name, which its package often has too."""
    top, *rest = (row.path for row in mention.rows)
    if top not in code.live.all and top not in code.gone.all and not code.live.ending(top):
        return True
    below = [path for path in rest if path.startswith(top + "/")]
    from_the_root = sum(path.removeprefix(top + "/") in code.live.all for path in below)
    return from_the_root > max(
        1, sum(bool(code.live.ending(path) or code.gone.ending(path)) for path in below)
    )


def _meanings(code: Codebase, mention: Mention) -> dict[str, str]:
    """The paths that it may mean in full, each with the folder that it is then written from."""
    name = mention.claim.name.removeprefix(f"{code.git.root.as_posix()}/")
    folder = posixpath.dirname(mention.entry.file)
    # A slash may stand for the project's top, and `@` for a file to open. With no ending, it is a route or a package.
    if name.startswith(("/", "@")) and (name[1:] in code.gone.all or name[1:] in code.files):
        is_a_folder = mention.claim.written.endswith("/") and name.count("/") > 1
        if is_a_folder or posixpath.splitext(name)[1]:
            folder, name = folder if name[0] == "@" else "", name[1:]
    if mention.rows:
        top = mention.rows[0].path
        is_title = code.once((_is_title, mention.entry.raw, top), lambda: _is_title(code, mention))
        name = name.removeprefix(top).lstrip("/") if is_title and f"{name}/".startswith(top + "/") else name
    found = {posixpath.normpath(posixpath.join(folder, name)): folder, posixpath.normpath(name): ""}
    return {path: base for path, base in found.items() if path.split("/")[0] not in ("", ".", "..", ".git")}


def resolved(code: Codebase, mention: Mention) -> list[str]:
    """The live paths that fit."""
    meanings = _meanings(code, mention)
    exact = [path for path in meanings if path in code.live.all]
    return exact or [path for name in list(meanings)[-1:] for path in code.live.ending(name)]


def _comes_and_goes(code: Codebase, folder: str) -> bool:
    """It has new files each time. The same ones come back when a deletion is reverted, or made on two branches."""
    files, earlier, emptied = set[str](), set[str](), 0
    for commit in reversed(code.commits_of(folder)):
        changed = [path for path in commit.changes if path.startswith(folder + "/")]
        # A commit that empties the folder changes every file that it had.
        had = files.intersection(changed)
        for path in changed:
            (files.discard if commit.letter(path) == "D" else files.add)(path)
        if had and not files:
            emptied += earlier.isdisjoint(had)
            earlier |= had
    return emptied >= _MOST_EMPTYINGS


def _is_the_same_folder(code: Codebase, old: str, new: str, moved: Commit) -> bool:
    """It was not poured into one that was there already, and no code still goes by its old name."""
    first = code.commits_of(new)[-1:]
    was_there = first and first[0].committed < moved.committed
    return not was_there and ("/" not in old or all(map(is_test, words_of_code(code).holders(old))))


def _rewritten(code: Codebase, mention: Mention, old: str, new: str) -> str:
    """The new path, written as the old one was."""
    written, base = mention.claim.written, _meanings(code, mention).get(old)
    slash, new = "/" * (written.endswith("/") or new.endswith("/")), new.rstrip("/")
    # No repair may bring in an import.
    if written.startswith("@"):
        return ""
    if mention.rows:
        parent = old.removesuffix(written.strip("/"))
        is_sibling = new.startswith(parent) and new.count("/") == old.count("/")
        return new.removeprefix(parent) + slash if is_sibling else ""
    if base:
        return "./" * written.startswith("./") + posixpath.relpath(f"/{new}", f"/{base}") + slash
    if base is not None:
        # A shell looks for a bare name on its PATH.
        is_run = mention.is_in_a_command and written == old and "/" in old and "/" not in new + slash
        return "./" * is_run + written.rstrip("/").removesuffix(old) + new + slash
    # A command runs in the folder that the old path was written from.
    if mention.is_in_a_command:
        folder = old.removesuffix(mention.claim.name)
        start = "./" * written.startswith("./")
        return start + new.removeprefix(folder) + slash if new.startswith(folder) else ""
    parts = new.split("/")
    # The text around a bare name tells its folder, and would not read well with a path in its place.
    is_as_plain = parts[-2:-1] == old.split("/")[-2:-1] and code.live.ending(parts[-1]) == [new]
    if "/" not in mention.claim.name and not is_as_plain and not slash:
        return ""
    ends = ("/".join(parts[-length:]) for length in range(mention.claim.name.count("/") + 1, len(parts)))
    return next((end for end in ends if code.live.ending(end) == [new]), new) + slash


def _pattern(code: Codebase, mention: Mention) -> Verdict | None:
    pattern = mention.claim.name.replace("**/", "")
    patterns = [pattern, f"*/{pattern}"]
    if any(each_match(code.live.all, patterns)):
        return None
    if not (old := matching(code.gone.all, patterns)):
        return None
    commit = max(filter(None, map(code.deleted_in, old)), key=lambda commit: commit.committed, default=None)
    if not commit or code.is_ignored(min(old)):
        return None
    return Verdict(
        mention.claim, "obsolete", "matches no file any more", subject=mention.claim.name, commit=commit
    )


def _once_meant(code: Codebase, mention: Mention) -> list[str]:
    meanings, claim = _meanings(code, mention), mention.claim
    exact = [path for path in meanings if path in code.gone.all][:1]
    if (exact and "/" in claim.name) or cue("common-file").fullmatch(claim.name):
        return exact
    matches = [path for name in list(meanings)[-1:] for path in code.gone.ending(name)]
    # Words such as `origin/main` need not be a path at all, and a fixture or a library may end in anything.
    if not (posixpath.splitext(claim.name)[1] or claim.written.endswith("/")):
        matches = [path for path in matches if path in exact or not (is_test(path) or is_vendored(path))]
    # By its end alone it may be anyone's file, unless ours was there when the note was written.
    origin = origin_of(code, mention) if matches else None
    deletions = {path: commit for path in matches if (commit := code.deleted_in(path))}
    later = [path for path, commit in deletions.items() if code.is_after(commit, origin)]
    if not later or set(exact) & set(later):
        return exact
    return sorted(later, key=lambda path: deletions[path].committed, reverse=True)


def _is_entered(code: Codebase, mention: Mention) -> bool:
    """`cd` needs the whole path, so there a name no longer fits a folder that has moved deeper."""
    before, meanings = mention.entry.raw[: mention.claim.start], _meanings(code, mention)
    is_first = before.endswith("cd ") and before.count("cd ") == 1
    return is_first and code.live.all.isdisjoint(meanings) and not code.gone.all.isdisjoint(meanings)


def _still_fits(code: Codebase, mention: Mention, path: str, new: str, commit: Commit) -> bool:
    """A whole path names one file, whatever namesakes it had. Its end names any file that it fits."""
    if not (live := resolved(code, mention)):
        return False
    if _is_entered(code, mention) and code.is_after(commit, origin_of(code, mention)):
        return False
    if path not in _meanings(code, mention) or "/" not in mention.claim.name or mention.rows:
        return True
    # The note may say from which folder it writes.
    around = " ".join([*mention.entry.topic[-1:], mention.entry.raw]).lower().encode()
    folders = (
        posixpath.basename(each.removesuffix(mention.claim.name).rstrip("/")) for each in live if each != new
    )
    if any(has_word(around, folder.lower()) for folder in folders):
        return True
    if new in live and not code.is_after(commit, origin_of(code, mention)):
        return True
    # A namesake that came with the deletion, or after it, may be the same file written anew.
    arrivals = (arrival for namesake in live for arrival in code.commits_of(namesake)[-1:])
    return not new and (path not in commit.changes or not all(code.is_after(commit, a) for a in arrivals))


def _came_after_the_note(code: Codebase, mention: Mention, path: str) -> bool:
    """Then the note did not copy it from the tree, and may tell of a file that is made and seldom committed."""
    origin, first = origin_of(code, mention), code.commits_of(path)[-1:]
    return bool(origin and first and first[0].committed - origin.committed > _LONGEST_PLAN)


def _missing(code: Codebase, mention: Mention, old: Sequence[str]) -> Verdict | None:
    claim, path = mention.claim, old[0]
    # `git mv` leaves an empty folder behind, which no clone has.
    is_there = code.exists(path) and (code.source.kind(path) == "file" or code.source.names(path))
    if not (commit := code.deleted_in(path)) or is_there or code.in_submodule(path):
        return None
    if _comes_and_goes(code, path):
        return None
    if code.is_ignored(path, *_meanings(code, mention)):
        verdict = Verdict(claim, "obsolete", "is in no clone since it left git", commit=commit)
        return (
            None if resolved(code, mention) else doubt(verdict, "git ignores it, so it may be made locally")
        )
    if _still_fits(code, mention, path, new := successor(code, path), commit):
        return None
    if not new and all(_came_after_the_note(code, mention, each) for each in old):
        return doubt(Verdict(claim, "obsolete", "is gone", commit=commit), "it came long after the note")
    fate = f"is now {new}" if new else how_it_went(code, path)
    detail = fate if new or claim.name == path else f"({path}) {fate}"
    verdict = Verdict(
        claim, "obsolete", detail, new, subject=path, commit=commit, is_void=fate == "was deleted"
    )
    # The program may make such a file, or look for one in its user's project.
    may_be_made = (
        posixpath.splitext(path)[1]
        and not mention.rows
        and not (new and (is_source(path) or claim.name in new))
    )
    users = words_of_code(code).users(claim.name) if may_be_made else ()
    if user := next((user for user in users if is_source(user) and not is_test(user)), ""):
        return doubt(verdict, f"{user} still names it")
    if not new:
        return verdict
    agreed = all(successor(code, other) in (new, "") for other in old[1:5])
    if new in code.live.all and new not in code.files:
        # One word such as `views/` may tell what kind of folder is meant, which another name would not.
        # Beside such words that name no folder, it may be a prefix of branches.
        has_strangers = not all(map(code.git.log.by_path().get, re.findall(r"`(\w+)/`", mention.line_text)))
        is_one_word = not mention.rows and "/" not in claim.name and (claim.name != path or has_strangers)
        agreed = agreed and not is_one_word and _is_the_same_folder(code, path, new, commit)
    replacement = _rewritten(code, mention, path, new) if agreed else ""
    # A tree that has a row for it already would have two.
    new_row = posixpath.join(posixpath.dirname(claim.name), replacement.strip("/"))
    if any(row.path == new_row for row in mention.rows):
        replacement = ""
    return replace(verdict, replacement=replacement)


def _in_another_case(code: Codebase, mention: Mention) -> Verdict | None:
    claim = mention.claim
    twins = code.live.ending(claim.name, any_case=True) if "/" in claim.name and "." in claim.name else []
    if len(twins) != 1 or mention.rows:
        return None
    replacement = claim.written.replace(claim.name, twins[0][-len(claim.name) :])
    return Verdict(
        claim, "obsolete", f"is spelled {twins[0]}", twins[0], subject=claim.name, replacement=replacement
    )


def _listing_of(mention: Mention) -> Hashable:
    """Names the tree that it is a row of, or the section whose items or table rows open with paths as it does."""
    if mention.rows:
        return id(mention.rows)
    claim, entry = mention.claim, mention.entry
    opens_a_row = _ROW_START.fullmatch(entry.raw, entry.raw.rfind("\n", 0, claim.start) + 1, claim.start)
    is_a_path = claim.written.endswith("/") or is_source(claim.name)
    return (entry.file, entry.headings) if opens_a_row and is_a_path else None


def _never_there(code: Codebase, mention: Mention, rows: Sequence[Mention]) -> Verdict | None:
    meanings = _meanings(code, mention)
    if not meanings or code.git.shallow or cue("placeholder-path").search(mention.claim.name):
        return None

    def holds(row: Mention) -> bool:
        return not code.live.all.isdisjoint(_meanings(code, row)) if row.rows else bool(resolved(code, row))

    def is_trusted() -> bool:
        holding = {row.claim.name for row in rows if holds(row)}
        return len(holding) >= max(_LEAST_ROWS_THAT_HOLD, _LEAST_SHARE_THAT_HOLDS * len(rows))

    if not code.once((_never_there, rows[0]), is_trusted):
        return None
    # Tools make such folders, and people ignore them in settings that no clone has.
    if re.fullmatch(r"\.[\w-]+/", mention.claim.written) or cue("made").search(mention.line_text):
        return None
    # A tree may leave out a level.
    if code.live.ending(mention.claim.written.strip("/")) or code.is_ignored(*meanings):
        return None
    if any(code.exists(path) or code.in_submodule(path) for path in meanings):
        return None
    detail = f"is {'in the drawn tree' if mention.rows else 'listed'}, but not in the repository"
    return Verdict(mention.claim, "obsolete", detail, subject=list(meanings)[-1])


def _looks_ours(code: Codebase, mention: Mention) -> bool:
    top, _, rest = mention.claim.name.partition("/")
    return bool(rest) and (top in code.tracked or top in code.gone.all) and mention.claim.form != "source"


def made_up(code: Codebase, mention: Mention) -> Verdict | None:
    """Most such paths are plans, samples and output, unless the one source file of that name lies near by."""
    path, meanings = mention.claim.name, _meanings(code, mention)
    if not (meanings and _looks_ours(code, mention) and mention.is_of_today) or code.is_ignored(*meanings):
        return None
    if "*" in path or resolved(code, mention) or code.exists(path) or code.in_submodule(path):
        return None
    near = sorted(code.tracked.intersection(code.live.ending(posixpath.basename(path))))
    detail = "does not exist" + f"; there is {listing(near, 2)}" * bool(near)
    tops = tuple(posixpath.join(base, path.partition("/")[0], "") for base in meanings.values())
    is_cited = mention.claim.form == "prose" and is_source(path) and not mention.is_in_a_command
    if (
        is_cited
        and len(near) == 1
        and near[0].startswith(tops)
        and "..." not in path
        and not code.git.shallow
    ):
        return Verdict(mention.claim, "obsolete", detail, subject=path, is_unambiguous=True)
    return Verdict(mention.claim, "unknown", detail, is_a_doubt=True)


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    listings: dict[Hashable, list[Mention]] = defaultdict(list)
    doubted: dict[Mention, list[str]] = {}
    for mention in mentions:
        listings[listed := _listing_of(mention)].append(mention)
        meanings = _meanings(code, mention)
        if "*" in mention.claim.name:
            if not mention.rows and (verdict := _pattern(code, mention)):
                yield mention, verdict
        elif (live := resolved(code, mention)) and (
            live[0] in meanings or not ("/" in mention.claim.name or _is_entered(code, mention))
        ):
            yield mention, Verdict(mention.claim, "holds", listing(live), subject=live[0])
        elif (
            (old := _once_meant(code, mention))
            or listed
            or _looks_ours(code, mention)
            or code.live.ending(mention.claim.name, any_case=True)
        ):
            doubted |= {mention: old} if mention.is_asserted and not (live and not old) else {}
    # Each question costs a process, so git is asked about all of them at once.
    asked = {path for mention, old in doubted.items() for path in (*old[:1], *_meanings(code, mention))}
    code.is_ignored(*asked)
    code.past.look_up_renames(path for old in doubted.values() for path in old[:5])
    for mention, old in doubted.items():
        if old:
            verdict = _missing(code, mention, old)
            # A bare word such as `projects/` may be any folder, if the note came later.
            if verdict and old[0] in _meanings(code, mention) and not mention.claim.name.isalpha():
                verdict = replace(verdict, is_unambiguous=True)
        elif not (verdict := _in_another_case(code, mention)):
            listed = _listing_of(mention)
            verdict = _never_there(code, mention, listings[listed]) if listed else None
            verdict = verdict or made_up(code, mention)
        if verdict:
            yield mention, verdict
