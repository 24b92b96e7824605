"""An identifier, variable or flag that was in the code and is not now, or has left the file that the note names."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hygiene.claims.binding import doubt, loss, origin_of
from hygiene.claims.claim import Claim, Verdict
from hygiene.claims.codebase import (
    SOURCE_ENDINGS,
    Codebase,
    FileEdit,
    is_code,
    is_source,
    is_test,
    is_vendored,
)
from hygiene.claims.mentions import Mention
from hygiene.claims.moves import how_it_went, successor
from hygiene.claims.tense import is_record
from hygiene.claims.words import defines, has_word, uses, words_of_code
from hygiene.git.log import Commit
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import listing

# Variables that other programs read, whether or not our code names them.
_OTHERS = regex(r"(?:GITHUB|GH|GIT|CI|NODE|NPM|UV|PIP|RUST|CARGO|JAVA|AWS|XDG|LC|LD|DOCKER|CLAUDE|HTTPS?)_")

_WILDCARD = regex(r"(?m)^(?:export \*|from \S++ import \*|pub use \S+::\*)")


def _parts(name: str) -> list[str]:
    return re.split(r"\.|::", name)


def _word(claim: Claim) -> str:
    """Returns what is looked for. Of `Client.fetch_all` that is the last part, as code seldom spells out the whole."""
    last = _parts(claim.name)[-1]
    return last if last == claim.name or "_" in last.strip("_") or not last[1:].islower() else ""


def _spellings(word: str) -> list[str]:
    """Libraries make a flag, a subcommand or a variable from a field's name, and a route from its parts."""
    if word.startswith("/"):
        return [word, *[part for part in word.split("/") if part and part[0] != ":"][-1:]]
    if "-" in word:
        first, *rest = parts = word.removeprefix("--no-").lstrip("-").split("-")
        tail = "".join(map(str.capitalize, rest))
        return [word, "-".join(parts), "_".join(parts), first + tail, first.capitalize() + tail]
    if word.isupper():
        unprefixed = word.partition("_")[2] if word.count("_") > 1 else word
        return [word, word.lower(), unprefixed, unprefixed.lower()]
    return [word]


def _was_our_flag(mention: Mention, word: str, path: str, old: str) -> bool:
    """The file declared the flag, and knew the command that the note gives it to."""
    before = mention.entry.raw[: mention.claim.start].rpartition("\n")[2].rpartition("`")[2]
    command = [posixpath.basename(part) for part in before.split() if not part.startswith("-")]
    # Some libraries take the name without its dashes.
    call = (
        r"(?:option|argument|flag|arg)" if word.startswith("--") else r"(?:flag|flag(?:s\(\))?\.\w+|var|long)"
    )
    declared = rf"(?im){call}\w*(?:\(| = )[^()]{{0,40}}[\"']{word}[\"']|^\s*[-\w|]*{word}\)"
    # Others make it from a field's name.
    declared += rf"|#\[(?:arg|clap)\(.*\blong\b.*\s+(?:pub )?{word}:|\b{word}: .*\bOption\("
    is_known = not command or any(has_word(f"{path} {old}".encode(), part) for part in command)
    return is_known and bool(re.search(declared, old))


def _was_ours(code: Codebase, mention: Mention, word: str, edit: FileEdit) -> bool:
    """A library's name is still true when our code no longer uses it."""
    old, claim = code.old_text(edit.old), mention.claim
    if is_vendored(edit.path):
        return False
    # `auth.get_user` is not the `get_user` of a file that knows of no `auth`.
    if (owner := "".join(_parts(claim.name)[-2:-1]).lower()) and owner not in f"{edit.path} {old}".lower():
        return False
    if claim.name.startswith("--"):
        return _was_our_flag(mention, word, edit.path, old)
    # A plain word is a name only where the code declared one.
    if claim.form == "source" or (word.isalpha() and word[1:].islower()):
        is_declared = defines(old, word, by_keyword=True) and not is_test(edit.path)
        return is_declared and not defines(mention.entry.raw, word, by_keyword=True)
    # One word in capitals may be a keyword.
    if word.isupper() and (not word.isalpha() or word in words_of_code(code).once_defined):
        is_set = mention.entry.raw.startswith("=", claim.end)
        return not _OTHERS.match(word) and (claim.form != "shell" or is_set)
    # A prompt makes up the keys of its own answer, and a quoted argument is a sample.
    is_made_up = mention.entry.layout == "prompts" and word.islower() and word.isidentifier()
    if is_made_up or (claim.form == "shell" and mention.entry.raw.endswith('"', 0, claim.start)):
        return defines(old, word, by_keyword=True) and not is_test(edit.path)
    return word in words_of_code(code).once_defined or posixpath.basename(edit.path) in mention.line_text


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
            if not commit or words.holders(dotted):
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


def _left_its_class(code: Codebase, mention: Mention) -> Verdict | None:
    """A member that its class has lost, though the word lives on elsewhere."""
    *_, owner, member = _parts(mention.claim.name)
    holders = words_of_code(code).holders(owner) if owner[0].isupper() and not owner.isupper() else []
    sources = [path for path in holders if is_source(path) and not is_test(path)]
    if any(uses(code.text(path), member) for path in sources):
        return None
    if not (homes := [path for path in sources if defines(code.text(path), owner, by_keyword=True)]):
        return None
    edit = loss(code, homes, origin_of(code, mention), lambda _, text: uses(text, member))
    if not edit or code.may_hold(f"{owner}.{member}", edit):
        return None
    verdict = Verdict(
        mention.claim, "obsolete", f"has left {edit.path}", subject=mention.claim.name, commit=edit.commit
    )
    if any(
        defines(code.text(path), member) for path in words_of_code(code).holders(member) if not is_test(path)
    ):
        return doubt(verdict, "the class may inherit it")
    return verdict


