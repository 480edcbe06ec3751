// From what a reader types to Pagefind's results, best first. In the index, each Chinese
// character is a word of its own.
function searcher(pagefind, names) {
  const CHINESE = /[\u4e00-\u9fff]+/g;
  const tidy = (text) =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[“”]/g, '"')
      .replace(CHINESE, " $& ")
      .replace(/\s+/g, " ")
      .trim();
  const spaced = (text) => text.replace(CHINESE, (run) => [...run].join(" "));

  // The course spells the British way. "Size" and "seize" have too short a stem to be changed.
  const british = (text) => text.replace(/(?<=[a-z]{4})([iy])z(?=e|ing|ation)/g, "$1s");
  const ASKING = /^(what (is|are)( an?| the)? |explain )|^ ?(什么是|什么叫|何为|请问)|(是什么意思|是什么|是啥)? ?\??$/g;
  const subject = (query) => tidy(query.replace(ASKING, "")) || query;

  const undashed = (text) => british(tidy(text.replace(/[-–]/g, " ")));
  const synonyms = new Map(Object.entries(names).map(([name, own]) => [undashed(name), own]));
  // People run short names together, as code does: "batchnorm".
  for (const [name, own] of [...synonyms]) {
    if (/^[a-z]+ [a-z]+$/.test(name)) synonyms.set(name.replace(" ", ""), own);
  }
  const longestFirst = [...synonyms.keys()].sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((name) => name.replace(/[^\p{L}\d ]/gu, "\\$&"));
  const anyName = new RegExp(`(?<![a-z_])(${escaped.join("|")})(?:s\\b)?(?![a-z_])`, "g");
  const inCourseTerms = (query) =>
    tidy(undashed(query).replace(anyName, (all, name) => ` ${synonyms.get(name)} `));

  const wholeRuns = (query) => query.match(CHINESE) ?? [];
  const words = (query) =>
    wholeRuns(query).flatMap((run) =>
      Array.from(new Intl.Segmenter("zh", { granularity: "word" }).segment(run), (s) => s.segment),
    );

  const ask = async (text) => (await pagefind.search(spaced(text))).results;

  // Pagefind shortens a word that it lacks until something matches: "cnn" would find every "c".
  async function isKnown(word) {
    const best = await (await ask(word))[0]?.data();
    return JSON.stringify([best?.content, best?.meta]).toLowerCase().includes(word.slice(0, 3));
  }

  // The words give the ranking. Each quoted phrase and each Chinese term must also stand whole.
  async function matches(query, chineseTerms) {
    const known = await Promise.all((query.match(/[a-z]{3,}/g) ?? []).map(isKnown));
    if (known.includes(false)) return [];
    const quoted = Array.from(query.matchAll(/"([^"]+)"/g), (match) => match[1].trim());
    let found = await ask(query.replaceAll('"', " ").trim());
    for (const phrase of [...chineseTerms(query), ...quoted].filter((text) => text.length > 1)) {
      const whole = new Map((await ask(`"${phrase}"`)).map((result) => [result.id, result]));
      found = found
        .filter(({ id }) => whole.has(id))
        .map(({ id, score }) => ({ ...whole.get(id), score }));
    }
    return found;
  }

  const distinct = (found) =>
    found.filter((result, at) => found.findIndex(({ id }) => id === result.id) === at);

  async function ranked(query, chineseTerms) {
    const wordings = [...new Set([query, inCourseTerms(query)])];
    const searches = await Promise.all(wordings.map((wording) => matches(wording, chineseTerms)));
    return distinct(searches.flat().sort((a, b) => b.score - a.score));
  }

  // A term's entry in the glossary comes first, then the section that defines it, then its chapter.
  async function homeFirst(found, query) {
    const term = synonyms.get(undashed(query.replaceAll('"', "")));
    if (!term) return found;
    const that = async (verb) => (await pagefind.search(null, { filters: { [verb]: term } })).results;
    const chapter = new Set((await that("teaches")).map(({ id }) => id));
    found.sort((a, b) => chapter.has(b.id) - chapter.has(a.id));
    // A result of the words, where there is one, has an excerpt that shows them.
    const homes = [...(await that("defines")), ...(await that("introduces"))];
    return distinct([...homes.map((home) => found.find(({ id }) => id === home.id) ?? home), ...found]);
  }

  return async (typed) => {
    const query = subject(tidy(typed));
    const found = await ranked(query, wholeRuns);
    return homeFirst(found.length > 0 ? found : await ranked(query, words), query);
  };
}
