"""What the project says of the things that a statement names. `path: words` can be quoted as a proof."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from hygiene.claims.checkers import verdicts_on
from hygiene.claims.checkers.evidence import cited_in
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_code, is_source, is_test
from hygiene.claims.meanings import resolved
from hygiene.claims.mentions import Mention, mentions_in
from hygiene.claims.statements import Statement
from hygiene.claims.words import defines, has_word, words_of_code
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import excerpt, listing, plural
from hygiene.model.entries import Entry
from hygiene.reader.copy import holds_credentials

_OPENING = regex(r'(?m)^[ \t]*+(?:"""|//[/!]?|#(?![!\[]|include|pragma|if)|/?\*+)[ \t]*+\n?([A-Z][^\n]{15,})')
_LICENCE = regex(r"(?i)copyright|licen[sc]e|spdx|warrant|permission|unless required")
_DECLARES = regex(
    r"(?m)^(?:export |pub |public |async |default |final ){0,4}(?:def|class|func|fn|function|struct|interface|enum) (\w+)"
)
_CHORE = regex(r"(?i)(?:chore|release|bump|style|format|lint|merge|docs|build\(deps)\b")
_MOST_CHILDREN, _MOST_FILES_SEARCHED, _MOST_FACTS = 14, 25, 5


class Facts:
    def __init__(self, code: Codebase, statements: Sequence[Statement]) -> None:
        self.code, self._told = code, set[str]()
        by_line: dict[tuple[Entry, int], Statement] = {
            (s.entry, line): s for s in statements for line in range(s.start, s.end)
        }
        self._mentions: dict[Statement, list[Mention]] = defaultdict(list)
        for entry in dict.fromkeys(statement.entry for statement in statements):
            for mention in mentions_in(entry):
                if statement := by_line.get((entry, mention.line)):
                    self._mentions[statement].append(mention)
        self._verdicts = dict(verdicts_on(code, (m for found in self._mentions.values() for m in found)))

    def about(self, statement: Statement) -> list[str]:
        """Each fact is told once, at the first statement that needs it."""
        mentions = sorted(self._mentions[statement], key=lambda m: not self._is_stale(m))
        facts = [
            fact for mention in mentions for fact in self._of(mention, self._verdicts.get(mention)) if fact
        ]
        if statement.entry.is_fact:
            facts += self._of_evidence(statement.entry)
        facts = [fact for fact in facts if not holds_credentials(fact.partition(": ")[0])]
        new = [fact for fact in dict.fromkeys(facts) if fact not in self._told or fact.startswith("STALE")]
        new = new[: _MOST_FACTS + len(statement.text) // 100]
        self._told.update(new)
        return new

    def _is_stale(self, mention: Mention) -> bool:
        return bool((verdict := self._verdicts.get(mention)) and (verdict.is_stale or verdict.is_a_doubt))

    def _of(self, mention: Mention, verdict: Verdict | None) -> Iterator[str]:
        claim, code = mention.claim, self.code
        if verdict and verdict.is_a_doubt:
            yield f"DOUBT: {excerpt(claim.written, 80)} {verdict.detail}"
        elif verdict and verdict.is_stale:
            commit = (
                f" ({verdict.commit.short} {excerpt(verdict.commit.subject, 50)})" if verdict.commit else ""
            )
            named = claim.name if claim.kind in ("setting", "version") else claim.written
            yield f"STALE: {excerpt(named, 80)} {verdict.detail}{commit}"
        elif claim.kind == "path":
            yield from self._of_path(mention)
        elif claim.kind == "name" and claim.form != "source":
            yield self._of_name(claim.name)
            yield self._registered_as(claim.name)
        elif claim.kind == "setting":
            yield self._line_with(claim.name, words_of_code(code).holders(claim.name))
        elif claim.kind == "command" and verdict:
            yield self._recipe(claim.name, verdict.detail)
        elif claim.kind == "command" and (claim.symbol or claim.value in ("make", "just", "task")):
            if not words_of_code(code).holders(claim.name):
                yield f"no manifest defines `{claim.written}`"
        elif claim.kind == "version" and verdict and verdict.state == "holds":
            yield self._line_with(claim.name.lower(), [verdict.detail.partition(" has ")[0]])

    def _of_path(self, mention: Mention) -> Iterator[str]:
        live = [path for path in resolved(self.code, mention) if path in self.code.tracked]
        if len(live) > 1:
            yield f"{mention.claim.name} may be {listing(live, 2)}"
        elif live and live[0] not in self.code.memory_files:
            yield self._of_file(live[0], brief=bool(mention.rows))
            yield self._commits_since(live[0], mention) if not mention.rows else ""

    def _of_file(self, path: str, *, brief: bool) -> str:
        code = self.code
        if path not in code.files:
            below = (name[len(path) + 1 :] for name in code.git.files if name.startswith(path + "/"))
            inside = {name.partition("/")[0] for name in below}
            names = sorted(inside - {"__init__.py"}, key=lambda name: (is_test(name), name))
            shown = listing(names, _MOST_CHILDREN // (1 + brief)).replace(",", "")
            return f"{path}/ holds {plural(len(names), 'entry', 'entries')}: {shown}"
        if not is_source(path) and not path.endswith(".sh"):
            return ""
        text = code.text(path)
        comments = (match[1] for match in _OPENING.finditer(text[:1500]) if not _LICENCE.search(match[1]))
        if opening := next(comments, ""):
            return f"{path}: {_quoted(opening.removesuffix(chr(34) * 3), 70 if brief else 100)}"
        names = [name for name in _DECLARES.findall(text) if name[0] != "_"]
        return f"{path} defines {listing(names, 4)}" if names else ""

    def _commits_since(self, path: str, mention: Mention) -> str:
        if path not in self.code.files or not is_code(path):
            return ""
        written = self.code.first_written(mention.entry.file, mention.line_text.strip())
        later = [
            c for c in self.code.commits_of(path) if c.sha and written and c.committed > written.committed
        ]
        last = next((commit for commit in later if not _CHORE.match(commit.subject)), None)
        name = path.rpartition("/")[2]
        return f"since, in {name}: {last.short} {excerpt(last.subject, 60)}" if last else ""

    def _registered_as(self, name: str) -> str:
        """A tool, a route or a command goes by the name of its wrapper, which may be longer than the one cited."""
        wrapper = re.compile(
            rf"@[\w.]+(?:\(\))?\s+(?:async )?def (?:{re.escape(name)}_\w+|\w+_{re.escape(name)})\("
        )
        paths = (
            path for path in words_of_code(self.code).holders(name) if is_source(path) and not is_test(path)
        )
        found = ((path, wrapper.search(self.code.text(path))) for path in islice(paths, _MOST_FILES_SEARCHED))
        return next((f"{path}: {_quoted(match[0], 110)}" for path, match in found if match), "")

    def _of_name(self, name: str) -> str:
        word = re.split(r"\.|::", name)[-1]
        is_plain_word = word != name and word.isalpha() and word.islower()
        if self.code.live.ending(name) or len(word) < 5 or is_plain_word:
            return ""
        holders = words_of_code(self.code).holders(word)
        # A flag that only a script or a workflow has is some other program's.
        if holders := [
            path for path in holders if not word.startswith("--") or (is_source(path) and not is_test(path))
        ]:
            return self._line_with(word, holders)
        if named := min((path for path in self.code.files if word in path), default=""):
            return f"{named} exists"
        is_spelled_otherwise = word.startswith("--") or words_of_code(self.code).holders(word.lower())
        return "" if is_spelled_otherwise else f"no code has the name {word}"

    def _line_with(self, word: str, paths: Sequence[str]) -> str:
        """The line that defines it, or else one that uses it."""
        best: tuple[int, str] = (9, "")
        for path in sorted(paths, key=lambda path: (is_test(path), not is_source(path)))[
            :_MOST_FILES_SEARCHED
        ]:
            for line in (
                line for line in self.code.text(path).split("\n") if word in line.lower() or word in line
            ):
                spellings = (line.encode(), line.lower().encode())
                if len(line) < 300 and any(has_word(spelling, word) for spelling in spellings):
                    rank = 0 if defines(line, word, by_keyword=True) else 1 if defines(line, word) else 2
                    rank += 3 * is_test(path) + line.lstrip().startswith(("#", "//", "*"))
                    best = min(best, (rank, f"{path}: {_quoted(line, 110)}"), key=lambda pair: pair[0])
            if not best[0]:
                break
        return best[1]

    def _recipe(self, name: str, path: str) -> str:
        recipe = rf'(?m)^[ \t]*+"?{re.escape(name)}"?[ \t]*+[:=].*(?:\n\t@?echo.*)*(?:\n\t.*){{0,2}}'
        found = re.search(recipe, self.code.text(path))
        return f"{path}: {_quoted(re.split(r'echo.*' + chr(10), found[0])[-1], 120)}" if found else ""

    def _of_evidence(self, fact: Entry) -> Iterator[str]:
        """The lines of the cited files that have most of the fact's words."""
        words = {word[:5] for word in re.findall(r"\w{3,}", fact.text.lower())}
        for claim in cited_in(self.code, fact.evidence):
            if claim.kind == "path" and claim.name in self.code.files - self.code.memory_files:
                lines = [line for line in self.code.text(claim.name).split("\n") if line.strip()]
                lines.sort(key=lambda line: -sum(word in line.lower() for word in words))
                yield from (f"{claim.name}: {_quoted(line, 110)}" for line in lines[:2])


def _quoted(line: str, width: int) -> str:
    """Cut without dots, so that it can be copied as a quote."""
    return excerpt(line, width).removesuffix("...")
