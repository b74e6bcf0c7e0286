"""The general alpha-beta solver."""
