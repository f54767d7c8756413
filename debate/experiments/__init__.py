"""Calibration on simulated decisions, and the experiments of the debates paper."""
