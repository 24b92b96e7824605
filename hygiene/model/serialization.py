"""The base of all that a command prints as JSON. Its keys are public: add to them, and change none."""

import json
from typing import Any

from pydantic import BaseModel, ConfigDict

SCHEMA = 1


def to_json(fields: dict[str, Any], *, indent: int | None = 2) -> str:
    return json.dumps({"schema": SCHEMA} | fields, indent=indent)


class JsonModel(BaseModel):
    model_config = ConfigDict(defer_build=True)

    def to_json(self) -> str:
        return to_json(self.fields())

    def fields(self) -> dict[str, Any]:
        return {"schema": SCHEMA} | self.model_dump(mode="json")
