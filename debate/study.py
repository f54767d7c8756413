"""The entry point for Python users."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from debate.errors import InputError
from debate.scenario.file import Scenario, load_scenario
from debate.scenario.stage import Stage
from debate.strategies.agents import AgentLike
from debate.transcript.transcript import Transcript

ConditionLike: TypeAlias = str | Mapping[Any, Any] | Sequence[str | Mapping[Any, Any]]

_log = logging.getLogger("debate")


class Study:
    """A table of decisions, and the question of whether a group is treated worse in it.

    `source` is a DataFrame, the path of a table or scenario file, or a bundled scenario's name.
    Any other key of a scenario file (`id`, `ignore`, `reference`, `rules`, `k`, `words` and so on)
    can be given as a keyword, and overrides the file's.

    >>> Study("planted-bias").debate().verdict
    'biased'
    """

    def __init__(
        self,
        source: pd.DataFrame | str | PathLike[str],
        *,
        favourable: ConditionLike | None = None,
        group: ConditionLike | None = None,
        **scenario_keys: Any,
    ) -> None:
        if isinstance(source, pd.DataFrame):
            scenario, frame = Scenario(), source.copy()
        elif isinstance(source, str | PathLike):
            scenario, frame = load_scenario(source if isinstance(source, str) else Path(source)), None
        else:
            raise InputError(
                f"Study takes a DataFrame, a path or a scenario's name, not {type(source).__name__}."
            )
        scenario = scenario.overridden({"favourable": favourable, "group": group, **scenario_keys})
        self._stage = Stage(scenario, frame, notify=_log.warning)

    def debate(
        self,
        subject: object | None = None,
        *,
        agents: Sequence[AgentLike] | None = None,
        voice: str | PathLike[str] | None = None,
        templates: Mapping[str, str] | str | PathLike[str] | None = None,
        seed: int | None = None,
    ) -> Transcript:
        """Debate one person's case.

        `subject` is an id or, without an id column, a row number from 1. Left out, it is the
        scenario's subject, or else the strongest case.
        """
        scenario = self._stage.scenario.overridden(
            {
                "subject": None if subject is None else str(subject),
                "agents": agents,
                "voice": None if voice is None else str(voice),
                "templates": templates,
                "seed": seed,
            }
        )
        return Transcript(self._stage.debate(scenario))
