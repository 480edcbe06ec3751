// The page's side of the worker: one job at a time, each of which can be stopped.
import { address, page } from "./page.js";

// Seconds. A check has a limit of its own, which names the line, but cannot end a call into NumPy.
const LIMITS = { running: 20, checking: 120, demonstrating: 600 };

const places = {
  runtime: address(page.runtime),
  files: Object.fromEntries(
    Object.entries(page.files).map(([name, [path, size]]) => [name, { url: address(path), size }]),
  ),
};
// The files that an instructor has put beside the notebook.
places.data = [...document.querySelectorAll(".download .data")].map((link) => ({ name: link.textContent, url: link.href }));
const queue = [];
let worker, timer;

export const loading = new EventTarget();
const showLoading = (detail) => loading.dispatchEvent(new CustomEvent("change", { detail }));

// Returns {result, stop}. With `onlyLoad`, it fetches what the job will need and runs nothing.
export function submit(job, { onlyLoad = false, onEvent = () => {} } = {}) {
  const task = { job, onlyLoad, onEvent };
  const result = new Promise((resolve) => (task.resolve = resolve));
  if (queue.push(task) === 1) begin();
  function stop() {
    if (task === queue[0]) return finish({ kind: "stopped", isSpent: true });
    if (queue.includes(task)) queue.splice(queue.indexOf(task), 1);
    task.resolve({ kind: "stopped" });
  }
  return { result, stop };
}

function begin() {
  if (!worker) {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => hear(data.event, data.value);
    worker.onerror = () => queue.length > 0 && finish({ kind: "unavailable", isSpent: true });
  }
  worker.postMessage({ job: queue[0].job, onlyLoad: queue[0].onlyLoad, places });
}

function hear(event, value) {
  if (event === "result") return finish(value);
  if (event === "loading") return showLoading(value);
  if (event in LIMITS) {
    showLoading(null);
    clearTimeout(timer);
    const seconds = LIMITS[event];
    timer = setTimeout(() => finish({ kind: "too_long", seconds, isSpent: true }), 1000 * seconds);
  }
  queue[0].onEvent(event, value);
}

function finish(result) {
  clearTimeout(timer);
  showLoading(null);
  if (result.isSpent) {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
    worker = null;
  }
  queue.shift().resolve(result);
  if (queue.length > 0) begin();
}
