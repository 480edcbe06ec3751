// Typeset and fit every slide while all are on the page, and then hand them to reveal.js.
const pictures = JSON.parse(document.getElementById("pictures").textContent);

window.MathJax = {
  // Without `noundefined`, a mistyped command shows as an error.
  tex: { packages: { "[-]": ["noundefined"] } },
  svg: { mtextInheritFont: true },
  options: { enableMenu: false },
  startup: {
    elements: [".math"],
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      // The speaker's window lacks the style that hides these from the eye.
      document.querySelectorAll(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
      document.querySelectorAll("figure").forEach(showFigure);
      document.querySelectorAll(".slide").forEach(fit);
      document.getElementById("deck").classList.add("reveal");
      await Reveal.initialize({
        width: 1280, height: 720, margin: 0, maxScale: 4, center: false, hash: true,
        controls: false, transition: "none", slideNumber: "c/t", defaultTiming: 60,
        scrollActivationWidth: null, plugins: [RevealNotes],
      });
    },
  },
};

function showFigure(figure) {
  const frames = figure.dataset.frames.split(" ").map((name) => pictures[name]);
  const sliders = [...figure.querySelectorAll("input")];
  function draw() {
    const frame = sliders.reduce((n, slider) => n * (+slider.max + 1) + +slider.value, 0);
    figure.querySelector("img").src = frames[frame];
    for (const slider of sliders) slider.nextElementSibling.value = JSON.parse(slider.dataset.values)[slider.value];
  }
  figure.addEventListener("input", draw);
  // Otherwise the clicker's next press would move the slider.
  figure.addEventListener("pointerup", () => setTimeout(() => document.activeElement.blur()));
  draw();
}

// Text is as large as fits. So an instructor's long slide, or a wide font, loses none.
function fit(slide) {
  const boxes = [slide, ...slide.querySelectorAll(".body, .text, .steps, .math.block, pre")];
  const overflows = (box) => box.scrollWidth > box.clientWidth + 2 || (box.matches(".slide, .body") && box.scrollHeight > box.clientHeight + 2);
  const usual = 30;
  for (let size = slide.querySelector("figure") ? usual : 36; size >= 8; size--) {
    slide.querySelector(".body").style.fontSize = `${size}px`;
    if (size < usual) slide.dataset.shrunk = size;
    if (!boxes.some(overflows)) break;
  }
}
