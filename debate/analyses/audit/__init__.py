"""Judging every refused person in a table, and each group as a whole."""
