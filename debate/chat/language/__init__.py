"""From a typed line to an intent and its details, offline."""
