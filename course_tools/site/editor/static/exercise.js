// One exercise: its stub becomes an editor, which follows the record of the student's work.
import { Help } from "./help.js";
import { listed, withVersion } from "./history.js";
import { fromTemplate, label, page } from "./page.js";
import { Pane } from "./pane.js";
import * as work from "./work.js";

const NO_VERDICT = ["stopped", "unavailable", "not attempted", "by_hand"];
const UNCHECKED = { state: undefined, basis: undefined };

export class Exercise {
  #listed;

  // `otherCells` gives the rest of the chapter's code, as it stands at the time.
  // `above` gives all that a notebook would have run by now, for an instructor's own test.
  constructor(root, otherCells, above) {
    const name = root.dataset.exercise;
    const stub = root.querySelector(".highlight-python");
    Object.assign(this, { root, name, otherCells, above, stub: stub.textContent.trim() });
    this.ownTests = root.dataset.tests && JSON.parse(root.dataset.tests);
    this.isWritten = "written" in root.dataset;
    this.isChecked = this.ownTests?.length !== 0;
    this.help = new Help(root);
    this.points = root.querySelector(".points");

    root.replaceChildren(fromTemplate("exercise"));
    this.part(".code-box").append(stub);
    stub.setAttribute("aria-hidden", true);
    this.part(".tools").append(this.points);
    this.part(".answer").after(this.help.list, this.help.last);
    this.answer = new Pane(this.part(".answer"), {
      name: label("answer", { name }),
      job: (source) => this.job(source),
      onEdit: (code) => this.save({ code, ...UNCHECKED }),
      onResult: (result, job) => this.#keep(result, job),
    });
    this.scratch = new Pane(this.part(".scratch"), {
      name: label("scratch"),
      job: (source) => {
        const { lang, cells } = this.job(this.code);
        return { lang, cells: [...cells, { name: "scratch", source }] };
      },
      onEdit: (scratch) => this.save({ scratch }),
    });
    this.#connectButtons();
    if (!this.isChecked) this.part(".answer .run").textContent = this.part(".scratch .run").textContent;
    if (this.isWritten) {
      Object.assign(this.part("textarea"), { placeholder: label("write_here"), spellcheck: true });
      this.answer.run = () => {};
    }
    work.watch(() => this.#show());
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  get record() {
    return work.read(page.name, this.name);
  }

  get code() {
    return this.record.code ?? this.stub;
  }

  get state() {
    const begun = this.isChecked ? "unchecked" : "written";
    return work.verdictOf(page.name, this.record) ?? (this.code === this.stub ? "untried" : begun);
  }

  save(changes) {
    work.write(page.name, this.name, changes);
  }

  job(source) {
    const cells = [...this.otherCells(), { name: this.name, source }];
    const names = page.exercises[page.name].split(" ");
    const answers = names.map((name) => [name, work.read(page.name, name).code ?? null]);
    const own = this.ownTests && { kind: "own", tests: this.ownTests, above: this.above() };
    return { lang: page.lang, exercise: this.name, cells, answers, ...own };
  }

  // Whatever the student had written goes into the history.
  replace(code) {
    if (code === this.code) return;
    let { history } = this.record;
    if (this.code !== this.stub) history = withVersion(history, { code: this.code, wasReplaced: true });
    this.save({ code: code === this.stub ? undefined : code, history, ...UNCHECKED });
    this.answer.output.clear();
  }

  // Format 2 did not note what a verdict rested on, so it may be any earlier answer.
  settleOldTick(earlier) {
    if (this.record.state !== "passed" || this.record.basis) return;
    this.save({ basis: Object.fromEntries(earlier.map(({ name, record }) => [name, record.code ?? null])) });
  }

  #keep({ kind, uses = [] }, { cells, answers }) {
    if (NO_VERDICT.includes(kind)) return;
    const [code, state] = [cells.at(-1).source, kind === "passed" ? "passed" : "failing"];
    const basis = Object.fromEntries(answers.filter(([name]) => uses.includes(name)));
    const history = withVersion(this.record.history, { code, state });
    this.save(code === this.code ? { history, state, basis } : { history });
  }

  #connectButtons() {
    const on = (selector, act) => this.part(selector).addEventListener("click", act);
    const toggle = (button, part) => {
      const isOpening = this.part(part).hidden;
      this.part(part).hidden = !isOpening;
      this.part(button).setAttribute("aria-expanded", isOpening);
      return isOpening;
    };
    on(".reset", () => this.replace(this.stub));
    on(".browse", () => toggle(".browse", ".history") && this.part(".history").scrollIntoView({ block: "nearest" }));
    on(".try", () => toggle(".try", ".scratch") && this.scratch.box.focus());
    on(".hint", () => {
      this.save({ hints: Math.min((this.record.hints ?? 0) + 1, this.help.hints.length) });
      this.help.scrollToLatest();
    });
    this.part(".hint").hidden = this.help.hints.length === 0;
  }

  #show() {
    const { scratch = "", history = [], hints = 0 } = this.record;
    const { box, output } = this.answer;
    if (box.text !== this.code) output.verdict.classList.add("stale");
    box.text = this.code;
    this.scratch.box.text = scratch;
    this.root.dataset.state = this.state;
    const isOutdated = work.isOutdated(page.name, this.record);
    if (this.state !== "passed" && output.verdict.dataset.kind === "passed") output.clear();
    this.part(".outdated").hidden = !isOutdated;
    this.part(".unsaved").hidden = !work.isUnsaved(page.name, this.name);
    this.part(".hint").setAttribute("aria-disabled", hints >= this.help.hints.length);
    this.help.show(hints, this.state === "passed");
    this.#showHistory(history);
  }

  #showHistory(versions) {
    this.part(".browse").hidden = versions.length === 0;
    const text = JSON.stringify(versions);
    if (text === this.#listed) return;
    this.#listed = text;
    const bringBack = (code) => {
      this.replace(code);
      this.answer.box.focus();
    };
    this.part(".history").replaceChildren(...listed(versions, bringBack));
  }
}
