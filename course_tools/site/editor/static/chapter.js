// Turn a chapter's stubs into editors. Python is fetched when the reader first touches one.
import { addDemos } from "./demo.js";
import { Exercise } from "./exercise.js";
import { showLoadingIn } from "./loading.js";
import { blankNotebook } from "./notebook-file.js";
import { fromTemplate } from "./page.js";
import { submit } from "./python.js";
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
    const others = () => cells.filter((_, i) => i !== place).map((cell) => cell());
    const above = () => cells.slice(0, place).map((cell) => cell()).flatMap(({ source, tests }) => [source, ...(tests ?? [])]);
    const exercise = new Exercise(block, others, above);
    exercises.push(exercise);
    cells.push(() => ({ name: exercise.name, source: exercise.isWritten ? "" : exercise.code, tests: exercise.ownTests }));
  }
}
exercises.find(({ isChecked }) => isChecked)?.root.before(fromTemplate("how-to-answer"));
exercises.forEach((exercise, place) => exercise.settleOldTick(exercises.slice(0, place)));

const allCells = () => cells.map((cell) => cell());
addDemos(exercises, allCells);
if (document.querySelector("[data-live]")) import("../labs/page.js").then(({ addLabs }) => addLabs(exercises, allCells));

// Fetched as soon as there is work, so that it can still be downloaded if the connection drops.
let blank;
async function notebook() {
  return (blank ??= await blankNotebook());
}
addPanel(exercises, notebook);

const inCode = exercises.filter(({ isWritten }) => !isWritten);
let isUpgraded = false;
function upgradeEditors() {
  if (isUpgraded) return;
  isUpgraded = true;
  notebook().catch(() => {});
  for (const { answer, scratch } of inCode) for (const pane of [answer, scratch]) pane.box.upgrade();
}
watch(() => exercises.some(({ state }) => state !== "untried") && upgradeEditors());

for (const exercise of inCode) {
  let isPrepared = false;
  function touch(event) {
    if (!event.target.closest(".code-box, .run")) return;
    showLoadingIn(exercise.part(".foot"));
    upgradeEditors();
    if (!isPrepared) submit(exercise.job(exercise.code), { onlyLoad: true });
    isPrepared = true;
  }
  for (const event of ["focusin", "click"]) exercise.root.addEventListener(event, touch, true);
}
