"""Games of laying shared pieces, solved by alpha-beta, and their proofs."""
