"""The compiled rules of games with hands.

Each family has one file, and `layout.py` says what it must define.
"""
