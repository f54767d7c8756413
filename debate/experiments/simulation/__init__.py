"""Many debates whose truth is known, to ask who argues best and whether debate finds the truth."""
