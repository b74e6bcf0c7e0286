// The explorer on a page of one file. Each view is read from the game's graph, which page_data.py describes.

const REPLY_MILLISECONDS = 500; // so that the player sees their own move before the computer's

async function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Gives the function that lists the moves of a position, each as `{ name, child }`.
function readMoves({ counts, names, steps, clicks }) {
  const starts = new Uint32Array(counts.length + 1);
  const children = new Int32Array(names.length);
  const distances = new Int32Array(clicks.length);
  counts.forEach((count, node) => {
    starts[node + 1] = starts[node] + count;
    for (let edge = starts[node]; edge < starts[node + 1]; edge++) {
      children[edge] = node + (distances[names[edge]] += steps[edge]);
    }
  });
  return (node) =>
    Array.from({ length: counts[node] }, (_, n) => ({ name: names[starts[node] + n], child: children[starts[node] + n] }));
}

function startPage(root, game) {
  const { words, sides, worths } = game;
  const edgesOf = readMoves(game);
  const trail = [{ node: game.root, seat: game.seat }];
  let player = game.seat; // the seat that the reader plays, or null while exploring
  let serial = 0, reply;

  // Best first. A worth's number is its rank.
  function ranked({ node, seat }) {
    const edges = edgesOf(node).map((edge) => ({ ...edge, rank: game.arrivals[seat][edge.child] }));
    return edges.sort((one, other) => one.rank - other.rank);
  }

  // The sentence that ends play here, if one does. The explorer goes on through a repetition.
  function ending(here) {
    if (game.ends[here.node]) return game.endings[game.ends[here.node] - 1][here.seat];
    const times = trail.filter(({ node, seat }) => node === here.node && seat === here.seat).length;
    return player !== null && game.repetition && times >= game.repetition.times ? game.repetition.ending : "";
  }

  // Short of a win, a position is worth its best move only if every move is proven.
  function worthOf(here, edges) {
    if (!edges.length) return game.edgeWorths[here.seat][here.node];
    const isKnown = worths[edges[0].rank].value === "win" || edges.every((edge) => edge.rank !== game.unproven);
    return isKnown ? edges[0].rank : game.unproven;
  }

  function play(edge) {
    const seat = game.seats ? game.seats[edge.child] : (trail.at(-1).seat + 1) % sides.length;
    trail.push({ node: edge.child, seat, move: game.clicks[edge.name] });
  }

  function computerPlays(edges) {
    const best = edges.filter((edge) => edge.rank === edges[0].rank);
    play(best[Math.floor(Math.random() * best.length)]);
    update();
  }

  function update() {
    const here = trail.at(-1);
    const ended = ending(here);
    const edges = ended ? [] : ranked(here);
    const isAtEdge = !ended && !edges.length;
    const isComputers = player !== null && here.seat !== player && edges.length > 0;
    const side = sides[here.seat];
    let moves = edges.map((edge) => ({ ...game.clicks[edge.name], ...worths[edge.rank] }));
    let status = side.statuses[worthOf(here, edges)];
    if (player !== null && !isAtEdge) {
      // The rules' own order, since the best first would give the values away.
      moves = ended || isComputers ? [] : edgesOf(here.node).map((edge) => ({ ...game.clicks[edge.name], ...UNTOLD }));
      status = `${side.turn} ${isComputers ? words.computersMove : words.yourMove}`.trim();
    }
    clearTimeout(reply);
    if (isComputers) reply = setTimeout(computerPlays, REPLY_MILLISECONDS, edges);
    modes.forEach(([seat, made]) => made.setAttribute("aria-pressed", seat === player));
    explorer.show({
      svg: [game.frame[0], ...game.layers.map((layer) => layer.choices[layer.chosen[here.node] ?? 0]), game.frame[1]].join(""),
      position: game.positions[here.node],
      status: ended || status,
      note: isAtEdge ? words.edge : "",
      moves,
      last: here.move?.cells,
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
    if (action === "play") play(edgesOf(trail.at(-1).node).find((edge) => game.clicks[edge.name].move === text));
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

const UNTOLD = { value: "open", text: "", label: "" };

startPage(document.querySelector("main"), await unpacked(document.getElementById("game").textContent));
