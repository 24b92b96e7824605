"""`./dev docs`: writes docs/findings.md from the declared codes and operations, and adds to released.txt."""

from hygiene.model.operations import Op, Trait
from hygiene.rules import all_codes
from tests.helpers.released import LIST, unlisted
from tests.helpers.support import CHECKOUT

PAGE = CHECKOUT / "docs/findings.md"


def table(header, rows):
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (header, ["---"] * len(header), *rows))


def cost(code):
    return [f"{code.cost.each}, at most {code.cost.most}", code.cost.remedy] if code.cost else ["", ""]


def page():
    codes = ([f"`{code}`", code.severity, code.means, *cost(code)] for code in all_codes())
    shown = (op for op in Op if op and not op.has(Trait.SILENT))
    operations = ([f"`{op}`", op.row.does, op.row.gate, op.row.phase] for op in shown)
    return (
        "# Findings and operations\n\n<!-- Written by `./dev docs`. -->\n\n## Findings\n\n"
        + table(["code", "severity", "means", "points off the score", "remedy"], codes)
        + "\n## Operations\n\nGate `auto` needs nobody, `review` a verifier or a person, and `human` a person. "
        "Where two want one entry, the earlier row has it.\n\n"
        + table(["operation", "does", "gate", "phase"], operations)
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
    LIST.write_text(LIST.read_text("utf-8") + "".join(unlisted()), "utf-8")
