"""Bundled scenarios and their tables."""
