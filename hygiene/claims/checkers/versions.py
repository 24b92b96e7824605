"""A version or a dependency that a manifest once held, where it holds another now, or none."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import partial

from hygiene.claims.checkers.commands import replaced_manager
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, FileEdit, is_test
from hygiene.claims.extract import versions_in
from hygiene.claims.manifests import Declared, manifests_of, plain_name
from hygiene.claims.mentions import Mention
from hygiene.claims.words import words_of_code
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import word_set

_OWN = word_set("version currentversion release")
_IS_CURRENT = regex(r"(?i)\b(?:current|latest)(?: \w+)? (?:version|release)|^\W*version\W*:")
# Words of a sentence, and formats, that some package also has as its name.
_PLAIN_WORDS = word_set(
    "test tests build path time http https json yaml toml xml csv uuid log logging config core types util utils url api cli "
    "mock coverage docker git github markdown crypto events process stream buffer regex random typing server client python "
    "node npm pip install dev docs lint format schema cache redis postgres sqlite mysql openai anthropic google aws mcp"
)


_OPENS_A_ROW = regex(r"\s*+[-*+] [*`]{1,3}")
_LEAST_ROWS_DECLARED = 4


def _agrees(stated: str, declared: str) -> bool:
    return bool(declared) and all(
        a == b for a, b in zip(stated.split("."), declared.split("."), strict=False)
    )


def _version(code: Codebase, mention: Mention) -> Verdict | None:
    claim, manifests, name = mention.claim, manifests_of(code), plain_name(mention.claim.name)
    if name in _OWN:
        if not _IS_CURRENT.search(mention.line_text) or "." not in claim.value:
            return None
        name = ""

    def is_about(item: Declared) -> bool:
        # "Python 3.10+" is false only once the least version has risen, and says nothing of an image's.
        comparable = not claim.symbol or (item.kind == "tool" and item.is_minimum)
        return item.name == name and bool(item.version) and comparable

    if not (now := [(path, item.version) for path, item in manifests.now if is_about(item)]):
        return None
    if held := next((f"{path} has {version}" for path, version in now if _agrees(claim.value, version)), ""):
        return Verdict(claim, "holds", held, subject=name)
    if manifests.broken or not mention.is_of_today:
        return None
    # "Java 21, built with JDK 26" knows of both.
    beside = (other for other in versions_in(mention.line_text) if plain_name(other.name) == name)
    if any(_agrees(other.value, version) for other in beside for _, version in now):
        return None
    edit = manifests.lost(
        claim.value.partition(".")[0], lambda item: is_about(item) and _agrees(claim.value, item.version)
    )
    if not edit:
        return None
    path, version = next((pair for pair in now if pair[0] == edit.path), now[0])
    precision = claim.value.count(".") + 1
    values = {".".join(version.split(".")[:precision]) for _, version in now}
    label = f"{claim.name} {claim.value}"
    return Verdict(
        claim, "wrong", f"is given as {claim.value}, and is {version} now in {path}",
        subject=label, commit=edit.commit,
        replacement=values.pop() if len(values) == 1 else "",
    )  # fmt: skip


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    known = {item.name for _, item in manifests_of(code).now} | _OWN
    named = (mention for mention in mentions if plain_name(mention.claim.name) in known)
    return ((mention, verdict) for mention in named if (verdict := _version(code, mention)))


def _still_used(code: Codebase, word: str) -> bool:
    """A tool may have moved from the manifest to a hook or a workflow, and a library may come with another."""
    used = re.compile(rf"(?mi)^(?:import|from|use|require)\b.*(?<![\w-]){re.escape(word)}(?![\w-])")
    for path in (path for path in words_of_code(code).holders(word) if not is_test(path)):
        text = code.text(path)
        runs = re.search(rf"(?m)(?:run:|id:|npx|uvx|run|exec|-m|^\t@?) *{re.escape(word)}(?![\w-])", text)
        is_for_it = used.search(text) or word in path.rpartition("/")[2].lower()
        if runs or (is_for_it and not re.search(r"(?i)script|migrat|legacy", path)):
            return True
    return False


def _never_declared(code: Codebase, mentions: Sequence[Mention], declared: set[str]) -> Iterator[Mention]:
    """A row of a list whose other rows are this project's dependencies."""
    lists: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if mention.claim.name.islower() and _OPENS_A_ROW.fullmatch(mention.entry.raw[: mention.claim.start]):
            lists[mention.entry.file, mention.entry.topic].append(mention)
    for rows in lists.values():
        others = [row for row in rows if plain_name(row.claim.name) not in declared]
        if len(rows) - len(others) >= max(_LEAST_ROWS_DECLARED, 3 * len(others)):
            words_of_code(code).look_up(row.claim.name for row in others)
            yield from (row for row in others if not words_of_code(code).holders(row.claim.name))


def check_dependencies(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    manifests = manifests_of(code)
    if not manifests.files or manifests.broken:
        return
    known = {item.name for _, item in manifests.now} | _PLAIN_WORDS
    lost: dict[Mention, FileEdit] = {}
    for mention in mentions:
        claim, name = mention.claim, plain_name(mention.claim.name)
        if name in ("pnpm", "yarn", "poetry", "pipenv", "pdm") and mention.is_of_today:
            if found := code.once((replaced_manager, name), partial(replaced_manager, code, name)):
                detail = f"has given way to {found[0]}, whose lockfile is {found[1]}"
                yield mention, Verdict(claim, "wrong", detail, subject=name, commit=found[2])
        elif name not in known and name.rpartition("/")[2] in manifests.removed_words and mention.is_of_today:
            is_it = partial(_is_dependency, name)
            if edit := code.once(
                (_is_dependency, name), partial(manifests.lost, name.rpartition("/")[2], is_it)
            ):
                # A word that a note took up later means something else.
                written = code.first_written(mention.entry.file, claim.written)
                was_there_then = not written or written.committed <= edit.commit.committed
                if was_there_then and (edit.path in code.files or "/" not in edit.path):
                    lost[mention] = edit
    for mention in _never_declared(code, mentions, known):
        if mention not in lost and mention.is_of_today and not code.live.ending(mention.claim.name):
            detail = "is listed among the dependencies, but no manifest or code has it"
            yield mention, Verdict(mention.claim, "obsolete", detail, subject=mention.claim.name)
    words_of_code(code).look_up(mention.claim.name.lower() for mention in lost)
    for mention, edit in lost.items():
        word = mention.claim.name.lower()
        # A family of packages goes by one name, as `@babel/core` does.
        in_a_family = any(name.lstrip("@").startswith(plain_name(word)) for name in known)
        if not in_a_family and not code.live.ending(word) and not _still_used(code, word):
            detail = f"is no longer a dependency; it left {edit.path}"
            yield mention, Verdict(mention.claim, "obsolete", detail, subject=word, commit=edit.commit)


def _is_dependency(name: str, item: Declared) -> bool:
    return item.kind == "dependency" and item.name == name
