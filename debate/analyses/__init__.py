"""Questions about a whole table: the audit, published baselines and correction distance."""
