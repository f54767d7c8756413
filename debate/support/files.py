"""Reading users' small text files, and writing results so that no file is ever left half done."""

import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from uuid import uuid4

from debate.support import limits
from debate.support.errors import InputError, quoted
from debate.support.phrasing import listed


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(limits.TEXT_FILE_BYTES + 1)
        limits.enforce(len(content), limits.TEXT_FILE_BYTES, f"bytes in {path}")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def write_text(path: Path, text: str) -> None:
    """Replace `path` in one step: an interrupted write leaves the old file whole."""
    try:
        if path.exists() and not path.is_file():  # A pipe or device must not be swapped for a file.
            path.write_text(text, encoding="utf-8")
        else:
            _replace(path.resolve(), text)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def save_by_extension(path: str | os.PathLike[str], forms: Mapping[str, Callable[[], str]]) -> None:
    file = Path(path).expanduser()
    if (form := forms.get(file.suffix.lower())) is None:
        raise InputError(f"Cannot tell the format of {quoted(file)}. End it in {listed(forms, 'or')}.")
    write_text(file, form())


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="utf-8", errors="replace", newline="") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
