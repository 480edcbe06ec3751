// The plane: the network's output, its boundary and the points. Places run from -1 to 1.
import { clamp, level, make, unpacked } from "../shell.js";
import { paintMaps } from "./tint.js";

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SPACING = 0.07; // between the points of a stroke

export class Plane {
  #shading = make("canvas");
  #boundary = make("path", { class: "boundary" });
  #cursor = make("path", { class: "cursor" });
  #marks = ["orange", "blue", "orange test", "blue test"].map((name) => make("path", { class: name }));
  #points = "";

  // `onDraw` is told a place, and whether it begins a stroke.
  constructor(label, onDraw) {
    const drawing = make("g", { transform: "scale(1 -1)" }, this.#boundary, ...this.#marks, this.#cursor);
    this.root = make(
      "div",
      { class: "lab-plane", tabindex: 0, role: "application", "aria-label": label },
      this.#shading,
      make("svg", { viewBox: "-1 -1 2 2" }, drawing),
    );
    this.#listen(onDraw);
  }

  draw({ output, points }) {
    const bytes = unpacked(output);
    const side = Math.sqrt(bytes.length);
    paintMaps(this.#shading, bytes, side, 0.42);
    // The outer samples lie on the edge, and are not the middles of squares inside it.
    this.#shading.style.scale = side / (side - 1);
    this.#boundary.setAttribute("d", zeroLine(bytes, side));
    if (this.#points === String(points)) return;
    this.#points = String(points);
    points.flatMap(marksOf).forEach((path, i) => this.#marks[i].setAttribute("d", path));
  }

  #listen(onDraw) {
    let last = null;
    const place = ({ clientX, clientY }) => {
      const { left, top, width, height } = this.root.getBoundingClientRect();
      return [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
    };
    this.root.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || (event.pointerType === "touch" && !this.root.dataset.pen)) return;
      this.root.setPointerCapture(event.pointerId);
      onDraw((last = place(event)), true);
    });
    this.root.addEventListener("pointermove", (event) => {
      const at = last && place(event);
      if (!at || at.some((x) => Math.abs(x) > 1)) return;
      if (Math.hypot(at[0] - last[0], at[1] - last[1]) > SPACING) onDraw((last = at), false);
    });
    this.root.addEventListener("lostpointercapture", () => (last = null));

    let cursor = [0, 0];
    const showCursor = () => this.#cursor.setAttribute("d", `M${cursor}m-.07 0h.14m-.07 -.07v.14`);
    this.root.addEventListener("keydown", (event) => {
      if (event.key in MOVES) cursor = cursor.map((x, i) => clamp(x + 0.1 * MOVES[event.key][i], -0.9, 0.9));
      else if (["Enter", " "].includes(event.key) && !event.shiftKey) onDraw(cursor, true);
      else return;
      event.preventDefault();
      showCursor();
    });
    showCursor();
  }
}

// A disc for each orange point and a square for each blue one, so that colour is not needed.
function marksOf(packedPoints) {
  const numbers = Array.from(unpacked(packedPoints), level);
  const paths = ["", ""];
  for (let i = 0; i < numbers.length; i += 3) {
    const start = `M${numbers[i].toFixed(3)} ${numbers[i + 1].toFixed(3)}`;
    if (numbers[i + 2] > 0) paths[0] += `${start}m-.021 0a.021 .021 0 0 0 .042 0a.021 .021 0 0 0 -.042 0`;
    else paths[1] += `${start}m-.018 -.018h.036v.036h-.036z`;
  }
  return paths;
}

// In each square of the grid, join the places on its edges where the output crosses zero.
function zeroLine(bytes, side) {
  const corners = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]];
  const at = (index) => ((2 * index) / (side - 1) - 1).toFixed(3);
  let path = "";
  for (let row = 0; row < side - 1; row++) {
    for (let column = 0; column < side - 1; column++) {
      const values = corners.map(([x, y]) => bytes[(row + y) * side + column + x] - 127.01);
      for (let edge = 0, count = 0; edge < 4; edge++) {
        if (values[edge] * values[edge + 1] > 0) continue;
        const share = values[edge] / (values[edge] - values[edge + 1]);
        const [x, y] = corners[edge].map((from, axis) => from + share * (corners[edge + 1][axis] - from));
        path += `${count++ % 2 ? "L" : "M"}${at(column + x)} ${at(row + y)}`;
      }
    }
  }
  return path;
}
