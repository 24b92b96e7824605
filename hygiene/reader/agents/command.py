"""Any program of the user's. Its limits are the user's to set."""

import os
import shlex

from hygiene.reader.agents.process import failed, run
from hygiene.reader.agents.task import Reply, Task


def ask(task: Task) -> Reply:
    try:
        arguments = shlex.split(os.environ.get("HYGIENE_AGENT_COMMAND", ""))
    except ValueError as error:
        return Reply(failure=f"HYGIENE_AGENT_COMMAND cannot be split ({error})", is_lasting=True)
    if not arguments:
        return Reply(failure="HYGIENE_AGENT_COMMAND is not set", is_lasting=True)
    output = run(arguments, task)
    # The rows that it finished before it failed have been paid for.
    return failed(output, text=output.stdout) if output.failure or output.status else Reply(output.stdout)
