"""A count of tests or of files that was right when it was written, and is far off now."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_code, is_test
from hygiene.claims.extract import paths_in
from hygiene.claims.mentions import Mention

_TEST_CASE = re.compile(
    rb"(?m)^[ \t]*+(?:(?:async )?def test|func Test|#\[(?:\w+::)?test\b|@(?:Parameterized)?Test\b"
    rb"|(?:it|test)(?:\.each)?[( ][\"'`(\[])"
)
# Parametrised tests make more than are written, so a count need only be near the one that is taken.
_NEAR, _FAR = 0.12, 0.25
_LEAST = 5


def _cases_in(code: Codebase, path: str, blob: str) -> int:
    """Most files are the same in every commit that is counted."""
    if blob:
        return code.kept(("tests", blob), lambda: len(_TEST_CASE.findall(code.blob(blob))))
    return code.once((_cases_in, path), lambda: len(_TEST_CASE.findall(code.read(path))))


def _count(code: Codebase, what: str, folder: str, commit: str = "") -> int:
    files = code.tree(commit) if commit else dict.fromkeys(code.files, "")
    inside = [path for path in files if f"{path}/".startswith(folder + "/")] if folder else files
    if what not in ("tests", "test files"):
        children = {path[len(folder) + 1 :].partition("/")[0] for path in inside}
        return len(children - {"__init__.py", "README.md", ".gitkeep"})
    tests = (path for path in inside if (is_test(path) or path.endswith(".rs")) and is_code(path))
    cases = (_cases_in(code, path, files[path]) for path in tests)
    return sum(cases if what == "tests" else map(bool, cases))


def _verdict(code: Codebase, mention: Mention) -> Verdict | None:
    claim, stated = mention.claim, int(mention.claim.value)
    named = (code.live.ending(path.name) for path in paths_in(mention.line_text))
    folder = next((found[0] for found in named if len(found) == 1), "")
    of_tests = claim.name in ("tests", "test files")
    if stated < _LEAST or (not of_tests and (not folder or folder in code.files)) or not mention.is_of_today:
        return None

    def count(commit: str = "") -> int:
        counted = (claim.name if of_tests else "files", folder, commit)
        return code.once((_count, *counted), partial(_count, code, *counted))

    now = count()
    if abs(now - stated) <= _FAR * stated:
        return Verdict(claim, "holds", f"{now:,} by a count", subject=claim.name) if now == stated else None
    words = mention.entry.raw[claim.start : mention.entry.raw.find(claim.name, claim.start) + len(claim.name)]
    if not (written := code.first_written(mention.entry.file, words)):
        return None
    # Only if it was right then does the note count what we count.
    then = count(written.sha)
    if abs(then - stated) > _NEAR * stated * of_tests or abs(now - then) <= _FAR * then:
        return None
    detail = f"was right in {written.named}; there are {now:,} now"
    return Verdict(claim, "wrong", detail, subject=f"{claim.written} {claim.name}")


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    return ((mention, verdict) for mention in mentions if (verdict := _verdict(code, mention)))
