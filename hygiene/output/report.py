"""A report through the templates in reports/. Each format escapes every value unless a filter has made it safe."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from markupsafe import Markup, escape

from hygiene.critique.removals import share
from hygiene.markdown.escape import code_block, code_span, escape_for_a_page
from hygiene.markdown.words import excerpt, plural, tally, wrapped
from hygiene.model.operations import Op
from hygiene.model.report import Report
from hygiene.output.charts import score_chart, size_chart, sparkline
from hygiene.output.templates import templates
from hygiene.output.terminal import PHASES, budget_table, with_root
from hygiene.version import __version__

REPORT_FORMATS = {"text": ("txt",), "md": ("md", "markdown"), "html": ("html", "htm")}
"""Each format with its file endings. The first names its template in `reports/`."""
_MOST_DIFF_LINES, _LONGEST_DIFF_LINE = 60, 400
_DIFF_KINDS = {"+": "added", "-": "removed", "@": "place", " ": "same"}


class _Markdown(str):
    """Text that is Markdown already."""


def _as_markdown(value: object) -> str:
    return value if isinstance(value, _Markdown) else escape_for_a_page(str(value))


def _our_words(form: str) -> Callable[[str], str]:
    """Shows `code` as code. Only for sentences of our own, which quote no note."""

    def convert(text: str) -> str:
        parts = list(enumerate(text.split("`")))
        if form == "html":
            pieces = (Markup("<code>{}</code>").format(part) if n % 2 else escape(part) for n, part in parts)
            return Markup().join(pieces)
        spaced = (code_span(p) if n % 2 else " ".join(map(_as_markdown, p.split(" "))) for n, p in parts)
        return _Markdown("".join(spaced)) if form == "md" else text

    return convert


def _diff_lines(diff: str, most: int = _MOST_DIFF_LINES) -> list[tuple[str, str]]:
    """Each line with its kind, the file's name once, and a long diff without its middle."""
    lines: list[tuple[str, str]] = []
    for line in diff.split("\n"):
        if line.startswith("+++ ") and lines and lines[-1][1] == "--- " + line[4:]:
            lines[-1] = ("place", line[4:])
        else:
            lines.append((_DIFF_KINDS.get(line[:1], "note"), line))
    shown = [
        (kind, line[:_LONGEST_DIFF_LINE] + "..." * bool(line[_LONGEST_DIFF_LINE:])) for kind, line in lines
    ]
    if len(shown) <= most + 1:
        return shown
    return [*shown[: most // 2], ("note", f"... {len(shown) - most:,} more lines ..."), *shown[-most // 2 :]]


def _grouped(items: Iterable[Any], attribute: str) -> list[tuple[str, list[Any]]]:
    """In the order in which each group first appears."""
    groups: dict[str, list[Any]] = {}
    for item in items:
        groups.setdefault(getattr(item, attribute), []).append(item)
    return list(groups.items())


def render(report: Report, form: str, root: str = ".") -> str:
    """`root` goes into the commands. A page that may be passed on should name no folder of this machine."""
    finalize = _as_markdown if form == "md" else None
    environment = templates("reports", autoescape=form == "html", finalize=finalize)
    environment.filters |= {
        "code": lambda text: _Markdown(code_span(text)),
        "command": lambda command: with_root(command, root),
        "counted": lambda counts: tally(Counter(counts).elements()),
        "diff_lines": _diff_lines,
        "does": lambda op: Op.named(op).row.does,
        "excerpt": excerpt,
        "fenced": lambda *parts: _Markdown(code_block(*parts)),
        "grouped": _grouped,
        "minute": lambda moment: f"{moment:%Y-%m-%d %H:%M}",
        "number": "{:,}".format,
        "ours": _our_words(form),
        "place": lambda item: item.file + (f":{item.line}" if item.line else ""),
        "plural": plural,
        "sparkline": sparkline,
        "tally": tally,
        "wrapped": lambda text, first="  ": wrapped(text, 100, first, " " * len(first)),
    }
    return environment.get_template(f"report.{REPORT_FORMATS[form][0]}.j2").render(
        report=report,
        run=report.runs[-1] if report.runs else None,
        budget=sorted(report.budget, key=lambda line: (not line.leads, -line.fullness)),
        score_chart=score_chart(report),
        size_chart=size_chart(report),
        budget_table=budget_table,
        phases=PHASES,
        share=share,
        version=__version__,
    )
