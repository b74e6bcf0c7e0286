// The board: the picture that Python drew, with the selection, the labels and the keyboard's cursor on top.
// Each cell of the picture is a `rect` whose `data-cell` is its name.

const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

function badge(cell, { x, y }, move) {
  const width = 6 + 7 * move.label.length;
  const made = shape("g", { class: `coupsur-label coupsur-${move.value}`, "data-on": cell });
  made.append(
    shape("rect", { x: x - width / 2, y: y + 5, width, height: 14, rx: 4 }),
    shape("text", { x, y: y + 15.5 }, move.label),
  );
  return made;
}

// The nearest cell in a direction, where a step aside counts for more than a step ahead.
function cellTowards(spots, from, [right, down]) {
  let nearest = { cost: Infinity };
  for (const [cell, { x, y }] of spots) {
    const ahead = (x - from.x) * right + (y - from.y) * down;
    const cost = ahead + 3 * Math.abs((x - from.x) * down + (y - from.y) * right);
    if (ahead > 1 && cost < nearest.cost) nearest = { cost, cell };
  }
  return nearest.cell;
}

// `click` is called with a cell's name, and with null when Escape is pressed.
function createBoard(click) {
  const root = element("div", "coupsur-board");
  const picture = element("div", "coupsur-picture");
  const spoken = element("div", "coupsur-spoken");
  const overlay = shape("g", {});
  let spots = new Map();
  let markup, cursor, marks;

  function drawMarks() {
    const ring = (className, r = 18) => (cell) =>
      shape("circle", { class: className, cx: spots.get(cell).x, cy: spots.get(cell).y, r });
    const onBoard = (cells) => [...cells].filter((cell) => spots.has(cell));
    const labelled = onBoard(marks.next.keys()).filter((cell) => marks.next.get(cell).label);
    const { x, y } = spots.get(cursor) ?? {};
    overlay.replaceChildren(
      ...onBoard(marks.last).map(ring("coupsur-last")),
      ...onBoard(marks.selected.length ? marks.next.keys() : []).map(ring("coupsur-next", 17)),
      ...onBoard(marks.selected).map(ring("coupsur-selected")),
      ...labelled.map((cell) => badge(cell, spots.get(cell), marks.next.get(cell))),
      ...(cursor ? [shape("rect", { class: "coupsur-cursor", x: x - 20, y: y - 20, width: 40, height: 40 })] : []),
    );
  }

  function draw(svg, newMarks) {
    if (svg !== markup) {
      const before = spots.get(cursor);
      picture.innerHTML = markup = svg; // the one place where markup is set; Python has escaped its text
      picture.firstElementChild.append(overlay);
      const centre = (rect) => ({
        x: rect.x.baseVal.value + rect.width.baseVal.value / 2,
        y: rect.y.baseVal.value + rect.height.baseVal.value / 2,
      });
      spots = new Map([...picture.querySelectorAll("[data-cell]")].map((rect) => [rect.dataset.cell, centre(rect)]));
      // A cell may change its name or go, as a counter of Nim does, so the cursor keeps its place.
      const away = (cell) => (before ? Math.hypot(spots.get(cell).x - before.x, spots.get(cell).y - before.y) : 0);
      cursor = [...spots.keys()].sort((one, other) => away(one) - away(other))[0];
    }
    marks = newMarks;
    drawMarks();
  }

  root.tabIndex = 0;
  root.setAttribute("role", "application");
  spoken.setAttribute("aria-live", "polite");
  root.append(picture, spoken);
  root.addEventListener("click", (event) => {
    if (event.target.dataset?.cell) click((cursor = event.target.dataset.cell));
  });
  root.addEventListener("keydown", (event) => {
    if (!cursor || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROW_KEYS) {
      cursor = cellTowards(spots, spots.get(cursor), ARROW_KEYS[event.key]) ?? cursor;
      spoken.textContent = `${cursor} ${marks.next.get(cursor)?.text ?? ""}`;
      drawMarks();
    } else if (event.key === "Enter" || event.key === " ") click(cursor);
    else if (event.key === "Escape") click(null);
    else return;
    event.preventDefault();
  });
  return { root, draw };
}
