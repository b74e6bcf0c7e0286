// Reads the graph of a game, which page_data.py describes. A position is a BigInt.

async function unpacked(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const fromHex = (text) => BigInt(`0x${text}`);

function permuted(number, places) {
  const digits = number.toString(2);
  let result = 0n;
  for (let at = digits.indexOf("1"); at >= 0; at = digits.indexOf("1", at + 1)) {
    result |= 1n << BigInt(places[digits.length - 1 - at]);
  }
  return result;
}

function readGraph(game) {
  let sum = 0n, listed = 0;
  const sorted = game.gaps.split(" ").map((gap) => (sum += fromHex(gap)));
  const starts = game.counts.map((count) => (listed += count) - count);
  const chosen = ({ choices, chosen }, node) => choices[chosen[node]];

  function nodeOf(position) {
    let [low, high] = [0, sorted.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (sorted[middle] < position) low = middle + 1;
      else high = middle;
    }
    return sorted[low] === position ? low : -1;
  }

  // The position with its node, and which of the node's images it is.
  function place(position) {
    for (let image = 0; image <= game.symmetries.length; image++) {
      const node = nodeOf(image ? permuted(position, game.symmetries[image - 1]) : position);
      if (node >= 0) return { position, node, image };
    }
  }

  // Each move has what clicks.js needs, and the place that it leads `to`.
  function moves({ position, node, image }) {
    return game.played
      .slice(starts[node], starts[node] + game.counts[node])
      .map((kind) => game.kinds[kind][image])
      .map((move) => ({ ...game.clicks[game.names[move]], to: place(position ^ fromHex(game.flips[move])) }));
  }

  function svg({ position, node }) {
    const parts = game.layers.map(({ mask, choices }) => choices[(position & fromHex(mask)).toString(16)]);
    return [game.frame[0], ...parts, chosen(game.legends, node), game.frame[1]].join("");
  }

  function text({ position, node }) {
    const letters = [...game.writing.empty];
    for (const [bit, index, mark] of game.writing.marks) if ((position >> BigInt(bit)) & 1n) letters[index] = mark;
    return letters.join("") + chosen(game.tails, node);
  }

  return {
    root: place(fromHex(game.root)),
    moves,
    svg,
    text,
    ending: ({ node }, seat) => chosen(game.endings, node)?.[seat],
    arrival: ({ node }, seat) => (game.arrivals[seat] ?? game.arrivals[0])[node],
    edgeWorth: ({ node }, seat) => (game.edgeWorths[seat] ?? game.edgeWorths[0])[node],
  };
}
