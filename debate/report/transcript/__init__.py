"""The record of a debate, and its text, Markdown, JSON and HTML forms."""
