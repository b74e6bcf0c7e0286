"""Zero-sum matrix games of at most three rows and three columns. The row player maximises.

A mix of rows guarantees the payoff of its worst column. That is concave and piecewise linear in the mix, so
the optimal mixes form a polygon. Its corners are among thirteen points: a single row; two rows, mixed so that
two columns pay the same; and three rows, mixed so that all three do. Each point is a valid mix, so rounding
never overstates a guarantee.
"""

from coupsur.games.compiling.jit import Array, kernel, step

SIZE, MOST_CORNERS = 3, 13
LEVEL = 1e-12  # entries that are closer than this count as equal


@step
def _put(corners: Array, count: int, row: int, other: int, share: float) -> int:
    for each in range(SIZE):
        corners[count, each] = 0.0
    corners[count, other] = 1 - share
    corners[count, row] = share
    return count + 1


@step
def _list_corners(matrix: Array, rows: int, columns: int, corners: Array) -> int:
    count = 0
    for row in range(rows):
        count = _put(corners, count, row, row, 1.0)
        for other in range(row):
            for column in range(columns):
                for rival in range(column):
                    here = matrix[row, column] - matrix[row, rival]
                    there = matrix[other, column] - matrix[other, rival]
                    if here * there < 0 and min(abs(here), abs(there)) > LEVEL:
                        count = _put(corners, count, row, other, there / (there - here))
    if rows == SIZE and columns == SIZE:
        total = 0.0
        for row in range(SIZE):  # the cross product of the two differences between columns
            one, two = (row + 1) % SIZE, (row + 2) % SIZE
            weight = (matrix[one, 0] - matrix[one, 1]) * (matrix[two, 0] - matrix[two, 2])
            weight -= (matrix[two, 0] - matrix[two, 1]) * (matrix[one, 0] - matrix[one, 2])
            corners[count, row] = weight
            total += weight
        is_inside = total != 0
        for row in range(SIZE):
            corners[count, row] /= total
            is_inside &= corners[count, row] > LEVEL
        count += is_inside
    return count


@step
def _guarantee(matrix: Array, rows: int, columns: int, corners: Array, corner: int) -> float:
    worst = 0.0
    for column in range(columns):
        mean = 0.0
        for row in range(rows):
            mean += corners[corner, row] * matrix[row, column]
        worst = min(worst, mean) if column else mean
    return worst


@kernel
def solve_matrix(matrix: Array, rows: int, columns: int, corners: Array, mix: Array) -> float:
    """Return the value, and write in `mix` an optimal mix with the largest support.

    `corners` is working space.
    """
    count = _list_corners(matrix, rows, columns, corners)
    value, best = _guarantee(matrix, rows, columns, corners, 0), 0
    for corner in range(1, count):
        value = max(value, _guarantee(matrix, rows, columns, corners, corner))
    for row in range(SIZE):
        mix[row] = 0.0
    for corner in range(count):
        if _guarantee(matrix, rows, columns, corners, corner) >= value - LEVEL:
            best += 1
            for row in range(rows):
                mix[row] += (corners[corner, row] - mix[row]) / best
    return value
