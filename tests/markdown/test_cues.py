"""A case on each side of the cues that no test of a command depends on."""

import pytest

from hygiene.markdown.cues import cue, sources

CASES = {
    "change": ("We switched to uv.", "We build with uv."),
    "event-shouted": ("SHIPPED in May", "shipped by sea"),
    "placeholder-path": ("path/to/app.py", "src/mystery.py"),
    "common-file": ("PLAN.md", "PAYMENTS.md"),
    "sample-link": ("filename.md", "billing.md"),
    "status-lead": ("Current phase: two", "Current is measured in amps."),
    "past-tense": ("It crashed yesterday.", "We need it by then."),
    "future": ("It will land tomorrow.", "It landed."),
    "instruction": ("Never write today.", "Today the build broke."),
    "was": ("It was off until May.", "It is off until May."),
    "meant-to-last": ("Lesson: pin the image.", "Lessons start at nine."),
    "references-title": ("See also", "Build steps"),
    "forbidding-title": ("Things to avoid", "Things to do"),
    "finished-title": ("Completed work", "Done criteria"),
    "retired-status": ("Superseded by the next one", "Active"),
    "title-qualifier": ("biggest", "small"),
    "priority-role": ("in progress", "setup"),
    "boundary-role": ("out of scope", "setup"),
    "risk-role": ("gotchas", "setup"),
    "action-role": ("up next", "setup"),
    "question-role": ("offene fragen", "setup"),
    "blocked-role": ("waiting on", "setup"),
    "parked-role": ("icebox", "setup"),
    "done-role": ("what works", "setup"),
    "retired-role": ("deprecated", "setup"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_cue_tells_its_cases_apart(name):
    assert [bool(cue(name).search(text)) for text in CASES[name]] == [True, False]


def test_every_cue_compiles_with_those_that_it_takes_in():
    assert all("<<" not in cue(name).pattern for name in sources())
