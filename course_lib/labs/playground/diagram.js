// The network: a small map of the plane for each unit, and a line for each weight.
import { level, make, setText, unpacked } from "../shell.js";
import { BLUE, ORANGE, paintMaps } from "./tint.js";

export class Diagram {
  #canvas = make("canvas", { "aria-hidden": true });
  #gradients = make("div", { class: "gradients lab-caption" });
  #maps = make("canvas");
  #size = {};
  #frame;

  constructor(hasGradients) {
    this.#gradients.hidden = !hasGradients;
    this.root = make("div", { class: "lab-diagram" }, make("div", {}, this.#canvas), this.#gradients);
    new ResizeObserver(([{ contentRect }]) => {
      const { width, height } = (this.#size = { width: Math.round(contentRect.width), height: Math.round(contentRect.height) });
      Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
      if (this.#frame) this.draw(this.#frame);
    }).observe(this.#canvas);
  }

  draw(frame) {
    this.#frame = frame;
    const { width, height } = this.#size;
    if (!width) return;
    const pen = this.#canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);

    const layers = [...frame.units, frame.output].map(unpacked);
    const sides = layers.map((bytes, k) => (k < frame.units.length ? frame.unit_side : Math.sqrt(bytes.length)));
    const counts = layers.map((bytes, k) => bytes.length / sides[k] ** 2);
    const widest = Math.min(48, (0.5 * width) / layers.length);
    const columns = counts.map((count, k) => {
      const pitch = Math.min(height / count, 1.8 * widest);
      const x = 2 + widest / 2 + (k * (width - widest - 4)) / (layers.length - 1);
      // Where there is room, a tall layer stands in a zigzag, so that its squares can be larger.
      const zigzag = Math.min(widest, (2 * height) / (count + 1) - 3, (0.24 * width) / (layers.length - 1));
      const isZigzag = zigzag > 1.25 * pitch;
      const [size, step] = isZigzag ? [zigzag, height / (count + 1)] : [Math.min(widest, pitch - 2), pitch];
      const sideways = (i) => (isZigzag ? (i % 2 ? 1 : -1) * (size / 2 + 2) : 0);
      return Array.from({ length: count }, (_, i) => ({ size, x: x + sideways(i), y: height / 2 + step * (i - (count - 1) / 2) }));
    });
    frame.weights.forEach((weights, k) => drawWeights(pen, unpacked(weights), columns[k], columns[k + 1]));
    Object.assign(pen, { globalAlpha: 1, lineWidth: 1, strokeStyle: "#888" });
    columns.forEach((units, k) => {
      paintMaps(this.#maps, layers[k], sides[k], 0.9);
      units.forEach(({ size, x, y }, i) => {
        const box = [x - size / 2, y - size / 2, size, size].map(Math.round);
        pen.clearRect(...box);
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
  const thickest = weights.length > 64 ? 0 : weights.length > 15 ? 2 : 4;
  const styles = [`rgb(${BLUE})`, `rgb(${ORANGE})`];
  weights.forEach((byte, index) => {
    const size = Math.abs(level(byte));
    pen.strokeStyle = styles[Number(level(byte) > 0)];
    pen.globalAlpha = thickest ? Math.min(1, 0.2 + 1.6 * size) : Math.min(0.8, 2.5 * size);
    pen.lineWidth = thickest ? 0.6 + thickest * size : 1 / devicePixelRatio;
    pen.beginPath();
    const [start, end] = [from[Math.floor(index / to.length)], to[index % to.length]];
    pen.moveTo(start.x + start.size / 2, start.y);
    pen.lineTo(end.x - end.size / 2, end.y);
    pen.stroke();
  });
}
