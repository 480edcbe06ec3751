// One exercise: its stub becomes an editor, which follows the record of the student's work.
import { element, fromTemplate, label, page } from "./page.js";
import { Pane } from "./pane.js";
import * as work from "./work.js";

const NO_VERDICT = ["stopped", "unavailable", "not attempted"];

export class Exercise {
  // `otherCells` gives the rest of the chapter's code, as it stands at the time.
  constructor(root, otherCells) {
    const name = root.dataset.exercise;
    const stub = root.querySelector(".highlight-python");
    Object.assign(this, { root, name, otherCells, stub: stub.textContent.trim() });
    this.hints = JSON.parse(root.querySelector("[data-hints]").dataset.hints);
    this.points = root.querySelector(".points");

    root.replaceChildren(fromTemplate("exercise"));
    this.part(".code-box").append(stub);
    stub.setAttribute("aria-hidden", true);
    this.part(".tools").append(this.points);
    this.answer = new Pane(this.part(".answer"), {
      name: label("answer", { name }),
      job: (source) => this.job(source),
      onEdit: (code) => this.save({ code, state: undefined }),
      onResult: ({ kind }, code) => {
        if (code !== this.code || NO_VERDICT.includes(kind)) return;
        this.save({ state: kind === "passed" ? "passed" : "failing" });
      },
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
    return this.record.state ?? (this.code === this.stub ? "untried" : "unchecked");
  }

  save(changes) {
    work.write(page.name, this.name, changes);
  }

  job(source) {
    const cells = [...this.otherCells(), { name: this.name, source }];
    return { lang: page.lang, exercise: this.name, cells };
  }

  // Whatever the student had written stays one click away.
  replace(code) {
    if (code === this.code) return;
    const earlier = this.code === this.stub ? this.record.earlier : this.code;
    this.save({
      code: code === this.stub ? undefined : code,
      earlier: earlier === code ? undefined : earlier,
      state: undefined,
    });
    this.answer.output.clear();
  }

  #connectButtons() {
    const on = (selector, act) => this.part(selector).addEventListener("click", act);
    on(".reset", () => this.replace(this.stub));
    on(".restore", () => {
      this.replace(this.record.earlier);
      this.answer.box.focus();
    });
    on(".hint", () => this.save({ hints: Math.min((this.record.hints ?? 0) + 1, this.hints.length) }));
    on(".try", () => {
      const isOpening = this.part(".scratch").hidden;
      this.part(".scratch").hidden = !isOpening;
      this.part(".try").setAttribute("aria-expanded", isOpening);
      if (isOpening) this.scratch.box.focus();
    });
    this.part(".hint").hidden = this.hints.length === 0;
  }

  #show() {
    const { scratch = "", earlier, hints = 0 } = this.record;
    if (this.answer.box.text !== this.code) this.answer.output.verdict.classList.add("stale");
    this.answer.box.text = this.code;
    this.scratch.box.text = scratch;
    this.root.dataset.state = this.state;
    this.part(".restore").hidden = earlier === undefined;
    this.part(".unsaved").hidden = !work.isUnsaved(page.name, this.name);
    this.part(".hint").setAttribute("aria-disabled", hints >= this.hints.length);
    const list = this.part(".hints");
    for (const text of this.hints.slice(list.children.length, hints)) {
      const title = label("hint_of", { number: list.children.length + 1, count: this.hints.length });
      const pieces = text.split("`").map((piece, i) => (i % 2 ? element("code", "", piece) : piece));
      list.append(element("p", "", element("b", "", title), " ", ...pieces));
    }
  }
}
