"""What manifests, toolchain files and task runners declare. Each is read by its format's parser, and never run."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, Literal, NamedTuple

from hygiene.claims.codebase import Codebase, FileEdit
from hygiene.markdown.patterns import regex


class Declared(NamedTuple):
    kind: Literal["script", "dependency", "tool", "own"]
    name: str
    """For a script, with its runner first: `make test`."""
    version: str = ""
    is_minimum: bool = False


_NUMBER = regex(r"\d+(?:\.\d+){0,2}")
_REQUIREMENT = regex(r"\s*+([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*\])?\s*+([=~><!][^;#]*)?")
_TOOLS = {
    "golang": "go",
    "nodejs": "node",
    "openjdk": "java",
    "eclipse-temurin": "java",
    "amazoncorretto": "java",
}
_TOOLS |= {name: name for name in ("go", "node", "python", "rust", "java", "ruby", "bun", "deno")}
Entries = Iterator[Declared]


def plain_name(name: str) -> str:
    """`Next.js`, `Tailwind CSS` and `github.com/spf13/cobra` as `next`, `tailwindcss` and `cobra`."""
    name = re.sub(r"\.js$|/v\d+$", "", name.lower())
    bare = name if name.startswith("@") else name.rpartition("/")[2]
    return _TOOLS.get(name) or re.sub(r"[\s_.-]", "", bare)


def _declared(
    kind: Literal["dependency", "tool", "own"], name: str, spec: object, least: bool = False
) -> Declared:
    text = str(spec.get("version", "") if isinstance(spec, dict) else spec or "")
    found = _NUMBER.search(text.rpartition(">=")[2]) if re.match(r"[\s^~=v>]*\d|.*>=", text) else None
    return Declared(kind, plain_name(name), found[0] if found else "", least or ">" in text)


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key, {}) if isinstance(data, dict) else {}
    return data


def _scripts(runner: str, names: Iterable[str]) -> Entries:
    return (Declared("script", f"{runner} {name}") for name in names)


def _package_json(text: str) -> Entries:
    data = json.loads(text)
    yield from _scripts("npm", _at(data, "scripts"))
    for group in ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies"):
        yield from (_declared("dependency", *pair) for pair in _at(data, group).items())
    yield from (_declared("tool", name, spec, True) for name, spec in _at(data, "engines").items())
    yield _declared("tool", *str(data.get("packageManager", "@")).rpartition("@")[::2])
    yield _declared("own", "", data.get("version"))


def _requirements(lines: Iterable[object]) -> Entries:
    matches = (_REQUIREMENT.match(line) for line in lines if isinstance(line, str))
    return (_declared("dependency", match[1], match[2]) for match in matches if match)


def _pyproject(text: str) -> Entries:
    data = tomllib.loads(text)
    project, tool = _at(data, "project"), _at(data, "tool")
    groups = (
        _at(project, "optional-dependencies"),
        _at(data, "dependency-groups"),
        _at(tool, "pdm", "dev-dependencies"),
    )
    lists = (
        _at(project, "dependencies"),
        _at(tool, "uv", "dev-dependencies"),
        _at(data, "build-system", "requires"),
    )
    yield from _requirements(chain(*lists, *(names for group in groups for names in group.values())))
    poetry = _at(tool, "poetry")
    tables = (_at(poetry, "dev-dependencies"), _at(data, "packages"), _at(data, "dev-packages"))
    poetry_groups = (poetry, *_at(poetry, "group").values())
    for table in (*tables, *(_at(group, "dependencies") for group in poetry_groups)):
        for name, spec in table.items():
            yield _declared("tool" if name == "python" else "dependency", name, spec, name == "python")
    runners = (
        _at(project, "scripts"),
        _at(poetry, "scripts"),
        _at(tool, "poe", "tasks"),
        _at(tool, "pdm", "scripts"),
    )
    yield from _scripts(
        "python", chain(*runners, *(_at(env, "scripts") for env in _at(tool, "hatch", "envs").values()))
    )
    yield _declared("tool", "python", project.get("requires-python"), True)
    yield _declared("own", "", project.get("version") or poetry.get("version"))


def _cargo(text: str) -> Entries:
    data = tomllib.loads(text)
    yield from _scripts("cargo", _at(data, "alias"))
    yield _declared("tool", "rust", _at(data, "toolchain", "channel"))
    for top in (data, _at(data, "workspace"), *_at(data, "target").values()):
        for group in ("dependencies", "dev-dependencies", "build-dependencies"):
            yield from (_declared("dependency", *pair) for pair in _at(top, group).items())
        yield _declared("tool", "rust", _at(top, "package", "rust-version"), True)
        yield _declared("own", "", _at(top, "package", "version"))


def _go_mod(text: str) -> Entries:
    for name, version in re.findall(r"(?m)^\s*+(?:require )?([\w./-]+) +(?:go|v)?(\d\S*+)", text):
        is_go = name in ("go", "toolchain")
        yield _declared("tool" if is_go else "dependency", "go" if is_go else name, version, name == "go")


def _pom(text: str) -> Entries:
    from xml.etree import ElementTree

    if "<!ENTITY" in text:
        raise ValueError("entities are not read")
    root = ElementTree.fromstring(text)
    values = {node.tag.rpartition("}")[2]: node.text or "" for node in root.iterfind("{*}properties/*")}
    for key in ("java.version", "maven.compiler.release", "maven.compiler.source"):
        yield _declared("tool", "java", values.get(key), True)
    for node in (
        *root.iterfind(".//{*}dependency"),
        *root.iterfind(".//{*}plugin"),
        *root.iterfind("{*}parent"),
    ):
        version = node.findtext("{*}version", "")
        name = node.findtext("{*}artifactId", "").removesuffix("-starter-parent")
        yield _declared("dependency", name, values.get(version.strip("${}"), version))
    yield _declared("own", "", root.findtext("{*}version"))


def _gradle(text: str) -> Entries:
    for version in re.findall(
        r"(?:JavaLanguageVersion\.of\(|JavaVersion\.VERSION_|jvmToolchain\()(\d+)", text
    ):
        yield _declared("tool", "java", version, True)
    for name, version in re.findall(r"[\"'][\w.-]++:([\w.-]++):?([\w.]*+)[\"']", text):
        yield _declared("dependency", name, version)


def _gemfile(text: str) -> Entries:
    gem = r"(?m)^\s*+(?:gem|\w+\.add_\w*dependency)[ (]+[\"']([\w-]+)[\"'](?:, *[\"']([^\"']+))?"
    yield from (
        _declared("dependency", name, spec.replace("~>", "~")) for name, spec in re.findall(gem, text)
    )
    yield from (_declared("tool", "ruby", spec) for spec in re.findall(r"(?m)^ruby [\"']([^\"']+)", text))


def _tool_lines(pattern: str) -> Callable[[str], Entries]:
    return lambda text: (_declared("tool", *pair) for pair in re.findall(pattern, text) if pair[0] in _TOOLS)


def _make(text: str) -> Entries:
    heads = re.findall(r"(?m)^([^\s:=#][^:=#\n]*+)::?(?!:?=)", text)
    return _scripts("make", (name for head in heads for name in head.split()))


def _just(text: str) -> Entries:
    return _scripts("just", re.findall(r"(?m)^(?:alias |@|mod )?([A-Za-z_][\w-]*+)", text))


def _taskfile(text: str) -> Entries:
    import yaml

    try:
        top = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError("not valid YAML") from error
    tasks = {key.value: value for key, value in (top.value if top else ())}.get("tasks")
    return _scripts("task", (key.value for key, _ in (tasks.value if tasks else ())))


def _rake(text: str) -> Entries:
    return _scripts("rake", re.findall(r"(?m)^\s*+task[ (]+[:\"']?(\w+)", text))


def _tox(text: str) -> Entries:
    return _scripts("tox", re.findall(r"(?m)^\[testenv:([\w-]+)\]", text))


def _one_version(tool: str) -> Callable[[str], Entries]:
    return lambda text: iter([_declared("tool", tool, text.strip().removeprefix("ruby-"))])


_READERS: dict[str, Callable[[str], Entries]] = {
    r"package\.json": _package_json,
    r"composer\.json": lambda text: _scripts("composer", _at(json.loads(text), "scripts")),
    r"pyproject\.toml|Pipfile": _pyproject,
    r"[\w-]*requirements[\w-]*\.(?:txt|in)": lambda text: _requirements(text.splitlines()),
    r"Cargo\.toml|rust-toolchain\.toml|\.cargo/config(?:\.toml)?": _cargo,
    r"go\.mod": _go_mod,
    r"pom\.xml": _pom,
    r"build\.gradle(?:\.kts)?": _gradle,
    r"Gemfile|[\w-]+\.gemspec": _gemfile,
    r"(?:GNU)?[Mm]akefile[\w.]*|[\w.-]+\.(?:mk|make)": _make,
    r"\.?[Jj]ustfile|[\w-]+\.just": _just,
    r"[Tt]askfile[\w.]*\.ya?ml": _taskfile,
    r"Rakefile|\w+\.rake": _rake,
    r"tox\.ini": _tox,
    r"(?:[\w-]+\.)?Dockerfile[\w.-]*": _tool_lines(r"(?mi)^FROM (?:--\S+ )?(?:\S+/)?([\w-]+):(\S+)"),
    r"\.tool-versions|\.?mise\.toml": _tool_lines(r"(?m)^(\w+)[ =\"']+(\d[\d.]*)"),
    r"\.nvmrc|\.node-version": _one_version("node"),
    **{rf"\.{tool}-version": _one_version(tool) for tool in ("python", "ruby", "go", "java")},
    r"rust-toolchain": _one_version("rust"),
}
_MANIFEST = regex("(?:^|/)(?:" + "|".join(f"({pattern})" for pattern in _READERS) + ")$")
_OTHERS = regex(
    r"(?:^|/)(?:node_modules|vendor|third_party|fixtures|testdata|resources|templates|archived?)/"
)


class Manifests:
    def __init__(self, code: Codebase) -> None:
        self.code = code
        self.broken = False
        """One cannot be read, so what the others lack may well be in it."""
        self.files = self._among(code.git.files)
        self.now = [(path, item) for path in self.files for item in self._read_now(path)]
        self._old: dict[str, set[Declared] | None] = {}

    @staticmethod
    def _among(paths: Iterable[str]) -> list[str]:
        return [path for path in paths if _MANIFEST.search(path[-60:]) and not _OTHERS.search(path)]

    @staticmethod
    def _read(path: str, text: str) -> set[Declared] | None:
        match = _MANIFEST.search(path[-60:])
        try:
            if not (text and match and match.lastindex):
                return set()
            return set(list(_READERS.values())[match.lastindex - 1](text))
        except (ValueError, SyntaxError, TypeError, AttributeError, RecursionError):
            return None

    def _read_now(self, path: str) -> set[Declared]:
        text = self.code.content(path)
        if text is None or (found := self._read(path, text)) is None:
            self.code.unchecked[f"what notes say of {path}"] = "it does not parse"
            self.broken = True
            return set()
        return found

    def _then(self, path: str, name: str) -> set[Declared] | None:
        if name not in self._old:
            self._old[name] = self._read(path, self.code.old_text(name))
        return self._old[name]

    @cached_property
    def _edits(self) -> list[tuple[FileEdit, str]]:
        """Each with the lines that it took out, which spares parsing nearly all of them."""
        code, found = self.code, []
        for edit in code.edits_of([*self.files, *self._among(code.gone.all)]):
            removed = set(code.blob(edit.old).splitlines()) - set(code.blob(edit.new).splitlines())
            found.append((edit, re.sub(rb"[_-]", b"", b"\n".join(removed).lower()).decode("latin-1")))
        return found

    @cached_property
    def removed_words(self) -> set[str]:
        return set(re.findall(r"[@\w]+", " ".join(lines for _, lines in self._edits)))

    def lost(self, word: str, fits: Callable[[Declared], bool]) -> FileEdit | None:
        """The newest edit after which a file no longer declared such a thing. `word` stands on its line."""
        word = re.sub("[_-]", "", word.lower())
        for edit, removed in self._edits:
            if word in removed and any(map(fits, self._then(edit.path, edit.old) or ())):
                if (after := self._then(edit.path, edit.new)) is not None and not any(map(fits, after)):
                    return edit
        return None


def manifests_of(code: Codebase) -> Manifests:
    return code.once(Manifests, lambda: Manifests(code))
