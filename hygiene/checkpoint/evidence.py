"""Evidence: do the material claims point to evidence that holds?"""

from collections import Counter

from hygiene.checkpoint.assertions import Assertion
from hygiene.checkpoint.inputs import CheckpointInputs, place, quoted
from hygiene.checkpoint.result import Basis, Call, Observation, Standing
from hygiene.checkpoint.sources import WORST_FIRST
from hygiene.markdown.cues import cue
from hygiene.markdown.words import listing, plural

_SHOWN_OF_A_KIND = 5
_UNSOURCED: tuple[Standing, ...] = ("contradicted", "dead", "missing")
_COUNTED: dict[Standing, str] = {
    "contradicted": "contradicted by the source",
    "dead": "with a dead pointer",
    "missing": "with no evidence",
    "vague": "worded too vaguely to look up",
    "outdated": "due to be confirmed again",
    "unchecked": "that only a reader can check",
    "holds": "whose evidence is there",
}
_REMEDIES: dict[Standing, str] = {
    "contradicted": "Correct {} to what the source says.",
    "dead": "Point {} at evidence that exists, or retire it.",
    "missing": "Cite a file, commit or decision for {}, or mark it as unverified.",
    "vague": "Reword the source of {} as a path, commit, pull request or address.",
    "outdated": "Read the evidence for {} again, and confirm or correct the claim.",
    "unchecked": "Confirm {} by hand, and cite a file or commit that shows it.",
}
_BASES: dict[Standing, Basis] = {"missing": "missing", "vague": "remembered", "unchecked": "remembered"}


def _remarks(claims: list[Assertion]) -> list[Observation]:
    shown: Counter[Standing] = Counter()
    remarks = []
    for claim in claims:
        shown[claim.standing] += 1
        if shown[claim.standing] <= _SHOWN_OF_A_KIND:
            basis = _BASES.get(claim.standing, "observed")
            remarks.append(Observation(basis=basis, text=f"{claim.label} {claim.detail}", place=claim.place))
    return remarks


def _leave_questions(inputs: CheckpointInputs, claims: list[Assertion]) -> None:
    if any(claim.standing == "holds" and not claim.is_confirmed for claim in claims):
        inputs.questions.append(
            "Do the cited files and commits say what the claims say? Only their presence, and named settings, were checked."
        )
    if unchecked := [claim.place for claim in claims if claim.standing == "unchecked"]:
        inputs.questions.append(f"Does the evidence outside this repository hold? See {listing(unchecked)}.")
    backed = (claim for claim in claims if claim.standing == "holds")
    if hedged := [claim.place for claim in backed if cue("hedged").search(claim.entry.text[:200])]:
        inputs.questions.append(
            f"Can the hedge go? Only the wording is weak at {listing(hedged)}; the evidence is there."
        )


def judge_evidence(inputs: CheckpointInputs, claims: list[Assertion]) -> Call:
    # Saying that a claim is unverified is good memory, so these are listed and not counted.
    admitted = [
        Observation(basis="missing", text=f"{quoted(entry.text)} is listed as unverified", place=place(entry))
        for entry in inputs.live
        if entry.fields.get("key") == "unverified_claims"
    ]
    if not claims:
        gap = "No fact or decision cites a file, commit, pull request or address."
        remedy = "Record one decision with the file or commit that shows it."
        return Call.of("fail", "no claim points to evidence", admitted, gap, remedy)
    claims = sorted(claims, key=lambda claim: WORST_FIRST.index(claim.standing))
    _leave_questions(inputs, claims)
    counts, worst = Counter(claim.standing for claim in claims), claims[0]
    summary = f"evidence is there for {counts['holds']:,} of {plural(len(claims), 'claim')}"
    summary += f", and a reader has confirmed {sum(claim.is_confirmed for claim in claims):,}"
    remarks = _remarks(claims) + admitted
    if worst.standing in ("unchecked", "holds") and counts["holds"] >= counts["unchecked"]:
        return Call.of("pass", summary, remarks)
    gap = ", ".join(
        f"{count:,} {_COUNTED[standing]}" for standing, count in counts.items() if standing != "holds"
    )
    mostly_unsourced = sum(counts[standing] for standing in _UNSOURCED) * 2 > len(claims)
    remedy = _REMEDIES[worst.standing].format(f"{worst.label} ({worst.place})")
    return Call.of("fail" if mostly_unsourced else "partial", summary, remarks, f"Claims: {gap}.", remedy)
