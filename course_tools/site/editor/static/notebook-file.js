// Answers into a notebook file, and out of one.
import { address, label, page } from "./page.js";

const MOST_BYTES = 100e6;

export const sourceOf = (cell) => [cell.source ?? ""].flat().join("").replace(/\r\n?/g, "\n");

export async function blankNotebook() {
  const reply = await fetch(address(`notebooks/${page.name}.ipynb`), { cache: "no-cache" });
  if (!reply.ok) throw new Error(`${reply.url}: ${reply.status}`);
  return reply.json();
}

export function download(blank, exercises) {
  const notebook = structuredClone(blank);
  for (const cell of notebook.cells) {
    const exercise = exercises.find(({ name }) => idsOf(cell).includes(name));
    if (exercise && (exercise.code || !exercise.isWritten)) cell.source = exercise.code.split(/(?<=\n)/);
    // A site that was built without its address knows it now.
    if (cell.id === "fetch_course_lib") {
      cell.source = sourceOf(cell).replace('site = ""', `site = "${address(page.root || ".")}"`);
    }
  }
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: `${page.name}.ipynb` }).click();
}

// Loads the file's answers, and returns what to tell the student.
export async function open(file, blank, exercises) {
  if (file.size > MOST_BYTES) return label("too_large", { file: file.name });
  let cells, chapter;
  try {
    const notebook = JSON.parse(await file.text());
    cells = notebook.cells.filter((cell) => cell.cell_type);
    chapter = notebook.metadata?.nncourse?.chapter;
  } catch {
    return label("not_a_notebook", { file: file.name });
  }
  if (chapter && chapter !== page.name) return label("other_chapter", { file: file.name, chapter });

  const code = cells.filter((cell) => cell.cell_type === "code");
  const taken = new Set();
  for (const exercise of exercises) {
    const cell = exercise.isWritten ? writtenCell(cells, blank, exercise) : answerCell(code, exercise);
    if (cell) exercise.replace(sourceOf(cell));
    if (cell) taken.add(cell);
  }
  if (taken.size === 0) return label("no_answers", { file: file.name });
  const ids = new Set(blank.cells.map((cell) => cell.id));
  const texts = new Set(blank.cells.map(unaddressed).concat(""));
  const isOwn = (cell) =>
    !taken.has(cell) && !idsOf(cell).some((id) => ids.has(id)) && !texts.has(unaddressed(cell));
  const left = code.filter(isOwn).length;
  const opened = label("opened", { file: file.name, count: taken.size });
  return left ? `${opened} ${label("cells_left", { count: left })}` : opened;
}

// As `cells.gist`: the editions of a stub differ in their docstrings and comments.
const gist = (code) => code.replace(/^[ \t]*"""[^]*?"""|#.*/gm, "").replace(/\s+$/gm, "").replace(/^\n+/, "");

const unaddressed = (cell) => gist(sourceOf(cell)).replace(/site = ".*"/, "");

// Colab moves a cell's id into its metadata, and some editors drop both.
const idsOf = (cell) => [cell.id, cell.metadata?.id, cell.metadata?.nbgrader?.grade_id];

// The grader's rule, `matching.answer_among`, here so that a file opens before Python has loaded.
function answerCell(cells, { name, stub }) {
  // A stub may be the other edition's. One with a line added has been worked on.
  const isStub = (text) => gist(text) === gist(stub) && text.split("\n").length === stub.split("\n").length;
  const worked = cells.filter((cell) => sourceOf(cell).trim() && !isStub(sourceOf(cell).trim()));
  const definition = new RegExp(`^((def|class)[ \\t]+${name}\\b|${name}[ \\t]*=(?!=))`, "m");
  const defines = (cell) => definition.test(sourceOf(cell));
  const own = worked.filter((cell) => idsOf(cell).includes(name));
  return own.findLast(defines) ?? own.at(-1) ?? worked.findLast(defines);
}

function writtenCell(cells, blank, { name }) {
  const isIt = (cell) => idsOf(cell).includes(name);
  const untouched = ["", sourceOf(blank.cells.find(isIt)).trim()];
  return cells.findLast((cell) => isIt(cell) && !untouched.includes(sourceOf(cell).trim()));
}
