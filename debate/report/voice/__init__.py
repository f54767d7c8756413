"""Putting moves into words."""
