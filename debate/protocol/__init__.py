"""Who may say what, and the referee."""
