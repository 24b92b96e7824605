"""The operations. Code outside the rule that proposes one goes by its traits, never by its name."""

from enum import Flag, StrEnum, auto
from typing import Literal, NamedTuple, Self

Gate = Literal["auto", "review", "human"]
Effect = Literal["removes", "rewords", "moves", "repairs", "adds", "bookkeeping"]


class Trait(Flag):
    NONE = 0
    LIGHT = auto()  # A light pass applies it.
    GROUPED = auto()  # One proposal covers many entries, and a decision binds each of them.
    SERIAL = auto()  # Its edits depend on what the last one of its kind left, so a round takes one.
    SILENT = auto()  # It is never listed or counted.
    MASKS = auto()  # Its record holds a secret, and stays on this machine.
    IN_PLACE = auto()  # It copies nothing, so it may edit an entry that holds a secret.
    EARLY = auto()  # Phase 2 is enough where no entry is durable.
    SAME_PHASE = auto()  # A durable entry does not raise its phase.
    CHOICE = auto()  # Until a person decides, it is open which of its entries goes.
    UNCHECKED = auto()  # The verifier never blocks it.
    MAKES_FACT = auto()  # What it takes becomes a new durable fact.
    ON_FACT = auto()  # A person may answer it by revoking or correcting the fact.
    CONFIRMS = auto()  # Someone vouches for the fact, perhaps in new words.
    AGES_OUT = auto()  # It archives notes for their age, or to meet a cap.
    FADES = auto()  # It archives a ledger's entry for lack of use.
    FOLDS = auto()  # It lists the entry that stays beside those that go.
    OVERRULES = auto()  # It records that a statement no longer holds.
    NEW_AGE = auto()  # What it moves ages from that day.
    STACKED = auto()  # Several on one file are undone newest first, or their text would change places.
    OPTIONAL_EDIT = auto()  # It may change no file, as when a person keeps what was there.


class _Row(NamedTuple):
    key: str
    gate: Gate
    phase: int
    effect: Effect
    does: str
    traits: Trait = Trait.NONE


_ROWS: dict[str, _Row] = {}
T = Trait
_RULING = T.UNCHECKED | T.OVERRULES
_FOLD = T.FOLDS | T.EARLY | T.OPTIONAL_EDIT


class Op(StrEnum):
    """In the order that decides between two that want one entry."""

    REDACT = _Row(
        "redact",
        "human",
        2,
        "repairs",
        "mask the secret in place",
        T.MASKS | T.IN_PLACE | T.SAME_PHASE | T.UNCHECKED,
    )
    RETIER = _Row("retier", "auto", 2, "bookkeeping", "refresh the footer", T.IN_PLACE)
    REACTIVATE = _Row("reactivate", "auto", 2, "bookkeeping", "bring back from the archive")
    RETIRE = _Row("retire", "auto", 2, "removes", "archive as superseded", T.OVERRULES)
    DEMOTE = _Row("demote", "human", 3, "removes", "move back to Scratch", _RULING | T.NEW_AGE)
    REVOKE = _Row(
        "revoke", "human", 3, "removes", "archive with a revoke record", _RULING | T.ON_FACT | T.OPTIONAL_EDIT
    )
    RESOLVE = _Row(
        "resolve", "human", 3, "removes", "keep one side of the conflict", _FOLD | T.CHOICE | T.OVERRULES
    )
    EXPIRE = _Row("expire", "auto", 2, "removes", "archive", T.LIGHT | T.AGES_OUT)
    CARRY = _Row("carry", "auto", 2, "moves", "move to Episodic", T.LIGHT)
    DEDUPE = _Row("dedupe", "auto", 2, "removes", "fold into the newest copy", T.FOLDS)
    FADE = _Row("fade", "auto", 2, "removes", "archive as faded", T.FADES)
    SWEEP = _Row("sweep", "auto", 2, "removes", "archive the closed thread", T.FADES)
    CONDENSE = _Row("condense", "review", 2, "rewords", "cut to a stub, and archive the full text")
    PROMOTE = _Row("promote", "review", 3, "rewords", "make a durable fact", T.SERIAL | T.MAKES_FACT)
    COMPACT = _Row(
        "compact", "review", 2, "removes", "archive, leaving a digest", T.GROUPED | T.SERIAL | T.AGES_OUT
    )
    MERGE = _Row("merge", "review", 2, "rewords", "keep one wording", _FOLD)
    EVICT = _Row("evict", "review", 2, "removes", "archive to meet the budget", T.GROUPED | T.AGES_OUT)
    REINDEX = _Row("reindex", "review", 2, "repairs", "mend the index")
    ASSIGN = _Row("assign", "human", 3, "repairs", "give it an owner", T.ON_FACT)
    REPOINT = _Row("repoint", "review", 3, "repairs", "cite the new path", T.EARLY | T.ON_FACT)
    CORRECT = _Row("correct", "review", 3, "rewords", "put the stale words right, and archive the old text")
    SPILL = _Row(
        "spill",
        "review",
        2,
        "moves",
        "move what is cut off to a linked file",
        T.SERIAL | T.SAME_PHASE | T.STACKED,
    )
    REFRESH = _Row("refresh", "review", 3, "repairs", "confirm that it still holds", T.ON_FACT | T.CONFIRMS)
    MAKE_CORE = _Row("make-core", "human", 2, "repairs", "make it a core fact", T.SAME_PHASE)
    RAISE = _Row("raise", "auto", 2, "adds", "open a thread", T.SERIAL)
    # Commands make these; no rule proposes them.
    WRITE = _Row("write", "auto", 2, "adds", "add a note")
    REAFFIRM = _Row("reaffirm", "auto", 2, "adds", "declare a use")
    STAMP = _Row("stamp", "auto", 2, "bookkeeping", "record the review", T.SILENT)
    # What a record means by a name that this release does not know.
    UNKNOWN = _Row("", "human", 3, "bookkeeping", "unknown")

    def __new__(cls, *fields: object) -> Self:
        row = _Row._make(fields)
        member = str.__new__(cls, row.key)
        member._value_ = row.key
        _ROWS[row.key] = row
        return member

    @property
    def row(self) -> _Row:
        return _ROWS[self]

    @classmethod
    def named(cls, name: str) -> "Op":
        return _BY_NAME.get(name, cls.UNKNOWN)

    def has(self, traits: Trait) -> bool:
        """Any of them."""
        return bool(self.row.traits.value & traits.value)

    @property
    def takes(self) -> bool:
        """The entry's words leave the memory."""
        return self.row.effect in ("removes", "rewords")

    @property
    def moves(self) -> bool:
        return self.takes or self.row.effect == "moves"

    @property
    def displaces(self) -> bool:
        """The entry leaves its tier or its words."""
        return self.takes or self.has(Trait.LIGHT)


_BY_NAME = {op.value: op for op in Op}
RANK = {op: rank for rank, op in enumerate(Op)}
_GATES: tuple[Gate, ...] = ("auto", "review", "human")


def stricter(*gates: Gate) -> Gate:
    return max(gates, key=_GATES.index)
