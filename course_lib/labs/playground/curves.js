// The training and test loss against the step, on a logarithmic scale.
import { make, setText } from "../shell.js";

const MOST_KEPT = 400;

export class Curves {
  #paths = ["training", "test"].map((name) => make("path", { class: name }));
  #ends = ["top", "bottom", "last"].map((name) => make("span", { class: name }));
  #history = [];
  #run;

  constructor(words) {
    const keys = ["training", "test"].map((name) => make("span", { class: `key ${name}` }, words[name]));
    const chart = make("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, ...this.#paths);
    const legend = make("p", {}, make("span", {}, 0), ...keys, this.#ends[2]);
    this.root = make("div", { class: "lab-curves lab-caption", "aria-hidden": true }, this.#ends[0], this.#ends[1], chart, legend);
  }

  draw({ run, step, losses }) {
    this.root.querySelector(".key.test").hidden = losses.length < 2;
    if (run !== this.#run) this.#history = [];
    this.#run = run;
    let history = this.#history.filter((point) => point.step < step);
    if (history.length > MOST_KEPT) {
      // One point for each stretch of steps, so that the early ones are not thinned to nothing.
      const stretch = (point) => Math.floor((point.step / step) * (MOST_KEPT / 2));
      history = history.filter((point, i) => i === 0 || stretch(point) > stretch(history[i - 1]));
    }
    history.push({ step, logs: losses.map((loss) => Math.log10(Math.max(loss, 1e-6))) });
    this.#history = history;

    const logs = history.flatMap((point) => point.logs);
    const top = Math.ceil(Math.max(-1, ...logs));
    const bottom = Math.floor(Math.min(top - 1, ...logs));
    const last = Math.max(step, 100);
    this.#paths.forEach((path, i) => {
      const places = history
        .filter((point) => i in point.logs)
        .map((point) => [point.step / last, (top - point.logs[i]) / (top - bottom)].map((x) => (100 * x).toFixed(2)));
      path.setAttribute("d", places.length > 0 ? `M${places.join("L")}h0` : "");
    });
    const power = (n) => (Math.abs(n) > 3 ? `1e${n}` : String(Number(`1e${n}`)));
    [power(top), power(bottom), last.toLocaleString("en")].forEach((text, i) => setText(this.#ends[i], text));
  }
}
