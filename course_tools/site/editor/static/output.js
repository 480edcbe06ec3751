// What a run printed and how it ended. All of it goes on the page as text.
import { element, label } from "./page.js";

export class Output {
  constructor(parent) {
    this.printed = parent.querySelector(".printout");
    this.verdict = parent.querySelector(".verdict");
  }

  clear() {
    this.printed.replaceChildren();
    this.#set("");
  }

  wait(text) {
    this.#set("busy", element("p", "", text));
  }

  print(text) {
    // A progress line ends in a carriage return, and the next text takes its place.
    this.printed.textContent = (this.printed.textContent + text).replace(/[^\n\r]*\r(?=[^\n])/g, "");
  }

  show({ kind, title, rows = [], traceback, latex, ...values }) {
    const parts = kind === "ran" ? [] : [element("p", "title", title ?? label(kind, values))];
    parts.push(...rows.map(checkRow));
    if (traceback) parts.push(element("pre", "", traceback));
    const formula = latex && element("div", "math", `\\[${latex}\\]`);
    this.#set(kind, ...parts, ...(formula ? [formula] : []));
    if (formula) window.MathJax?.startup.promise?.then(() => MathJax.typesetPromise([formula]));
  }

  #set(kind, ...parts) {
    window.MathJax?.typesetClear?.([this.verdict]);
    this.verdict.dataset.kind = kind;
    this.verdict.classList.remove("stale");
    this.verdict.replaceChildren(...parts);
  }
}

function checkRow({ label: name, text, is_code: isCode }) {
  const tag = text.includes("\n") ? "pre" : isCode ? "samp" : "span";
  const value = element(tag, "", text);
  return name ? element("div", "row", element("b", "", `${name}:`), " ", value) : element("p", "sentence", text);
}
