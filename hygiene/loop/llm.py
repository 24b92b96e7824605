"""The optional model. Only the environment can turn it on, since a stranger may have written the repository."""

from __future__ import annotations

import os
from datetime import timedelta
from typing import TYPE_CHECKING

from hygiene.project import Project

if TYPE_CHECKING:
    from hygiene.compare.llm import Model


def configured_model(project: Project) -> Model | None:
    if not os.environ.get("HYGIENE_LLM_URL"):
        return None
    from hygiene.compare.llm import Model

    return Model.from_environment(tokens_left(project))


def tokens_left(project: Project) -> int:
    budget, spent_since = project.budget, project.history.tokens_since
    left_today = budget.daily_cap_tokens - spent_since(project.now - timedelta(days=1))
    left_this_week = budget.weekly_hygiene_cap_tokens - spent_since(project.now - timedelta(days=7))
    return max(0, min(left_today, left_this_week))
