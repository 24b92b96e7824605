"""Which files of code hold a word now, and which commit took it out of the last one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property, partial

from hygiene.claims.codebase import Codebase, FileEdit, is_code, is_source, is_test
from hygiene.git.log import Commit
from hygiene.markdown.patterns import regex
from hygiene.markdown.words import digest

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_SPACED = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))
_SPACED_BUT_HYPHENS = bytes(byte if byte == ord("-") else _SPACED[byte] for byte in range(256))
# A short history is searched whole. In a long one, the code is read as it was when each note was written.
_MOST_EDITS_SEARCHED = 400
_MOST_BYTES_SEARCHED = 48 * 2**20
_COMMENTS = ("# ", "## ", "//", "/*", "* ", "-- ", "<!--")
_TRAILING_COMMENT = regex(r" (?://|#) [^\"'`]*+$")
_BEFORE_A_DOCSTRING = regex(r":\r?\n[ \t]*+\Z")
_BY_KEYWORD = (
    r"\b(?:def|class|func|fn|function|struct|enum|trait|interface|type|module|record)\s+(?:\([^()]*\) |self\.)?NAME\b"
    r"|export \w+ NAME\b"
)
_OTHERWISE = (
    r"\b(?:const|let|var|val|static|final|pub|public|private|protected)\b[^=(]*\bNAME\b"
    r"|^\s*(?:self\.|this\.|@|async )?NAME(?:\s*:?=|\??:\s|\(.*\{\s*$|\s+[\w*\[]|,?\s*$)"
)


def _tokens(data: bytes, *, hyphens: bool = False) -> set[bytes]:
    return set(data.translate(_SPACED_BUT_HYPHENS if hyphens else _SPACED).split())


def has_word(data: bytes, word: str) -> bool:
    wanted, edge = word.encode(), _WORD_BYTES | {ord("-")} if "-" in word else _WORD_BYTES
    at = data.find(wanted)
    while at >= 0 and not edge.isdisjoint(data[at - 1 : at] + data[at + len(wanted) : at + len(wanted) + 1]):
        at = data.find(wanted, at + 1)
    return at >= 0


def code_lines(text: str) -> Iterator[str]:
    """Yields the lines that are neither blank nor a comment, since a comment keeps no name alive."""
    return (line for line in map(str.strip, text.split("\n")) if line and not line.startswith(_COMMENTS))


def _is_in_a_block_comment(text: str, at: int) -> bool:
    """A docstring opens a file or follows a colon. Other long strings may be queries, which do keep a name alive."""
    opening = text.rfind("/*", 0, at)
    if opening > text.rfind("*/", 0, at) and not text[text.rfind("\n", 0, opening) + 1 : opening].strip():
        return text.find("*/", at) > 0
    if text.count('"""', 0, at) % 2 == 0:
        return False
    opening = text.rfind('"""', 0, at)
    return not opening or bool(_BEFORE_A_DOCSTRING.search(text, max(0, opening - 40), opening))


def _has_line(text: str, word: str, fits: Callable[[str], object]) -> bool:
    """Asks about the code of each line with the word. To find that first is far quicker than to split a large file."""
    end = 0
    while word and (at := text.find(word, end)) >= 0:
        end = text.find("\n", at) + 1 or len(text)
        lines = code_lines(text[text.rfind("\n", 0, at) + 1 : end])
        if any(fits(_TRAILING_COMMENT.sub("", line)) for line in lines) and not _is_in_a_block_comment(
            text, at
        ):
            return True
    return False


def uses(text: str, word: str) -> bool:
    return _has_line(text, word, lambda line: has_word(line.encode(), word))


def defines(text: str, word: str, *, by_keyword: bool = False) -> bool:
    """Without `by_keyword` a variable, a field or a method counts too."""
    forms = (_BY_KEYWORD if by_keyword else f"{_BY_KEYWORD}|{_OTHERWISE}").replace("NAME", re.escape(word))
    return _has_line(text, word, lambda line: len(line) < 400 and re.search(forms, line))


