"""Claude Code, with three tools that only read, and only inside its folder."""

from dataclasses import replace

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from hygiene.reader.agents.process import failed, run
from hygiene.reader.agents.task import Reply, Task

# Plain `-p` would run hooks and servers. The dollars only bound a client that goes round in circles.
_ARGUMENTS = (
    "claude -p --safe-mode --restricted --strict-mcp-config --disable-slash-commands --tools Read,Grep,Glob "
    "--permission-mode dontAsk --no-session-persistence --output-format json --max-budget-usd 5"
)


class _Usage(BaseModel):
    """Reads from the cache are left out: they count the same text again with every turn."""

    input_tokens: NonNegativeInt = 0
    cache_creation_input_tokens: NonNegativeInt = 0
    output_tokens: NonNegativeInt = 0


class _Result(BaseModel):
    result: str = ""
    subtype: str = ""
    is_error: bool = False
    total_cost_usd: float = Field(0, ge=0, allow_inf_nan=False)
    usage: _Usage = _Usage()


def ask(task: Task) -> Reply:
    output = run(_ARGUMENTS.split(), task)
    try:
        answer = _Result.model_validate_json(output.stdout)
    except ValidationError:
        return failed(output) if output.failure or output.status else Reply(output.stdout)
    is_error = answer.is_error or output.status
    reply = failed(output, answer.result or answer.subtype) if is_error else Reply(answer.result)
    return replace(reply, tokens=sum(answer.usage.model_dump().values()), cost_usd=answer.total_cost_usd)
