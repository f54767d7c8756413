"""Bundled agents, one TOML file each."""
