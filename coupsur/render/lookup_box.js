// The look-up box of a booklet. It knows no rules: it tidies what is typed, and finds it among the entries that
// filing.py wrote. An entry is a position, the move in it, and the number of its card.
(() => {
  const data = JSON.parse(document.currentScript.previousElementSibling.textContent);
  const form = document.querySelector("form");
  const box = form.querySelector("textarea");
  const output = form.querySelector("output");
  const cards = document.querySelectorAll("main figure");
  const words = (text) => text.split(/[\s,;]+/).filter(Boolean);

  const indexBy = (key) => {
    const index = new Map();
    for (const entry of data.entries) {
      const its = key(entry[0].toLowerCase());
      if (!index.has(its)) index.set(its, []);
      index.get(its).push(entry);
    }
    return index;
  };

  // Each kind gives a function from typed text to entries, or to null if the text is no position.
  const kinds = {
    text() {
      const key = (text) => words(text).join(" ");
      const index = indexBy(key);
      const beginning = (text) => data.entries.filter(([its]) => key(its.toLowerCase()).startsWith(`${key(text)} `));
      return (text) => index.get(key(text)) ?? beginning(text);
    },

    heaps() {
      const sizes = (text) => (text.match(/\d+/g) ?? []).map((size) => size.replace(/^0+(?=\d)/, ""));
      const key = (text) => sizes(text).filter((size) => size !== "0").sort().join(" ");
      const index = indexBy(key);
      return (text) => {
        const typed = sizes(text);
        if (/[^\d\s,;/()[\]-]/.test(text) || !typed.length || typed.length > data.rows.length) return null;
        const found = index.get(key(text)) ?? [];
        const same = found.filter(([position]) => position === typed.join(" "));
        if (same.length) return same;
        return found
          .slice(0, 1)
          .map(([, , card, size, taken]) => [typed.join(" "), data.rows[typed.indexOf(size)] + taken, card]);
      };
    },

    grid() {
      const { widths, turned } = data;
      const size = widths.reduce((sum, width) => sum + width);
      const across = (rows) => [...rows[0]].map((_, column) => rows.map((row) => row[column]).join(""));
      const index = indexBy((text) => text.split(" ")[0].replace(/[/_]/g, ""));

      // The rows of cells, if the text has these widths, and the words that follow them.
      const read = (text, lengths) => {
        const rows = [];
        for (const length of lengths) {
          const row = text.match(new RegExp(`^[\\s/|]*((?:[ \\t,;_]*[^\\s,;_/|]){${length}})_*`));
          if (!row) return null;
          rows.push(row[1].replace(/[\s,;_]/g, ""));
          text = text.slice(row[0].length);
          // A row that goes on, in a text that parts its rows, is longer than the board's.
          if (/^[^\s,;/|]/.test(text) && /[\s/|]/.test(row.input.trim())) return null;
          text = text.replace(/^[ \t,;_]+/, " ");
        }
        return /[/|]./.test(text) ? null : [rows, words(text.replace(/[/|]/, ""))];
      };

      const withoutCoordinates = (text) => {
        const lines = text.split("\n");
        const isRuler = (line) => /^\s*a\s+b(\s+[c-z])*\s*$/.test(line);
        if (!lines.some(isRuler)) return text;
        return lines.filter((line) => !isRuler(line)).map((line) => line.replace(/^\s*\d+\s/, "")).join("\n");
      };

      return (text) => {
        text = withoutCoordinates(text).trim();
        const bare = text.match(new RegExp(`^([^\\s,;_/|]{${size}})(\\s.*)?$`, "s"));
        const upright = bare ? [[bare[1]], words(bare[2] ?? "")] : read(text, widths);
        const sideways = !upright && turned && read(text, Array(widths[0]).fill(widths.length));
        if (!upright && !sideways) return null;
        const [rows, rest] = upright || sideways;
        let marks = (upright ? rows : across(rows)).join("");
        if (data.counter) marks = marks.replace(/[x*#]/g, data.counter);
        const said = rest.map((word) => (Object.hasOwn(data.sides, word) ? data.sides[word] : word));
        const agrees = ([position]) => said.every((word, n) => word === words(position.toLowerCase())[n + 1]);
        const found = (index.get(marks) ?? []).filter(agrees);
        if (upright) return found;
        return found.map(([position, move, card]) => {
          const [board, ...after] = position.split(" ");
          const renamed = move.replace(/[a-w]\d+/g, (cell) => turned[cell] ?? cell);
          return [[across(board.split("/")).join("/"), ...after].join(" "), renamed, card];
        });
      };
    },
  };

  const make = (tag, ...content) => {
    const element = document.createElement(tag);
    element.append(...content);
    return element;
  };

  const answer = ([position, move, number]) => {
    const card = cards[number];
    const worth = card.querySelector("figcaption span").textContent;
    const line = make("p", make("code", position), ` → ${data.play} `, make("b", move), ` (${worth})`);
    const isImage = card.querySelector("figcaption code").textContent !== position;
    return [line, ...(isImage ? [make("p", data.image)] : []), card.cloneNode(true)];
  };

  let find;
  const show = () => {
    find ??= kinds[data.kind]();
    const text = box.value.normalize("NFKC").toLowerCase(); // a phone types three dots as one sign
    const found = text.trim() ? find(text) : undefined;
    if (found?.length) output.replaceChildren(...found.slice(0, 8).flatMap(answer));
    else output.replaceChildren(found === undefined ? "" : make("p", found ? data.missing : data.unreadable));
  };
  box.addEventListener("input", show);
  form.hidden = false;
})();
