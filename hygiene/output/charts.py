"""Where the marks of each chart go, in percent of its plot, so that one drawing fits any width."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby, pairwise

from hygiene.markdown.words import excerpt
from hygiene.model.report import Report, RunLine

_MOST_SERIES = 3
_MOST_DOTS = 24
_MOST_TIPS = 80
_COLUMNS = 500
_BARS = "▁▂▃▄▅▆▇█"


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    label: str = ""


@dataclass(frozen=True)
class Series:
    name: str
    marks: list[Mark]

    @property
    def points(self) -> str:
        return " ".join(f"{mark.x:g},{mark.y:g}" for mark in _thinned(self.marks))

    @property
    def dots(self) -> list[Mark]:
        return self.marks if len(self.marks) <= _MOST_DOTS else self.marks[-1:]


@dataclass(frozen=True)
class Tip:
    x: float
    width: float
    text: str


@dataclass(frozen=True)
class Chart:
    series: list[Series]
    levels: list[Mark]
    moments: list[Mark]
    tips: list[Tip]
    summary: str
    limit: float | None = None


@dataclass(frozen=True)
class _Sample:
    ts: datetime
    label: str
    score: int | None
    sizes: dict[str, tuple[int, int]]
    """Size and limit."""

    def fullness(self, name: str) -> float:
        size, limit = self.sizes[name]
        return 100 * size / max(1, limit)


def _thinned(marks: Sequence[Mark]) -> Iterator[Mark]:
    """Where marks crowd into one column of pixels, only its peak and its trough can be seen."""
    for _, column in groupby(enumerate(marks), key=lambda pair: int(pair[1].x * _COLUMNS / 100)):
        by_height = sorted(column, key=lambda pair: pair[1].y)
        yield from (mark for _, mark in sorted(dict((by_height[0], by_height[-1])).items()))


def _sample(run: RunLine, after: bool, label: str) -> _Sample:
    sizes = {name: (size[after], size[2]) for name, size in run.budget.items()}
    return _Sample(run.ts, label, run.score[after] if run.score else None, sizes)


def _samples(report: Report) -> list[_Sample]:
    """What the first pass met, what each pass left, and today where that is news."""
    passes = sorted((run for run in report.runs if run.is_pass), key=lambda run: run.ts)
    samples = [_sample(run, False, "before") for run in passes[:1]]
    samples += [_sample(run, True, f"after the {run.mode} pass") for run in passes]
    sizes = {line.name: (line.after, line.limit) for line in report.budget if line.limit is not None}
    now = _Sample(max([report.generated, *(run.ts for run in passes)]), "now", report.score, sizes)
    same = samples and samples[-1].score == now.score and samples[-1].sizes.items() <= sizes.items()
    return samples if samples and (report.of_one_run or same) else [*samples, now]


def _axis(samples: Sequence[_Sample]) -> tuple[list[float], list[Mark]]:
    """The place of each sample, and the labels. With one pass there is no time to show, only steps."""
    start, span = samples[0].ts, samples[-1].ts - samples[0].ts
    if sum(sample.label.startswith("after") for sample in samples) < 2 or span < timedelta(minutes=10):
        places = [round(100 * (n + 0.5) / len(samples), 2) for n in range(len(samples))]
        named = range(len(samples)) if len(samples) <= 3 else (0, len(samples) - 1)
        return places, [Mark(places[n], 0, samples[n].label.split()[0]) for n in named]
    form = "%a %H:%M" if span < timedelta(days=3) else "%d %b" if span < timedelta(days=300) else "%b %Y"
    # Three labels fit side by side on the narrowest phone.
    labels = [Mark(x, 0, (start + span * x / 100).strftime(form).lstrip("0")) for x in (0, 50, 100)]
    return [round(100 * ((sample.ts - start) / span), 2) for sample in samples], labels


def _tips(places: Sequence[float], texts: Sequence[str]) -> list[Tip]:
    every = math.ceil(len(places) / _MOST_TIPS)
    chosen = range((len(places) - 1) % every, len(places), every)
    edges = [0, *((places[a] + places[b]) / 2 for a, b in pairwise(chosen)), 100]
    columns = zip(chosen, pairwise(edges), strict=True)
    return [Tip(round(left, 2), round(right - left, 2), texts[n]) for n, (left, right) in columns]


def _when(sample: _Sample) -> str:
    return f"{sample.ts:%Y-%m-%d %H:%M}, {sample.label}"


def score_chart(report: Report) -> Chart | None:
    samples = [sample for sample in _samples(report) if sample.score is not None]
    if not samples:
        return None
    scores, (places, moments) = [sample.score or 0 for sample in samples], _axis(samples)
    floor = next(floor for floor in (80, 60, 40, 20, 0) if not floor or floor + 2 <= min(scores))
    step = 5 if floor == 80 else 10 if floor == 60 else 20

    def height(score: int) -> float:
        return round(100 * (100 - score) / (100 - floor), 2)

    marks = [Mark(x, height(score), str(score)) for x, score in zip(places, scores, strict=True)]
    return Chart(
        [Series("score", marks)],
        [Mark(0, height(level), str(level)) for level in range(floor, 101, step)],
        moments,
        _tips(places, [f"{_when(sample)}: {sample.score}" for sample in samples]),
        f"Score over time: from {scores[0]} to {scores[-1]}, lowest {min(scores)}.",
    )


def _round_step(top: float) -> float:
    """Puts at most five lines under the top."""
    power = 10.0 ** math.floor(math.log10(top / 5))
    return next(power * n for n in (1, 2.5, 5, 10) if power * n * 5 >= top)


def size_chart(report: Report) -> Chart | None:
    samples = [sample for sample in _samples(report) if sample.sizes]
    if not samples:
        return None
    places, moments = _axis(samples)
    peaks = {name: max(s.fullness(name) for s in samples if name in s.sizes) for name in samples[-1].sizes}
    names = sorted(peaks, key=lambda name: -peaks[name] - samples[-1].fullness(name))[:_MOST_SERIES]
    peak = max(100, *(peaks[name] for name in names))
    step = _round_step(peak)
    top = step * math.ceil(peak / step)

    def height(percent: float) -> float:
        return round(100 - 100 * percent / top, 2)

    def marks(name: str) -> list[Mark]:
        placed = zip(places, samples, strict=True)
        shares = ((x, sample.fullness(name)) for x, sample in placed if name in sample.sizes)
        return [Mark(x, height(percent), f"{percent:,.0f}%") for x, percent in shares]

    def tip(sample: _Sample) -> str:
        sizes = ((name, *sample.sizes[name]) for name in names if name in sample.sizes)
        return "\n".join(
            [_when(sample), *(f"{excerpt(name)}: {size:,} of {limit:,}" for name, size, limit in sizes)]
        )

    series = [Series(name, marks(name)) for name in names]
    return Chart(
        series,
        [Mark(0, height(step * n), f"{step * n:,.0f}%") for n in range(round(top / step) + 1)],
        moments,
        _tips(places, list(map(tip, samples))),
        "Size against budget: " + ", ".join(f"{s.name} at {s.marks[-1].label}" for s in series) + ".",
        limit=height(100),
    )


def sparkline(chart: Chart, width: int = 48) -> list[tuple[str, str, str, str]]:
    """For text: each series' name, first value, bars and last value. A bar shows the last of its share of the marks."""
    lines = []
    for series in chart.series:
        count = min(width, len(series.marks))
        marks = [series.marks[(n + 1) * len(series.marks) // count - 1] for n in range(count)]
        bars = "".join(_BARS[min(7, max(0, int((100 - mark.y) * 8 / 100)))] for mark in marks)
        lines.append((series.name, series.marks[0].label, bars, series.marks[-1].label))
    return lines
