"""How an agent picks a move."""
