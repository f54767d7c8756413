"""Loading a saved model without running any code that came with it."""

from pathlib import Path

from debate.models.model import cause_of
from debate.support.errors import InputError, quoted
from debate.support.files import read_bytes
from debate.support.phrasing import listed

_PICKLES = (".pkl", ".pickle", ".joblib", ".sav", ".dill", ".pt", ".pth")
_HOW_TO_SAVE = 'Save the model with skops.io.dump(model, "model.skops").'


def load_skops(path: Path) -> object:
    """No key widens the trusted types: a scenario may come from the same hands as the model."""
    if path.suffix.lower() in _PICKLES:
        raise InputError(
            f"{path} is named as a pickle, which can run any code, so it is never opened. {_HOW_TO_SAVE}"
        )
    import skops.io

    content = read_bytes(path)
    try:
        untrusted = [quoted(name) for name in skops.io.get_untrusted_types(data=content)]
        if not untrusted:
            return skops.io.loads(content)
    except Exception as error:
        raise InputError(
            f"{path} cannot be read as a skops file ({cause_of(error)}), and a pickle is never loaded. "
            + _HOW_TO_SAVE
        ) from error
    raise InputError(
        f"{path} holds {listed(untrusted)}, which skops does not trust, so it is not loaded. "
        "If you trust the file, load it yourself and pass it to Study(model=...)."
    )
