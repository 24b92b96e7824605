"""The entry point. An hourly `run --due` and the start-up hook mostly have nothing to say, and end here.

The last such call has noted every file that its answer depended on, and until when it holds. If any
doubt remains, the real command decides. This module imports next to nothing, which is its purpose.
"""

import os
import sys
import time

from hygiene.cache import still_silent

_FLAGS = {
    "run": ({"--due"}, {"--quiet", "--commit"}),
    "status": ({"--quiet"}, {"--brief", "--if-present"}),
}


def _moment(text: str | None) -> float:
    if text is None:
        return time.time()
    from datetime import UTC, datetime

    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def has_nothing_to_say(arguments: list[str]) -> bool:
    if not arguments or arguments[0] not in _FLAGS or os.environ.get("MEMORY_PAUSE"):
        return False
    (needed, allowed), words, flags, values = _FLAGS[arguments[0]], iter(arguments[1:]), set(), {}
    for word in words:
        if word in ("--root", "--now", "--agent", "--tokens"):
            values[word] = next(words, "\0")
        else:
            flags.add(word)
    try:
        return needed <= flags <= needed | allowed and still_silent(
            values.get("--root", "."), arguments[0], _moment(values.get("--now"))
        )
    except ValueError:
        return False


def main() -> None:
    try:
        if not has_nothing_to_say(sys.argv[1:]):
            from hygiene.cli import main as run_the_command

            run_the_command()
        elif "--quiet" not in sys.argv:
            os.write(1, b"Nothing is due.\n")
    except KeyboardInterrupt:
        print("hygiene: interrupted.", file=sys.stderr)
        sys.exit(130)
    except OSError as error:
        print(f"hygiene: the output could not be written ({error.strerror}).", file=sys.stderr)
        sys.exit(2)
