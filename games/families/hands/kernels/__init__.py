"""The compiled rules: `layout.py` says what a family gives, and each family has one file."""
