"""A checkpoint at a glance, and written out in full."""

import shutil
from collections.abc import Iterator

from click import style

from hygiene.bundled import bundled
from hygiene.checkpoint.result import Call, Checkpoint, Comparison, Fact
from hygiene.markdown.dates import timestamp
from hygiene.markdown.escape import escape_markdown
from hygiene.markdown.words import plural, wrapped

_COLOURS = {"pass": "green", "partial": "yellow", "fail": "red"}
_MOST_LINES = 4
_INDENT = " " * 4


def _wrapped(text: str, first: str = _INDENT) -> str:
    width = min(120, max(60, shutil.get_terminal_size((120, 24)).columns))
    return wrapped(text, width, first, _INDENT + "  ")


def _where(checkpoint: Checkpoint) -> str:
    short = (checkpoint.commit or "")[:7]
    work_tree = f"the work tree on {short}" if short else "the work tree"
    return f"commit {short}" if checkpoint.source == "commit" else work_tree


def _call_lines(name: str, call: Call) -> Iterator[str]:
    grade = style(call.call.upper().ljust(8), fg=_COLOURS[call.call], bold=True)
    yield f"\n{grade}{style(name, bold=True)}: {call.summary}"
    shown = call.remarks[: _MOST_LINES if name == "re-entry" else 1 if call.call == "pass" else 2]
    # The gap sums up what is missing; a remark adds to it only by its place.
    yield from (style(_wrapped(str(remark)), dim=True) for remark in shown if remark.place)
    if call.gap:
        yield _wrapped(f"Gap: {call.gap}")


def _groups(since: Comparison) -> dict[str, list[Fact]]:
    return {
        "Should have changed": since.should_have_changed,
        "Changed": since.changed,
        "Removed": since.removed,
        "Added": since.added,
        "Stayed": since.stayed,
    }


def _since_lines(checkpoint: Checkpoint, since: Comparison) -> Iterator[str]:
    counts = ", ".join(f"{len(facts):,} {title.lower()}" for title, facts in reversed(_groups(since).items()))
    yield "\n" + style(f"Since {since.commit[:7]} ({since.cutoff.date()})", bold=True) + f": {counts}"
    for name, call in checkpoint.calls.items():
        if since.calls[name] != call.call:
            yield f"{_INDENT}{name} went from {since.calls[name]} to {call.call}"
    for title, facts in list(_groups(since).items())[:3]:
        for fact in facts[:_MOST_LINES]:
            yield _wrapped(f'{title}: {fact.place}: "{fact.text}" ({fact.why})')


def checkpoint_text(checkpoint: Checkpoint) -> str:
    layouts = ", ".join(checkpoint.layouts) or "no memory"
    title = style(f"Checkpoint of {_where(checkpoint)}", bold=True)
    lines = [f"{title}, {timestamp(checkpoint.cutoff)} ({layouts})"]
    lines.append(f"Audit: {checkpoint.audit}.")
    if reading := checkpoint.reading:
        lines.append(
            f"Agent: {reading.agent} made {reading.accepted} of the calls, for {reading.tokens:,} tokens."
        )
        lines += [style(failure, fg="red") for failure in reading.failures]
    lines += [style(notice, dim=True) for notice in checkpoint.notices]
    for name, call in checkpoint.calls.items():
        lines += _call_lines(name, call)
    if checkpoint.since:
        lines += _since_lines(checkpoint, checkpoint.since)
    if checkpoint.claims or checkpoint.questions:
        rest = (
            f"{plural(len(checkpoint.claims), 'claim')} and {plural(len(checkpoint.questions), 'question')}"
        )
        lines.append(
            style(f"\nAdd `--format md` for the full evaluation, with {rest} for a reader.", dim=True)
        )
    lines += ["\n" + style("Next action", bold=True), _wrapped(checkpoint.next_action)]
    if checkpoint.parked:
        lines += [style("Parked", bold=True), *(_wrapped(item, "  - ") for item in checkpoint.parked)]
    return "\n".join(lines)


def checkpoint_markdown(checkpoint: Checkpoint) -> str:
    from hygiene.output.templates import templates

    # Every value passes through `finalize`, so no note can bring markup of its own.
    template = templates("reports", finalize=lambda value: escape_markdown(str(value))).get_template(
        "checkpoint.md.j2"
    )
    return template.render(
        checkpoint=checkpoint,
        where=_where(checkpoint),
        timestamp=timestamp,
        groups=_groups(checkpoint.since) if checkpoint.since else {},
    ).rstrip()


def blank_form() -> str:
    return bundled("reports", "checkpoint-blank.md").read_text("utf-8").rstrip()
