"""The one reader of what prose names. Whoever asks keeps the kinds that it needs."""

import re
from collections.abc import Iterator

from hygiene.claims.claim import Claim
from hygiene.markdown.cues import cue
from hygiene.markdown.links import WIKILINK, links_in
from hygiene.markdown.patterns import regex
from hygiene.markdown.spans import without_code

_TOKEN = regex(r"(?<![\w./:@$<>{}~-])(?<![^*\s(`]\*)(?<!`\*)[\w./@-]{2,300}+(?![<{$]|\*(?!\*(?!/)))")
_LOOKS_LIKE_A_PATH = regex(r"\w/|\w\.[A-Za-z]\w*$|^\.[A-Za-z][\w-]{3,}$")
# Web frameworks name folders `[id]` and `(group)`.
_ROUTE_FILE = regex(
    r"(?<![\w./:@$<>{}~\])-])(?>(?:[\w.@-]++/){1,12})"
    r"(?>(?:(?:\[{1,2}[\w.-]++\]{1,2}|\([\w.-]++\))/(?:[\w.-]++/){0,8}){1,6})[\w.-]*\.\w++"
)
_CHANGE_OF_FOLDER = regex(r"(?<![^\s`(])cd ([\w-]{2,60}+)(?![^\s`;])")
_ONLY_NUMBERS = regex(r"[\d/.-]+")
# Chinese and Japanese put no space around a path.
_UNSPACED = regex(r"[^\x00-\u2fff]")


_PATTERN = regex(
    r"(?<![\w./:@$<>{}~*-])((?:[\w.@-]++/){1,12})(?:\*\*/)?(?:[\w.-]*+\*[\w.*-]*+|[<{][\w ,|-]{1,60}[>}])"
)
_RUNNER = regex(
    r"(?<![\w./-])(make|just|task|rake|cargo|composer|poe|npm|pnpm|yarn|bun|uv|poetry|pdm|pipenv|hatch|tox -e)"
    r"(?: (?:--filter|-F|-C|--prefix|--cwd|--dir|--workspace|workspace)[ =][\w@./'\"-]{1,80}+)?"
    r"(?: (run(?:-script)?))? ([A-Za-z][\w:.-]{0,60}(?<![:.]))(?![\w=/<{*-])"
)
_IDENTIFIER = regex(
    r"(?<![\w./$<{%\\-])(?:(?P<flag>--[a-z][a-z0-9]*+(?>(?:-[a-z0-9]++)*))"
    r"|\$?\{?(?P<name>[A-Za-z_]\w*+(?>(?:(?:\.|::)[A-Za-z_]\w*+)*))(?P<call>\()?)(?![\w/>-]|(?<=_)[*{<])",
    re.ASCII,
)
_DISTINCT = regex(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]|[A-Z]{2}[a-z]{3}")
_UNMISTAKABLE = regex(r"[A-Z][A-Z0-9]+(?:_[A-Z0-9]+)+|(?:[A-Z][a-z0-9]+){3,}")
_STYLE_OF_NAME = regex(r"(?i)(?:snake|camel|pascal|kebab|title|upper|lower|mixed)_?(?:case|caps)$")
_FILE_ENDING = regex(
    r"(?i)\.(?:md|py|[cm]?[jt]sx?|json|ya?ml|toml|sh|go|rs|java|rb|txt|lock|cfg|ini|html|css|xml|c|h|cpp|ps1|sql)$"
)
_IN_FILE = regex(
    r"(?:\([^()\n]{0,80}\))?`?(?: (?:function|method|class|helper|constant|struct|type|hook))?(?: is)?(?: defined)?"
    r"(?: (?:in|from) | \((?:in )?)`?((?>(?:[\w.-]++/)*)[\w-]++\.[a-z]{1,4})\b(?![/.]\w)"
)
_VERSION = regex(
    r"(?<![\w./@-])(?P<name>@?[A-Za-z][\w./-]{0,40}(?: (?:CSS|Boot|Router|Query|Native))?)[*`]{0,2}(?: version)?\*{0,2}"
    r":?\*{0,2}(?: \| | \(| |@|(?=[=>]=))`?(?P<least>(?:>=|≥) ?)?[v^~=]{0,2}(?P<number>\d{1,4}(?:\.\d{1,4}){0,2})(?:\.x)?"
    r"(?P<plus>\+|`? or (?:later|newer|higher|above))?(?![\w%]|[.,/–-] ?v?\d| (?:and|or|to|through) v?\d| ?[→-]>? ?v?\d)"
)
_UNIT = regex(r" (?!is |has )[a-z]{0,20}s\b")
_IS_CURRENT = regex(r"(?im)\b(?:current|latest)(?: \w+)? (?:version|release)|^[^\w\n]*+version\W*:")
_PRODUCT = regex(
    r"(?<![\w./@-])(?:(?<=[`*])|(?=[a-z\d_@/-]*+[A-Z]))@?[A-Za-z][\w-]{2,40}(?:/[\w-]{1,40})?(?![\w/-]|\.\w)"
)
_VALUE = r"[`\"'*]{0,3}(?P<value>-?\d[\d_]*+(?>(?:[.,]\d++)*)|(?i:true|false)\b|(?<=[`\"'])[\w./:-]{1,60}(?=[`\"']))"
_SETTING = regex(
    r"(?<![\w.-])(?P<name>(?<=`)[a-z]++(?>(?:-[a-z]++){1,5})(?=`)|[A-Za-z_]\w{2,60})"
    r"(?:[`*]{0,3}(?: \((?=\W?[\d\"'])| ?= ?| is |: |,? (?:which )?defaults to | is set to )"
    rf"|[`*]{{1,3}}[^`\n]{{0,100}}?\b[Dd]efaults?(?: is| to)?\*{{0,2}}[:= ] ?){_VALUE}"
)
_CELL_VALUE = regex(_VALUE)
_COUNT = regex(
    r"(?<![\w.,#~>/-])(\d{1,3}(?>(?:,\d{3})+)|\d{1,6})\*{0,2} (?:(?:unit|passing|total|automated) )?(test files|[a-z]{3,20}s)\b"
)
_LABEL = regex(r"`(?:[A-Z]{3,6} (?=/))?(/[a-z][\w:/-]{3,80}|[a-z][a-z0-9]*+(?>(?:[-:][a-z][a-z0-9]*+)+))`")
_PORT = regex(r"\b(?:localhost|127\.0\.0\.1):(\d{4,5})\b")
_LINE = regex(r"(?<![\w./:-])([\w./-]{1,200}\.[a-z]{1,4}):(\d{1,6})\b")
_MEMORY_LINK = regex(r"(?<![\w:])mem:([\w/-]{1,200})")


