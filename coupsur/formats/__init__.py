"""Read the files that users bring, and write those that they take away."""
