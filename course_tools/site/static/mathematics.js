// MathJax's configuration.
window.MathJax = {
  // No menu: it is a third of MathJax's size, and fetches speech rules from another host.
  loader: { load: ["input/tex", "output/chtml", "a11y/assistive-mml"] },
  tex: {
    // Without `noundefined`, a mistyped command is an error that the site's test can see.
    packages: { "[-]": ["noundefined"] },
    // A student's formula is typeset too, and must not become a link or a style.
    autoload: { html: [] },
    require: { allow: { html: false } },
  },
  chtml: { matchFontHeight: false, scale: 1.04 },
  startup: {
    elements: [".math"],
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      // An inline formula cannot wrap, so one that is wider than its line must scroll.
      const isWide = (formula) => {
        const line = formula.closest("p, h1, h2, h3, h4, article");
        return formula.querySelector("mjx-math")?.offsetWidth > line.clientWidth;
      };
      const markWide = () => {
        const formulas = [...document.querySelectorAll("article span.math")];
        const wide = formulas.map(isWide);
        formulas.forEach((formula, i) => formula.classList.toggle("wide", wide[i]));
      };
      markWide();
      addEventListener("resize", markWide);
      addEventListener("toggle", markWide, true);
    },
  },
};
