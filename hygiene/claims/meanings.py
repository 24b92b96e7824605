"""The paths that a written path may mean: from the top, from its note's folder, or by its end."""

import posixpath

from hygiene.claims.codebase import Codebase
from hygiene.claims.mentions import Mention


def _is_title(code: Codebase, mention: Mention) -> bool:
    """The top row of a tree may be the project's own name, which its package often has too."""
    top, *rest = (row.path for row in mention.rows)
    if top not in code.live.all and top not in code.gone.all and not code.live.ending(top):
        return True
    below = [path for path in rest if path.startswith(top + "/")]
    starts = {"", posixpath.dirname(mention.entry.file)}
    inside = [path.removeprefix(top + "/") for path in below]
    from_the_root = max(
        sum(posixpath.join(start, path) in code.live.all for path in inside) for start in starts
    )
    return from_the_root > 1 and (
        from_the_root == len(below)
        or from_the_root > sum(bool(code.live.ending(path) or code.gone.ending(path)) for path in below)
    )


def meanings_of(code: Codebase, mention: Mention) -> dict[str, str]:
    """The paths that it may mean in full, each with the folder that it is then written from."""
    name = mention.claim.name.removeprefix(f"{code.git.root.as_posix()}/")
    # A project in a monorepo may write its paths from the repository's top.
    name = name if name in code.live.all else name.removeprefix(code.git.prefix)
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
    meanings = meanings_of(code, mention)
    exact = [path for path in meanings if path in code.live.all]
    return exact or [path for name in list(meanings)[-1:] for path in code.live.ending(name)]


def may_be_ignored(code: Codebase, mention: Mention) -> bool:
    """Where git ignores the note's own folder, it ignores any path from there, which tells nothing of this one."""
    ignored = (base for path, base in meanings_of(code, mention).items() if code.is_ignored(path))
    return any(not base or not code.is_ignored(f"{base}/any") for base in ignored)
