// The student's work, kept in the browser. Each exercise has a record of its own, so that tabs
// cannot overwrite each other: {code, scratch, history, state, basis, hints}.
const keyOf = (chapter, name) => `nncourse/${chapter}/${name}`;
const unsaved = new Map(); // what the browser refused, which lasts as long as the page
const listeners = [];
const announce = () => listeners.forEach((listener) => listener());

export function read(chapter, name) {
  const key = keyOf(chapter, name);
  try {
    return unsaved.get(key) ?? migrated(JSON.parse(localStorage.getItem(key)) ?? {});
  } catch {
    return {};
  }
}

// Format 2 kept one earlier answer.
function migrated({ earlier, ...record }) {
  return earlier === undefined ? record : { ...record, history: [{ code: earlier, wasReplaced: true }, ...(record.history ?? [])] };
}

// A verdict holds while each other answer in its `basis` is as it was. A stub is null there.
export function isOutdated(chapter, { basis = {} }) {
  return Object.entries(basis).some(([name, code]) => (read(chapter, name).code ?? null) !== code);
}

export const verdictOf = (chapter, record) => (isOutdated(chapter, record) ? undefined : record.state);

export function write(chapter, name, changes) {
  const key = keyOf(chapter, name);
  const record = { ...read(chapter, name), ...changes };
  try {
    localStorage.setItem(key, JSON.stringify(record));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, record);
  }
  announce();
}

export const isUnsaved = (chapter, name) => unsaved.has(keyOf(chapter, name));

export function canSave() {
  try {
    localStorage.setItem("nncourse/trial", "");
    localStorage.removeItem("nncourse/trial");
    return unsaved.size === 0;
  } catch {
    return false;
  }
}

// Calls the listener now, and after each change in this tab or another.
export function watch(listener) {
  listeners.push(listener);
  listener();
}

addEventListener("storage", (event) => event.key !== "nncourse/trial" && announce());
addEventListener("pageshow", announce); // a page that Back restores has missed the events
addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
