"""Games of tricks played from two rows, solved with a bit for every position between two tricks."""
