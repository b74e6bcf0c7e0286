VARIANTS = [{}, {"last": "wins", "rows": "2,2,5"}, {"most": 2, "rows": "4,0,6"}]


def moves(position, rules):
    rows = [int(row) for row in position.split()]
    return {
        f"{'abcdefgh'[index]}{take}": " ".join(str(n - take * (i == index)) for i, n in enumerate(rows))
        for index, row in enumerate(rows)
        for take in range(1, min(row, int(rules.get("most", row))) + 1)
    }


def result(position, rules):
    return "win" if rules["last"] == "loses" else "loss"
