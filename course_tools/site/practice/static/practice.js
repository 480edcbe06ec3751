// One practice question at a time. The chapter's file of variants calls this.
function practise(questions) {
  const box = document.querySelector(".practice");
  const part = (selector) => box.querySelector(selector);
  const words = JSON.parse(part("script").textContent);
  const turns = questions.map(({ variants }) => Math.floor(Math.random() * variants.length));
  const form = part("form");
  let current = 0;

  const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const variant = () => questions[current].variants[turns[current]];
  const numbers = questions.map((_, index) =>
    made("button", {
      textContent: index + 1,
      ariaLabel: words.question.replace("%d", index + 1),
      onclick: () => show(index),
    }),
  );

  function show(index) {
    current = index;
    const { kind, variants } = questions[index];
    const { text, steps, options } = variant();
    window.MathJax?.typesetClear?.([box]);
    box.dataset.kind = kind;
    numbers.forEach((button, each) => (button.ariaCurrent = String(each === index)));
    part(".asked").innerHTML = text;
    part(".choices").replaceChildren(...(kind === "choose" ? options.map(choice) : []));
    part(".steps").innerHTML = options.length ? steps[0] : `<ol><li>${steps.join("<li>")}</ol>`;
    part("details").open = false;
    part(".again").disabled = variants.length < 2;
    form.reset();
    say("", "");
    window.MathJax?.startup?.promise?.then(() => MathJax.typesetPromise([box]));
  }

  function choice(option, value) {
    const label = made("label");
    label.append(
      made("input", { type: "radio", name: "choice", value }),
      made("span", { innerHTML: `<b>${"ABCD"[value]}.</b> ${option.value}` }),
    );
    return label;
  }

  function say(state, text) {
    part(".said").dataset.state = state;
    part(".said").textContent = text;
  }

  function numberIn(typed) {
    const text = typed.normalize("NFKC").replace(/[−–—]/g, "-").replace("。", ".").trim();
    if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) return NaN; // 1.250, or 1250?
    const [, top, bottom = 1] = /^([-+]?\d*[.,]?\d+)(?: *\/ *([1-9]\d*))?$/.exec(text) ?? [];
    return Number(top?.replace(",", ".")) / bottom;
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const { options } = variant();
    const isChosen = questions[current].kind === "choose";
    const given = isChosen ? parseInt(form.choice.value) : numberIn(form.answer.value);
    if (Number.isNaN(given)) return say("unread", isChosen ? words.noChoice : words.noNumber);
    const found = options.find(({ value }, index) =>
      isChosen ? index === given : Math.abs(value - given) < 0.00005,
    );
    if (!found || found.mistake) {
      return say("wrong", `${words.wrong} ${found?.mistake ?? words.unnamed}`);
    }
    say("right", words.right);
    numbers[current].classList.add("done");
    part("details").open = true;
  };

  const turn = () => (turns[current] = (turns[current] + 1) % questions[current].variants.length);
  part(".again").onclick = () => (turn(), show(current));
  part(".next").onclick = () => (turn(), show((current + 1) % questions.length));
  part(".numbers").append(...numbers);
  box.hidden = false;
  show(0);
}

// That file is fetched once the reader has come near.
new IntersectionObserver(
  (entries, observer) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    const src = document.querySelector(".practice").dataset.file;
    document.head.append(Object.assign(document.createElement("script"), { src }));
  },
  { rootMargin: "100%" },
).observe(document.querySelector(".practice").parentElement);
