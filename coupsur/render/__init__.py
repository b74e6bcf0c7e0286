"""Pictures of positions, plots and booklets."""
