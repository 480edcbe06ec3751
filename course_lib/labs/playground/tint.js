// Numbers as colours. They are partly transparent, so they suit a light page and a dark one.
import { level } from "../shell.js";

export const ORANGE = [230, 159, 0];
export const BLUE = [20, 130, 200];

// Paints square maps, one under another, each of which has its bottom row first.
export function paintMaps(canvas, bytes, side, strength) {
  const rows = bytes.length / side;
  if (canvas.width !== side || canvas.height !== rows) Object.assign(canvas, { width: side, height: rows });
  const image = new ImageData(side, rows);
  const pixels = image.data;
  for (let row = 0, from = 0; row < rows; row++) {
    let to = 4 * side * (row + side - 1 - 2 * (row % side));
    for (let column = 0; column < side; column++, to += 4) {
      const value = level(bytes[from++]);
      const colour = value > 0 ? ORANGE : BLUE;
      pixels[to] = colour[0];
      pixels[to + 1] = colour[1];
      pixels[to + 2] = colour[2];
      pixels[to + 3] = 255 * strength * Math.abs(value);
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}
