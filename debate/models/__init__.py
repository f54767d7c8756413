"""Models that make the decisions under audit, and can be asked about rows that no table holds."""
