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

function inverse(places) {
  const back = [];
  places.forEach((place, bit) => (back[place] = bit));
  return back;
}

function readGraph(game) {
  let sum = 0n, listed = 0;
  const sorted = game.gaps.split(" ").map((gap) => (sum += fromHex(gap)));
  const starts = game.counts.map((count) => (listed += count) - count);
  const { flips, clears, names } = game.moves;
  const moveByBits = new Map(clears.map((cleared, move) => [`${flips[move]} ${cleared}`, move]));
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

  // The position with its node, and the symmetry, if any, that takes it to the node's own position.
  function place(position) {
    for (const symmetry of [null, ...game.symmetries]) {
      const node = nodeOf(symmetry ? permuted(position, symmetry) : position);
      if (node >= 0) return { position, node, symmetry };
    }
  }

  // Each move has what clicks.js needs, and the place that it leads `to`.
  function moves({ position, node, symmetry }) {
    const back = symmetry && inverse(symmetry);
    const turned = (bits) => permuted(fromHex(bits), back).toString(16);
    return game.played
      .slice(starts[node], starts[node] + game.counts[node])
      .map((move) => (back ? moveByBits.get(`${turned(flips[move])} ${turned(clears[move])}`) : move))
      .map((move) => ({ ...game.clicks[names[move]], to: place(position ^ fromHex(flips[move])) }));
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
