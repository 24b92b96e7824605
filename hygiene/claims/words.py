"""Which files of code hold a word now, and which commit took it out of the last one."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from hygiene.claims.codebase import Codebase, FileEdit, is_code, is_source, is_test
from hygiene.git.log import Commit

_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_SPACED = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))
# What joins words in `pay.rates`, `--dry-run` and `Client::new` stays.
_IN_RUNS = bytes(byte if byte in _WORD_BYTES or byte in b".:-" else 32 for byte in range(256))
# A short history is searched whole. In a long one, the code is read as it was when each note was written.
_MOST_EDITS_SEARCHED = 400
_FEW_WORDS = 8
_MOST_BYTES_SEARCHED = 48 * 2**20
_COMMENTS = ("# ", "## ", "//", "/*", "* ", "-- ", "<!--")
_BY_KEYWORD = (
    r"\b(?:def|class|func|fn|function|struct|enum|trait|interface|type|module|record)\s+(?:\([^()]*\) |self\.)?NAME\b"
    r"|export \w+ NAME\b"
)
_OTHERWISE = (
    r"\b(?:const|let|var|val|static|final|pub|public|private|protected)\b[^=(]*\bNAME\b"
    r"|^\s*(?:self\.|this\.|@|async )?NAME(?:\s*:?=|\??:\s|\(.*\{\s*$|\s+[\w*\[]|,?\s*$)"
)


def has_word(data: bytes, word: str) -> bool:
    wanted, edge = word.encode(), _WORD_BYTES | {ord("-")} if "-" in word else _WORD_BYTES
    at = data.find(wanted)
    while at >= 0 and not edge.isdisjoint(data[at - 1 : at] + data[at + len(wanted) : at + len(wanted) + 1]):
        at = data.find(wanted, at + 1)
    return at >= 0


def code_lines(text: str) -> Iterator[str]:
    """Yields the lines that are neither blank nor a comment, since a comment keeps no name alive."""
    return (line for line in map(str.strip, text.split("\n")) if line and not line.startswith(_COMMENTS))


def _lines_with(text: str, word: str) -> Iterator[str]:
    """Yields those that are no comment. Finding the word first is far quicker than splitting a large file."""
    end = 0
    while word and (at := text.find(word, end)) >= 0:
        end = text.find("\n", at) + 1 or len(text)
        yield from code_lines(text[text.rfind("\n", 0, at) + 1 : end])


def uses(text: str, word: str) -> bool:
    return any(has_word(line.encode(), word) for line in _lines_with(text, word))


def defines(text: str, word: str, *, by_keyword: bool = False) -> bool:
    """Without `by_keyword` a variable, a field or a method counts too."""
    name = re.escape(word)
    forms = (_BY_KEYWORD,) if by_keyword else (_BY_KEYWORD, _OTHERWISE)
    lines = (line for line in _lines_with(text, word) if len(line) < 400)
    return any(re.search(form.replace("NAME", name), line) for line in lines for form in forms)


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
        self._holders: dict[str, list[str]] = {}
        self._runs: dict[str, bytes] = {}
        self.once_defined: set[str] = set()
        """Of the words that are gone, those that this project itself defined."""
        self._removals: dict[str, FileEdit | None] = {}

    def look_up(self, words: Iterable[str]) -> None:
        """One pass over the tree for all of them."""
        new = {word for word in words if word not in self._holders}
        self._holders |= {word: [] for word in new}
        runs = {word for word in new if b" " not in word.encode().translate(_IN_RUNS)}
        for wanted, read in ((_Wanted(runs), self._runs_of), (_Wanted(new - runs), self.code.read)):
            for path in self.code.code_files if wanted else ():
                for word in wanted.within(read(path)):
                    self._holders[word].append(path)

    def _runs_of(self, path: str) -> bytes:
        """Each of the file's words once, which is far less to search."""
        if path not in self._runs:
            self._runs[path] = b" ".join(set(self.code.read(path).translate(_IN_RUNS).split()))
        return self._runs[path]

    def holders(self, word: str) -> list[str]:
        if word not in self._holders:
            self.look_up([word])
        return self._holders[word]

    def users(self, word: str) -> Iterator[str]:
        """Yields the files that have the word outside a comment."""
        return (path for path in self.holders(word) if uses(self.code.text(path), word))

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

    def look_up_removals(self, written: Mapping[str, Commit | None]) -> None:
        """For words that no code holds now, each with the commit that put it into a note."""
        if not (wanted := _Wanted(written.keys() - self._removals.keys())):
            return
        held: dict[str, set[str]] = defaultdict(set)
        seen, searched = set[str](), 0
        moments = Counter(commit for word in sorted(wanted.words) if (commit := written[word]))
        for path, name in self._old_files([commit for commit, _ in moments.most_common()]):
            if searched > _MOST_BYTES_SEARCHED:
                self.code.unchecked["some names against history"] = "there is too much of it to search"
                break
            if name not in seen:
                seen.add(name)
                searched += len(data := self.code.blob(name))
                for word in wanted.within(data):
                    held[word].add(path)
                    if word not in self.once_defined and _gives_meaning(path, self.code.old_text(name), word):
                        self.once_defined.add(word)
        self._removals |= {word: self.last_removal(word, held[word], follow=True) for word in wanted.words}

    def removal(self, word: str) -> FileEdit | None:
        return self._removals.get(word)

    def last_removal(self, word: str, paths: Collection[str], *, follow: bool = False) -> FileEdit | None:
        """With `follow`, a word that moved to another file in the same commit is followed there."""
        code = self.code

        def has(name: str) -> bool:
            return has_word(code.blob(name), word) and uses(code.old_text(name), word)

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
        # Among many lines of one shape, one that went and one that came need have nothing to do with each other.
        sides = ((old, word), (new, new_word))
        places = [[n for n, line in enumerate(text.splitlines()) if name in line][:1] for text, name in sides]
        if not new_word or has_word(old.encode(), new_word) or not _same_neighbour(old, new, places):
            return ""
        # With nothing of the old name in it, it may be another thing that took over one line.
        is_thorough = all(line.replace(word, new_word) in added for line in lines if _is_code_line(line))
        return new_word if is_thorough or not _parts_of(word).isdisjoint(_parts_of(new_word)) else ""


