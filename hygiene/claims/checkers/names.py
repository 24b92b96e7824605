"""An identifier, variable or flag that was in the code and is not now, or has left the file that the note names."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from hygiene.claims.checkers.paths import successor
from hygiene.claims.claim import Claim, Verdict
from hygiene.claims.codebase import SOURCE_ENDINGS, Codebase, FileEdit, is_code, is_test
from hygiene.claims.mentions import Mention
from hygiene.claims.tense import is_record
from hygiene.claims.words import defines, has_word, words_of_code
from hygiene.git.log import Commit
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import listing

# Variables that other programs read, whether or not our code names them.
_OTHERS = regex(r"(?:GITHUB|GH|GIT|CI|NODE|NPM|UV|PIP|RUST|CARGO|JAVA|AWS|XDG|LC|LD|DOCKER|CLAUDE|HTTPS?)_")
# A flag after one of these is that program's, unless the program is only there to start ours.
_OTHER_PROGRAM = regex(
    r"(?:^|[\s`(])(git|gh|docker|podman|kubectl|helm|terraform|aws|gcloud|curl|rsync|brew|apt|apt-get|pip|pip3|uv|poetry"
    r"|npm|pnpm|yarn|cargo|go|gem|bundle|ruff|mypy|eslint|prettier|tsc) (?!(?:run|exec|tool) )(?:(?!-- )[^`|;&\n])*$"
)


def _parts(name: str) -> list[str]:
    return re.split(r"\.|::", name)


def _word(claim: Claim) -> str:
    """What is looked for. Of `Client.fetch_all` that is the last part, as code seldom spells out the whole."""
    last = _parts(claim.name)[-1]
    return last if last == claim.name or re.search(r"[a-z0-9][A-Z]|\w_\w", last) else ""


def _spellings(word: str) -> list[str]:
    """Libraries make a flag or a variable from a field's name."""
    if word.startswith("--"):
        first, *rest = parts = word.removeprefix("--no-").lstrip("-").split("-")
        return [word, "-".join(parts), "_".join(parts), first + "".join(map(str.capitalize, rest))]
    if word.isupper():
        unprefixed = word.partition("_")[2] if word.count("_") > 1 else word
        return [word, word.lower(), unprefixed, unprefixed.lower()]
    return [word]


def _was_ours(code: Codebase, mention: Mention, word: str, edit: FileEdit) -> bool:
    """A library's name is still true when our code no longer uses it."""
    old, claim = code.old_text(edit.old), mention.claim
    # `auth.get_user` is not the `get_user` of a file that knows of no `auth`.
    if (owner := "".join(_parts(claim.name)[-2:-1]).lower()) and owner not in f"{edit.path} {old}".lower():
        return False
    if word.startswith("--"):
        program = _OTHER_PROGRAM.search(mention.entry.raw[max(0, claim.start - 200) : claim.start])
        declared = rf"(?im)(?:option|argument|flag|arg)\w*\([^()]{{0,40}}[\"']{word}[\"']|^\s*[-\w|]*{word}\)"
        return (not program or program[1] in _own_names(code)) and bool(re.search(declared, old))
    is_declared = defines(old, word, by_keyword=True)
    if claim.form == "source":
        return (
            is_declared and not is_test(edit.path) and not defines(mention.entry.raw, word, by_keyword=True)
        )
    if word.isupper():
        is_set = mention.entry.raw.startswith("=", claim.end)
        return not _OTHERS.match(word) and (claim.form != "shell" or is_set)
    if posixpath.basename(edit.path) in mention.line_text:
        return True
    if is_test(edit.path):
        return is_declared
    family = word.partition("_")[0].lower()
    return word in words_of_code(code).once_defined or (len(family) > 3 and family in _own_names(code))


def _own_names(code: Codebase) -> set[str]:
    """The words of the project's name, which it puts before its options and keys."""
    title = code.text("README.md").lstrip().partition("\n")[0] if "README.md" in code.files else ""
    return set(re.findall(r"[a-z]+", f"{code.git.root.name} {title[:40]}".lower()))


def _module(code: Codebase, mention: Mention) -> Verdict | None:
    """A qualified name whose package was a folder or a file that is gone."""
    claim, parts, words = mention.claim, _parts(mention.claim.name), words_of_code(code)
    for length in range(len(parts), 0, -1):
        stem = "/".join(parts[:length])
        is_a_module = length > 1 and any(code.live.ending(stem + end) for end in SOURCE_ENDINGS)
        if is_a_module or code.live.ending(stem):
            return None
        endings = ("", *SOURCE_ENDINGS) if length > 1 else ("",)
        if old := [path for end in endings for path in code.gone.ending(stem + end)]:
            dotted = claim.name if length == 1 else ".".join(parts[:length])
            commit = max(filter(None, map(code.deleted_in, old)), key=lambda c: c.committed, default=None)
            if not commit or words.holders(dotted) or not mention.is_of_today:
                return None
            if length == 1 and not _defined_in(code, commit, old, parts[1]):
                return None
            new = posixpath.splitext(successor(code, old[0]).rstrip("/"))[0]
            top = old[0][: old[0].rfind(stem)]
            can_be_renamed = new.startswith(top) and length > 1 and "::" not in claim.name
            renamed = new.removeprefix(top).replace("/", ".") if can_be_renamed else ""
            replacement = claim.name.replace(dotted, renamed) if renamed and words.holders(renamed) else ""
            detail = f"is now {renamed}" if replacement else f"was in {old[0]}, which is gone"
            return Verdict(claim, "obsolete", detail, subject=dotted, commit=commit, replacement=replacement)
    return None


