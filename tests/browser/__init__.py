"""A package, so that its tests share one process of each browser."""
