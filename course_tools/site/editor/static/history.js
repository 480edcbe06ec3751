// An answer's earlier versions, newest first: {code, time, state, wasReplaced}.
import { element, label, page } from "./page.js";

const MOST_VERSIONS = 20;

// Failed checks go first, so that a run of them cannot push out what passed or was replaced.
export function withVersion(history = [], version) {
  const same = history.find(({ code }) => code === version.code);
  const versions = [{ ...same, ...version, time: Date.now() }, ...history.filter((each) => each !== same)];
  if (versions.length > MOST_VERSIONS) {
    const spare = versions.findLastIndex(({ state, wasReplaced }) => state === "failing" && !wasReplaced);
    versions.splice(spare > 0 ? spare : -1, 1);
  }
  return versions;
}

export function listed(versions, bringBack) {
  return versions.map(({ code, time, state }) => {
    const when = time && new Date(time).toLocaleString(page.lang, { dateStyle: "medium", timeStyle: "short" });
    const button = Object.assign(element("button", "", label("bring_back")), { onclick: () => bringBack(code) });
    const about = element("span", "", [when, label(state ?? "unchecked")].filter(Boolean).join(" · "));
    return element("li", "", element("div", "tools", button, about), Object.assign(element("pre", "", code), { tabIndex: 0 }));
  });
}
