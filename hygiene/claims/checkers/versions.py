"""A version, a port or a dependency, bound to the line of a project file on which it stood beside its name.

No format is parsed, so a new kind of manifest needs no code.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

from hygiene.claims.binding import doubt, loss, origin_of
from hygiene.claims.checkers.commands import replaced_manager
from hygiene.claims.claim import Verdict
from hygiene.claims.codebase import Codebase, is_code, is_source, is_test
from hygiene.claims.mentions import Mention
from hygiene.claims.tense import is_sample
from hygiene.claims.words import code_lines, words_of_code
from hygiene.markdown.cues import cue
from hygiene.markdown.patterns import regex

_DEEPEST, _MOST_CHARACTERS = 2, 50_000
# A folder with more files than this holds data or logs.
_MOST_IN_A_FOLDER = 100
_MOST_WORDS_OF_A_DECLARATION = 18
_OTHER_NAMES = {
    "go": "go|golang",
    "node": "node|nodejs|nvmrc",
    "java": "java|jdk|maven.compiler",
    "postgresql": "postgres|postgresql",
}
_WITH_A_NUMBER = regex(r"(?m)^(?:[^\n\d]*+\d.*|.*+(?=\n[ \t]*+<version>))")
_SCOPE = regex(r"@([\w.-]++)/[\w.-]*+\Z")
_ACTION_TAG = regex(r"/[\w-]++@v\Z")
# After a version: the sentence ends, or goes on to another item, a label or a purpose.
_ONLY_STATED = regex(r"<>(?:\.x)?[+*`]{0,3}(?: ?(?:[-–—|,;:./]|$)| (?:for|to|with|and) )")
_WORD = regex(r"[A-Za-z][a-z]*+")
_DEPENDENCY = regex(
    r"(?<![\w./-])[./-]*+([@\w][\w./-]*+)(?:\[[\w,]*\])?"
    r"(?:[\"']? ?[:=] ?(?:\{ version = )?[\"'][~^>=]*| ?[=>~]= ?| v)\d"
)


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


def _numbers_beside(name: str, text: str) -> Iterator[re.Match[str]]:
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
    for match in (m for m in _numbers_beside(name, lines) if not _is_of_a_longer_name(name, m, text)):
        line = lines[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]
        found[re.sub(r"[\W\d]", "", line + match[0])] = match[1]
    return found


def _agrees(stated: str, declared: str) -> bool:
    return all(a == b for a, b in zip(stated.split("."), declared.split("."), strict=False))


def _keys(name: str, stated: str, path: str, text: str) -> list[str]:
    return [key for key, value in _values(name, path, text).items() if _agrees(stated, value)]


def _files_by_word(code: Codebase) -> dict[str, list[str]]:
    """Returns the declaring files in which each word shares a line with a number."""
    found: dict[str, list[str]] = {}
    for path in declaring_files(code):
        near = f"{path} {_lines_with_numbers(code.text(path))}"
        for word in {*_WORD.findall(near), *re.findall("[A-Za-z]+", near)}:
            found.setdefault(word.lower(), []).append(path)
    return found


def _now(code: Codebase, name: str) -> dict[str, dict[str, str]]:
    index = code.once(_files_by_word, partial(_files_by_word, code))
    paths = sorted({path for word in _first_words(name) for path in index.get(word, ())})
    return {path: values for path in paths if (values := _values(name, path, code.text(path)))}


def _was_declared(code: Codebase, name: str, stated: str, path: str) -> bool:
    def earlier_lines() -> str:
        texts = (_lines_with_numbers(code.old_text(edit.old)) for edit in code.edits_of([path]))
        return "\n".join(dict.fromkeys(line for text in texts for line in re.split("\n(?!<version>)", text)))

    lines = code.kept(("numbers", path, *code.version_of(path)), earlier_lines)
    return any(_agrees(stated, match[1]) for match in _numbers_beside(name, lines))


def _is_pin(path: str) -> bool:
    """Such a file says what one machine runs, and nothing of the least version that works."""
    name = posixpath.basename(path)
    return name.startswith(".") or name.endswith((".yml", ".yaml", ".sh")) or "Dockerfile" in name


def _is_long(mention: Mention) -> bool:
    return len(mention.sentence.split()) > _MOST_WORDS_OF_A_DECLARATION


def _only_states_it(mention: Mention) -> bool:
    """Whatever else a sentence says of a version may not hold of the next one."""
    if _is_long(mention) or mention.is_in_a_command or not _ONLY_STATED.search(mention.marked):
        return False
    before = mention.marked.partition("<>")[0]
    numbers = {found[1] for found in _numbers_beside(mention.claim.name, mention.line_text)}
    is_of_something = before.count("(") > before.count(")") or re.search(r"` [a-z]", before)
    is_limited = cue("condition").search(mention.sentence) or is_sample(mention.entry.topic[-1:])
    return not (is_of_something or is_limited or len(numbers) > 1)


def _is_what_it_means(code: Codebase, mention: Mention, path: str, keys: Sequence[str], new: str) -> bool:
    """A runner's version, another folder's port and a longer key may have had the note's number by chance."""
    name = mention.claim.name
    if path.startswith(".github/") or (
        new.count(".") > 1 and re.search(rf"{re.escape(new)}-?[a-z]", code.text(path))
    ):
        return False
    if name.lower() == "port":
        return mention.entry.file.startswith(posixpath.dirname(path))
    return not (name.islower() and new.isdigit()) or name in keys


