"""The numbers that stand beside a name in the project's small files. No format is parsed."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache, partial

from hygiene.claims.codebase import Codebase, is_code, is_source, is_test
from hygiene.claims.words import code_lines
from hygiene.markdown.patterns import regex

_DEEPEST, _MOST_CHARACTERS = 2, 50_000
# A folder with more files than this holds data or logs.
_MOST_IN_A_FOLDER = 100
_OTHER_NAMES = {
    "go": "go|golang",
    "node": "node|nodejs|nvmrc",
    "java": "java|jdk|maven.compiler",
    "postgresql": "postgres|postgresql",
}
_WITH_A_NUMBER = regex(r"(?m)^(?:[^\n\d]*+\d.*|.*+(?=\n[ \t]*+<version>))")
_SCOPE = regex(r"@([\w.-]++)/[\w.-]*+\Z")
_ACTION_TAG = regex(r"/[\w-]++@v\Z")
_WORD = regex(r"[A-Za-z][a-z]*+")


def declaring_files(code: Codebase) -> dict[str, str]:
    """Returns the text, in lower case, of each small file near the top that is neither source nor prose."""

    def read() -> dict[str, str]:
        near = (path for path in code.git.files if path.count("/") <= _DEEPEST and not is_test(path))
        plain = (path for path in near if ".config." in path or not is_source(path))
        wanted = [path for path in plain if is_code(path) or "requirements" in path]
        beside = Counter(map(posixpath.dirname, wanted))
        wanted = [path for path in wanted if beside[posixpath.dirname(path)] <= _MOST_IN_A_FOLDER]
        texts = ((path, code.text(path)) for path in wanted if path not in code.memory)
        return {path: f"{path} {text}".lower() for path, text in texts if len(text) < _MOST_CHARACTERS}

    return code.once(declaring_files, read)


def is_pin(path: str) -> bool:
    """Such a file says what one machine runs, and nothing of the least version that works."""
    name = posixpath.basename(path)
    return name.startswith(".") or name.endswith((".yml", ".yaml", ".sh")) or "Dockerfile" in name


def _spelling(name: str) -> str:
    """`Next.js` is `next` in a manifest, and `Tailwind CSS` is `tailwindcss`."""
    name = name.lower().removesuffix(".js")
    return _OTHER_NAMES.get(name) or re.escape(name).replace(r"\ ", "-?")


@cache
def _first_words(name: str) -> set[str]:
    spellings = f"{_spelling(name)}|{_spelling(name).replace('-?', '')}".split("|")
    return {word for spelling in spellings for word in re.findall("[a-z]+", spelling)[:1]}


@cache
def _beside(name: str) -> re.Pattern[str]:
    gap = r"(?:/v\d+|[\"'], (?=[\"'][~>= ]*\d))?[^\d\n,]{0,40}?(?:\n\s*<version>)?"
    # An upper bound and an exclusion give a version that is not in use.
    gap += r"(?<!<)(?<![<!]=)(?<!< )(?<![<!]= )"
    return re.compile(rf"(?<![A-Za-z])(?i:{_spelling(name)})(?![a-z]){gap}(\d+(?:\.\d+)*)")


@lru_cache(maxsize=4096)
def _lines_with_numbers(text: str) -> str:
    return "\n".join(code_lines("\n".join(_WITH_A_NUMBER.findall(text))))


@lru_cache(maxsize=4096)
def _lowered(text: str) -> bytes:
    return text.encode("ascii", "replace").lower()


def numbers_beside(name: str, text: str) -> Iterator[re.Match[str]]:
    """To find the name first is many times quicker than a search that ignores case."""
    starts = {
        found.start() for word in _first_words(name) for found in re.finditer(word.encode(), _lowered(text))
    }
    starts |= {start - 1 for start in starts if start and name[0] == "@"}
    # `@types/node` is no Node.js, though `@biomejs/biome` is Biome.
    scopes = ((start, _SCOPE.search(text, max(0, start - 60), start)) for start in sorted(starts))
    own = (start for start, scope in scopes if not scope or scope[1].startswith(tuple(_first_words(name))))
    return filter(None, (_beside(name).match(text, start) for start in own))


def _is_of_a_longer_name(name: str, match: re.Match[str], whole_file: str) -> bool:
    """`actions/setup-python@v3` is no Python, and `pytest-cov` no pytest in a file that has both."""
    if "/" not in name and _ACTION_TAG.search(match.string, max(0, match.start() - 40), match.start(1)):
        return True
    is_a_part = re.match(rf"(?i)(?:{_spelling(name)})-(?!version)[a-z][\w-]*+(?!/)", match[0])
    return bool(is_a_part and re.search(rf"(?i)(?<![\w-]){re.escape(name)}(?![\w-])", whole_file))


def _values(name: str, path: str, text: str) -> dict[str, str]:
    """Returns each number that follows the name, by the letters before it on its line."""
    # A file such as `.ruby-version` has the name in its own.
    lines = f"{posixpath.basename(path)} {text}" if text[:1].isdigit() else _lines_with_numbers(text)
    found = {}
    for match in (m for m in numbers_beside(name, lines) if not _is_of_a_longer_name(name, m, text)):
        line = lines[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]
        found[re.sub(r"[\W\d]", "", line + match[0])] = match[1]
    return found


def agrees(stated: str, declared: str) -> bool:
    return all(a == b for a, b in zip(stated.split("."), declared.split("."), strict=False))


def keys_with(name: str, stated: str, path: str, text: str) -> list[str]:
    return [key for key, value in _values(name, path, text).items() if agrees(stated, value)]


def _files_by_word(code: Codebase) -> dict[str, list[str]]:
    """Returns the declaring files in which each word shares a line with a number."""
    found: dict[str, list[str]] = {}
    for path in declaring_files(code):
        near = f"{path} {_lines_with_numbers(code.text(path))}"
        for word in {*_WORD.findall(near), *re.findall("[A-Za-z]+", near)}:
            found.setdefault(word.lower(), []).append(path)
    return found


def declared_now(code: Codebase, name: str) -> dict[str, dict[str, str]]:
    index = code.once(_files_by_word, partial(_files_by_word, code))
    paths = sorted({path for word in _first_words(name) for path in index.get(word, ())})
    return {path: values for path in paths if (values := _values(name, path, code.text(path)))}


def was_declared(code: Codebase, name: str, stated: str, path: str) -> bool:
    def earlier_lines() -> str:
        texts = (_lines_with_numbers(code.old_text(edit.old)) for edit in code.edits_of([path]))
        return "\n".join(dict.fromkeys(line for text in texts for line in re.split("\n(?!<version>)", text)))

    lines = code.kept(("numbers", path, *code.version_of(path)), earlier_lines)
    return any(agrees(stated, match[1]) for match in numbers_beside(name, lines))
