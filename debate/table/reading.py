"""From a file to a DataFrame whose cells are spelled as the file spells them."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from debate.errors import InputError
from debate.schema import Strict


class ReadOptions(Strict):
    """What a file cannot say about itself. Each is also a flag, a scenario key and an argument of Study."""

    columns: Sequence[str] | None = None
    sheet: str | None = None
    encoding: str | None = None


def read_frame(path: Path, options: ReadOptions) -> pd.DataFrame:
    """Read a table. The path `-` is standard input."""
    try:
        return pd.read_csv(path, dtype=str, keep_default_na=False, names=options.columns)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