def _lost_prompt(code: Codebase, mention: Mention) -> Verdict | None:
    """A skill, a slash command or a subagent goes by the name of its file."""
    name = mention.claim.name.lstrip("/").replace(":", "/")
    ends = (f"skills/{name}/SKILL.md", f"commands/{name}.md", f"agents/{name}.md")
    if any(map(code.live.ending, ends)):
        return Verdict(mention.claim, "holds", subject=name)
    for path in (path for end in ends for path in code.gone.ending(end) if path.startswith(".")):
        detail = f"({path}) {how_it_went(code, path)}"
        verdict = Verdict(mention.claim, "obsolete", detail, subject=name, commit=code.deleted_in(path))
        # A plugin or the home folder may have it now, so only a rename shows that the name is dead.
        return verdict if code.past.fate(path).new_path else doubt(verdict, "it may be installed elsewhere")
    return None


def _defined_in(code: Codebase, commit: Commit, folders: Sequence[str], word: str) -> bool:
    inside = tuple(folder + "/" for folder in folders)
    texts = (code.old_text(commit.objects(path)[0]) for path in commit.changes if path.startswith(inside))
    return any(defines(text, word, by_keyword=True) for text in texts)


def _left_its_file(code: Codebase, mention: Mention, word: str) -> Verdict | None:
    words, files = words_of_code(code), code.live.ending(mention.claim.value)
    if len(files) != 1 or files[0] in words.holders(word) or not is_code(files[0]):
        return None
    if not (edit := words.last_removal(word, files)) or files[0] in code.passed_over:
        return None
    detail = f"has left {files[0]}; it is in {listing(sorted(words.holders(word), key=is_test), 2)}"
    verdict = Verdict(mention.claim, "obsolete", detail, subject=f"{word} in {files[0]}", commit=edit.commit)
    return doubt(verdict, "that file may pass it on") if _WILDCARD.search(code.text(files[0])) else verdict


def _may_be_put_together(code: Codebase, word: str) -> bool:
    """As `engine_${name}` makes `engine_socket`."""
    start, _, end = word.rpartition("_")
    filled = re.compile(rf"(?<!\w){re.escape(start)}_(?:\$?\{{|\$\(|%s|[\"'] ?\+)")
    templates = words_of_code(code).holders(f"{start}_") if start else ()
    return any(filled.search(code.text(path)) and has_word(code.read(path), end) for path in templates)


def _gone(code: Codebase, mention: Mention, word: str) -> Verdict | None:
    words, claim = words_of_code(code), mention.claim
    if not (edit := words.removal(word)) or code.may_hold(word, edit):
        return None
    if not _was_ours(code, mention, word, edit) or _may_be_put_together(code, word):
        return None
    verdict = Verdict(
        claim, "obsolete", f"is no longer in the code; it left {edit.path}", subject=word, commit=edit.commit
    )
    is_plain = word == claim.written and word.isalpha() and word.islower()
    if is_plain and not mention.entry.raw.startswith("(", claim.end):
        return doubt(verdict, "the word may mean something else")
    if word.endswith("_API_KEY") and words.user_of(word.partition("_")[0].lower()):
        return doubt(verdict, "its library may read it")
    new = words.renamed_to(word, edit) if claim.written.endswith(word) else ""
    later = (each for each in code.edits_of([edit.path]) if code.is_after(each.commit, edit.commit))
    if new and has_word(code.read(edit.path), new) and all(has_word(code.blob(e.new), new) for e in later):
        replacement = claim.written.removesuffix(word) + new
        detail = f"is now {replacement if claim.name.startswith('--') else new}"
        return replace(verdict, detail=detail, replacement=replacement)
    return verdict


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    words = words_of_code(code)
    mentions = [m for m in mentions if not is_record(m.entry) and not code.live.ending(m.claim.name)]
    stems = code.once("stems", lambda: {posixpath.basename(path).partition(".")[0] for path in code.live.all})
    missing: list[tuple[Mention, list[str]]] = []
    for mention in mentions:
        claim, word, verdict = mention.claim, _word(mention.claim), None
        if len(_parts(claim.name)) > 1:
            # In a sample, a variable may bear the name of a module.
            verdict = _module(code, mention) if not mention.is_in_sample_code else None
            verdict = verdict or _left_its_class(code, mention)
        elif claim.name.startswith("/") or "-" in claim.name.lstrip("-"):
            verdict = _lost_prompt(code, mention)
        spellings = _spellings(word) if word and not verdict else ()
        if user := next(filter(None, map(words.user_of, spellings)), ""):
            verdict = _left_its_file(code, mention, word) if claim.value else None
            verdict = verdict or Verdict(claim, "holds", user, subject=word)
        elif spellings and stems.isdisjoint(spellings if word[0] == "/" else [word]) and mention.is_asserted:
            is_a_long_flag = word.startswith("--") and "-" in word[2:]
            missing.append(
                (mention, [word, word[2:], word[2:].replace("-", "_")] if is_a_long_flag else [word])
            )
        if verdict:
            yield mention, verdict
    words.look_up_removals({word: origin_of(code, mention) for mention, forms in missing for word in forms})
    for mention, forms in missing:
        if verdict := next(filter(None, (_gone(code, mention, word) for word in forms)), None):
            yield mention, verdict
