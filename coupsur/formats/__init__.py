"""Read users' input files, and write the output files."""
