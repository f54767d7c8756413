"""The top-level agents, templates and scenarios folders are installed here."""
