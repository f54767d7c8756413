"""Where the bundled agents, templates and scenarios are, however the package was installed."""

from importlib.resources import files
from pathlib import Path
from typing import Literal


def folder(kind: Literal["agents", "templates", "scenarios"]) -> Path:
    return Path(str(files(f"debate.data.{kind}")))


def toml_files(kind: Literal["agents", "scenarios"]) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder(kind).glob("*.toml"))}


def voices() -> dict[str, Path]:
    """A voice is a folder of templates that says in about.txt how it speaks."""
    return {path.parent.name: path.parent for path in sorted(folder("templates").glob("*/about.txt"))}


def voice_near(file_folder: Path, voice: str) -> str:
    """A voice named in a file is a bundled one, or else a folder beside that file."""
    return str(file_folder / voice) if voice not in voices() and (file_folder / voice).is_dir() else voice
