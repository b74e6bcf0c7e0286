// The board and the panel that the widget and the page share. It draws a `view`, and reports each action to `send`.
//
// A view has `svg`, `position`, `status`, `note`, `error`, `played`, `undoable`, `words`, and `moves`, best first.
// A move has `move`, `value`, `text` and `label`, with what clicks.js needs. `last` may give the cells of the
// move just played. `serial` changes with each action, and stays the same when only the values have.

function button(className, onPress, text = "") {
  const made = element("button", className, text);
  made.type = "button";
  // A button that is truly disabled would lose the keyboard's focus.
  made.addEventListener("click", () => made.getAttribute("aria-disabled") !== "true" && onPress());
  return made;
}

function howToMove({ moves, words }) {
  const most = (some) => some.reduce((count, move) => Math.max(count, move.cells.length), 0);
  if (most(moves) < 2) return most(moves) ? words.byCell : words.byButton;
  if (moves.some((move) => move.ends.length)) return `${words.byEnds} ${words.toEnd}`;
  if (!moves.some((move) => move.ordered)) return `${words.bySet} ${words.toEnd}`;
  return most(moves) > 2 ? `${words.byPath} ${words.toEnd}` : words.byPath;
}

function createExplorer(root, send) {
  const board = createBoard(clickCell);
  const panel = element("div", "coupsur-panel");
  const [status, note, controls, error, meant, moves, played, help] = (
    "status note controls error meant moves played help".split(" ")
  ).map((name) => element("div", `coupsur-${name}`));
  const input = element("input", "coupsur-position");
  const back = button("coupsur-back", () => act({ action: "back" }));
  const restart = button("coupsur-restart", () => act({ action: "restart" }));
  let view, selected = [], isAwaited = false, focusedMove;
  const queue = []; // what the user did while an action was on its way, to be done on the view that answers it

  function inTurn(deed) {
    if (isAwaited) queue.push(deed);
    else deed();
  }

  function dispatch(message) {
    isAwaited = true;
    send({ typed: input.value, ...message });
  }

  function act(message) {
    inTurn(() => dispatch(message));
  }

  function clickCell(cell) {
    inTurn(() => {
      const wasSelecting = selected.length > 0;
      const result = cell === null ? { selected: [] } : afterClick(view.moves, selected, cell);
      selected = result.selected ?? [];
      if (result.move) dispatch({ action: "play", text: result.move.move });
      else if (cell && view.clickable && !selected.length && !wasSelecting) dispatch({ action: "click", text: cell });
      else drawMoves();
    });
  }

  function moveButton(move, prefix = "") {
    // A second press before the answer was meant for the old position, so it is dropped.
    const play = () => isAwaited || dispatch({ action: "play", text: move.move });
    const made = button(`coupsur-${move.value}`, play, `${prefix}${move.move}  ${move.text}`.trim());
    made.dataset.move = move.move;
    return made;
  }

  function drawMoves() {
    board.draw(view.svg, { selected, next: bestByCell(view.moves, selected), last: view.last ?? [] });
    const focus = document.activeElement;
    const hadFocus = moves.contains(focus) || meant.contains(focus);
    focusedMove = focus?.dataset?.move ?? focusedMove;
    const listed = view.editing && !selected.length ? [] : movesBegun(view.moves, selected);
    meant.replaceChildren(...movesMeant(view.moves, selected).map((move) => moveButton(move, `${view.words.play} `)));
    moves.replaceChildren(...listed.map((move) => moveButton(move)));
    if (!hadFocus) return;
    const same = [...moves.children].find((made) => made.dataset.move === focusedMove);
    (same ?? moves.firstElementChild ?? moves).focus({ preventScroll: true });
  }

  function show(next) {
    const isAnswer = next.serial !== view?.serial;
    const { words } = (view = next);
    if (isAnswer) {
      selected = [];
      isAwaited = false;
      if (!view.refused) input.value = view.position;
    }
    status.textContent = view.status;
    note.textContent = view.note ?? "";
    error.textContent = view.error ?? "";
    played.textContent = view.played && `${words.played} ${view.played}`;
    const hasLabels = view.moves.some((move) => move.label);
    help.textContent = view.editing || !view.moves.length ? "" : `${howToMove(view)} ${hasLabels ? words.key : ""}`;
    back.textContent = words.back;
    restart.textContent = words.restart;
    restart.hidden = Boolean(view.editing);
    for (const control of [back, restart]) control.setAttribute("aria-disabled", !view.undoable);
    input.setAttribute("aria-label", words.position);
    board.root.setAttribute("aria-label", words.board);
    drawMoves();
    while (queue.length && !isAwaited) queue.shift()();
  }

  status.setAttribute("aria-live", "polite");
  error.setAttribute("role", "alert");
  moves.tabIndex = -1; // it holds the focus while it has no button
  input.spellcheck = false;
  controls.append(back, restart);
  panel.append(status, note, meant, controls, input, error, moves, played, help);
  root.classList.add("coupsur-explorer");
  root.append(board.root, panel);
  return { show, act, controls, input };
}