def paths_in(text: str) -> Iterator[Claim]:
    """Whatever is written like a path. Prose has many such words, so only the project can tell."""
    for form in (text,) if text.isascii() else (text, _UNSPACED.sub(" ", text)):
        for match in _TOKEN.finditer(form) if "/" in form or "." in form else ():
            token = match[0].rstrip(".")
            if _LOOKS_LIKE_A_PATH.search(token) and not _ONLY_NUMBERS.fullmatch(token):
                yield Claim("path", token.removeprefix("./").rstrip("/"), token, start=match.start())
    for match in _ROUTE_FILE.finditer(text) if "/[" in text or "/(" in text else ():
        yield Claim("path", match[0].removeprefix("./"), match[0], start=match.start())
    # After `git clone`, the folder is the project itself.
    for match in _CHANGE_OF_FOLDER.finditer(text) if "cd " in text and "clone" not in text else ():
        yield Claim("path", match[1], match[1], start=match.start(1))


def patterns_in(text: str) -> Iterator[Claim]:
    """Of `src/jobs/*.py` the pattern, and of `src/jobs/<name>.py` the folder."""
    for match in _PATTERN.finditer(text) if "/" in text else ():
        written = match[0].rstrip(".") if re.search(r"/[\w-]*\*[\w-]*\.\w", match[0]) else match[1]
        if "*" in written or re.search(r"/[*<{]", match[0]):
            yield Claim("path", written.removeprefix("./").rstrip("/"), written, start=match.start())


def commands_in(text: str) -> Iterator[Claim]:
    """`value` is the tool, and `symbol` the word `run` where it is written."""
    for match in _RUNNER.finditer(text):
        yield Claim("command", match[3], match[0], symbol=match[2] or "", start=match.start(), value=match[1])


def names_in(text: str, *, is_code: bool) -> Iterator[Claim]:
    """Outside code, only what can be nothing but an identifier."""
    for match in _IDENTIFIER.finditer(text):
        name = match["flag"] or match["name"]
        if is_code:
            is_qualified, is_alone = "." in name or "::" in name, text == f"`{name}`"
            fits = match["flag"] or match["call"] or is_qualified or is_alone or _DISTINCT.search(name)
        else:
            is_bold = text.endswith("**", 0, match.start()) and text.startswith("**", match.end())
            is_a_call = match["call"] and text.startswith(")", match.end())
            fits = _UNMISTAKABLE.fullmatch(name) or is_a_call or (is_bold and _DISTINCT.search(name))
        if fits and len(name) > 4 and not (_FILE_ENDING.search(name) or _STYLE_OF_NAME.search(name)):
            yield Claim("name", name, name, start=match.start("flag" if match["flag"] else "name"))


