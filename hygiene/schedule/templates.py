"""The templates in schedules/, with the quoting that each format needs."""

import json
import re
import shlex
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from hygiene.output.templates import templates


@dataclass(frozen=True)
class Schedule:
    files: dict[str, str]
    """Each text by its path in the project, where `--write` puts it."""
    install: str = ""
    """The shell command that installs the written files."""
    notes: list[str] = field(default_factory=list)


def _for_cron(word: str) -> str:
    """Cron ends a command at a bare `%`, and some crons halve two backslashes in a row."""
    return "\\%".join(shlex.quote(part).replace("\\", "\\''") for part in word.split("%"))


def _for_systemd(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return escaped if re.fullmatch(r"[\w/.:=-]+", word, re.ASCII) else f'"{escaped}"'


def render(template: str, **values: object) -> str:
    # GitHub's own expressions take the usual braces.
    environment = templates("schedules", variable_start_string="<<", variable_end_string=">>")
    environment.filters |= {
        "cron": _for_cron,
        "shell": shlex.quote,
        "systemd": _for_systemd,
        "xml": escape,
        "yaml": lambda text: json.dumps(text, ensure_ascii=False),
    }
    return environment.get_template(template + ".j2").render(values)
