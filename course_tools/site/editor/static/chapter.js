// Turn a chapter's stubs into editors. Python is fetched when the reader first touches one.
import { Exercise } from "./exercise.js";
import { blankNotebook } from "./notebook-file.js";
import { element, fromTemplate, label } from "./page.js";
import { loading, submit } from "./python.js";
import { watch } from "./work.js";
import { addPanel } from "./your-work.js";

const exercises = [];
const cells = []; // each gives its present text
for (const block of document.querySelectorAll("[data-given], [data-exercise]")) {
  const place = cells.length;
  if (block.dataset.given) {
    const source = block.querySelector("pre").textContent;
    cells.push(() => ({ name: block.dataset.given, source }));
  } else {
    const exercise = new Exercise(block, () => cells.filter((_, i) => i !== place).map((cell) => cell()));
    exercises.push(exercise);
    cells.push(() => ({ name: exercise.name, source: exercise.code }));
  }
}
exercises[0].root.before(fromTemplate("how-to-answer"));

// Fetched as soon as there is work, so that it can still be downloaded if the connection drops.
let blank;
async function notebook() {
  return (blank ??= await blankNotebook());
}
addPanel(exercises, notebook);

let isUpgraded = false;
function upgradeEditors() {
  if (isUpgraded) return;
  isUpgraded = true;
  notebook().catch(() => {});
  for (const { answer, scratch } of exercises) for (const pane of [answer, scratch]) pane.box.upgrade();
}
watch(() => exercises.some(({ state }) => state !== "untried") && upgradeEditors());

const [meter, caption] = [element("progress"), element("span")];
const progress = Object.assign(element("label", "loading", meter, caption), { hidden: true });
loading.addEventListener("change", ({ detail }) => {
  progress.hidden = !detail;
  if (!detail) return;
  const { what, done, total } = detail;
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  const values = { what, done: megabytes(done), total: megabytes(total) };
  caption.textContent = label(done < total ? "fetching" : "starting", values);
  if (done < total) meter.value = done / total;
  else meter.removeAttribute("value");
});

for (const exercise of exercises) {
  let isPrepared = false;
  function touch(event) {
    if (!event.target.closest(".code-box, .run")) return;
    exercise.part(".foot").append(progress);
    upgradeEditors();
    if (!isPrepared) submit(exercise.job(exercise.code), { onlyLoad: true });
    isPrepared = true;
  }
  for (const event of ["focusin", "click"]) exercise.root.addEventListener(event, touch, true);
}
