"""The first weeks of benchmarks/year.py, and that its audit can fail."""

from statistics import median
from xml.etree import ElementTree

import pytest

from tests.helpers.simulation import audit
from tests.helpers.simulation.calendar import Simulation
from tests.helpers.simulation.chart import chart
from tests.helpers.support import STATE


@pytest.fixture(scope="module")
def weeks(tmp_path_factory):
    simulation = Simulation(tmp_path_factory.mktemp("year") / "shop", seed=1)
    simulation.run(22)
    return simulation


def test_three_weeks_lose_nothing_merge_nothing_wrongly_and_keep_the_budget(weeks):
    assert audit.lost_and_doubled(weeks.agent) == ([], 0)
    assert weeks.merged
    assert weeks.wrong_merges == []
    assert [week.over_budget for week in weeks.weeks] == [[]] * 4
    assert 0 < median(len(week.decisions) for week in weeks.weeks) <= 5


def test_the_audit_sees_a_lost_note_a_doubled_one_and_a_wrong_merge(weeks):
    repo, whole = weeks.repo, weeks.repo.read()
    note = next(n for n in reversed(weeks.agent.written) if whole.count(n.text.rstrip(".")) == 1)
    (line,) = [line + "\n" for line in whole.split("\n") if note.text in line]
    try:
        repo.write(STATE, whole + line)
        assert audit.lost_and_doubled(weeks.agent) == ([], 1)
        repo.write(STATE, whole.replace(line, ""))
        assert audit.lost_and_doubled(weeks.agent) == ([note], 0)
        assert audit.merges(weeks.agent, f"\n## {note.date} dedupe e-1\n\n{line}") == (1, [note.text])
    finally:
        repo.write(STATE, whole)


def test_the_chart_has_a_point_a_day_in_both_lines(weeks):
    lines = ElementTree.fromstring(chart(weeks.tokens, weeks.token_cap)).findall("{*}polyline")
    assert [len(line.get("points").split()) for line in lines] == [22, 22]
