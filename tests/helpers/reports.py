"""A project that is lived in, day by day."""

from dataclasses import dataclass

from tests.helpers.support import STATE, TOKEN, Repo, fact, later, state_text

APPLYING = "phase: 2\nreport_only_days: 0\n"


@dataclass
class Diary:
    repo: Repo

    @classmethod
    def start(cls, repo, policy=APPLYING, budget="", **sections):
        repo.write(STATE, state_text(**sections))
        if policy is not None:
            repo.write("memory-hygiene.yaml", policy)
        if budget:
            repo.write("memory-budget.md", budget)
        repo.commit()
        return cls(repo)

    def jot(self, day, *texts, section="Scratch (session)", confidence="observed"):
        lines = "".join(f"- {later(days=day).date()} [{confidence}] {text}\n" for text in texts)
        heading = f"## {section}\n\n"
        text = self.repo.read().replace(heading + "_None yet._\n", heading)
        self.repo.write(STATE, text.replace(heading, heading + lines))

    def run(self, day, *flags):
        return self.do(day, "run", *flags)

    def do(self, day, *arguments):
        return self.repo.json(*arguments, now=later(days=day))

    def decide(self, day, verb, op):
        return self.do(day, verb, "--op", op, "--all", "--by", "ana")

    def remarks(self, day, kind):
        """What a full pass would say on that day."""
        return of_kind(self.repo.check(later(days=day)), kind)


def of_kind(result, kind):
    return [remark for remark in result["remarks"] if remark["kind"] == kind]


def settings(remarks):
    return {remark["setting"]: remark["value"] for remark in remarks}


def ledger_fact(name, text):
    footer = f"<!-- id: {name} | created: 2026-11-01 | last_used: 2026-11-01 | uses: 1 | tier: active -->"
    return f"- {text}\n  {footer}\n"


def session(repo, day, *names):
    references = "".join(f"- Referenced: {name}\n" for name in names)
    name = later(days=day).strftime("%Y-%m-%d-060000")
    repo.write(f"memory/sessions/{name}.md", f"# Session\n\n## Memory References\n\n{references}")


HOSTILE = "<img src=x onerror=alert(1)> </pre></title><script>alert(2)</script> *a* ![b](c) {{ 7 * 7 }} |"


def hostile(repo):
    """By day 12, markup stands in every part of the report, beside a secret and a very long word."""
    facts = fact("<b>id</b>", HOSTILE + " holds", evidence="gone/<i>.md", owner="<u>ana</u>")
    diary = Diary.start(repo, durable=facts + fact("key", f"The bot signs in with {TOKEN}"))
    for day in (0, 4, 8):
        diary.jot(day, HOSTILE, "# " + "W" * 300, "1. Rot: \x1b[31m \x1bc ``` שלום 缓存在周一清空")
        repo.hygiene("run", "--light", now=later(days=day + 3), code=None)
    diary.jot(0, f"[security] {HOSTILE}\n  ```\n  # {'M' * 500}\n  ```")
    return repo
