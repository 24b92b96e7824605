"""The entry point. A call whose answer is in the cache ends here, so this module imports next to nothing."""

import io
import sys
import time

from hygiene.cache.answers import Request

_CACHED = ("check", "hook", "run", "status")
_WITH_A_VALUE = ("--root", "--now", "--since", "--format", "--select", "--agent", "--tokens")


def _moment(text: str) -> float:
    from datetime import UTC, datetime

    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _options(arguments: list[str]) -> dict[str, str]:
    """A path counts as `--root`. Whatever is misread here only misses the cache."""
    words, options = iter(arguments), {}
    for word in words:
        name, has_value, value = word.partition("=") if word.startswith("-") else ("--root", "=", word)
        if name in options:
            raise ValueError(f"{name} is repeated")
        options[name] = next(words, "") if name in _WITH_A_VALUE and not has_value else value
    return options


def _from_the_cache(command: str, arguments: list[str]) -> tuple[Request, tuple[str, int] | None]:
    options = _options(arguments)
    now = _moment(options.pop("--now")) if "--now" in options else time.time()
    # These also depend on the reflog or on a file that is no ref, or write more than their answer.
    if (
        any(mark in options.get("--since", "") for mark in ("@", "_HEAD"))
        or {"--verbose", "--sync"} & options.keys()
    ):
        raise ValueError("its answer is not kept")
    key = [command, *map("=".join, options.items())]
    if command != "hook":
        request = Request(key, options.get("--root", "."), now)
        found = request.answer()
        return request, found and (
            found[0].replace("\0", time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(now))),
            found[1],
        )
    import json

    from hygiene.hook.unchanged import last_answer

    sys.stdin = io.TextIOWrapper(io.BytesIO(data := sys.stdin.buffer.read()))
    event = json.loads(data)
    request = Request([*key, event.get("cwd", ".")], options.get("--root") or event.get("cwd", "."), now)
    text = last_answer(request, event)
    return request, None if text is None else (text, 0)


def _run(arguments: list[str]) -> None:
    request = answer = None
    try:
        if arguments and arguments[0] in _CACHED and sys.stdout.encoding == "utf-8":
            request, answer = _from_the_cache(arguments[0], arguments[1:])
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass  # The real command names whatever is wrong.
    if answer:
        with open(1, "wb", closefd=False) as output:
            output.write(answer[0].encode("utf-8", "backslashreplace"))
        sys.exit(answer[1])
    from hygiene.cli import main as run_the_command

    run_the_command(request)


def main() -> None:
    try:
        _run(sys.argv[1:])
    except KeyboardInterrupt:
        print("hygiene: interrupted.", file=sys.stderr)
        sys.exit(130)
    except OSError as error:
        print(f"hygiene: the output could not be written ({error.strerror}).", file=sys.stderr)
        sys.exit(2)
