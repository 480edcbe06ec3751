// The network: a small map of the plane for each unit, and a line for each weight.
import { level, make, setText, unpacked } from "../shell.js";
import { BLUE, ORANGE, paintMaps } from "./tint.js";

export class Diagram {
  #canvas = make("canvas", { "aria-hidden": true });
  #gradients = make("div", { class: "gradients lab-caption" });
  #maps = make("canvas");
  #frame;

  constructor(hasGradients) {
    this.#gradients.hidden = !hasGradients;
    this.root = make("div", { class: "lab-diagram" }, make("div", {}, this.#canvas), this.#gradients);
    new ResizeObserver(() => this.#frame && this.draw(this.#frame)).observe(this.#canvas);
  }

  draw(frame) {
    this.#frame = frame;
    const canvas = this.#canvas;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (!width) return;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);

    const layers = [...frame.units, frame.output].map(unpacked);
    const sides = layers.map((bytes, k) => (k < frame.units.length ? frame.unit_side : Math.sqrt(bytes.length)));
    const counts = layers.map((bytes, k) => bytes.length / sides[k] ** 2);
    const widest = Math.min(48, (0.5 * width) / layers.length);
    const columns = counts.map((count, k) => {
      const pitch = Math.min(height / count, 1.8 * widest);
      return {
        size: Math.min(widest, pitch - 2),
        x: 1 + widest / 2 + (k * (width - widest - 2)) / (layers.length - 1),
        ys: Array.from({ length: count }, (_, i) => height / 2 + pitch * (i - (count - 1) / 2)),
      };
    });
    frame.weights.forEach((weights, k) => drawWeights(pen, unpacked(weights), columns[k], columns[k + 1]));
    Object.assign(pen, { globalAlpha: 1, lineWidth: 1, strokeStyle: "#888" });
    columns.forEach(({ size, x, ys }, k) => {
      paintMaps(this.#maps, layers[k], sides[k], 0.9);
      ys.forEach((y, i) => {
        const box = [x - size / 2, y - size / 2, size, size].map(Math.round);
        // Half a pixel in, or the neighbouring map would bleed into this one.
        pen.drawImage(this.#maps, 0.5, i * sides[k] + 0.5, sides[k] - 1, sides[k] - 1, ...box);
        pen.strokeRect(box[0] - 0.5, box[1] - 0.5, box[2] + 1, box[3] + 1);
      });
    });

    const norms = frame.gradients ?? [];
    if (this.#gradients.children.length !== norms.length) this.#gradients.replaceChildren(...norms.map(() => make("span")));
    norms.forEach((norm, k) => setText(this.#gradients.children[k], norm.replace(/e\+?(-?)0/, "e$1")));
    this.#gradients.style.paddingInline = `${widest / 2}px`;
  }
}

function drawWeights(pen, weights, from, to) {
  // Among many lines, hairlines are clearer, and far quicker to draw.
  const thickest = weights.length > 64 ? 0 : 4;
  const styles = [`rgb(${BLUE})`, `rgb(${ORANGE})`];
  weights.forEach((byte, index) => {
    const size = Math.abs(level(byte));
    pen.strokeStyle = styles[Number(level(byte) > 0)];
    pen.globalAlpha = thickest ? Math.min(1, 0.2 + 1.6 * size) : Math.min(0.8, 2.5 * size);
    pen.lineWidth = thickest ? 0.6 + thickest * size : 1 / devicePixelRatio;
    pen.beginPath();
    pen.moveTo(from.x + from.size / 2, from.ys[Math.floor(index / to.ys.length)]);
    pen.lineTo(to.x - to.size / 2, to.ys[index % to.ys.length]);
    pen.stroke();
  });
}
