"""Files that outgrow what their agent loads."""

from collections.abc import Sequence

from hygiene.layouts.native.layout import Native
from hygiene.layouts.native.loads import Load
from hygiene.markdown.words import listing
from hygiene.model.findings import Code, Cost, Finding
from hygiene.model.result import STARTUP_TOKENS
from hygiene.rules.budget import OVER_BUDGET
from hygiene.rules.context import Context, Output
from hygiene.rules.native.spill import spills

LOAD_LIMIT = Code(
    "load-limit",
    "An agent does not load, or will not add to, a file of this size.",
    Cost("budget", 10, 20, "approve `spill`, or shorten the file"),
    "error",
)

NEAR_LOAD_LIMIT = Code(
    "load-limit",
    "A file is near such a limit, or past one that grows with the model.",
    Cost("budget", 2, 4, "shorten the file", "near-load-limit"),
    light=True,
)
NEAR = 0.9


def _size(load: Load) -> str:
    whose = f"{load.path}, with the files loaded before it," if load.spent else load.path
    return f"{whose} is {load.total:,} {load.limit.unit}"


def _lost(load: Load, shut_out: Sequence[Load]) -> Finding:
    file, lost = load.file, load.lost_lines
    entries = [entry for entry in file.entries if entry.start < lost.stop and lost.start < entry.end]
    what = listing([entry.label for entry in entries], 6) or f"lines {lost.start + 1} to {lost.stop}"
    message = f"{_size(load)}; {load.limit.agent} loads {load.amount:,}. It never sees, or sees only in part: {what}."
    if shut_out:
        message += f" It sees nothing of {listing([other.path for other in shut_out])}."
    line = entries[0].line if entries else lost.start + 1
    entries += [entry for other in shut_out for entry in other.file.entries]
    return Finding(LOAD_LIMIT, message, file.path, line, entries, "lost")


def _finding(load: Load, shut_out: Sequence[Load]) -> Finding | None:
    limit, path = load.limit, load.file.path
    if load.lost_lines:
        return _lost(load, shut_out)
    if limit.past_it == "advice":
        return None
    if load.total > load.amount and load.may_grow:
        message = f"{_size(load)}; with a small model {limit.agent} loads only {load.amount:,}."
        return Finding(NEAR_LOAD_LIMIT, f"{message} Shorten it, or set `{load.name}` in the policy.", path, 1)
    if load.total > load.amount:
        message = f"{_size(load)}; past {load.amount:,}, {limit.agent} refuses additions. Shorten or remove entries."
        return Finding(LOAD_LIMIT, message, path, 1)
    if load.spent < NEAR * load.amount <= load.total:
        verb = "holds" if limit.past_it == "refuses" else "loads"
        share = f"{load.total * 100 // load.amount}% of the {load.amount:,} that {limit.agent} {verb}"
        return Finding(NEAR_LOAD_LIMIT, f"{_size(load)}, {share}.", path, 1, subject="near")
    return None


def load_limits(context: Context, native: Native) -> Output:
    loads = native.loads
    # Files behind one that is cut are lost through the same cause.
    behind: dict[Load, list[Load]] = {}
    for load in loads:
        if cause := next((other for other in load.before if other.total > other.amount), None):
            behind[cause] += [load] if load.weight else []
        else:
            behind[load] = []
    worst: dict[str, Finding] = {}
    for load in sorted(behind, key=lambda load: load.total / load.amount):
        if finding := _finding(load, behind[load]):
            worst[load.file.path] = finding
    yield from worst.values()
    for size in (
        size for size in context.sizes if size.name.startswith(STARTUP_TOKENS) and size.value > size.limit
    ):
        message = f"{size.name} is {size.value:,} tokens, over `max_startup_tokens`, which is {size.limit:,}."
        yield Finding(
            OVER_BUDGET, f"{message} Its largest file is {size.file}.", size.file, 1, subject=size.name
        )
    yield from spills(context, native)
