// The panel at the end of a chapter: where each exercise stands, and the notebook file.
import { showLoadingIn } from "./loading.js";
import { download, open } from "./notebook-file.js";
import { element, fromTemplate, label } from "./page.js";
import { canSave, watch } from "./work.js";

// `notebook` fetches the chapter's blank notebook.
export function addPanel(exercises, notebook) {
  document.querySelector("article").append(fromTemplate("work"));
  const part = (selector) => document.querySelector(`#your-work ${selector}`);
  const summary = element("a", "summary");
  summary.href = "#your-work";
  document.querySelector(".download").append(summary);

  const checked = exercises.filter(({ isChecked }) => isChecked);
  const topLink = document.querySelector(".download a[download]");
  const blankTitle = topLink.textContent;
  const begun = () => exercises.filter(({ state }) => state !== "untried");

  const rows = exercises.map((exercise) => {
    const section = exercise.root.closest("section").id;
    const link = Object.assign(element("a", "", exercise.name), { href: `#${section}` });
    const row = part("ul").appendChild(element("li", "", link, " ", element("small")));
    const inOutlines = document.querySelectorAll(`nav a[href="#${CSS.escape(section)}"]`);
    return { exercise, row, inOutlines };
  });
  watch(() => {
    for (const { exercise, row, inOutlines } of rows) {
      for (const marked of [row, ...inOutlines]) marked.dataset.state = exercise.state;
      row.lastChild.textContent = label(exercise.state);
    }
    const passed = exercises.filter(({ state }) => state === "passed").length;
    const progress = label("progress", { passed, count: checked.length });
    part(".count").textContent = summary.textContent = checked.length > 0 ? progress : "";
    topLink.textContent = begun().length > 0 ? part(".save").textContent : blankTitle;
    part(".check-all").hidden = begun().length === 0;
    const isKept = canSave();
    part(".kept").hidden = !isKept;
    part(".unsaved").hidden = isKept;
  });

  async function withNotebook(act) {
    const blank = await notebook().catch(() => null);
    part(".news").textContent = blank ? await act(blank) : label("offline");
  }
  const picker = part("input");
  const save = () => withNotebook((blank) => download(blank, exercises));
  part(".save").addEventListener("click", save);
  // A blank notebook under the same name could be handed in, or replace their file.
  topLink.addEventListener("click", async (event) => {
    if (begun().length === 0) return;
    event.preventDefault();
    await save();
    if (part(".news").textContent) part(".news").scrollIntoView({ block: "nearest" });
  });

  let isChecking = false;
  part(".check-all").addEventListener("click", async () => {
    if (isChecking) return;
    isChecking = true;
    showLoadingIn(part(".foot"));
    let news = "";
    for (const { name, answer } of begun().filter(({ isChecked }) => isChecked)) {
      part(".news").textContent = label("checking", { name });
      const { kind } = (await answer.run()) ?? {};
      if (kind === "unavailable") news = label(kind);
      if (["unavailable", "stopped"].includes(kind)) break;
    }
    part(".news").textContent = news || part(".count").textContent;
    isChecking = false;
  });
  part(".open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const [file] = picker.files;
    if (file) await withNotebook((blank) => open(file, blank, exercises));
    picker.value = "";
  });
}
