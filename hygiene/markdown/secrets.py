"""Suspected secrets. Precision comes first: placeholders and the names of secrets are not secrets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hygiene.markdown.patterns import regex

MASK = "[REDACTED]"

_SHORTEST_MATCH = len("://:pass@h")
_TAIL = r"[A-Za-z0-9_\-]"
# (kind, words that must occur for the pattern to be worth running, pattern whose group 1 is the secret)
_SHAPES = [
    ("API key", ("sk-",), rf"(?<!{_TAIL})(sk-(?=[\w-]{{0,80}}\d|ant-|proj-){_TAIL}{{20,}})"),
    ("API key", ("xai-", "gsk_", "hf_", "npm_"), r"\b((?:xai-|gsk_|hf_|npm_)[A-Za-z0-9]{30,})"),
    ("PyPI token", ("pypi-",), rf"\b(pypi-AgE{_TAIL}{{30,}})"),
    ("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"\b(gh[pousr]_[A-Za-z0-9]{30,})"),
    ("GitHub token", ("github_pat_",), r"\b(github_pat_\w{22,})"),
    ("AWS access key", ("akia", "asia", "abia", "acca"), r"\b(A(?:KIA|SIA|BIA|CCA)[0-9A-Z]{16})\b"),
    ("Azure secret", ("q~",), r"(?<![\w~.])([\w~.]{3}\dQ~[\w~.-]{31,34})"),
    ("Terraform token", (".atlasv1.",), r"\b(\w{14}\.atlasv1\.[\w=-]{60,})"),
    ("Twilio key", ("sk",), r"\b(SK[0-9a-f]{32})\b"),
    ("Airtable token", ("pat",), r"\b(pat[A-Za-z0-9]{14}\.[0-9a-f]{64})"),
    ("Telegram token", (":aa",), r"(?<!\d)(\d{8,12}:AA[\w-]{33})"),
    ("Discord webhook", ("/api/webhooks/",), r"discord(?:app)?\.com/api/webhooks/\d{10,25}/([\w-]{50,})"),
    ("Teams webhook", (".webhook.office.com",), r"\.webhook\.office\.com/webhookb2/([\w@/-]{70,})"),
    ("Google API key", ("aiza",), rf"\b(AIza{_TAIL}{{35}})"),
    ("Slack token", ("xox",), r"\b(xox[abeprs]-\d[A-Za-z0-9-]{10,})"),
    ("Slack webhook", ("hooks.slack",), r"hooks\.slack\.com/services/(T\w{6,20}/B\w{6,20}/\w{20,})"),
    ("Stripe key", ("k_live_", "k_test_", "whsec_"), r"\b((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})"),
    ("SendGrid key", ("sg.",), rf"\b(SG\.{_TAIL}{{22}}\.{_TAIL}{{40,}})"),
    ("JSON web token", ("eyj",), rf"(?<!{_TAIL})(eyJ{_TAIL}{{8,}}+\.eyJ{_TAIL}{{8,}}+\.{_TAIL}{{8,}})"),
    (
        "private key",
        ("private key",),
        r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?>(?:(?>(?:\s|\\n){0,40})(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): [\w,-]{1,80}+))+)"
        r"(?:(?>(?:\s|\\n){0,40})[A-Za-z0-9+/=]{0,16}+\s{0,40}+-----END [A-Z ]{0,30}-----)?)",
    ),
]
# What a provider's keys start with, and the least that follows. The facts are from the rule set of gitleaks.
_PREFIXES = {
    "GitLab token": (
        "glpat- glcbt- gldt- glffct- glft- glimt- glagent- gloas- glptt- glrt- glsoat- GR1348941",
        20,
    ),
    "Google secret": ("GOCSPX- ya29.", 28),
    "Slack token": ("xapp-1-", 30),
    "Vault token": ("hvs. hvb.", 24),
    "age key": ("AGE-SECRET-KEY-1", 58),
    "cloud key": (
        "ABSK bedrock-api-key- LTAI dop_v1_ doo_v1_ dor_v1_ HRKU- fo1_ fm1a_ fm1r_ fm2_ sha256~ tk-us- dapi "
        "pscale_pw_ pscale_tkn_ pscale_oauth_ pul- dp.pt. ops_eyJ",
        20,
    ),
    "registry token": ("AKCp cmVmd CLOJARS_ rubygems_ dckr_pat_ api_org_", 27),
    "API key": (
        "pplx- lin_api_ ntn_ PMAK- pnu_ rdme_ sntrys_ sntryu_ glc_ glsa_ eyJrIjoi dt0c01. sgp_ xkeysib- shpat_ "
        "shpca_ shppa_ shpss_ sq0atp- sq0csp- shippo_live_ duffel_live_ EZAK p8e- sk_prod_ rk_prod_ NRAK-",
        22,
    ),
}
_SHAPES += [
    (
        kind,
        tuple(starts.lower().split()),
        rf"(?<![\w+/-])((?:{'|'.join(map(re.escape, starts.split()))})"
        rf"(?=[\w+/=-]{{0,60}}\d)(?=[\w+/=-]{{0,40}}[A-Za-z0-9]{{12}})[\w+/=-]{{{least},}}+(?:\.[\w-]{{9,}}+)?)",
    )
    for kind, (starts, least) in _PREFIXES.items()
]
# These say where a secret would stand; the value must also look like one.
_SLOTS = [
    ("password in a URL", ("://",), r"://[^\s:/@]{0,64}:([^\s/]{4,128})@[\w\[]"),
    ("token in a URL", ("://",), r"https?://([\w-]{30,128})@\w"),
    ("credential", ("_key=",), r"\b[A-Z][A-Z0-9_]{0,40}_KEY=[\"']?([\w+/=-]{24,200})"),
    (
        "credential",
        ("secret", "password"),
        r"(?i)(?:secret|password)\w{0,20}[\"']? ?[:=] ?[\"']([^\s\"']{24,200})[\"']",
    ),
    (
        "password in a command",
        ("curl ",),
        r"\bcurl [^\n]{0,200}?(?:-u|--user) ?[\"']?[\w.@-]{1,64}:([^\s\"'`]{6,128})",
    ),
    ("password in a command", ("mysql",), r"\bmysql\w{0,6} [^\n]{0,200}?(?<= )-p[\"']?([^\s\"'`]{6,128})"),
    (
        "password in a command",
        ("sshpass", "login ", "redis-cli", "mongo", "sqlcmd"),
        r"\b(?:sshpass|login|mongo\w{0,7}|redis-cli(?=[^\n]{0,200} -a)|sqlcmd) "
        r"(?:[^\n]{0,200}? )?-[paP] ?[\"']?([^\s\"'`]{6,128})",
    ),
    (
        "password in a command",
        ("--pass", "token ", "key ", "secret "),
        r"--[a-z-]{0,20}(?:password|passwd|pass|token|secret|api-key) +[\"']?([^\s\"'`]{8,200})",
    ),
    (
        "password in a .netrc",
        ("machine ",),
        r"\bmachine \S{1,200}\s+login \S{1,200}\s+password +([^\s`]{6,128})",
    ),
    (
        "session cookie",
        ("sess", "sid=", "auth"),
        r"(?i)(?:sess(?:ion)?[_-]?(?:id)?|(?<![a-z])sid|auth)=[\"']?([\w%.+/=:-]{16,500})",
    ),
    (
        "signature in a URL",
        ("sig=", "signature="),
        r"(?i)[?&](?:sig|(?:x-amz-|x-goog-)?signature)=([\w%+/=-]{20,500})",
    ),
    (
        "authorization header",
        ("authorization",),
        r"(?i)\bauthorization[\"']?: *[\"']?(?:basic|token|api-?key) +([\w.~+/=-]{12,})",
    ),
    ("bearer token", ("bearer ",), r"(?i)\bbearer +([\w.~+/=-]{20,})"),
    (
        "credential",
        ("pass", "secret", "token", "key", "pwd"),
        r"(?i)(?:password|passwd|passphrase|_pass|(?<![a-z])pwd|secret|token"
        r"|(?:api|access|secret|private|account|signing|encryption|master|auth)"
        r"[_ -]?key(?:_base)?)(?: (?:for|of) \S{1,40}(?= is ))?[\"'`*]{0,3}"
        r"(?: {0,3}[:=][ *]{0,4}| is )[\"'`]?([^\s\"'`,;()<>\[\]{}]{8,200})(?![^\s\"'`,;)])",
    ),
]
_BEFORE_A_VALUE = regex(r"(?:pass|pwd|secret|token|key)\w{0,20}[\"'`*]{0,3}(?: {0,3}[:=]| (?:\S+ \S+ )?is )")
_PLACEHOLDER = regex(
    r"(?i)x{6}|\*{3}|\.{3}|…|your|example|placeholder|changeme|redacted|dummy|fake|^[$%<{\[@]|^pass(word)?$|^secret$"
)
_MADE_UP = regex(r"(?i)pass(?:word)?123|12345|abc123|abcdef")
_NAME_OR_PATH = regex(
    r"(?:[A-Za-z]+\.){0,3}[A-Z][A-Z0-9]*(_[A-Z0-9]+)+!?|[~./]\S*|\w+://\S*|[\w./-]+\.[a-z]{1,5}(:[\d-]+)?|[\d:.TZ+-]+"
    r"|(?:[A-Za-z]+\d{0,3}|[a-z]+\d{1,3}[a-z]{1,3}|\d{1,4}[A-Za-z][a-z]{0,8}|\d{1,4})(?:[-_./:](?:[A-Za-z]+\d{0,3}|\d{1,4}))+"
)
# What sample connection strings are made of, such as `dev_password` and `testpass`.
_STOCK_PASSWORD = regex(
    r"(?i)(?:(?:postgres|mysql|redis|guest|root|admin|test|token|user|dev|local|app|db|my|password|pass|secret)[_-]?){1,4}"
)
_PATTERNS = [(kind, hints, regex(pattern), False) for kind, hints, pattern in _SHAPES] + [
    (kind, hints, regex(pattern), True) for kind, hints, pattern in _SLOTS
]


@dataclass(frozen=True)
class Secret:
    kind: str
    start: int
    end: int


def is_made_up(secret: Secret, text: str) -> bool:
    """True for what a sample puts where a secret would stand. It is masked all the same."""
    is_a_slot = any(secret.kind == kind for kind, _, _ in _SLOTS)
    value = text[secret.start : secret.end]
    is_its_users_name = text.endswith(f"://{value}:", 0, secret.start) and text.startswith(
        "@localhost", secret.end
    )
    if value.endswith("EXAMPLE"):
        return True
    if is_a_slot:
        return is_its_users_name or bool(_MADE_UP.search(value))
    # A provider's key has capitals or a long run of random characters, and is never a row of short words.
    return value.islower() and not re.search(r"[a-z0-9]{9}", value)


def _is_random(value: str) -> bool:
    """True for base64 with a long stretch of letters in both cases and digits, which no path or name has."""
    stretches = re.findall(r"[A-Za-z0-9+]{16,}", value) if re.fullmatch(r"[A-Za-z0-9+/=]+", value) else []
    return any(len(re.findall(r"\d[A-Za-z]", stretch)) > 1 and not stretch.islower() for stretch in stretches)


def _looks_secret(kind: str, value: str) -> bool:
    if _PLACEHOLDER.search(value):
        return False
    if kind == "password in a URL":
        return not _STOCK_PASSWORD.fullmatch(value)
    if kind == "authorization header" and re.fullmatch(r"[A-Za-z0-9+/]+={1,2}", value):
        return True
    value = value.rstrip(".")
    mixed = any(c.isdigit() for c in value) and any(c.isalpha() for c in value)
    return mixed and value.isascii() and (_is_random(value) or not _NAME_OR_PATH.fullmatch(value))


def _candidates(text: str) -> Iterator[Secret]:
    if len(text) < _SHORTEST_MATCH:
        return
    lowered = text.lower()
    for kind, hints, pattern, needs_judgment in _PATTERNS:
        if not any(hint in lowered for hint in hints):
            continue
        # A case-blind pattern is slow, and prose is full of "key" and "token" with no value after them.
        if kind == "credential" and not _BEFORE_A_VALUE.search(lowered):
            continue
        for match in pattern.finditer(text):
            value = match[1]
            # The token of a badge is there to be shown.
            if text.endswith(".svg?token=", 0, match.start(1)):
                continue
            if _looks_secret(kind, value) if needs_judgment else "xxxxxxxx" not in value.lower():
                yield Secret(kind, *match.span(1))


def find_secrets(text: str) -> list[Secret]:
    found: list[Secret] = []
    for secret in sorted(_candidates(text), key=lambda s: s.start):
        if found and secret.start < found[-1].end:
            found[-1] = Secret(found[-1].kind, found[-1].start, max(found[-1].end, secret.end))
        else:
            found.append(secret)
    return found


def mask(text: str, cover: str = MASK) -> str:
    pieces, position = [], 0
    for secret in find_secrets(text):
        pieces += [text[position : secret.start], cover]
        position = secret.end
    return "".join(pieces) + text[position:]
