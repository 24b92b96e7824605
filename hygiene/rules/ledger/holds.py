"""Signs that a fading fact is still relied on, though no log declared it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from hygiene.claims.extract import paths_in
from hygiene.claims.tense import BOLD_TITLE, records_an_event
from hygiene.layouts.ledger.footers import words_of
from hygiene.layouts.ledger.logs import Log
from hygiene.markdown.patterns import regex
from hygiene.markdown.secrets import mask
from hygiene.markdown.spans import CODE_SPAN, code_spans, sentences, without
from hygiene.markdown.words import excerpt, listing, one_line, plural
from hygiene.model.entries import Entry
from hygiene.rules.ledger.threads import is_chore
from hygiene.rules.ledger.usage import Review, is_superseded
from hygiene.rules.ledger.window import Window

_LOOKS_LIKE_A_NAME = regex(r"\w[_./:-]\w|[a-z][A-Z]|\(\)")
_PLAIN_WORD = regex("with|from|that|this|only|never|always|must|have|into|over|uses")
_MOST_COMMITS = 20
# A term that more of the logs use is the project's everyday vocabulary.
_COMMON_SHARE = 0.1


def _code_terms(fact: Entry) -> list[str]:
    """What it writes as code, and file paths however it writes them."""
    spans = (span.strip("` ") for span in code_spans(fact.text))
    bare = (claim.name for claim in paths_in(without(CODE_SPAN, fact.text)))
    return list(dict.fromkeys([*spans, *(path for path in bare if re.search(r"\w/.*\.[A-Za-z]\w*$", path))]))


def _as_path(term: str) -> str:
    path = re.sub(r"<[^<>]*>", "*", re.sub(r"[:#]L?\d.*", "", term)).replace("\\", "/")
    path = path.removeprefix("./").rstrip("/")
    return path if path.strip("*/.") and not re.match(r"[/~]|\w+://", path) else ""


def _sure_paths(fact: Entry) -> list[str]:
    """The terms that can hardly be anything but a path."""
    words = (term for term in _code_terms(fact) if " " not in term)
    terms = (word for word in words if re.search(r"[/\\]|\.[A-Za-z]\w*(?:[:#]|$)", word))
    return list(filter(None, map(_as_path, terms)))


def _has_word(text: str, word: str) -> bool:
    """Whole, as far as a script that puts no spaces between words lets one tell."""
    position = text.find(word)
    while position >= 0:
        around = text[position - 1 : position] + text[position + len(word) : position + len(word) + 1]
        if not any(c.isascii() and (c.isalnum() or c in "_-") for c in around):
            return True
        position = text.find(word, position + 1)
    return False


def _mentions(log: Log, words: tuple[str, ...]) -> bool:
    if words[0] not in log.prose or not all(word in log.prose for word in words):
        return False
    return any(all(_has_word(paragraph, word) for word in words) for paragraph in log.prose.split("\n\n"))


class Holds:
    def __init__(self, review: Review, window: Window) -> None:
        self.review, self.ledger, self.window = review, review.ledger, window
        self._speaking: dict[tuple[str, ...], list[str]] = {}

    def reasons(self, fact: Entry) -> list[str]:
        ledger, window = self.ledger, self.window
        reasons = [ledger.doubts[fact]] if fact in ledger.doubts else []
        reasons += self._uncounted_uses.get(fact.own_id.lower(), [])
        if fact.kind == "thread":
            before = window.facts_before.get(fact.own_id)
            closed_lately = before and before.ticked is False
            return [*reasons, "git shows that it was closed inside the window"] if closed_lately else reasons
        reasons += [f"the open thread {name} links to it" for name in self._linked.get(fact.own_id, ())]
        if (uses := len(ledger.naming(fact.own_id))) >= ledger.policy.core_min_uses:
            reasons.append(f"it looks like a standing rule, with {plural(uses, 'use')}")
        if records_an_event(fact.text):
            return reasons
        if window.has_history:
            reasons += self._commit_hits(fact)
        elif paths := _sure_paths(fact):
            is_shallow = window.git and window.git.shallow
            lack = "this clone is too shallow" if is_shallow else "there is no git history"
            reasons.append(f"it names {excerpt(paths[0])}, and {lack} to show whether that was worked on")
        return [*reasons, *self._prose_hits(fact)]

    @cached_property
    def _linked(self) -> dict[str, list[str]]:
        """By a fact's id, the open threads that name it. Our own chores name facts only to ask about them."""
        found: dict[str, list[str]] = {}
        for thread in self.review.live:
            if thread.ticked is False and not is_superseded(thread) and not is_chore(thread):
                for name in set(words_of(thread.raw)) - {thread.own_id}:
                    # An id that is one plain word must be marked as a link.
                    if "-" in name or f"[[{name}]]" in thread.raw or f"`{name}`" in thread.raw:
                        found.setdefault(name, []).append(thread.own_id)
        return found

    @cached_property
    def _uncounted_uses(self) -> dict[str, list[str]]:
        """Declarations that were meant, and count for nothing because of how they were written."""
        found: dict[str, list[str]] = {}
        for log in self.ledger.odd_logs:
            for name in log.named:
                found.setdefault(name, []).append(f"the oddly named log {excerpt(log.name)} names it")
        for log in self.window.logs:
            for name in log.named_out_of_place:
                words = f"log {log.name} names it, under a heading that is not `## Memory References`"
                found.setdefault(name, []).append(words)
        return found

    def _commit_hits(self, fact: Entry) -> Iterator[str]:
        window = self.window
        # History itself tells whether `Makefile` or `My Notes.md` is a path. `test` would be one by chance.
        terms = (term for term in _code_terms(fact) if not (term.isalpha() and term.islower()))
        for path in dict.fromkeys(filter(None, map(_as_path, terms))):
            commits = (commit for commit in window.touching(path) if commit.sha in window.log_of)
            for commit in islice(commits, _MOST_COMMITS) if not window.is_hub(path) else ():
                log = window.log_of[commit.sha]
                yield f"commit {commit} touched {excerpt(path)}" + (log and f" (log {log})")

    def _prose_hits(self, fact: Entry) -> Iterator[str]:
        long = (term for term in _code_terms(fact) if len(term) > 4 and " " not in term)
        names = (term for term in long if _LOOKS_LIKE_A_NAME.search(term))
        terms: list[tuple[str, ...]] = [(name,) for name in names if not self.review.is_known(name)]
        title = BOLD_TITLE.match(fact.text)
        words = re.findall(r"[^\W\d][\w-]{3,}", title[1].lower()) if title else []
        words = [word for word in words if not _PLAIN_WORD.fullmatch(word)][:4]
        # One word is too little, except in a script where one run of letters is a whole phrase.
        terms += [tuple(words)] if words[1:] or (words and words[0][0] > "\u2e7f") else []
        for term in terms:
            logs = self._logs_speaking_of(tuple(map(str.lower, term)))
            if logs and (term[1:] or not self.window.is_hub(_as_path(term[0]))):
                yield f'log {listing(logs)} speaks of "{excerpt(" ".join(term))}"\n{self._sentence(logs[-1], term)}'

    def _sentence(self, name: str, term: tuple[str, ...]) -> str:
        """The one with the most of its words."""
        text = mask("\n".join(next(log for log in self.window.logs if log.name == name).lines))
        parts = map(one_line, sentences(text))
        best = max(parts, key=lambda part: sum(_has_word(part.lower(), word.lower()) for word in term))
        return f'  "{excerpt(best.lstrip("-* "), 300)}"'

    def _logs_speaking_of(self, term: tuple[str, ...]) -> list[str]:
        if term not in self._speaking:
            hits = [log.name for log in self.window.logs if _mentions(log, term)]
            sample = self.ledger.logs[-500:] if hits else []
            is_common = sum(_mentions(log, term) for log in sample) > max(4, _COMMON_SHARE * len(sample))
            self._speaking[term] = [] if is_common else hits
        return self._speaking[term]
