// Joins a view to its kernel. This follows the view's own script, which has `mount`.
export default {
  render({ model, el }) {
    const waiting = new Map();
    const ask = (request) =>
      new Promise((resolve) => {
        const id = Math.random(); // Other views of this lab hear the same replies.
        waiting.set(id, resolve);
        model.send({ ...request, id });
      });
    const root = el.appendChild(document.createElement("div"));
    root.dataset.live = OPENING.name;
    // Plain keys are the lab's, or an arrow would move to another cell. Ctrl+S still saves.
    root.addEventListener("keydown", (event) => {
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");
      if (!isShortcut) event.stopPropagation();
    });
    const shell = mount(root, OPENING, ask);
    function hear({ id, frame, answers }) {
      if (answers) return shell.send("show");
      waiting.get(id)?.(JSON.parse(frame));
      waiting.delete(id);
    }
    model.on("msg:custom", hear);
    return () => {
      shell.play(false);
      model.off("msg:custom", hear);
    };
  },
};
