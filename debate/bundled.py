"""Where the bundled agents, templates and scenarios are, however the package was installed."""

from importlib.resources import files
from pathlib import Path
from typing import Literal


def folder(kind: Literal["agents", "templates", "scenarios"]) -> Path:
    return Path(str(files(f"debate.data.{kind}")))


def toml_files(kind: Literal["agents", "scenarios"]) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder(kind).glob("*.toml"))}
