"""Hunts, solved tier by tier."""
