// The explorer on a page of one file: play against the computer, or see what every move is worth.

const REPLY_MILLISECONDS = 500; // so that the player sees their own move before the computer's
const UNTOLD = { value: "open", text: "", label: "" };
const byName = new Intl.Collator("en", { numeric: true });

function startPage(root, game) {
  const { words, sides, worths } = game;
  const graph = readGraph(game);
  const trail = [{ place: graph.root, seat: game.seat }];
  let player = game.seat; // the seat that the reader plays, or null while exploring
  let serial = 0, reply;

  // In the order of their names, which gives no value away. A move's `rank` is the number of its worth.
  function movesOf({ place, seat }) {
    const moves = graph.moves(place).map((move) => ({ ...move, rank: graph.arrival(move.to, seat) }));
    return moves.sort((one, other) => byName.compare(one.move, other.move));
  }

  // The sentence that ends play here, if one does. Exploring goes on through a repetition.
  function ending({ place, seat }) {
    const times = trail.filter((step) => step.place.position === place.position && step.seat === seat).length;
    const repeats = player !== null && game.repetition && times >= game.repetition.times;
    return graph.ending(place, seat) ?? (repeats ? game.repetition.ending : "");
  }

  // Short of a win, a position is worth its best move only if every move is proven.
  function worthOf({ place, seat }, ranked) {
    if (!ranked.length) return graph.edgeWorth(place, seat);
    const isKnown = worths[ranked[0].rank].value === "win" || ranked.every((move) => move.rank !== game.unproven);
    return isKnown ? ranked[0].rank : game.unproven;
  }

  function play(move) {
    const seat = game.seats ? game.seats[move.to.node] : (trail.at(-1).seat + 1) % sides.length;
    trail.push({ place: move.to, seat, move });
  }

  function computerPlays(ranked) {
    const best = ranked.filter((move) => move.rank === ranked[0].rank);
    play(best[Math.floor(Math.random() * best.length)]);
    update();
  }

  function update() {
    const here = trail.at(-1);
    const [side, ended] = [sides[here.seat], ending(here)];
    const legal = ended ? [] : movesOf(here);
    const ranked = [...legal].sort((one, other) => one.rank - other.rank);
    const isAtEdge = !ended && !legal.length;
    const isComputers = player !== null && here.seat !== player && legal.length > 0;
    let moves = ranked.map((move) => ({ ...move, ...worths[move.rank] }));
    let status = side.statuses[worthOf(here, ranked)];
    if (player !== null && !isAtEdge) {
      moves = isComputers ? [] : legal.map((move) => ({ ...move, ...UNTOLD }));
      status = `${side.turn} ${isComputers ? words.computersMove : words.yourMove}`.trim();
    }
    clearTimeout(reply);
    if (isComputers) reply = setTimeout(computerPlays, REPLY_MILLISECONDS, ranked);
    modes.forEach(([seat, made]) => made.setAttribute("aria-pressed", seat === player));
    explorer.show({
      svg: graph.svg(here.place),
      position: graph.text(here.place),
      status: ended || status,
      note: isAtEdge ? words.edge : "",
      moves,
      last: game.ringsLast ? here.move?.cells : [],
      played: trail.slice(1).map((step) => step.move.move).join(" "),
      undoable: lastOwnTurn() >= 0,
      serial: ++serial,
      words,
    });
  }

  // Back goes to where the reader last had the move, or the computer would at once play again.
  function lastOwnTurn() {
    return trail.slice(0, -1).findLastIndex((step) => player === null || step.seat === player);
  }

  function act({ action, text }) {
    if (action === "play") play(movesOf(trail.at(-1)).find((move) => move.move === text));
    else trail.length = action === "back" ? lastOwnTurn() + 1 : 1;
    update();
  }

  function modeButton(seat, text) {
    const choose = () => {
      player = seat;
      update();
    };
    return [seat, button("", choose, text)];
  }

  const modes = [...sides.map((side, seat) => modeButton(seat, side.play)), modeButton(null, words.explore)];
  const bar = element("div", "coupsur-modes");
  bar.append(...modes.map(([, made]) => made));
  root.replaceChildren(bar);
  const explorer = createExplorer(root, act);
  explorer.input.readOnly = true;
  update();
}

startPage(document.querySelector("main"), await unpacked(document.getElementById("game").textContent));
