"""Who may say what, the state of a debate, and the strategies that play it."""
