"""Loading a saved model without running any code that came with it."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

from debate.models.model import cause_of
from debate.support import limits
from debate.support.errors import InputError, quoted
from debate.support.files import read_bytes
from debate.support.phrasing import listed

_PICKLES = (".pkl", ".pickle", ".joblib", ".sav", ".dill", ".pt", ".pth")
# Harmless when skops builds them in this way, which checks what they hold.
_PLAIN_PARTS = {
    "numpy.dtype": "DTypeNode",
    "functools.partial": "PartialNode",
    "sklearn.utils.validation.check_array": "FunctionNode",
}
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
        content, safe = _with_stand_ins(content)
        found = skops.io.get_untrusted_types(data=content)
        untrusted = [quoted(name) for name in found if name not in safe]
        if not untrusted:
            return skops.io.loads(content, trusted=found)
    except Exception as error:
        raise InputError(
            f"{path} cannot be read as a skops file ({cause_of(error)}), and a pickle is never loaded. "
            + _HOW_TO_SAVE
        ) from error
    raise InputError(
        f"{path} holds {listed(untrusted)}, which skops does not trust, so it is not loaded. "
        "If you trust the file, load it yourself and pass it to Study(model=...)."
    )


def _with_stand_ins(content: bytes) -> tuple[bytes, set[str]]:
    """The file with its trees renamed so that no compiled one is built, and the types that are then safe."""
    from debate.models import trees

    stand_ins = {each.__name__ for each in trees.STAND_INS}
    safe = {*_PLAIN_PARTS, *(f"{trees.__name__}.{name}" for name in stand_ins)}

    def rewritten(node: dict[str, Any]) -> dict[str, Any]:
        module, name = node.get("__module__"), node.get("__class__")
        if str(module).startswith("sklearn.") and name in stand_ins and "content" in node:
            return node | {"__module__": trees.__name__, "__loader__": "ObjectNode"}
        if node.get("__loader__") == "TreeNode":  # It builds a compiled tree, whatever type the node claims.
            raise ValueError("a tree is stored under another name")
        if _PLAIN_PARTS.get(f"{module}.{name}", node.get("__loader__")) != node.get("__loader__"):
            safe.discard(f"{module}.{name}")
        return node

    archive, copy = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    limits.enforce(sum(member.file_size for member in archive.infolist()), limits.TABLE_BYTES, "bytes")
    with zipfile.ZipFile(copy, "w") as written:
        for member in dict.fromkeys(archive.namelist()):
            part = archive.read(member)
            is_schema = member == "schema.json"
            written.writestr(
                member, json.dumps(json.loads(part, object_hook=rewritten)) if is_schema else part
            )
    return copy.getvalue(), safe
