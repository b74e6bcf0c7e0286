// Turns clicks on cells into a move. It knows no rule: each legal move comes with `cells`, the cells that are
// clicked to play it, `ordered`, whether their order matters, and `ends`, fewer cells that say as much.

const sameCells = (one, other) => one.length === other.length && one.every((cell) => other.includes(cell));

// The cells that may be clicked next on the way to a move, or null if the selection does not lead to it.
function nextCells(move, selected) {
  if (move.ordered) {
    const leads = selected.every((cell, index) => cell === move.cells[index]);
    return leads ? move.cells.slice(selected.length, selected.length + 1) : null;
  }
  const rest = move.cells.filter((cell) => !selected.includes(cell));
  return rest.length + selected.length === move.cells.length ? rest : null;
}

function movesBegun(moves, selected) {
  return moves.filter((move) => nextCells(move, selected));
}

// The moves that the selection stands for: those whose cells are all clicked, or else the only one left.
function movesMeant(moves, selected) {
  const begun = selected.length ? movesBegun(moves, selected) : [];
  const whole = begun.filter((move) => move.cells.length === selected.length);
  return whole.length || begun.length > 1 ? whole : begun;
}

// What a click does: it gives `{ move }` to play, or else the new `{ selected }`.
// A move is played unasked only when no further click could belong to it, so that no stray click is left over.
function afterClick(moves, selected, cell) {
  const isWhole = (move, cells) => move.cells.length === cells.length;
  if (!movesBegun(moves, [...selected, cell]).length) {
    if (selected.includes(cell)) {
      const whole = movesBegun(moves, selected).filter((move) => isWhole(move, selected));
      if (cell === selected.at(-1) && whole.length === 1) return { move: whole[0] };
      return { selected: selected.slice(0, selected.indexOf(cell)) };
    }
    return selected.length ? afterClick(moves, [], cell) : { selected: [] };
  }
  const cells = [...selected, cell];
  const begun = movesBegun(moves, cells);
  const spanned = begun.filter((move) => sameCells(move.ends, cells));
  if (spanned.length === 1) return { move: spanned[0] };
  return begun.length === 1 && isWhole(begun[0], cells) ? { move: begun[0] } : { selected: cells };
}

// For each cell that may be clicked next, the best move that the click leads to. `moves` come best first.
// A draw is not known to be the best while another move there is unproven, so the cell then shows that one.
// A click that plays a move leads to no other, even if a better one has that cell too.
function bestByCell(moves, selected) {
  const best = new Map();
  const begun = movesBegun(moves, selected);
  for (const move of begun) {
    for (const cell of nextCells(move, selected)) {
      if (!best.has(cell) || (move.value === "open" && best.get(cell).value === "draw")) best.set(cell, move);
    }
  }
  for (const cell of [...best.keys(), ...selected.slice(-1)]) {
    const { move } = afterClick(begun, selected, cell);
    if (move) best.set(cell, move);
  }
  return best;
}