def labels_in(span: str) -> Iterator[Claim]:
    """A span that is one route, skill, subcommand or key. With a number for a part, it is someone's product."""
    if match := _LABEL.fullmatch(span):
        yield Claim("name", match[1], match[1], start=match.start(1))


def ports_in(text: str) -> Iterator[Claim]:
    return (Claim("version", "port", m[1], start=m.start(1), value=m[1]) for m in _PORT.finditer(text))


def lines_in(text: str) -> Iterator[Claim]:
    return (Claim("line", m[1], m[0], int(m[2]), start=m.start()) for m in _LINE.finditer(text))


def file_after(text: str, claim: Claim) -> str:
    """The file that the words after a name put it in."""
    match = _IN_FILE.match(text, claim.end)
    return match[1] if match else ""


def versions_in(text: str) -> Iterator[Claim]:
    """`symbol` is `+` for a minimum."""
    for match in _VERSION.finditer(text):
        around = text[max(0, match.start() - 40) : match.end() + 20]
        is_minimum = match["least"] or match["plus"] or re.search(r"(?i)minimum|at least|msrv", around)
        least = "+" if is_minimum else ""
        number = match["number"]
        # A bare "version" is the project's own only where the note calls it current.
        if match["name"].lower() in ("version", "release") and not _IS_CURRENT.search(around):
            continue
        # In "under 80 characters" the word names nothing, as it does in "Line length: 80 characters".
        if match[0].islower() and match[0] == f"{match['name']} {number}" and _UNIT.match(text, match.end()):
            continue
        yield Claim("version", match["name"], number, symbol=least, start=match.start("number"), value=number)


def products_in(text: str) -> Iterator[Claim]:
    """Words that are marked as names: by capitals in the middle of a sentence, or standing alone in bold or code."""
    for match in _PRODUCT.finditer(text):
        word, before = match[0], text[max(0, match.start() - 2) : match.start()]
        alone = before[-1:] in ("`", "*") and text[match.end() : match.end() + 1] == before[-1]
        is_marked = not word[1:].islower() or re.fullmatch(r"[a-z,:*] |.\(", before)
        if alone or (is_marked and not word.islower()):
            yield Claim("dependency", word, word, start=match.start())


def settings_in(text: str) -> Iterator[Claim]:
    position = 0
    while match := _SETTING.search(text, position):
        # In "Note: `LIMIT` is 3" the first match takes the name for a value.
        position = match.end("name")
        if (
            "-" in match["name"]
            or _DISTINCT.search(match["name"])
            or match["name"].isupper()
            or "efault" in match[0]
        ):
            position, value = match.end(), match["value"]
            yield Claim("setting", match["name"], value, start=match.start("value"), value=value)


def default_in_row(row: str, column: int) -> Iterator[Claim]:
    """Of a table whose first column names settings, and whose `column` has their defaults."""
    cells = list(re.finditer(r"[^|]+", row.rstrip()))[
        bool(row.partition("|")[0]) and not row.partition("|")[0].strip() :
    ]
    name = re.fullmatch(r"[ `*]*+([A-Za-z_]\w{2,60})[ `*]*+", cells[0][0]) if len(cells) > column else None
    if name and (value := _CELL_VALUE.match(row, cells[column].end() - len(cells[column][0].lstrip()))):
        yield Claim("setting", name[1], value["value"], start=value.start("value"), value=value["value"])


def counts_in(text: str) -> Iterator[Claim]:
    for match in _COUNT.finditer(text):
        if not cue("at-least").search(text, max(0, match.start() - 14), match.start()):
            yield Claim("count", match[2], match[1], start=match.start(), value=match[1].replace(",", ""))


def references_in(text: str, file: str) -> Iterator[Claim]:
    """Links of every form. `symbol` is a link's anchor."""
    for link in (link for link in links_in(text) if link.is_relative or link.is_from_the_top):
        written, title = (link.target, link.title) if link.target else (link.destination, "")
        path = link.target.strip("/") if link.is_from_the_top else link.path_from(file)
        yield Claim("link", path, written, symbol=link.anchor, start=link.destination_start, value=title)
    for match in WIKILINK.finditer(without_code(text)) if "[[" in text else ():
        yield Claim("wikilink", match[1].strip(), match[1], start=match.start(1))
    # Serena keeps what is global in the home folder.
    for match in (match for match in _MEMORY_LINK.finditer(text) if not match[1].startswith("global/")):
        yield Claim("wikilink", match[1], match[1], start=match.start(1), value="mem")
