"""The games of finding something out: an assassin, a hidden counter or a secret rule."""
