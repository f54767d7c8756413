"""Argumentation graphs and their semantics."""
