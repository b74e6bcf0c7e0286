// The explorer in a notebook. Python sends each view. This adds the controls that need the rules: setting up.

function render({ model, el }) {
  const explorer = createExplorer(el, (message) => model.send(message));
  const control = (action, text) => button(`coupsur-${action}`, () => explorer.act({ action }), text);
  const [edit, cancel, clear] = [control("edit"), control("cancel", "Cancel"), control("clear", "Clear")];
  const think = control("think", "Think longer");
  const dials = element("div", "coupsur-dials");

  function dialFor({ label, choices }) {
    const [made, list] = [element("label", "", `${label} `), element("select", "")];
    list.append(...choices.map((choice) => new Option(choice, choice)));
    list.addEventListener("change", () => explorer.act({ action: "dial", dial: label, text: list.value }));
    made.append(list);
    return made;
  }

  function draw() {
    const view = model.get("view");
    const focus = document.activeElement;
    edit.textContent = view.editing ? "Done" : "Set up";
    edit.hidden = !view.editable;
    cancel.hidden = !view.editing;
    clear.hidden = !view.clickable;
    think.hidden = !view.unsettled;
    if (!view.editing || !dials.children.length) dials.replaceChildren(...(view.dials ?? []).map(dialFor));
    dials.querySelectorAll("select").forEach((list, index) => (list.selectedIndex = view.dials[index].chosen));
    if (el.contains(focus) && focus.hidden) (edit.hidden ? explorer.controls.firstElementChild : edit).focus();
    explorer.show(view);
  }

  explorer.controls.append(edit, cancel, clear, think);
  explorer.controls.after(dials);
  explorer.input.title = "Type a position, and press Enter. Escape puts back the one on show.";
  explorer.input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") explorer.act({ action: "set", text: explorer.input.value });
    if (event.key === "Escape") explorer.input.value = model.get("view").position;
  });
  // Or the notebook would take the keys as its own shortcuts.
  el.dataset.lmSuppressShortcuts = "true";
  el.addEventListener("keydown", (event) => event.stopPropagation());
  model.on("change:view", draw);
  draw();
  return () => model.off("change:view", draw);
}

export default { render };
