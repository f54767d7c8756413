"""The measure itself."""

from numbers import Real

from debate.support.errors import InputError, quoted


def correction_distance(*, m: float | None, n: float, accuracy: float) -> float:
    """C = 1 − (m − n) × accuracy (Manganini and Primiero, Definition 1).

    A prediction made from features of total weight `n` is corrected by features of total weight `m`.
    `m=None` means that no further information corrects it, and C is then 1.

    >>> round(correction_distance(m=0.6, n=0.4, accuracy=0.9), 2)
    0.82
    """
    for name, value in (("m", 1 if m is None else m), ("n", n), ("accuracy", accuracy)):
        # Weights that sum to 1 on paper may sum to a little more in floating point.
        if not isinstance(value, Real) or not 0 <= float(value) <= 1 + 1e-9:
            raise InputError(f"{name} must be a number from 0 to 1, not {quoted(value)}.")
    if m is None:
        return 1.0
    if m < n:
        raise InputError(f"m ({m}) is the weight of what is known and more, so it cannot be below n ({n}).")
    return 1 - (m - n) * accuracy
