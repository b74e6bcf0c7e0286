"""Games of laying tiles from a hand, proven by pairing."""
