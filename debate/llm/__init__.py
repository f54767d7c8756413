"""Everything that talks to an OpenAI-compatible server."""