def _is_code_line(line: str) -> bool:
    return not line.lstrip().startswith(("#", "//", "*"))


def _parts_of(name: str) -> set[str]:
    return {part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def _same_neighbour(old: str, new: str, places: list[list[int]]) -> bool:
    first, second = (
        ["", *text.splitlines(), ""][at[0] : at[0] + 3] for text, at in zip((old, new), places, strict=True)
    )
    return first[0] == second[0] or first[2] == second[2]


class _Wanted:
    def __init__(self, words: set[str]) -> None:
        self.words = words
        self._plain = {word.encode() for word in words if word.isascii() and word.isidentifier()}
        self._by_longest_part: dict[bytes, list[tuple[str, list[bytes]]]] = defaultdict(list)
        for word in (word for word in words if word.encode() not in self._plain):
            parts = word.encode().translate(_SPACED).split()
            self._by_longest_part[max(parts, key=len, default=b"")].append((word, parts))

    def __bool__(self) -> bool:
        return bool(self.words)

    def within(self, data: bytes) -> Iterator[str]:
        """Splitting a file into its words is far quicker than a search for each of hundreds of names."""
        if len(self.words) <= _FEW_WORDS:
            yield from (word for word in self.words if has_word(data, word))
            return
        present = set(data.translate(_SPACED).split())
        yield from map(bytes.decode, present & self._plain)
        for part in present & self._by_longest_part.keys():
            for word, parts in self._by_longest_part[part]:
                if present.issuperset(parts) and has_word(data, word):
                    yield word


def words_of_code(code: Codebase) -> CodeWords:
    return code.once(CodeWords, lambda: CodeWords(code))
