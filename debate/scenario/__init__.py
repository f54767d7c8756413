"""Scenario files, and putting one on the stage."""
