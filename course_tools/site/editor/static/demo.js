// Under a demo's recorded result, a button runs it again on the reader's own answers.
import { showLoadingIn } from "./loading.js";
import { element, fromTemplate, page } from "./page.js";
import { Runner } from "./runner.js";
import { watch } from "./work.js";

// `cells` gives the chapter's code, as it stands at the time.
export function addDemos(exercises, cells) {
  for (const demo of document.querySelectorAll('[data-demo]:not([data-needs=""]):has(.printed)')) {
    const root = element("div", "own-run", fromTemplate("own-run"));
    [...demo.querySelectorAll(".printed")].at(-1).after(root);
    const needs = demo.dataset.needs.split(" ");
    const needed = exercises.filter(({ name }) => needs.includes(name));
    const source = demo.querySelector("details pre").textContent;
    let ranOn; // the cells, while their result is on the page

    const runner = new Runner(root, async () => {
      ranOn = null;
      const untried = needed.filter(({ state }) => state === "untried").map(({ name }) => name);
      if (untried.length > 0) {
        runner.output.clear();
        return runner.output.show({ kind: "needs", names: untried.join(", ") });
      }
      showLoadingIn(root.querySelector(".foot"));
      const job = { kind: "demo", lang: page.lang, source, needs, cells: cells() };
      const result = await runner.run(job);
      if (!result) return;
      const isCutShort = ["stopped", "too_long"].includes(result.kind);
      runner.output.show(isCutShort ? { kind: "demo_stopped" } : result);
      ranOn = job.cells.filter(({ name }) => result.uses?.includes(name));
      withdrawIfStale();
    });
    function withdrawIfStale() {
      const hasChanged = ({ name, source }) => exercises.some((each) => each.name === name && each.code !== source);
      if (!ranOn?.some(hasChanged)) return;
      ranOn = null;
      runner.output.clear();
    }
    watch(withdrawIfStale);
  }
}
