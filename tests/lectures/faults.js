// Each slide that is clipped, shrunk or mistyped, or whose figure is too small.
(least) => [...document.querySelectorAll(".slide")].flatMap((slide, i) => {
  Reveal.slide(i, 0, 99);
  const found = [], frame = slide.getBoundingClientRect(), zoom = frame.width / 1280;
  if (slide.dataset.shrunk) found.push(`overflows, and fits only at ${slide.dataset.shrunk} px`);
  for (const part of slide.querySelectorAll(".text *:not(mjx-container *), h1, h2, .sliders")) {
    const box = part.getBoundingClientRect();
    const past = Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
    if (box.width && past > 0) found.push("is clipped");
  }
  for (const figure of slide.querySelectorAll("figure[data-width]")) {
    const image = figure.querySelector("img"), box = image.getBoundingClientRect();
    const shown = Math.min(box.width, box.height * image.naturalWidth / image.naturalHeight) / zoom;
    const scale = shown / figure.dataset.width;
    if (!(scale >= least)) found.push(`shows its figure at only ${scale.toFixed(2)} times its size`);
  }
  const withNotes = slide.parentElement.cloneNode(true);
  for (const error of withNotes.querySelectorAll("[data-mjx-error]")) found.push(error.dataset.mjxError);
  withNotes.querySelectorAll("script, code, pre, mjx-container").forEach((each) => each.remove());
  if (/[$\\]|\*\*|<</.test(withNotes.textContent)) found.push("has raw TeX or Markdown");
  return [...new Set(found)].map((fault) => `${i + 1} (${slide.querySelector("h1, h2")?.textContent}) ${fault}`);
})
