"""Bundled Jinja2 templates: one folder a voice, and the transcript layouts."""
