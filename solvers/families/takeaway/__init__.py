"""Take-away games, solved 64 positions at a time."""
