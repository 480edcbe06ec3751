// An exercise's hints, one at a time, and what follows the last of them.
import { element, label } from "./page.js";

export class Help {
  // Takes the hints and the worked answer from the exercise as it was built.
  constructor(root) {
    this.hints = JSON.parse(root.querySelector("[data-hints]").dataset.hints);
    const answer = root.querySelector("details.solution");
    this.last = answer ? workedAnswer(answer) : root.querySelector(".stuck");
    this.list = element("div", "hints");
    this.list.setAttribute("aria-live", "polite");
  }

  show(count, hasPassed) {
    for (const text of this.hints.slice(this.list.children.length, count)) {
      const title = label("hint_of", { number: this.list.children.length + 1, count: this.hints.length });
      const pieces = text.split("`").map((piece, i) => (i % 2 ? element("code", "", piece) : piece));
      this.list.append(element("p", "", element("b", "", title), " ", ...pieces));
    }
    // One who has passed is not stuck, but may like to compare.
    this.last.hidden = hasPassed || this.hints.length === 0 ? this.last.matches(".stuck") : count < this.hints.length;
  }

  // On a phone, a long verdict stands between the button and the hints.
  scrollToLatest() {
    for (const part of [this.last, this.list.lastChild]) part?.scrollIntoView({ block: "nearest" });
  }
}

function workedAnswer(details) {
  const code = Object.assign(details.querySelector(".highlight-python"), { hidden: true });
  const button = element("button", "", details.querySelector("summary").textContent);
  button.setAttribute("aria-expanded", false);
  button.addEventListener("click", () => {
    button.setAttribute("aria-expanded", code.hidden);
    code.hidden = !code.hidden;
    code.scrollIntoView({ block: "nearest" });
  });
  return element("div", "worked", element("div", "tools", button), code);
}
