"""Scenario files, and loading the table that one names."""
