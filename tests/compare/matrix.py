"""The rows of the decision table."""

from hygiene.compare.judgment import Statement

TEXT = "The nightly export writes 12 parquet files to the finance bucket"
STORED = Statement("old", TEXT, anchor="nightly-export")
GRAY = f"{TEXT} for the quarterly audit team"

# The note's text, its anchor and whether it is a record; then the action, the relation and a marker.
MATRIX = {
    "record": (TEXT, "nightly-export", True, "create", "distinct", "reason=record"),
    "no candidate": ("Lunch arrives at noon", "", False, "create", "distinct", "reason=no candidate"),
    "copy": (f"{TEXT}.", "", False, "consolidate", "same", "curation_consolidate"),
    "exact anchor, copy": (TEXT, "nightly-export", False, "skip", "same", "curation_skip"),
    "exact anchor, adds": (
        f"{TEXT}. Dana reads them.",
        "nightly-export",
        False,
        "update",
        "similar",
        "_update",
    ),
    "exact anchor, close": (
        TEXT.replace("12", "13"),
        "nightly-export",
        False,
        "skip",
        "conflict",
        "high overlap",
    ),
    "exact anchor, drops": (
        "The nightly export writes files",
        "nightly-export",
        False,
        "skip",
        "similar",
        "guard",
    ),
    "fuzzy anchor, close": (
        f"{TEXT} too",
        "nightly-export-job",
        False,
        "consolidate",
        "similar",
        "_reanchor",
    ),
    "fuzzy anchor, gray": (GRAY, "nightly-export-job", False, "skip", "similar", "_ambiguous_auto_resolved"),
    "fuzzy anchor, far": ("Dana owns it", "nightly-export-job", False, "create", "distinct", "by_anchor=1"),
    "gray": (GRAY, "", False, "create", "similar", "curation_ambiguous_create_fallback"),
    "conflict": (
        TEXT.replace("12", "13"),
        "nightly-export-job",
        False,
        "create",
        "conflict",
        "reason=conflict",
    ),
    "look-alike": (TEXT.replace("nightly", "weekly"), "", False, "create", "distinct", "curation_create"),
}
