// Put each lab's view in the place of its picture. Python is fetched when the reader first uses one.
import { showLoadingIn } from "../editor/loading.js";
import { label, page } from "../editor/page.js";
import { submit } from "../editor/python.js";
import { watch } from "../editor/work.js";

// `cells` gives the chapter's code, as it stands at the time.
export function addLabs(exercises, cells) {
  document.querySelectorAll("[data-live]").forEach((root, id) => addLab(root, id, exercises, cells));
}

async function addLab(root, id, exercises, cells) {
  const { lab, opening } = JSON.parse(root.querySelector("script").textContent);
  const { mount } = await import(`./${lab.name}.js`);
  let answers, seen, isLive;

  async function ask(request) {
    if (!isLive) showLoadingIn(shell.whose.parentElement);
    const result = await submit({ kind: "frame", lang: page.lang, id, lab, request, ...answers }).result;
    isLive = result.kind === "frame" && !result.isSpent;
    return result.frame ? JSON.parse(result.frame) : { halt: label(result.kind, result) };
  }
  opening.frame.whose = label("still");
  const shell = mount(root, opening, ask);

  // An answer is sent when its verdict changes, and not at each keystroke.
  watch(() => {
    const checked = exercises.filter(({ name, state }) => lab.yours.includes(name) && ["passed", "failing"].includes(state));
    const now = JSON.stringify(checked.map(({ name, state, code }) => [name, state, code]));
    if (now === seen) return;
    seen = now;
    answers = { states: Object.fromEntries(checked.map(({ name, state }) => [name, state])), cells: checked.length > 0 ? cells() : [] };
    if (isLive) shell.send("show");
  });
}
