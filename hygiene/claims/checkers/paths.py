"""A file or folder that once matched what the note says, where nothing matches now."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from hygiene.claims.binding import doubt, origin_of
from hygiene.claims.checkers.absent import listing_of, looks_ours, never_existed
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_source, is_test, is_vendored
from hygiene.claims.meanings import may_be_ignored, meanings_of, resolved
from hygiene.claims.mentions import Mention
from hygiene.claims.moves import how_it_went, is_put_away, successor
from hygiene.claims.words import has_word, words_of_code
from hygiene.git.log import Commit
from hygiene.globs import each_match, matching
from hygiene.markdown.cues import cue
from hygiene.markdown.words import listing

# A folder that was emptied this often comes and goes by design.
_MOST_EMPTYINGS = 2
_LONGEST_PLAN = timedelta(days=30)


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


def _has_another_heir(code: Codebase, old: str, new: str) -> bool:
    """A folder may be split over several commits, and the last of them shows only one part."""
    name, files = posixpath.basename(old), (path for path in code.gone.all if path.startswith(old + "/"))
    rests = (path.removeprefix(old) for path in files)
    return any(new + rest not in code.live.all and code.live.ending(name + rest) for rest in rests)


def _is_the_same_folder(code: Codebase, old: str, new: str, moved: Commit) -> bool:
    """It was not poured into one that was there already, and no code still goes by its old name."""
    first = code.commits_of(new)[-1:]
    was_there = first and first[0].committed < moved.committed
    return not was_there and ("/" not in old or all(map(is_test, words_of_code(code).holders(old))))


def _rewritten(code: Codebase, mention: Mention, old: str, new: str) -> str:
    """The new path, written as the old one was."""
    written, base = mention.claim.written, meanings_of(code, mention).get(old)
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
    # A command runs in the folder that the old path was written from, and a long path starts there too.
    folder = old.removesuffix(mention.claim.name)
    if mention.is_in_a_command or (mention.claim.name.count("/") > 1 and new.startswith(folder)):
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
    if not commit or code.in_submodule(min(old)) or code.is_ignored(min(old)):
        return None
    return Verdict(
        mention.claim, "obsolete", "matches no file any more", subject=mention.claim.name, commit=commit
    )


def _once_meant(code: Codebase, mention: Mention) -> list[str]:
    meanings, claim = meanings_of(code, mention), mention.claim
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
    before, meanings = mention.entry.raw[: mention.claim.start], meanings_of(code, mention)
    is_first = before.endswith("cd ") and before.count("cd ") == 1
    return is_first and code.live.all.isdisjoint(meanings) and not code.gone.all.isdisjoint(meanings)


def _still_fits(code: Codebase, mention: Mention, path: str, new: str, commit: Commit) -> bool:
    """A whole path names one file, whatever namesakes it had. Its end names any file that it fits."""
    if not (live := [each for each in resolved(code, mention) if not is_put_away(path, each)]):
        return False
    if _is_entered(code, mention) and code.is_after(commit, origin_of(code, mention)):
        return False
    if path not in meanings_of(code, mention) or "/" not in mention.claim.name:
        return True
    # A tree may leave out a level, but this one did not when it was drawn.
    if mention.rows:
        was_in_place = code.is_after(commit, origin_of(code, mention))
        return not was_in_place or bool(code.live.ending(mention.claim.name))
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


def _user_of(code: Codebase, mention: Mention, path: str, new: str) -> str:
    """Returns a source file that still names it. The program may make such a file, or look for its user's."""
    name = mention.claim.name
    if mention.rows or not posixpath.splitext(path)[1] or (new and (is_source(path) or name in new)):
        return ""
    return next(
        (user for user in words_of_code(code).users(name) if is_source(user) and not is_test(user)), ""
    )


def _repair(code: Codebase, mention: Mention, old: Sequence[str], new: str, commit: Commit) -> str:
    """Returns the words for a path that has moved, if they are certain."""
    name, path = mention.claim.name, old[0]
    if any(successor(code, other) not in (new, "") for other in old[1:5]):
        return ""
    if new in code.live.all and new not in code.files:
        # One word may tell the kind of folder, as `views/` does, or be one of several prefixes of branches.
        has_strangers = not all(map(code.git.log.by_path().get, re.findall(r"`(\w+)/`", mention.line_text)))
        is_a_word = not mention.rows and "/" not in name and (name != path or has_strangers)
        if (
            is_a_word
            or _has_another_heir(code, path, new)
            or not _is_the_same_folder(code, path, new, commit)
        ):
            return ""
    replacement = _rewritten(code, mention, path, new)
    # A tree that has a row for it already would have two.
    new_row = posixpath.join(posixpath.dirname(name), replacement.strip("/"))
    return "" if any(row.path == new_row for row in mention.rows) else replacement


def _missing(code: Codebase, mention: Mention, old: Sequence[str]) -> Verdict | None:
    claim, path = mention.claim, old[0]
    # `git mv` leaves an empty folder behind, which no clone has.
    is_there = code.exists(path) and (code.source.kind(path) == "file" or code.source.names(path))
    if not (commit := code.deleted_in(path)) or is_there or code.in_submodule(path):
        return None
    if _comes_and_goes(code, path):
        return None
    if code.is_ignored(path) or may_be_ignored(code, mention):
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
    if user := _user_of(code, mention, path, new):
        return doubt(verdict, f"{user} still names it")
    return replace(verdict, replacement=new and _repair(code, mention, old, new, commit))


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    listings: dict[Hashable, list[Mention]] = defaultdict(list)
    doubted: dict[Mention, list[str]] = {}
    for mention in mentions:
        listings[listed := listing_of(mention)].append(mention)
        meanings = meanings_of(code, mention)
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
            or looks_ours(code, mention)
            or code.live.ending(mention.claim.name, any_case=True)
        ):
            doubted |= {mention: old} if mention.is_asserted and not (live and not old) else {}
    # Each question costs a process, so git is asked about all of them at once.
    asked = {path for mention, old in doubted.items() for path in (*old[:1], *meanings_of(code, mention))}
    code.is_ignored(*asked)
    code.past.look_up_renames(path for old in doubted.values() for path in old[:5])
    for mention, old in doubted.items():
        if old:
            verdict = _missing(code, mention, old)
            # A bare word such as `projects/` may be any folder, if the note came later.
            if verdict and old[0] in meanings_of(code, mention) and not mention.claim.name.isalpha():
                verdict = replace(verdict, is_unambiguous=True)
        else:
            verdict = never_existed(
                code, mention, listings[listed] if (listed := listing_of(mention)) else ()
            )
        if verdict:
            yield mention, verdict
