"""Golomb's game: lay an unplayed pentomino, turned or flipped at will, on empty cells."""

VARIANTS = [
    {"size": "3x5"},
    {"size": "4x5", "pieces": "ILPTUX", "last": "loses"},
    {"size": "5x5", "pieces": "FOVY"},
    {},
]

PIECES = {
    "F": [".##", "##.", ".#."],
    "I": ["#####"],
    "L": ["####", "#..."],
    "N": ["##..", ".###"],
    "O": ["##", "##"],
    "P": ["###", "##."],
    "T": ["###", ".#.", ".#."],
    "U": ["###", "#.#"],
    "V": ["###", "#..", "#.."],
    "W": ["##.", ".##", "..#"],
    "X": [".#.", "###", ".#."],
    "Y": ["####", ".#.."],
    "Z": ["##.", ".#.", ".##"],
}


def ways_to_hold(drawing):
    ways = set()
    for _side in range(2):
        for _turn in range(4):
            drawing = ["".join(column) for column in zip(*reversed(drawing), strict=True)]
            ways.add(
                tuple((r, c) for r, row in enumerate(drawing) for c, mark in enumerate(row) if mark == "#")
            )
        drawing = drawing[::-1]
    return sorted(ways)


WAYS = {letter: ways_to_hold(drawing) for letter, drawing in PIECES.items()}


def moves(position, rules):
    ranks = position.split("/")
    empty = {(r, c) for r, rank in enumerate(ranks) for c, mark in enumerate(rank) if mark == "."}
    corners = [(r, c) for r, rank in enumerate(ranks) for c in range(len(rank))]
    found = {}
    for letter in rules["pieces"]:
        for way in WAYS[letter] if letter not in position else []:
            for top, left in corners:
                cells = [(top + r, left + c) for r, c in way]
                if empty.issuperset(cells):
                    name = letter + ":" + "".join(f"{chr(ord('a') + c)}{len(ranks) - r}" for r, c in cells)
                    found[name] = "/".join(
                        "".join(letter if (r, c) in cells else mark for c, mark in enumerate(rank))
                        for r, rank in enumerate(ranks)
                    )
    return found


def result(position, rules):
    return "loss" if rules["last"] == "wins" else "win"
