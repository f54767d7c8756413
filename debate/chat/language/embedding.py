"""What words mean, as the vectors that ship in the wordllama wheel.

The files are read directly: importing wordllama sets up the root logger, and its loader may download.
"""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Tokenizer


@cache
def _model() -> tuple[CompiledTokenizer, NDArray[np.float16]]:
    folder = distribution("wordllama").locate_file("wordllama")
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizers/l2_supercat_tokenizer_config.json")
    return tokenizer.compile(), load_file(f"{folder}/weights/l2_supercat_256.safetensors")["embedding.weight"]


def embedded(texts: Iterable[str]) -> NDArray[np.float32]:
    """A unit vector for each text, so that the product of two is how alike they are."""
    tokenizer, vectors = _model()
    pieces = (tokenizer.encode(text or "?", add_special_tokens=False).ids for text in texts)
    sums = np.array([vectors[ids].sum(axis=0, dtype=np.float32) for ids in pieces])
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))


def is_word(text: str) -> bool:
    """Whether it is common enough in print to have a vector of its own, and so is no typo."""
    return _model()[0].token_to_id(f"▁{text}") is not None
