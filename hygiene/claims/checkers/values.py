"""A setting that the note gives one value, where its definition had that value and has another now."""

import re
from collections.abc import Iterator, Sequence

from hygiene.claims.binding import loss, origin_of
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_test
from hygiene.claims.mentions import Mention
from hygiene.claims.settings import same_value, values_of
from hygiene.claims.tense import is_record
from hygiene.claims.words import words_of_code
from hygiene.markdown.cues import cue
from hygiene.markdown.secrets import find_secrets

_MOST_FILES = 40


def _defined(name: str, path: str, text: str) -> set[str]:
    return set(values_of(name, text, path, exact=True))


def _definitions(code: Codebase, name: str) -> dict[str, set[str]]:
    files = [path for path in words_of_code(code).holders(name) if not is_test(path)][:_MOST_FILES]
    return {path: values for path in files if (values := _defined(name, path, code.text(path)))}


def _verdict(code: Codebase, mention: Mention) -> Verdict | None:
    claim = mention.claim
    now = code.once((_definitions, claim.name), lambda: _definitions(code, claim.name))
    after = mention.entry.raw[claim.end : claim.end + 12]
    has_unit = bool(re.match(r"`? ?[a-zA-Z%]", after))

    def has_it(values: set[str]) -> bool:
        return any(same_value(claim.value, value, has_unit) for value in values)

    if held := next((path for path, values in now.items() if has_it(values)), ""):
        return Verdict(claim, "holds", held, subject=claim.name)
    before = mention.line_text.partition(claim.name)[0]
    has_a_purpose = re.match(r"`? (?:to|for|enables|disables)\b| \w", after) and "=" in mention.line_text
    is_order = cue("order-to-set").search(before) or has_a_purpose
    if not now or (is_order and "efault" not in mention.line_text):
        return None
    edit = loss(
        code, now, origin_of(code, mention), lambda path, text: has_it(_defined(claim.name, path, text))
    )
    if not edit:
        return None
    value = min(now[edit.path])
    is_comparable = len(now[edit.path]) == 1 and same_value(claim.value, value, has_unit) is not None
    if not is_comparable or find_secrets(f'{claim.name}="{value}"'):
        return None
    # "30 seconds" of a file's 30000 cannot take the file's number.
    is_literal = claim.value in _defined(claim.name, edit.path, code.old_text(edit.old))
    is_certain = is_literal and all(values == {value} for values in now.values())
    return Verdict(
        claim, "wrong", f"is given as {claim.value}, and is {value or 'empty'} now in {edit.path}",
        subject=f"{claim.name} = {claim.value}", commit=edit.commit, replacement=value if is_certain else "",
    )  # fmt: skip


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    mentions = [mention for mention in mentions if not is_record(mention.entry)]
    return ((mention, verdict) for mention in mentions if (verdict := _verdict(code, mention)))
