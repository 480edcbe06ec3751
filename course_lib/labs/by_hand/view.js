// The small network, with a box for each number. Stepping through the sums needs no Python.
import { button, clamp, make, setText, Shell } from "../shell.js";

// Places are in per cent: along the way from input to loss, and across it.
const ALONG = { x: 6, a: 40, yhat: 76, y: 93 };
const ACROSS = { 1: 25, 2: 75 };
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };

export function mount(root, opening, ask) {
  const { words, order, symbols, ranges } = opening;
  const numbers = {}; // the element that shows each
  const edges = {};
  let [known, chosen, latest] = [opening.known_at_first, "E", opening.frame];
  const sum = make("div", { class: "lab-sum", "aria-live": "polite" }, make("p", { class: "lines" }), make("p", { class: "lab-caption" }));
  const shell = new Shell(root, opening, ask, (frame) => {
    Object.assign(shell.settings, frame.settings);
    latest = frame;
    draw();
  });

  function draw() {
    const { lines, uses, why } = latest.sums[chosen];
    for (const [name, element] of Object.entries(numbers)) {
      const text = order.indexOf(name) < known ? latest.texts[name] : "?";
      setText(element.lastChild, text);
      if (name in ranges) element.setAttribute("aria-valuenow", shell.settings[name]);
      else element.setAttribute("aria-label", `${symbols[name]} = ${text}`);
      element.classList.toggle("chosen", name === chosen);
      element.classList.toggle("used", uses.includes(name));
      edges[name]?.classList.toggle("used", uses.includes(name) || chosen === `d${name}`);
    }
    sum.firstChild.replaceChildren(...lines.flatMap((line) => [make("span", {}, line), " "]));
    setText(sum.lastChild, why);
    back.setAttribute("aria-disabled", chosen === order[0]);
    next.setAttribute("aria-disabled", chosen === order.at(-1));
    all.setAttribute("aria-disabled", known === order.length);
  }

  function choose(place, knownNow = Math.max(known, place + 1)) {
    if (!(place in order)) return;
    [chosen, known] = [order[place], knownNow];
    draw();
  }
  const here = () => order.indexOf(chosen);
  const back = button(words.back, () => choose(here() - 1, here()));
  const next = button(words.next, () => choose(here() + 1), { class: "lab-main" });
  const all = button(words.all, () => choose(here(), order.length));
  const reset = () => {
    choose(opening.known_at_first - 1, opening.known_at_first);
    shell.change(opening.settings);
  };

  const parts = (name, hasSymbol = true) => [...(hasSymbol ? [make("i", {}, symbols[name])] : []), make("span")];
  function result(name, kind) {
    const onclick = () => choose(order.indexOf(name));
    return (numbers[name] = make("button", { type: "button", class: kind, onclick }, ...parts(name, name[0] !== "d")));
  }
  function handle(name) {
    const [low, high] = ranges[name];
    const about = { "aria-label": symbols[name], "aria-valuemin": low, "aria-valuemax": high };
    numbers[name] = make("div", { role: "slider", tabindex: 0, ...about }, ...parts(name));
    const notch = high > 1 ? 0.05 : 0.02;
    draggable(numbers[name], () => shell.settings[name] / notch, (notches) => {
      shell.change({ [name]: Number(clamp(Math.round(notches) * notch, low, high).toFixed(2)) });
    });
    return numbers[name];
  }

  const boxes = [];
  const put = (kind, along, across, ...children) =>
    boxes.push(make("div", { class: kind, style: `--along: ${along}%; --across: ${across}%` }, ...children));
  for (const i of [1, 2]) put("given", ALONG.x, ACROSS[i], handle(`x${i}`));
  for (const [from, weight, threshold, unit, error] of [["x", "v", "gamma", "a", "e"], ["a", "w", "theta", "yhat", "g"]]) {
    for (const [i, j] of [[1, 1], [1, 2], [2, 1], [2, 2]]) {
      const name = `${weight}${i}${j}`;
      const ends = { x1: ALONG[from], y1: ACROSS[i], x2: ALONG[unit], y2: ACROSS[j] };
      edges[name] = make("line", ends);
      // The two edges that cross have their numbers before the crossing.
      const share = i === j ? 0.5 : 0.3;
      const across = ends.y1 + share * (ends.y2 - ends.y1);
      put(`weight from-${i} ${i === j ? "straight" : "crossing"}`, ends.x1 + share * (ends.x2 - ends.x1), across, handle(name), result(`d${name}`, "backward"));
    }
    for (const j of [1, 2]) {
      put("threshold", ALONG[unit], j === 1 ? 8 : 92, handle(threshold + j), result(`d${threshold}${j}`, "backward"));
      put("unit", ALONG[unit], ACROSS[j], result(unit + j, "forward"), result(error + j, "backward"));
    }
  }
  for (const j of [1, 2]) put("given", ALONG.y, ACROSS[j], handle(`y${j}`));
  put("unit", ALONG.y, 50, result("E", "forward"));
  const toLoss = [ALONG.yhat, ALONG.y].flatMap((x1) => [1, 2].map((j) => make("line", { x1, y1: ACROSS[j], x2: ALONG.y, y2: 50 })));
  const lines = make("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, make("g", {}, ...toLoss, ...Object.values(edges)));

  const buttons = [back, next, all, button(words.descend, () => shell.send("descend")), button(words.reset, reset)];
  root.classList.add("lab", "lab-by-hand");
  root.replaceChildren(
    make("div", { class: "lab-head" }, make("div", { class: "lab-bar" }, ...buttons), sum, shell.trouble),
    make("div", { class: "lab-net" }, lines, ...boxes),
    make("div", { class: "lab-foot" }, shell.status, shell.whose, make("p", { class: "lab-caption" }, words.how)),
  );
  shell.show(opening.frame);
  return shell;
}

// The value is counted in notches: one for each press of a key, or each few pixels of a drag.
function draggable(element, get, set) {
  let start = null;
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    start = { x: event.clientX, y: event.clientY, notches: get() };
  });
  element.addEventListener("pointermove", ({ clientX, clientY }) => {
    const pixels = start && clientX - start.x + start.y - clientY;
    if (start && (start.hasMoved ||= Math.abs(pixels) > 2)) set(start.notches + pixels / 3);
  });
  element.addEventListener("lostpointercapture", () => (start = null));
  element.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    set(get() + KEYS[event.key]);
  });
}
