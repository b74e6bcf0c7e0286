"""Which disc to flick, where and how hard, and whole games of flicks."""
