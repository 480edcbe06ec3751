// Each chapter's progress, beside its name in the contents and on the map of the course.
import { element, label, page } from "./page.js";
import { read, verdictOf, watch } from "./work.js";

for (const link of document.querySelectorAll("#contents .toctree-l1 > a, .map a")) {
  const chapter = decodeURIComponent(link.pathname).match(/([^/]*)\.html$/)?.[1] ?? page.name;
  const names = page.exercises[chapter]?.split(" ");
  if (!names?.[0]) continue;
  const badge = link.appendChild(element("span", "progress"));
  watch(() => {
    const records = names.map((name) => read(chapter, name));
    const passed = records.filter((record) => verdictOf(chapter, record) === "passed").length;
    badge.hidden = !records.some((record) => record.code !== undefined);
    badge.textContent = badge.hidden ? "" : `${passed}/${names.length}`;
    badge.title = label("progress", { passed, count: names.length });
    badge.classList.toggle("complete", passed === names.length);
  });
}
