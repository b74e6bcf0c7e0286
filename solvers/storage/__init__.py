"""Stored tables: their folders, their parts and the chunks of their arrays."""
