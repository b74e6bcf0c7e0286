"""Load a user's own game, compile its kernels, and send it to the workers of a cluster."""
