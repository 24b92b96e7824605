"""The ledger's review, step by step."""

from hygiene.layouts.base import Memory
from hygiene.layouts.ledger.layout import Ledger
from hygiene.markdown.words import plural
from hygiene.model.findings import Code, Cost, Finding
from hygiene.project import Project
from hygiene.rules.context import Context, Output
from hygiene.rules.ledger import condense, decay, integrity, retier, threads
from hygiene.rules.ledger.usage import Review
from hygiene.rules.ledger.window import window_of

REVIEW_OVERDUE = Code(
    "review-overdue",
    "More sessions than `review_every` have passed since the last review.",
    Cost("upkeep", 3, 3, "run a full pass"),
)
CONTINUITY_BLOAT = Code(
    "continuity-bloat",
    "The ledger has too many facts or lines.",
    Cost("budget", 3, 6, "run a full pass, or raise the cap"),
)
CLOSED_THREAD_BLOAT = Code(
    "closed-thread-bloat",
    "The closed threads have too many lines.",
    Cost("budget", 3, 3, "approve `condense`"),
)

_BLOAT = {
    "continuity_max_facts": (CONTINUITY_BLOAT, "The ledger holds {} facts that decay"),
    "continuity_max_lines": (CONTINUITY_BLOAT, "The ledger runs to {} lines"),
    "closed_narrative_max_lines": (CLOSED_THREAD_BLOAT, "The closed threads run to {} lines"),
}


def triggers(project: Project, memory: Memory) -> list[Finding]:
    if not (ledger := memory.find(Ledger)):
        return []
    found = []
    if (since := ledger.logs_since("last_review")) >= max(1, ledger.policy.review_every):
        stamp = ledger.stamp("last_review")
        message = f"{plural(since, 'session')} since the last review; one is due every {ledger.policy.review_every}."
        found.append(Finding(REVIEW_OVERDUE, message, ledger.continuity.path, stamp.line if stamp else 1))
    for size in ledger.sizes(memory, project.policy, project.budget):
        if size.value > size.limit:
            code, words = _BLOAT[size.name]
            message = words.format(f"{size.value:,}") + f", over the cap of {size.limit:,} (`{size.name}`)."
            found.append(Finding(code, message, size.file, 1, subject=size.name))
    return found


def soundness(context: Context) -> Output:
    if ledger := context.memory.find(Ledger):
        yield from integrity.integrity(review := Review(context, ledger))
        yield from decay.returning(review)


def review_steps(context: Context) -> Output:
    if not (ledger := context.memory.find(Ledger)):
        return
    review, window = Review(context, ledger), window_of(context.project, ledger)
    yield from triggers(context.project, context.memory)
    yield from retier.retier(review)
    yield from retier.auto_core(review)
    yield from decay.leaving(review, window)
    yield from condense.condensing(review)
    yield from integrity.undeclared(review, window)
    yield from threads.invariants(review)
    yield from threads.stalled(review)
    yield from threads.contradictions(review)
    yield from threads.drift(review)