def _version(code: Codebase, mention: Mention) -> Verdict | None:
    claim = mention.claim
    now = code.once((_now, claim.name.lower()), partial(_now, code, claim.name))
    now = {path: values for path, values in now.items() if not (claim.symbol and _is_pin(path))}
    for path, values in now.items():
        if held := next((value for value in values.values() if _agrees(claim.value, value)), ""):
            return Verdict(claim, "holds", f"{path} has {held}", subject=claim.name)
    if not now or (claim.name.lower() == "port" and words_of_code(code).holders(claim.value)):
        return None
    keys_in = partial(_keys, claim.name, claim.value)
    # Most numbers beside a word are no version, and need not be traced to their origin.
    if not any(
        code.text(path)[:1].isdigit() or _was_declared(code, claim.name, claim.value, path) for path in now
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
    is_certain = len(shortened) == 1 and all(_agrees(min(shortened), rival) for rival in rivals)
    verdict = Verdict(
        claim, "wrong", f"is given as {claim.value}, and is {versions[0]} now in {edit.path}",
        subject=f"{claim.name} {claim.value}", commit=edit.commit,
    )  # fmt: skip
    is_lower = [*map(int, versions[0].split("."))] < [*map(int, claim.value.split("."))]
    if is_lower and not claim.symbol and re.search(rf">= ?{re.escape(versions[0])}", code.text(edit.path)):
        return doubt(verdict, "that is only the least version")
    if precision > 2 and _is_long(mention):
        return doubt(verdict, "the note may tell of that very release")
    is_certain = is_certain and _is_what_it_means(code, mention, edit.path, keys, min(shortened))
    return (
        replace(verdict, replacement=min(shortened)) if is_certain and _only_states_it(mention) else verdict
    )


def check(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    return ((mention, verdict) for mention in mentions if (verdict := _version(code, mention)))


def _dependencies(text: str) -> set[str]:
    names = (name.lower() for name in _DEPENDENCY.findall(text))
    return {name if name.startswith("@") else name.rpartition("/")[2] for name in names}


def _taken_out_of(code: Codebase, path: str) -> list[str]:
    removed = set[str]()
    for edit in code.edits_of([path]):
        removed |= set(code.old_text(edit.old).splitlines()) - set(code.old_text(edit.new).splitlines())
    return sorted(_dependencies("\n".join(sorted(removed))))


def _once_declared(code: Codebase) -> dict[str, list[str]]:
    """Returns the files that each dependency was ever taken out of."""
    found: dict[str, list[str]] = {}
    manifests = [
        path for path, text in declaring_files(code).items() if "dependenc" in text or "require" in text
    ]
    for path in (path for path in manifests if not _is_pin(path)):
        for name in code.kept(
            ("dependencies", path, *code.version_of(path)), partial(_taken_out_of, code, path)
        ):
            found.setdefault(name, []).append(path)
    return found


def _is_in_use(code: Codebase, written: str) -> bool:
    """A tool may have moved to a hook, a library may come with another, and a word may name a service."""
    word = written.lower()
    if code.live.ending(word) or any(word in text for text in declaring_files(code).values()):
        return True
    users = (path for spelling in (word, written) for path in words_of_code(code).users(spelling))
    return any(is_source(path) and not is_test(path) for path in users)


def check_dependencies(code: Codebase, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Verdict]]:
    once_declared = code.once(_once_declared, partial(_once_declared, code))
    for mention in mentions:
        claim, name = mention.claim, mention.claim.name.lower()
        if name != "npm" and (found := replaced_manager(code, name)):
            detail = f"has given way to {found[0]}, whose lockfile is {found[1]}"
            yield mention, Verdict(claim, "wrong", detail, subject=name, commit=found[2])
        elif name in once_declared and not code.is_partly_hidden():
            paths = dict.fromkeys(once_declared[name])
            if any(_declares(name, path, code.text(path)) for path in paths):
                continue
            if edit := loss(code, paths, origin_of(code, mention), partial(_declares, name)):
                detail = f"is no longer a dependency; it left {edit.path}"
                verdict = Verdict(claim, "obsolete", detail, subject=name, commit=edit.commit)
                yield (
                    mention,
                    doubt(verdict, "the project still names it") if _is_in_use(code, claim.name) else verdict,
                )


def _declares(name: str, _path: str, text: str) -> bool:
    return name in _dependencies(text)
