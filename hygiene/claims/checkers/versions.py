"""A version or a port, bound to the line of a project file on which it stood beside its name."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from hygiene.claims.binding import doubt, loss, origin_of
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase
from hygiene.claims.manifests import agrees, declared_now, is_pin, keys_with, numbers_beside, was_declared
from hygiene.claims.mentions import Mention
from hygiene.claims.tense import is_sample
from hygiene.claims.words import words_of_code
from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex

_MOST_WORDS_OF_A_DECLARATION = 18
# After a version: the sentence ends, or goes on to another item, a label or a purpose.
_ONLY_STATED = regex(r"<>(?:\.x)?[+*`]{0,3}(?: ?(?:[-–—|,;:./]|$)| (?:for|to|with|and) )")


def _is_long(mention: Mention) -> bool:
    return len(mention.sentence.split()) > _MOST_WORDS_OF_A_DECLARATION


def _only_states_it(mention: Mention) -> bool:
    """Whatever else a sentence says of a version may not hold of the next one."""
    if _is_long(mention) or mention.is_in_a_command or not _ONLY_STATED.search(mention.marked):
        return False
    before = mention.marked.partition("<>")[0]
    numbers = {found[1] for found in numbers_beside(mention.claim.name, mention.line_text)}
    is_of_something = before.count("(") > before.count(")") or re.search(r"` [a-z]", before)
    is_limited = cue("condition").search(mention.sentence) or is_sample(mention.entry.topic[-1:])
    return not (is_of_something or is_limited or len(numbers) > 1)


def _is_what_it_means(mention: Mention, path: str, keys: Sequence[str]) -> bool:
    """A CI job, another folder's port and a longer key may have had the note's number by chance."""
    claim = mention.claim
    if claim.name.lower() == "port":
        return mention.entry.file.startswith(posixpath.dirname(path))
    is_a_plain_word = claim.name.islower() and claim.value.isdigit()
    return not path.startswith(".github/") and (not is_a_plain_word or claim.name in keys)


def _version(code: Codebase, mention: Mention) -> Verdict | None:
    claim = mention.claim
    now = code.once((declared_now, claim.name.lower()), partial(declared_now, code, claim.name))
    now = {path: values for path, values in now.items() if not (claim.symbol and is_pin(path))}
    for path, values in now.items():
        if held := next((value for value in values.values() if agrees(claim.value, value)), ""):
            return Verdict(claim, "holds", f"{path} has {held}", subject=claim.name)
    if not now or (claim.name.lower() == "port" and words_of_code(code).holders(claim.value)):
        return None
    keys_in = partial(keys_with, claim.name, claim.value)
    # Most numbers beside a word are no version, and need not be traced to their origin.
    if not any(
        code.text(path)[:1].isdigit() or was_declared(code, claim.name, claim.value, path) for path in now
    ):
        return None
    nearest = sorted(
        now, key=lambda path: (not mention.entry.file.startswith(posixpath.dirname(path)), path.count("/"))
    )
    if not (edit := loss(code, nearest, origin_of(code, mention), keys_in)):
        return None
    keys = keys_in(edit.path, code.old_text(edit.old))
    if not (versions := sorted({now[edit.path][key] for key in keys if key in now[edit.path]})):
        return Verdict(claim, "unknown", f"stood in {edit.path} until {edit.commit.named}", is_a_doubt=True)
    precision = claim.value.count(".") + 1
    shortened = {".".join(version.split(".")[:precision]) for version in versions}
    # "Java 21, built with JDK 26" knows of both.
    if any(re.search(rf"(?<![\d.]){re.escape(version)}(?!\d)", mention.sentence) for version in shortened):
        return None
    # Where another file gives that name a third value, the note may have meant either.
    rivals = (values[key] for values in now.values() for key in keys if key in values)
    is_certain = len(shortened) == 1 and all(agrees(min(shortened), rival) for rival in rivals)
    verdict = Verdict(
        claim, "wrong", f"is given as {claim.value}, and is {versions[0]} now in {edit.path}",
        subject=f"{claim.name} {claim.value}", commit=edit.commit,
    )  # fmt: skip
    is_lower = [*map(int, versions[0].split("."))] < [*map(int, claim.value.split("."))]
    if is_lower and not claim.symbol and re.search(rf">= ?{re.escape(versions[0])}", code.text(edit.path)):
        return doubt(verdict, "that is only the least version")
    if precision > 2 and _is_long(mention):
        return doubt(verdict, "the note may tell of that very release")
    new = min(shortened)
    is_a_prerelease = precision > 2 and re.search(rf"{re.escape(new)}-?[a-z]", code.text(edit.path))
    if (
        is_certain
        and not is_a_prerelease
        and _is_what_it_means(mention, edit.path, keys)
        and _only_states_it(mention)
    ):
        return replace(verdict, replacement=new)
    return verdict


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    return ((mention, verdict) for mention in mentions if (verdict := _version(code, mention)))
