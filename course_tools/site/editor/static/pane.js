// An editor with its buttons and its output: an answer, or a place to try things.
import { CodeBox } from "./code-box.js";
import { Runner } from "./runner.js";

export class Pane {
  // `job` makes what Python is to run, from the code. `onResult` is told which job that was.
  constructor(root, { name, job, onEdit, onResult = () => {} }) {
    Object.assign(this, { job, onResult, runner: new Runner(root, () => this.run()) });
    this.output = this.runner.output;
    this.box = new CodeBox(root.querySelector(".code-box"), {
      name,
      onRun: () => this.run(),
      onEdit: (text) => {
        this.output.verdict.classList.add("stale");
        onEdit(text);
      },
    });
  }

  async run() {
    const code = this.box.text;
    const job = this.job(code);
    const result = await this.runner.run(job);
    if (!result) return;
    this.output.show(result);
    this.output.verdict.classList.toggle("stale", code !== this.box.text);
    this.onResult(result, job);
    return result;
  }
}
