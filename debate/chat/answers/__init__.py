"""Answers to questions about the case. Each comes from the rows and the graph, and changes no score."""
