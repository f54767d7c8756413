"""From rows to rates, critical questions, the case and the verdict."""