def _gives_meaning(path: str, text: str, word: str) -> bool:
    """Code defines a name, or spells it out as a key, a route or a command. Tests and docstrings hold samples."""
    text = "".join(text.split('"""')[::2])
    if is_test(path):
        return defines(text, word, by_keyword=True)
    is_a_string = is_source(path) and re.search(rf"[\"']\W?{re.escape(word)}[\"']", text)
    return bool(is_a_string) or (word.isidentifier() and defines(text, word))


class CodeWords:
    def __init__(self, code: Codebase) -> None:
        self.code = code
        self.once_defined: set[str] = set()
        """Of the words that are gone, those that this project itself defined."""
        self._removals: dict[str, FileEdit | None] = {}

    @cached_property
    def _files_by_token(self) -> dict[bytes, list[str]]:
        """One pass over the tree serves every word that is asked about. A hyphen is a part of its token."""
        index: dict[bytes, list[str]] = defaultdict(list)
        for path in self.code.code_files:
            for token in _tokens(self.code.read(path), hyphens=True):
                index[token].append(path)
        return index

    @cached_property
    def _compounds(self) -> dict[bytes, list[bytes]]:
        """The tokens with a hyphen, by each of their parts."""
        found: dict[bytes, list[bytes]] = defaultdict(list)
        for token in (token for token in self._files_by_token if b"-" in token):
            for part in set(token.split(b"-")):
                found[part].append(token)
        return found

    def _holding(self, word: str) -> Iterator[str]:
        def files_with(token: bytes) -> set[str]:
            forms = [token] if "-" in word else [token, *self._compounds.get(token, ())]
            return {path for form in forms for path in self._files_by_token.get(form, ())}

        tokens = _tokens(word.encode(), hyphens=True)
        with_all = sorted(set.intersection(*map(files_with, tokens))) if tokens else []
        return (
            path for path in with_all if tokens == {word.encode()} or has_word(self.code.read(path), word)
        )

    def holders(self, word: str) -> list[str]:
        return self.code.once((CodeWords.holders, word), lambda: list(self._holding(word)))

    def user_of(self, word: str) -> str:
        """Returns the first file that has the word outside a comment."""
        return self.code.once((CodeWords.user_of, word), lambda: next(self.users(word), ""))

    def users(self, word: str) -> Iterator[str]:
        """Yields the files that have the word outside a comment."""
        return (path for path in self._holding(word) if uses(self.code.text(path), word))

    def _old_files(self, written: Collection[Commit]) -> Iterator[tuple[str, str]]:
        """Paths and objects of the earlier code that is worth searching."""
        code, log = self.code, self.code.git.log
        if sum(len(commit.changes) for commit in log.commits) <= _MOST_EDITS_SEARCHED:
            files = (path for path in log.by_path() if is_code(path) and path not in code.memory_files)
            yield from ((edit.path, edit.old) for edit in code.edits_of(files))
            return
        now = set(code.tree(code.git.revision or "HEAD").values())
        yield from ((edit.path, edit.old) for edit in code.edits_of(filter(is_code, code.git.staged.changes)))
        for commit in written:
            changed = ((path, name) for path, name in code.tree(commit.sha).items() if name not in now)
            yield from (
                (path, name) for path, name in changed if is_code(path) and path not in code.memory_files
            )

    def _search(self, path: str, blob: str, wanted: Mapping[bytes, list[str]]) -> tuple[int, dict[str, bool]]:
        """Returns the size of an old file, and for each wanted word that it has, whether it defines it."""
        data, text = self.code.blob(blob), self.code.old_text(blob)
        words = sorted(word for token in _tokens(data) & wanted.keys() for word in wanted[token])
        return len(data), {word: _gives_meaning(path, text, word) for word in words if has_word(data, word)}

    def look_up_removals(self, written: Mapping[str, Commit | None]) -> None:
        """For words that no code holds now, each with the commit that put it into a note."""
        if not (words := sorted(written.keys() - self._removals.keys())):
            return
        wanted: dict[bytes, list[str]] = defaultdict(list)
        for word in words:
            wanted[max(sorted(_tokens(word.encode())), key=len, default=b"")].append(word)
        held: dict[str, set[str]] = defaultdict(set)
        seen, searched, question = set[str](), 0, digest(*words)
        moments = Counter(commit for word in words if (commit := written[word]))
        for path, blob in self._old_files([commit for commit, _ in moments.most_common()]):
            if searched > _MOST_BYTES_SEARCHED:
                self.code.unchecked["some names against history"] = "there is too much of it to search"
                break
            if blob not in seen:
                seen.add(blob)
                size, found = self.code.kept(
                    ("words", path, blob, question), partial(self._search, path, blob, wanted)
                )
                searched += size
                self.once_defined.update(word for word, is_defined in found.items() if is_defined)
                for word in found:
                    held[word].add(path)
        self._removals |= {word: self.last_removal(word, held[word], follow=True) for word in words}

    def removal(self, word: str) -> FileEdit | None:
        return self._removals.get(word)

    def last_removal(self, word: str, paths: Collection[str], *, follow: bool = False) -> FileEdit | None:
        """With `follow`, a word that moved to another file in the same commit is followed there."""
        code = self.code

        def has(name: str) -> bool:
            return code.kept(("uses", name, word), lambda: uses(code.old_text(name), word))

        edits = code.edits_of(sorted(paths, key=lambda path: (is_test(path), path)))
        if found := next((edit for edit in edits if has(edit.old) and not has(edit.new)), None):
            # Of the files that it left in one commit, the one that defined it says most.
            beside = (e for e in edits if e.commit is found.commit and is_test(e.path) == is_test(found.path))
            defining = (e for e in beside if defines(code.old_text(e.old), word, by_keyword=True))
            found = next((edit for edit in defining if not has(edit.new)), found)
        if found and follow:
            commit = found.commit
            others = (path for path in commit.changes if is_code(path) and path not in code.memory_files)
            if moved := {path for path in others if has(commit.objects(path)[1])} - {*paths}:
                return self.last_removal(word, {*paths, *moved}, follow=True)
        return found

    def renamed_to(self, word: str, edit: FileEdit) -> str:
        """The new word, where the commit put one and the same in its place and changed nothing else on the line."""
        old, new = self.code.old_text(edit.old), self.code.old_text(edit.new)
        added, found = set(new.splitlines()) - set(old.splitlines()), set[str]()
        lines = [line for line in old.splitlines() if has_word(line.encode(), word) and len(line) < 400][:20]
        for line in lines:
            before, after = line.partition(word)[::2]
            if len((before + after).strip()) > 3 or line.strip() == word + ":":
                start = (other[len(before) :] for other in added if other.startswith(before))
                names = {match[0] for rest in start if (match := re.match(r"[\w.:-]*\w", rest))}
                found |= {name for name in names if line.replace(word, name) in added}
        new_word = found.pop() if len(found) == 1 else ""
        if not new_word or has_word(old.encode(), new_word):
            return ""
        # Among many lines of one shape, one that went and one that came need have nothing to do with each other.
        # A name that changed more than by a part, and took a line beside it along, may have a new meaning.
        parts, new_parts = _parts_of(word), _parts_of(new_word)
        same = map(str.__eq__, _neighbours(old.replace(word, new_word), new_word), _neighbours(new, new_word))
        if sum(same) < (1 if parts <= new_parts or new_parts <= parts else 2):
            return ""
        # A new value under a new name may have a new unit.
        numbers = (line for line in lines if re.search(rf"{re.escape(word)} ?= ?\d", line))
        if any(line.replace(word, new_word) not in added for line in numbers):
            return ""
        # With nothing of the old name in it, it may be another thing that took over one line.
        is_thorough = all(line.replace(word, new_word) in added for line in lines if _is_code_line(line))
        # Nor is one plain word in place of a compound likely to be the same thing.
        is_thorough = is_thorough and not len(new_parts) == 1 < len(parts)
        return new_word if is_thorough or not parts.isdisjoint(new_parts) else ""


def _is_code_line(line: str) -> bool:
    return not line.lstrip().startswith(("#", "//", "*"))


def _parts_of(name: str) -> set[str]:
    return {part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def _neighbours(text: str, word: str) -> list[str]:
    """Returns the lines before and after the first that has the word."""
    lines = ["", *text.splitlines(), ""]
    at = next(number for number, line in enumerate(lines) if word in line)
    return [lines[at - 1], lines[at + 1]]


def words_of_code(code: Codebase) -> CodeWords:
    return code.once(CodeWords, lambda: CodeWords(code))
