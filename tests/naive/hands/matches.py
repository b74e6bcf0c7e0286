"""The score of a match of several hands."""


def after_hand(name, rules, score, played, hand):
    """The score after one more hand, and whether the match is over. `played` counts that hand too."""
    gains = [int(seat == hand.winner()) for seat in range(2)] if name == "atout" else hand.points()
    score = [had + gain for had, gain in zip(score, gains, strict=True)]
    if name == "atout":
        return score, max(score) == int(rules["hands"])
    if name == "tout-le-monde-passe":
        return score, played == int(rules["hands"])
    return score, max(score) >= int(rules["goal"])
