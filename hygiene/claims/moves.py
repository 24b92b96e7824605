"""Where a file or folder has gone. Git pairs files by their likeness, which is only a guess."""

import posixpath

from hygiene.claims.codebase import Codebase, is_test
from hygiene.claims.words import code_lines
from hygiene.git.log import Commit
from hygiene.markdown.cues import cue

_LEAST_SHARED_LINES = 0.6
_MOST_RIVALS = 50


def _content(path: str, text: str) -> set[str]:
    """In Markdown, what looks like a comment is a heading or an item."""
    return set(text.split("\n")) - {""} if path.endswith(".md") else set(code_lines(text))


def _are_alike(first: set[str], second: set[str]) -> bool:
    return bool(first) and len(first & second) >= _LEAST_SHARED_LINES * max(len(first), len(second))


def _has_a_rival(code: Codebase, old: str, new: str, commit: Commit, content: set[str]) -> bool:
    """True if a second file that went with it is like the new one too, as when two become one."""
    if posixpath.basename(old) == posixpath.basename(new):
        return False
    beside = (path for path in commit.changes if posixpath.dirname(path) == posixpath.dirname(old))
    rivals = [path for path in beside if path != old and commit.letter(path) == "D"][:_MOST_RIVALS]
    return any(_are_alike(_content(old, code.old_text(commit.objects(p)[0])), content) for p in rivals)


def _was_split(code: Codebase, old: str, new: str, commit: Commit, lost: set[str]) -> bool:
    """True if a second file that came with it has most of the lines that the new one lacks."""
    added = (path for path in commit.changes if path != new and commit.letter(path) == "A")
    others = [path for path in added if posixpath.splitext(path)[1] == posixpath.splitext(old)[1]]
    texts = (code.old_text(commit.objects(path)[1]) for path in others[:_MOST_RIVALS] if len(lost) > 1)
    return any(len(lost & _content(old, text)) >= _LEAST_SHARED_LINES * len(lost) for text in texts)


def _is_same_file(code: Codebase, old: str, new: str, commit: Commit) -> bool:
    """A licence header or an empty file shows nothing, unless it was renamed in place or its folder moved."""
    arrival = next((edit.new for edit in reversed(code.edits_of([new])) if edit.new.strip("0")), "0")
    before = _content(old, code.old_text(commit.objects(old)[0]))
    after = _content(old, code.old_text(commit.objects(new)[1] if new in commit.changes else arrival))
    if _are_alike(before, after):
        return not (
            _has_a_rival(code, old, new, commit, after) or _was_split(code, old, new, commit, before - after)
        )
    (folder, name), (new_folder, new_name) = posixpath.split(old), posixpath.split(new)
    was = commit.objects(old)[0]
    if folder == new_folder and was == arrival and code.blob(was).strip():
        return True
    moved_too = (path for path in commit.changes if path != old and path.startswith(folder + "/"))
    arrived = (commit.letter(new_folder + path.removeprefix(folder)) == "A" for path in moved_too)
    return name == new_name and any(arrived)


def _most_arrived(commit: Commit, old: str, new: str) -> bool:
    """A folder whose files went different ways has no successor, though git may pair only those of one way."""
    inside = [path.removeprefix(old) for path in commit.changes if path.startswith(old + "/")]
    folders = {path.split("/")[1] for path in inside}
    arrived = {path.split("/")[1] for path in inside if new + path in commit.changes}
    return not arrived or 3 * len(arrived) >= 2 * len(folders)


def _shared_start(first: str, second: str) -> int:
    return len(posixpath.commonpath([first.lower(), second.lower()]).split("/"))


def is_put_away(old: str, new: str) -> bool:
    return bool(cue("attic").search(new) and not cue("attic").search(old))


def _is_retired(old: str, new: str) -> bool:
    """A file that was put away, or turned into a template or a fixture, no longer does what the note says."""
    has_a_second_ending = posixpath.splitext(old)[1] and new.startswith(old + ".")
    return is_put_away(old, new) or bool(has_a_second_ending) or (is_test(new) and not is_test(old + "/"))


def successor(code: Codebase, path: str) -> str:
    """Returns where the path is now, if that is certain."""
    new, stem = code.past.fate(path).new_path, posixpath.splitext(path)[0]
    commit = code.deleted_in(path)
    has_a_folder = stem != path and stem in code.live.all and stem not in code.files
    if has_a_folder and (not new or new.startswith(stem + "/")):
        # `x.rs` became `x/`, if that folder came with the commit that took the file.
        return stem + "/" if commit and any(name.startswith(stem + "/") for name in commit.changes) else ""
    if not new or _is_retired(path, new):
        return ""
    # If it has moved on, another file has taken that name since.
    if any(later.letter(new) == "D" and code.is_after(later, commit) for later in code.commits_of(new)):
        return ""
    if commit and path in commit.changes and not _is_same_file(code, path, new, commit):
        return ""
    if commit and path not in commit.changes and not _most_arrived(commit, path, new):
        return ""
    # Of several copies git may follow any. The one that is meant lies where the old one did.
    twins = code.live.ending(posixpath.basename(new)) if new in code.files else [new]
    nearest = max(twins, key=lambda twin: (_shared_start(path, twin), twin == new))
    return nearest if nearest == new or nearest.lower() == path.lower() else ""


def how_it_went(code: Codebase, path: str) -> str:
    """Says what became of a path that has no certain successor."""
    if guess := code.past.fate(path).new_path:
        return f"is gone, perhaps to {guess}"
    if (stem := posixpath.splitext(path)[0]) != path and stem in code.live.all:
        return f"is gone, perhaps to {stem}"
    return "is gone" if code.past.may_have_moved(path) else "was deleted"
