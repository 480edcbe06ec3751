// Python, off the page's thread. The page ends this worker to stop a run.
const tell = (event, value) => postMessage({ event, value });
const ROOMY = 2 ** 30; // bytes; WebAssembly never gives memory back, so past this we start afresh
let python, session;

// The files' contents. The page hears how much of them has arrived.
function download(what, files) {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  const counter = () =>
    new TransformStream({
      transform(chunk, next) {
        tell("loading", { what, done: (done += chunk.length), total });
        next.enqueue(chunk);
      },
    });
  tell("loading", { what, done, total });
  return Promise.all(
    files.map(async ({ url }) => {
      const isPacked = url.endsWith(".bin"); // and named after its version
      const reply = await fetch(url, { cache: isPacked ? "force-cache" : "no-cache" });
      if (!reply.ok) throw new Error(`${url}: ${reply.status}`);
      const body = reply.body.pipeThrough(counter());
      const unpacked = isPacked ? body.pipeThrough(new DecompressionStream("gzip")) : body;
      return new Response(unpacked).arrayBuffer();
    }),
  );
}

async function start({ runtime, files, data }) {
  const parts = ["engine", "stdlib", "numpy", "library", "session"].map((name) => files[name]);
  const [{ load }, [engine, stdlib, ...packages]] = await Promise.all([
    import(`${runtime}pyodide.js`),
    download("Python", parts),
  ]);
  // Pyodide would wait for ever on an engine that this browser cannot compile.
  if (!WebAssembly.validate(engine)) throw new Error("This browser's WebAssembly is too old.");
  // Pyodide has no option for files that are already here.
  const here = { "pyodide.asm.wasm": engine, "python_stdlib.zip": stdlib };
  const realFetch = fetch;
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(here[String(url).split("/").at(-1)], { headers });
  python = await load({ indexURL: runtime });
  self.fetch = realFetch;
  for (const archive of packages) {
    python.unpackArchive(archive, "zip", { extractDir: python.FS.cwd() });
  }
  for (const { name, url } of data) {
    const reply = await fetch(url, { cache: "no-cache" });
    if (!reply.ok) throw new Error(`${url}: ${reply.status}`);
    const path = `${python.FS.cwd()}/${name}`;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, new Uint8Array(await reply.arrayBuffer()));
  }
  session = python.pyimport("course_tools.site.editor.jobs");
}

async function addSympy({ files }) {
  const [archive] = await download("SymPy", [files.sympy]);
  python.FS.writeFile("/sympy.zip", new Uint8Array(archive));
  python.runPython("import sys; sys.path.append('/sympy.zip'); import sympy");
  python.runPython("sympy.lambdify([], 0, 'numpy')"); // its imports, while the student is typing
}

async function addLanguage({ files }) {
  const [archive] = await download("language_data", [files.language]);
  python.unpackArchive(archive, "zip", { extractDir: python.FS.cwd() });
}

// Large downloads, each fetched when a job first needs it.
const notYetHere = new Map([["sympy", addSympy], ["language", addLanguage]]);

async function addExtras(run, places) {
  const names = run.extras();
  for (const name of names) {
    await notYetHere.get(name)?.(places);
    notYetHere.delete(name);
  }
  names.destroy();
}

onmessage = async ({ data: { job, places, onlyLoad } }) => {
  let run;
  try {
    if (!session) await start(places);
    run = session.prepared(JSON.stringify(job));
    await addExtras(run, places);
  } catch (error) {
    return tell("result", { kind: "unavailable", traceback: String(error), isSpent: true });
  }
  if (onlyLoad) return tell("result", {});
  try {
    tell("running");
    const result = JSON.parse(session.result(run, tell));
    run.destroy();
    tell("result", { ...result, isSpent: python._module.HEAPU8.length > ROOMY });
  } catch {
    tell("result", { kind: "memory", isSpent: true });
  }
};
