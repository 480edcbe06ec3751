// Buttons to run a job and to stop it, and the place where its output goes.
import { Output } from "./output.js";
import { label } from "./page.js";
import { submit } from "./python.js";

export class Runner {
  #task;

  constructor(root, onRun) {
    this.output = new Output(root);
    this.runButton = root.querySelector(".run");
    this.stopButton = root.querySelector(".stop");
    this.runButton.addEventListener("click", onRun);
    this.stopButton.addEventListener("click", () => this.#task?.stop());
  }

  // Gives the result to show, or nothing if a later run has taken this one's place.
  async run(job) {
    this.#task?.stop();
    const { output } = this;
    output.clear();
    output.wait(label("waiting"));
    this.stopButton.disabled = false;
    const onEvent = (event, text) =>
      event === "printed" ? output.print(text) : output.wait(label("running"));
    const task = (this.#task = submit(job, { onEvent }));
    const result = await task.result;
    if (task !== this.#task) return;
    this.#task = null;
    if (document.activeElement === this.stopButton) this.runButton.focus();
    this.stopButton.disabled = true;
    return result;
  }
}
