"""What a reader and a verifier are told. The skills print the same text."""

from pathlib import Path
from typing import Literal

Role = Literal["reader", "verifier", "curator", "checkpoint"]


def instructions_for(role: str) -> str:
    return Path(__file__).with_name("prompts").joinpath(f"{role}.md").read_text("utf-8")