def _no_such_module(code: Codebase, mention: Mention) -> Verdict | None:
    """Python's packages are folders, so a long name in one of ours can be followed part by part."""
    claim, parts = mention.claim, mention.claim.name.split(".")
    tops = [path for path in code.live.ending(f"{parts[0]}/__init__.py") if not is_test(path)]
    if len(parts) < 3 or len(tops) != 1 or claim.form != "span":
        return None
    folder = posixpath.dirname(tops[0])
    if f"{posixpath.dirname(folder)}/__init__.py" in code.files:
        return None
    for length, part in enumerate(parts[1:-1], 2):
        if f"{folder}/{part}" in code.live.all:
            folder += "/" + part
            continue
        exports, dotted = code.read(f"{folder}/__init__.py"), ".".join(parts[:length])
        may_be_there = has_word(exports, part) or re.search(rb"import \*|__getattr__|__path__", exports)
        if may_be_there or any(path.startswith(f"{folder}/{part}.") for path in code.files):
            return None
        if words_of_code(code).holders(dotted) or not mention.is_of_today:
            return None
        return Verdict(claim, "obsolete", f"is no module: {folder} has no {part}", subject=dotted)
    return None


def _defined_in(code: Codebase, commit: Commit, folders: Sequence[str], word: str) -> bool:
    inside = tuple(folder + "/" for folder in folders)
    texts = (code.old_text(commit.objects(path)[0]) for path in commit.changes if path.startswith(inside))
    return any(defines(text, word, by_keyword=True) for text in texts)


def _left_its_file(code: Codebase, mention: Mention, word: str) -> Verdict | None:
    words, files = words_of_code(code), code.live.ending(mention.claim.value)
    if len(files) != 1 or files[0] in words.holders(word) or not is_code(files[0]) or not mention.is_of_today:
        return None
    if not (edit := words.last_removal(word, files)) or files[0] in code.passed_over:
        return None
    detail = f"has left {files[0]}; it is in {listing(sorted(words.holders(word), key=is_test), 2)}"
    return Verdict(mention.claim, "obsolete", detail, subject=f"{word} in {files[0]}", commit=edit.commit)


def _may_be_put_together(code: Codebase, word: str) -> bool:
    """As `engine_${name}` makes `engine_socket`."""
    start, _, end = word.rpartition("_")
    filled = re.compile(rf"(?<!\w){re.escape(start)}_(?:\$?\{{|\$\(|%s|[\"'] ?\+)")
    templates = words_of_code(code).holders(f"{start}_") if start else ()
    return any(filled.search(code.text(path)) and has_word(code.read(path), end) for path in templates)


def _gone(code: Codebase, mention: Mention, word: str) -> Verdict | None:
    words, claim = words_of_code(code), mention.claim
    if not (edit := words.removal(word)) or code.may_hold(word, edit.path):
        return None
    if not _was_ours(code, mention, word, edit) or _may_be_put_together(code, word):
        return None
    if (new := words.renamed_to(word, edit)) and has_word(code.read(edit.path), new):
        replacement = claim.written.removesuffix(word) + new
        return Verdict(
            claim, "obsolete", f"is now {new}", subject=word, commit=edit.commit, replacement=replacement
        )
    return Verdict(
        claim, "obsolete", f"is no longer in the code; it left {edit.path}", subject=word, commit=edit.commit
    )


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    words = words_of_code(code)
    mentions = [m for m in mentions if not is_record(m.entry) and not code.live.ending(m.claim.name)]
    qualified = {m.claim.name for m in mentions if len(_parts(m.claim.name)) > 1}
    prefixes = (".".join(_parts(name)[:n]) for name in qualified for n in range(2, len(_parts(name)) + 1))
    words.look_up(
        [*(s for m in mentions if (word := _word(m.claim)) for s in _spellings(word)), *qualified, *prefixes]
    )
    stems = code.once("stems", lambda: {posixpath.basename(path).partition(".")[0] for path in code.live.all})
    missing: dict[Mention, str] = {}
    for mention in mentions:
        word, verdict = _word(mention.claim), None
        if mention.claim.name in qualified and mention.claim.form != "source":
            verdict = _module(code, mention) or _no_such_module(code, mention)
        spellings = _spellings(word) if word and not verdict else ()
        if holders := [path for spelling in spellings for path in words.holders(spelling)]:
            verdict = _left_its_file(code, mention, word) if mention.claim.value else None
            verdict = verdict or Verdict(mention.claim, "holds", min(holders, key=is_test), subject=word)
        elif not verdict and word and word not in stems and mention.is_of_today:
            missing[mention] = word
        yield from [(mention, verdict)] if verdict else []
    words.look_up(word.rpartition("_")[0] + "_" for word in missing.values())
    words.look_up_removals({word: code.first_written(m.entry.file, word) for m, word in missing.items()})
    yield from (
        (mention, verdict) for mention, word in missing.items() if (verdict := _gone(code, mention, word))
    )
