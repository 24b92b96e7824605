"""The findings about statements that the project has made false."""

from hygiene.model.findings import Code, Cost

_MEND = "run `hygiene fix`, or correct the note"
DEAD_EVIDENCE = Code(
    "dead-evidence", "A path, name, command or dependency that an entry cites is gone or has moved.",
    Cost("trust", 4, 28, _MEND, by_line=True), revised=3, guards=("false",), fault="its evidence is dead: {}",
)  # fmt: skip
CHANGED_EVIDENCE = Code(
    "changed-evidence", "What a fact cites has changed since it was confirmed.",
    Cost("trust", 1, 4, "decide it with `hygiene proposals`"),
)  # fmt: skip
WRONG_VALUE = Code(
    "changed-evidence", "A version, setting, count or package manager is no longer what an entry says.",
    Cost("trust", 4, 16, _MEND, "wrong-value", by_line=True), revised=3, guards=("false",),
)  # fmt: skip
DEAD_LINK = Code(
    "dead-link",
    "A link, a heading anchor or an import leads nowhere.",
    Cost("rot", 2, 10, _MEND, by_line=True),
    revised=3,
    guards=("false",),
)
STALE_STATUS = Code(
    "stale-status", "Work that is called current has not changed through much later work.",
    Cost("rot", 2, 6, "say what is current, or remove the section"), by_time=True, revised=2,
)  # fmt: skip
# So many paths gone at once are one reorganisation, or a project that moved.
MANY_PATHS = 5
