"""Whether words speak of today. An example, a story and a note that says the thing is gone do not."""

import re
from collections.abc import Iterable

from hygiene.claims.model import Claim
from hygiene.model.entries import Entry
from hygiene.text.patterns import regex

_GONE = regex(
    r"(?i)\b(?:delet(?:ed|ion|ing)|remov(?:ed|al|ing)|gone|retired|dropped|renamed|moved|replac(?:ed|es|ing)|eliminated"
    r"|superseded by|supersedes|former(?:ly)?|previous(?:ly)?|originally|no longer|not anymore|any more|used to be|historic\w+"
    r"|(?:re-?creat|reintroduc|resurrect)\w*|(?:merged|split|folded|consolidated|refactored) into"
    r"|(?:migrat|extract|port|switch|upgrad)\w+ (?:\w+ )?from|(?:does|do|did)(?: not|n['’]t) exist|not exist|there is no"
    r"|gelöscht|entfernt|umbenannt|supprimée?s?|renommée?s?|elimina[dt][oa]s?|borrad[oa]s?|removid[oa]s?"
    r"|renombrad[oa]s?|удал[её]н\w*|переименован\w*)\b|删除|刪除|移除|废弃|廢棄|重命名|削除|廃止|삭제|제거|~~|❌|🚫"
)
# The writer knew that it comes and goes, or is still to come.
_UNSETTLED = regex(
    r"(?i)\b(?:(?:if|when|unless|whether)\b[^.;\n]{0,120}?\b(?:exists?|present|missing|absent|available)|if (?:any|needed)"
    r"|temporary|planned|proposed|future|to be (?:created|added|implemented|written)|not yet|coming soon|gitignored)\b"
    r"|\((?:optional|generated|new|todo)\b|\boptional(?:ly)?\b(?! \w+s\b)"
)
# These count only before the name.
_DENIED = regex(
    r"(?i)(?:\b(?:do not|don['’]t|never|must not|should not|shouldn['’]t|avoid|no need (?:to|for)|stop)\b(?! (?:forget|edit"
    r"|modify|change|touch|skip|bypass|remove|delete|manually))[^,;:—(]{0,80}|\b(?:instead of|rather than|unlike|not|no|without"
    r"|old|was|were|vs\.?)(?: \w+){0,2}\W{0,4})$"
)
_OF_ANOTHER_PROJECT = regex(
    r"(?i)\b(?:upstream|downstream|an?other|their|sibling|consumer|consuming|target|user['’]s) (?:repo(?:sitory)?|project)\b"
)
# These count only right after it.
_SUCCEEDED = regex(r"[`*)]{0,3} ?(?:\(now |is now |→|->)")
# What one version does stays true when the project has moved to the next.
_OF_THAT_VERSION = regex(
    r"(?i)\b(?:since|before|until|after|as of|from|(?:added|introduced|available|fixed|new|broken|bug) in) \S+ \S?<>"
    r"|<>\W{0,3} (?:can|has|does|may|will|introduc|add|fix|break|chang|drop|requir|support|emit|fail|lack)"
    r"|<>(?:\+?|['’]s) (?:\w+ )?(?:features?|idioms|syntax|semantics|behaviou?r)\b"
    r"|\b(?:if|when|unless|than|between|versus|vs)\b[^.;:]*<>|<> (?:(?:or|and) (?:earlier|older|below|lower)|vs)\b"
)
_EXAMPLE = regex(
    r"(?i)(?<!see )(?:\be\.?g\b|\bfor (?:example|instance)|\bsuch as|\blike\b|\bexamples?\W{0,3}:|\bsay\b)[^);]*$"
)
_TO_MAKE = regex(
    r"(?i)\b(?:creat(?:e|es|ing)|generat(?:e|es|ed|ing)|sav(?:e|es|ed)|writ(?:e|es|ten)|outputs?|produces?|emits?|mkdir|touch)"
    r"\b(?: (?:\w+ ){0,5}(?:to|in|into|as|at|under|named|called)| an?(?: new)?(?: \w+)?| -p)?:?\W{1,4}$|>>? ?$| -o $"
    r"|\brm (?:-\w+ )?$"
)
_STORY = regex(
    r"(?i)\b(?:was|were|had|did|broke|took|ran|wrote|went|got|made|lost|said|became)\b"
    r"|(?<!\bis )(?<!\bare )(?<!\bbe )\b(?!need|speed|feed|embed|proceed|exceed)[a-z]{3,20}ed (?:the|an?|its|our|that)\b"
    r"|^\W*(?:added|fixed|created|updated|changed|implemented|found|refactored|completed|reviewed|verified)\b"
    r"|^\W*evidence\W*:|\b(?:PR|commit|session|issue) #?\d|\b\d{4}-\d\d-\d\d\b"
)
_SENTENCE_END = regex(
    r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+(?=[A-Z`*])|。|\n[ \t]*+(?:[-*+]|\d+\.) |\n(?=\s*+[|\n])"
)
# A name may itself hold such a word, as `old_client.py` does.
_NAME = regex(r"(?a)(?<![\w./-])(?=[\w./-]{0,200}?(?:[/_]|\.\w\w))[\w./-]++")
_PAST_TITLE = regex(
    r"(?i)\b(?:removed|deleted|retired|deprecated|history|historical|change ?log|release notes|completed|done|resolved|fixed"
    r"|recent (?:changes|work|updates)|migrat\w+|post-?mortem|retrospective|incidents?|root cause|what happened|evidence"
    r"|files (?:changed|modified|created|added)|changes made|breaking changes|sessions? \d+|v\d+\.\d+|pr #?\d+|issue #?\d+)\b"
)
_SAMPLE_TITLE = regex(
    r"(?i)\b(?:examples?|samples?|bad|wrong|incorrect|anti-?patterns?|planned|proposed|proposals?|future|roadmap"
    r"|target|output)\b|\btemplates?\W*(?:$|for |[:(])|^\W*before\W*$|❌"
)
BOLD_TITLE = regex(r"\*\*([^*]{4,300})\*\*")
_EVENT = regex(
    r"(?i)[\W\d]{0,20}(?:(?:v|version |release )[\d.]+\W+)?"
    r"(?:shipped|released|published|merged|completed|delivered|done|fixed|resolved|closed|landed|launched"
    r"|migrated|upgraded|implemented|validated|dogfooded|finished)\b(?!-\w|(?: [\w-]+){1,2} (?:are|is|use|go|stay)\b)"
)
_EVENT_SHOUTED = regex(r"\b(?:SHIPPED|RELEASED|PUBLISHED|MERGED|COMPLETED?|DELIVERED|DONE|CLOSED)\b")
_RULE_WORD = regex(r"(?i)\b(?:must|should|never|always|may not|do not|don't|cannot|only when)\b")
_ARCHIVED = regex(r"(?i)(?:^|/)_?archived?/")
_DATED_NAME = regex(r"\d{4}-\d\d(?:-\d\d)?|(?i:(?<![a-z])(?:session|pr|issue)[-_]?\d)")


def is_record(entry: Entry) -> bool:
    """It tells what was so on its day."""
    if entry.has_fields and entry.tier == "durable":
        return not entry.active
    if entry.has_footer:
        return bool(entry.ticked) or entry.fields.get("tier") == "superseded" or records_an_event(entry.text)
    if entry.dated or entry.inherited_date or entry.ticked or entry.kind == "file":
        return True
    return is_past(entry.topic) or is_dated_file(entry.file) or bool(_ARCHIVED.search(entry.file))


def is_dated_file(path: str) -> bool:
    return bool(_DATED_NAME.search(path.rpartition("/")[2]))


def is_past(titles: Iterable[str]) -> bool:
    return any(map(_PAST_TITLE.search, titles))


def is_sample(titles: Iterable[str]) -> bool:
    return any(_SAMPLE_TITLE.search(_NAME.sub(" ", title)) for title in titles)


def _sentence(text: str, claim: Claim) -> tuple[str, str]:
    """What stands before the claim in its sentence, and what after."""
    before, after = text[max(0, claim.start - 600) : claim.start], text[claim.end : claim.end + 600]
    if claim.form in ("shell", "source", "tree"):
        return before.rpartition("\n")[2], after.partition("\n")[0]
    return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]


def speaks_of_today(text: str, claim: Claim) -> bool:
    before, after = _sentence(text, claim)
    words = _NAME.sub(" ", f"{before} {after}")
    if (
        _GONE.search(words)
        or _UNSETTLED.search(words)
        or _DENIED.search(before[-120:])
        or _EXAMPLE.search(before)
        or _OF_ANOTHER_PROJECT.search(before)
        or _SUCCEEDED.match(after)
        or (claim.kind == "version" and _OF_THAT_VERSION.search(f"{before[-60:]}<>{after[:40]}"))
    ):
        return False
    # Words in quotation marks are someone's saying, such as a sample prompt.
    if claim.form == "prose" and before.count('"') % 2 and " " in before.rpartition('"')[2] and '"' in after:
        return False
    if claim.kind == "path" and _TO_MAKE.search(before[-120:]):
        return False
    return claim.form not in ("prose", "span") or not _STORY.search(words)


def says_it_is_gone(text: str, name: str) -> bool:
    sentences = _SENTENCE_END.split(text) if name in text else ()
    return any(_GONE.search(_NAME.sub(" ", sentence)) for sentence in sentences if name in sentence)


def records_an_event(text: str) -> bool:
    opening = text[:160]
    title = BOLD_TITLE.match(text)
    outcome = title and re.search(
        r"(?i)(?<!\bis )(?<!\bbe )(?<!\bare )\b(?:shipped|released|completed)\W*$", title[1]
    )
    is_rule = _RULE_WORD.search(title[1] if title else opening.partition(". ")[0])
    return not is_rule and bool(_EVENT.match(opening) or _EVENT_SHOUTED.search(opening) or outcome)
