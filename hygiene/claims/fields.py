"""Reads an evidence field into the things that it cites."""

import re
from collections.abc import Callable, Iterator
from typing import Literal
from urllib.parse import unquote

from hygiene.claims.claim import Claim
from hygiene.markdown.links import without_links
from hygiene.markdown.patterns import regex

_SEPARATOR = regex(r"[,;，；](?!\d)| and | \+ ")
_NUMBERED = regex(
    r"(?i)(?<![\w/.-])(?:(?:PR|pull request|MR)[ -]?[#!]?(?P<pr>\d{1,9})|#(?P<hash>\d{1,9})"
    r"|ADR[ _-]?(?P<adr>\d{1,6})|commit:? `?(?P<commit>[0-9a-f]{7,64}))(?![\w/-]|\.\w)"
)
_SHA = regex(r"^(?=[a-f]*+\d)(?=\d*+[a-f])[0-9a-f]{7,64}")
_URL = regex(r"(?i)[a-z][a-z0-9+.-]{0,20}://|www\.|[\w.-]{1,99}\.(?:com|org|net|io|dev|ai)(?:/|$)")
_PLACE = regex(r"(?:#L|:L?)(?P<first>\d{1,9})(?:[-–:,]L?(?P<last>\d{1,9}))?$|(?:::?|#)(?P<symbol>\S+)$")
_EXTENSION = regex(r"[\w)\]]\.[A-Za-z][A-Za-z0-9]{0,9}$")
_COMMON_EXTENSION = regex(
    r"\.(?:md|rst|txt|py|tsx?|jsx?|mjs|json|ya?ml|toml|ini|cfg|sh|go|rs|java|rb|c|h|cpp|cs|sql|tf|xml|lock)$"
)
_PRODUCT = regex(r"[A-Z][A-Za-z0-9]*\.js")
_SYMBOL = regex(
    r"`([A-Za-z_][\w.:]{0,99})(?:\(\))?`|\b([A-Za-z_][\w.]{0,99})\(\)|\(([A-Za-z]\w{0,40}_\w{1,60})\)"
)


def pieces_of(evidence: str) -> list[str]:
    return [piece.strip() for piece in _SEPARATOR.split(evidence) if piece.strip()]


def _as_path(token: str, exists: Callable[[str], bool], alone: bool) -> Claim | None:
    if _URL.match(token) and not exists(token):
        return Claim("url", token, token)
    if re.match(r"[/\\~$]|[A-Za-z]:[/\\]|\.\.[/\\]|[\w./-]{1,99}[#@][0-9a-f]{1,40}$", token):
        return Claim("foreign", token, token)
    place = None if exists(token) else _PLACE.search(token)
    written = token[: place.start()] if place else token
    path = unquote(written).replace("\\", "/").removeprefix("./").rstrip("/")
    symbol = (place["symbol"] or "") if place else ""
    known = bool(path) and exists(path) and (alone or "/" in written or "." in path)
    if not known and ("/" in symbol or (symbol and not _EXTENSION.search(path))):
        return Claim("foreign", token, token)
    if alone:
        is_path = ("/" in written and not re.fullmatch(r"[\d/]+|[A-Z/]+|n/a", path)) or bool(
            _EXTENSION.search(path)
        )
    else:
        is_path = bool(_EXTENSION.search(path) if "/" in path else _COMMON_EXTENSION.search(path))
    if not known and (not is_path or _PRODUCT.fullmatch(path) or "@" in path.partition("/")[0][1:]):
        return None
    numbers = [int(n) for n in place.group("first", "last") if n] if place else []
    # In `file:12:40` the second number is a column.
    last_line = numbers[0] if numbers and token.count(":") > 1 else max(numbers, default=0)
    return Claim("path", path, token, last_line, symbol.removesuffix("()"), written)


def _read_piece(piece: str, exists: Callable[[str], bool]) -> Iterator[Claim]:
    whole = piece.strip("`\"'[] ")
    if " " in whole and exists(_PLACE.sub("", whole)) and (spaced := _as_path(whole, exists, True)):
        yield spaced
        return
    for match in _NUMBERED.finditer(piece):
        kind: Literal["adr", "commit", "pr"] = (
            "adr" if match["adr"] else "commit" if match["commit"] else "pr"
        )
        yield Claim(kind, match[match.lastgroup or 0].lower(), match[0].replace("`", ""))
    rest = _NUMBERED.sub(" ", piece)
    tokens = [token.lstrip("`\"'([<").rstrip("`\"')]>.:") for token in rest.split()]
    for token in tokens:
        if _SHA.fullmatch(token) and not exists(token) and (len(tokens) == 1 or len(token) >= 40):
            yield Claim("commit", token, token)
        elif token and (path := _as_path(token, exists, alone=len(piece.split()) == 1)):
            symbols = ["".join(groups) for groups in _SYMBOL.findall(rest.replace(token, ""))]
            if path.kind == "path" and not path.symbol and len(symbols) == 1 and not exists(symbols[0]):
                path = Claim("path", path.name, token, path.last_line, symbols[0], path.written_path)
            yield path


def claims_in_field(evidence: str, exists: Callable[[str], bool]) -> list[Claim]:
    found: list[Claim] = []
    for piece in pieces_of(without_links(evidence[:4000], lambda link: link.destination)):
        found += list(_read_piece(piece, exists)) or [Claim("words", piece, piece)]
    return list(dict.fromkeys(found))
