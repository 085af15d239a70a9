"use strict";
// Wording, as in `support/text.rs`.

/**
 * @param {string} text
 * @param {number} max
 */
function clip(text, max) {
  if (text.length <= max) return text;
  const characters = Array.from(text.slice(0, 2 * max + 1));
  return characters.length > max ? `${characters.slice(0, max).join("").trimEnd()}…` : text;
}

/**
 * @param {string} text
 * @param {number} max
 */
function oneLine(text, max) {
  return clip(text.trim().split(/\s+/, max).join(" "), max);
}

/** @param {Json} value */
function show(value) {
  return typeof value === "string" ? value : JSON.stringify(value ?? null, null, 2);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} ms */
function duration(ms) {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (seconds === 0) return `${ms} ms`;
  if (minutes === 0) return `${(ms / 1000).toFixed(1)} s`;
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`.replace(" 0 s", "");
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`.replace(" 0 min", "");
}

/**
 * @param {Json} value
 * @returns {boolean}
 */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * @param {string} text
 * @returns {Json} `undefined` if it is not JSON.
 */
function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
// Which inputs make up the example, the only task that a simulator script can play.
// See `scaffold/input.rs`.

/**
 * Whether other text in this input makes it another task. A number or a switch never does.
 * @param {Json} meta
 * @param {string} name
 */
function definesTask(meta, name) {
  if (meta?.example === undefined) return true;
  // For a scaffold that works on files, any text may name other files.
  const needsFiles = meta.needs?.some((/** @type {string} */ grant) => grant !== "web");
  return Boolean(needsFiles) || meta.example?.[name] !== undefined;
}
// What every page of the book shares: the reader's runs, progress and name.

const STORAGE_PREFIX = "lab-page:";

/**
 * Makes the changes, and gives all that is stored. `null` removes a key.
 * @param {Record<string, string | null>} changes
 * @returns {Record<string, string> | null} `null` if the browser denies storage, or it is full.
 */
function useStorage(changes) {
  try {
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) localStorage.removeItem(STORAGE_PREFIX + key);
      else localStorage.setItem(STORAGE_PREFIX + key, value);
    }
    const ours = Object.entries(localStorage).filter(([key]) => key.startsWith(STORAGE_PREFIX));
    return Object.fromEntries(
      ours.map(([key, value]) => [key.slice(STORAGE_PREFIX.length), value]),
    );
  } catch {
    return null;
  }
}
// The editor, the runner and their data load when they are first used.

const PLAYGROUND = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
const MAX_TYPED_CHARS = 200_000;

/** @type {Map<string, Promise<unknown>>} */
const loadedScripts = new Map();

/**
 * A classic script is the only thing that a page on disk may load.
 * @param {string[]} files
 */
function loadScripts(...files) {
  const load = (/** @type {string} */ file) =>
    new Promise((onload, reject) => {
      const onerror = () => {
        loadedScripts.delete(file);
        reject(new Error(`playground/${file} did not load. Check the connection, and try again.`));
      };
      document.head.append(make("script", { src: PLAYGROUND + file, onload, onerror }));
    });
  for (const file of files) loadedScripts.set(file, loadedScripts.get(file) ?? load(file));
  return Promise.all(files.map((file) => loadedScripts.get(file)));
}

/**
 * @param {string} name
 * @param {string} text
 */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * `maxLength` would cut pasted text short, and say nothing.
 * @param {InputEvent} event
 */
function refuseLongText(event) {
  const [field] = event.composedPath();
  if (!event.data || !(field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement))
    return;
  const replaced = (field.selectionEnd ?? 0) - (field.selectionStart ?? 0);
  if (field.value.length - replaced + event.data.length <= MAX_TYPED_CHARS) return;
  event.preventDefault();
  alert(t("That text was not added: a field holds up to 200,000 characters."));
}

/**
 * Builds each of the page's panels of one kind, from what the book put in its `data-offer`.
 * @param {string} kind
 * @param {(host: HTMLElement, offer: Json) => unknown} build
 */
function addPanels(kind, build) {
  for (const found of document.querySelectorAll(`.playground[data-kind="${kind}"]`)) {
    const host = /** @type {HTMLElement} */ (found);
    host.addEventListener("beforeinput", refuseLongText);
    build(host, JSON.parse(host.dataset.offer ?? "null"));
  }
}

/** @param {number} digits */
function randomHex(digits) {
  const bytes = crypto.getRandomValues(new Uint8Array(digits));
  return Array.from(bytes, (byte) => (byte % 16).toString(16)).join("");
}
// The reader's runs and progress, kept in the browser.

const RUNS_PER_SCAFFOLD = 3;
/** A browser stores about five million, and the reader's edits need room too. */
const MAX_RUN_CHARS = 2_000_000;

/** @type {Promise<Window | null> | undefined} */
let storageFrame;

/**
 * Firefox gives each file on disk a storage of its own, so pages on disk all use one file's.
 * @param {Record<string, string | null>} changes
 * @returns {Promise<Record<string, string> | null>}
 */
async function store(changes = {}) {
  if (location.protocol !== "file:") return useStorage(changes);
  storageFrame ??= new Promise((resolve) => {
    const frame = make("iframe", { src: `${PLAYGROUND}storage.html`, hidden: true });
    frame.addEventListener("load", () => resolve(frame.contentWindow));
    document.body.append(frame);
  });
  const { port1, port2 } = new MessageChannel();
  (await storageFrame)?.postMessage(changes, "*", [port2]);
  port1.start();
  return new Promise((resolve) => port1.addEventListener("message", ({ data }) => resolve(data)));
}

/**
 * The stored values whose keys are `KIND:NAME`, in order of name.
 * @param {string} kind
 * @returns {Promise<[name: string, value: Json][]>}
 */
async function stored(kind) {
  const all = Object.entries((await store()) ?? {}).filter(([key]) => key.startsWith(`${kind}:`));
  /** @type {[string, Json][]} */
  const values = all.map(([key, text]) => [key.slice(kind.length + 1), parseJson(text)]);
  return values.filter(([, value]) => value !== undefined).toSorted(([a], [b]) => (a < b ? -1 : 1));
}

/**
 * Older runs make room for it.
 * @param {Entry[]} entries
 * @returns {Promise<boolean>} Whether it was kept.
 */
async function keepRun(entries) {
  const text = JSON.stringify(entries);
  if (text.length > MAX_RUN_CHARS) return false;
  const scaffoldOf = (/** @type {Entry[]} */ [header]) => header.script.name;
  /** @type {Record<string, string | null>} */
  const changes = {};
  let [room, alike] = [MAX_RUN_CHARS - text.length, 1];
  for (const [id, earlier] of (await stored("run")).toSorted(([, a], [, b]) => b[0].t - a[0].t)) {
    const size = JSON.stringify(earlier).length;
    const isSurplus = scaffoldOf(earlier) === scaffoldOf(entries) && ++alike > RUNS_PER_SCAFFOLD;
    if (isSurplus || size > room) changes[`run:${id}`] = null;
    else room -= size;
  }
  return (await store({ ...changes, [`run:${entries[0].run}`]: text })) !== null;
}
// The simulator's dials, the seed and the pace, under a chapter's form.

/** @type {[keyof Dials, string][]} */
const DIAL_MEANINGS = [
  ["error", t("that a call makes a mistake")],
  ["judge_error", t("that a judge misjudges")],
  ["correlation", t("that all calls share one throw")],
  ["failure", t("that a call fails outright")],
];

/** @param {Dials} usual */
function dialControls(usual) {
  const sliders = DIAL_MEANINGS.map(([name, meaning]) => {
    const slider = make("input", { type: "range", name, min: 0, max: 1, step: 0.05 });
    const shown = make("b", {});
    const describe = () => (shown.textContent = `${Math.round(slider.valueAsNumber * 100)}%`);
    slider.valueAsNumber = usual[name];
    slider.addEventListener("input", describe);
    describe();
    const caption = make("span", {}, make("code", {}, name), " ", shown, ` ${meaning}`);
    return { name, slider, row: make("label", {}, caption, slider) };
  });
  const seed = make("input", {
    type: "number",
    min: 0,
    max: 1e15,
    step: 1,
    placeholder: t("random"),
  });
  const isSlow = make("input", { type: "checkbox" });
  const rows = make(
    "div",
    {},
    ...sliders.map(({ row }) => row),
    make("label", {}, make("span", {}, make("code", {}, "seed"), ` ${t("fixes the dice")}`), seed),
    make("label", { className: "switch" }, isSlow, t("Take as long as a model would")),
  );
  const element = make(
    "details",
    { className: "dials" },
    make("summary", {}, t("The simulator’s dials")),
    rows,
  );
  seed.addEventListener("invalid", () => (element.open = true));

  const read = () => ({
    dials: Object.fromEntries(sliders.map(({ name, slider }) => [name, slider.valueAsNumber])),
    seed: seed.value === "" ? Math.floor(Math.random() * 1e6) : seed.valueAsNumber,
    /** @type {Pace} */
    pace: isSlow.checked ? "real" : "quick",
  });
  return { element, read };
}
// A chapter's form, its editor and its latest run.

/**
 * A scaffold's inputs as the fields of a form. See `ui/serve/form.rs`.
 * @param {Json} meta
 * @param {Json} usual The book's `meta`, which the reader may have edited into `meta`.
 * @returns {RunField[]}
 */
function fieldsOf(meta, usual) {
  return Object.entries(meta?.input?.properties ?? {}).map(([name, schema]) => {
    const value = meta.example?.[name] ?? schema.default ?? "";
    return {
      name,
      schema,
      keepsExample: !definesTask(usual, name),
      description: schema.description ?? "",
      required: Boolean(meta.input.required?.includes(name)) && schema.default === undefined,
      value: typeof value === "string" ? value : JSON.stringify(value),
    };
  });
}

/**
 * @param {ChapterOffer} offer
 * @returns {RunAgent[]}
 */
function modelsOf({ obstacle, recordedModel }) {
  const sim = { name: "sim", label: t("the simulator"), simulated: true };
  const reader = {
    name: "reader",
    label: t("you: be the model"),
    simulated: true,
    note: t("You read each prompt, and type the reply."),
  };
  const recorded = {
    name: "recorded",
    label: `${recordedModel}, ${t("recorded")}`,
    simulated: false,
    ignoresFields: true,
    note: t("A real model’s replies, played back to the scaffold with the input that it had then."),
  };
  const models = [...(obstacle ? [] : [sim, reader]), ...(recordedModel ? [recorded] : [])];
  return models.map((model) => ({ ...model, isInPage: true }));
}

/** An id like those of `lab`, which sort by time, and the folders that a run would have. */
function newPlace() {
  const [day, time] = new Date().toISOString().replace(/[-:]/g, "").split(/[T.]/);
  const run = `${day}-${time}-${randomHex(6)}`;
  return { run, cwd: "/workspace", run_dir: `/workspace/.lab/runs/${run}` };
}

class ChapterPanel {
  problem = make("p", { className: "problem", role: "alert" });
  /** @type {HTMLFormElement | undefined} */
  form;
  /** @type {Editor | undefined} */
  editor;
  /** @type {RunSession | undefined} */
  session;
  /** @type {RunField[]} */
  fields = [];

  /** @param {ChapterOffer} offer */
  constructor(offer) {
    this.offer = offer;
    this.kept = savedValues(`page:${offer.scaffold}`);
    this.dials = dialControls(offer.dials);
    this.editorHeading = make("summary", {});
    this.editing = make("details", { className: "editing" }, this.editorHeading);
    this.editing.addEventListener("toggle", () => this.#report(this.#openEditor()));
    this.element = make(
      "section",
      { className: "run-panel", ariaLabel: t("Run it in this page") },
      this.editing,
      this.problem,
    );
    this.#showForm(parseJson(this.kept.read().meta) ?? offer.meta);
    this.#describeEdits();
  }

  /** @returns {string | undefined} The reader's version, if they have one. */
  get source() {
    return this.editor ? this.editor.edited : this.kept.read().source;
  }

  /** @param {Json} meta */
  #showForm(meta) {
    const fields = fieldsOf(meta, this.offer.meta);
    if (this.form && JSON.stringify(fields) === JSON.stringify(this.fields)) return;
    const offer = { fields, agents: modelsOf(this.offer), unfinished: null };
    const form = runForm(offer, this.kept, (choice) => this.#report(this.#start(choice)));
    if (!this.offer.obstacle) form.querySelector(".actions")?.before(this.dials.element);
    const hadFocus = this.form?.contains(document.activeElement);
    this.form?.remove();
    this.element.prepend(form);
    if (hadFocus) form.querySelector("button")?.focus();
    [this.form, this.fields] = [form, fields];
  }

  #describeEdits() {
    this.editorHeading.textContent =
      this.source === undefined
        ? t("Edit the scaffold")
        : t("Edit the scaffold (your version runs)");
  }

  /** @param {Promise<unknown>} work */
  async #report(work) {
    await work.catch((error) => (this.problem.textContent = error.message));
  }

  async #openEditor() {
    await loadScripts("library.js", "editor.js");
    if (this.editor) return;
    const { file, source } = LIBRARY.scaffolds[this.offer.scaffold];
    this.editor = new Editor(file, source, this.source, {
      run: () => this.form?.requestSubmit(),
      save: (edited) => {
        const isReset = edited === undefined;
        if (isReset) this.#showForm(this.offer.meta);
        this.#describeEdits();
        return this.kept.write({ source: edited, ...(isReset && { meta: undefined }) });
      },
    });
    this.editing.append(this.editor.element);
  }

  /** @param {{agent: string, fields: Record<string, string>}} choice */
  async #start({ agent, fields }) {
    const { scaffold } = this.offer;
    const recording = agent === "recorded" ? [`recordings/${encodeURIComponent(scaffold)}.js`] : [];
    await loadScripts("library.js", "runner.js", ...recording);
    const changed = this.fields.filter(({ name, value }) => fields[name] !== value);
    /** @type {RunJob} */
    const job = {
      scaffold,
      source: this.source,
      typed: Object.fromEntries(changed.map(({ name }) => [name, fields[name]])),
      ...this.dials.read(),
      isModelTyped: agent === "reader",
      recording: agent === "recorded" ? RECORDINGS[scaffold] : undefined,
      place: newPlace(),
      startedAt: Date.now(),
    };
    this.problem.replaceChildren();
    this.editor?.markLine(0);
    this.session?.discard();
    const session = (this.session = new RunSession(job, (meta) => this.#followMeta(meta)));
    this.element.append(session.element);
    session.ended.then((message) => {
      if (session !== this.session) return;
      if (message) this.#pointAt(message);
      // Under an open editor, the outcome may be out of sight.
      const outcome = message ? this.problem : session.view.shadow.querySelector(".verdict");
      if (this.editing.open) outcome?.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {Json} meta An edit may have changed the inputs. */
  #followMeta(meta) {
    if (this.source === undefined) return;
    this.kept.write({ meta: JSON.stringify(meta) });
    this.#showForm(meta);
  }

  /** @param {string} message An error, which may name a line of the scaffold. */
  #pointAt(message) {
    this.problem.textContent = message;
    const line = lineNamedIn(message, LIBRARY.scaffolds[this.offer.scaffold].file);
    if (!line) return;
    this.editor?.markLine(line);
    const goThere = async () => {
      this.editing.open = true;
      await this.#openEditor();
      this.editor?.goToLine(line);
    };
    this.problem.append(
      " ",
      button(t("Go to line {line}", { line }), () => this.#report(goThere()), "quiet"),
    );
  }
}

/**
 * @param {string} message
 * @param {string} file
 * @returns {number} 0 if it names none.
 */
function lineNamedIn(message, file) {
  const after = ` ${message}`.split(new RegExp(`\\s${file.replace(/\W/g, "\\$&")}:`))[1];
  return parseInt(after) || 0;
}

addPanels("chapter", (host, /** @type {ChapterOffer} */ offer) => {
  if (modelsOf(offer).length === 0) return;
  const build = () => new ChapterPanel(offer).element;
  const isServed = document.querySelector('script[src$="/run-panel.js"]') !== null;
  if (!isServed || !document.querySelector(".run-commands")) return host.append(build());
  // `lab serve` has a form of its own, with real agents.
  const folded = make(
    "details",
    {},
    make("summary", {}, t("Edit it, or be the model, in this page")),
  );
  folded.addEventListener("toggle", () => folded.append(build()), { once: true });
  host.append(folded);
});
// The exercises, done and marked in the page. A link such as `#close-the-loop` opens one.

const MAX_TRANSCRIPT_LINES = 12;

class ExercisePanel {
  /** @type {Record<string, ExerciseProgress>} */
  progress = {};
  /** @type {Record<string, ReturnType<typeof savedValues>>} */
  drafts = {};
  sheet = make("section", {
    className: "run-panel",
    ariaLabel: t("The exercise"),
    tabIndex: -1,
    hidden: true,
  });
  verdict = make("div", { className: "marks", role: "status" });
  help = make("div", { className: "help", ariaLive: "polite" });
  /** @type {ReturnType<typeof startJob> | undefined} */
  job;

  /** @param {HTMLElement} host It holds a link to each exercise. */
  constructor(host) {
    this.links = [...host.querySelectorAll("a")];
    host.append(this.sheet);
    const follow = async () => {
      const name = decodeURIComponent(location.hash.slice(1));
      await this.#readProgress();
      if (this.links.some(({ id }) => id === name)) await this.#open(name);
    };
    const report = (/** @type {Error} */ error) =>
      Object.assign(this.sheet, { hidden: false, textContent: error.message });
    addEventListener("hashchange", () => follow().catch(report));
    follow().catch(report);
  }

  async #readProgress() {
    Object.assign(this.progress, Object.fromEntries(await stored("exercise")));
    for (const link of this.links) {
      link.classList.toggle("passed", Boolean(this.progress[link.id]?.passed));
      link.ariaLabel =
        link.textContent + (this.progress[link.id]?.passed ? `, ${t("passed")}` : "");
    }
  }

  /**
   * @param {string} name
   * @param {(before: ExerciseProgress) => Partial<ExerciseProgress>} change
   */
  async #update(name, change) {
    const before = this.progress[name] ?? {
      passed: false,
      checks: 0,
      hints: 0,
      saw_solution: false,
    };
    this.progress[name] = { ...before, ...change(before), updated: Date.now() };
    await store({ [`exercise:${name}`]: JSON.stringify(this.progress[name]) });
    await this.#readProgress();
  }

  /** @param {string} name */
  async #open(name) {
    await loadScripts("exercises.js", "editor.js");
    const exercise = /** @type {Exercise} */ (EXERCISES.find((one) => one.name === name));
    const kept = (this.drafts[name] ??= savedValues(`exercise:${name}`));
    const editor = new Editor(`${name}.js`, exercise.starter, kept.read().source, {
      verb: t("Check"),
      run: () =>
        this.#check(exercise, editor).catch((error) => (this.verdict.textContent = error.message)),
      save: (source) => kept.write({ source }),
    });
    const hint = () =>
      this.#showHelp(exercise, ({ hints }) => ({
        hints: Math.min(hints + 1, exercise.hints.length),
      }));
    const solve = () => this.#showHelp(exercise, () => ({ saw_solution: true }));
    const chapter =
      exercise.chapter &&
      make("a", { href: `${PLAYGROUND}../${exercise.chapter}` }, t("Read the chapter"));
    const actions = make(
      "div",
      { className: "actions" },
      button(t("Hint"), hint),
      button(t("Show a solution"), solve, "quiet"),
      chapter || "",
    );
    const heading = make("h3", {}, make("code", {}, name), ` ${exercise.description}`);

    this.job?.stop();
    this.verdict.replaceChildren();
    this.#drawHelp(exercise);
    for (const link of this.links) link.ariaCurrent = link.id === name ? "true" : null;
    this.sheet.replaceChildren(heading, editor.element, this.verdict, actions, this.help);
    this.sheet.hidden = false;
    this.sheet.focus();
  }

  /**
   * @param {Exercise} exercise
   * @param {(before: ExerciseProgress) => Partial<ExerciseProgress>} change
   */
  async #showHelp(exercise, change) {
    await this.#update(exercise.name, change);
    this.#drawHelp(exercise);
  }

  /** @param {Exercise} exercise */
  #drawHelp({ name, hints, solution }) {
    const { hints: seen = 0, saw_solution: isSolved } = this.progress[name] ?? {};
    const shown = hints.slice(0, seen).map((hint, index) => {
      const parts = hint.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part));
      return make(
        "p",
        {},
        make("b", {}, `${t("Hint {n} of {all}.", { n: index + 1, all: hints.length })} `),
        ...parts,
      );
    });
    this.help.replaceChildren(...shown, isSolved ? make("pre", {}, solution) : "");
  }

  /**
   * @param {Exercise} exercise
   * @param {Editor} editor
   */
  async #check(exercise, editor) {
    await loadScripts("library.js", "runner.js");
    this.job?.stop();
    const job = (this.job = startJob("mark", { exercise, source: editor.text.value }));
    this.verdict.replaceChildren(make("p", {}, `${t("Checking…")} `, button(t("Stop"), job.stop)));
    /** @type {{value?: Mark[], error?: Failure}} */
    const { value: marks = [], error } = await job.ended;
    if (error?.code === "CANCELLED") return job === this.job && this.verdict.replaceChildren();

    const missed = marks.find(({ miss }) => miss);
    const passed = !error && !missed;
    const line = lineNamedIn(error?.message ?? missed?.miss?.got ?? "", `${exercise.name}.js`);
    editor.markLine(line);
    await this.#update(exercise.name, ({ checks }) => ({ passed, checks: checks + 1 }));
    const item = (/** @type {Mark} */ { name, miss }) =>
      make(
        "li",
        {},
        make("b", { className: miss ? "bad" : "good" }, miss ? t("FAIL") : t("ok")),
        ` ${name}`,
      );
    this.verdict.replaceChildren(
      passed
        ? this.#passedNote(exercise)
        : make("p", {}, make("b", { className: "bad" }, t("Not yet."))),
      make("ul", {}, ...marks.map(item)),
      error ? make("p", { className: "problem" }, error.message) : "",
      missed ? explanationOf(missed) : "",
      line ? button(t("Go to line {line}", { line }), () => editor.goToLine(line), "quiet") : "",
      make("p", { className: "note" }, t("The replies are simulated: no model is called.")),
    );
    this.verdict.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Exercise} exercise */
  #passedNote({ name }) {
    const at = this.links.findIndex(({ id }) => id === name);
    const left = [...this.links.slice(at), ...this.links.slice(0, at)].filter(
      ({ id }) => !this.progress[id]?.passed,
    );
    const tally = ` ${t("That makes {n} of {all}.", { n: this.links.length - left.length, all: this.links.length })} `;
    const next = left[0]
      ? make("a", { href: left[0].hash }, t("Next: {name}", { name: left[0].id }))
      : "";
    return make("p", {}, make("b", { className: "good" }, t("Passed.")), tally, next);
  }
}

/** @param {Mark} mark */
function explanationOf({ name, input, transcript, miss }) {
  const more = transcript.length > MAX_TRANSCRIPT_LINES ? [t("and more")] : [];
  const fields = {
    Scenario: name,
    Input: clip(JSON.stringify(input), 280),
    Calls: [...transcript.slice(0, MAX_TRANSCRIPT_LINES), ...more].join("\n") || t("none"),
    Expected: miss?.expected ?? "",
    Got: clip(miss?.got ?? "", 600),
  };
  const rows = Object.entries(fields).flatMap(([title, text]) => [
    make("dt", {}, t(title)),
    make("dd", {}, text),
  ]);
  return make("dl", {}, ...rows);
}

addPanels("exercises", (host) => new ExercisePanel(host));
// A saved bench on recorded replies, run again in the page with the reader's settings.

addPanels("bench", (host, /** @type {BenchJob & {model: string}} */ offer) => {
  const { tasks, arms, scorer, model } = offer;
  const replies = Math.min(...tasks.map(({ samples }) => samples.length));
  const counts = arms.flatMap(({ scaffold, set }) =>
    Object.entries(set)
      .filter(([, value]) => /^\d+$/.test(value))
      .map(([name, value]) => ({ scaffold, name, value })),
  );
  /** @type {(name: string, description: string, value: string, maximum: number) => RunField} */
  const field = (name, description, value, maximum) => ({
    name,
    description,
    value,
    required: true,
    schema: { type: "integer", minimum: 1, maximum },
  });
  const fields = [
    field(
      "tasks",
      t("The first of the {n}.", { n: tasks.length }),
      String(Math.min(20, tasks.length)),
      tasks.length,
    ),
    ...counts.map(({ scaffold, name, value }) =>
      field(name, t("For {scaffold}.", { scaffold }), value, replies),
    ),
  ];
  const agents = [
    { name: "recorded", label: `${model}, ${t("recorded")}`, simulated: false, isInPage: true },
  ];
  const status = make("p", { className: "note", role: "status" });
  const results = make("div", {});

  /** @param {Record<string, string>} typed */
  const runBench = async (typed) => {
    await loadScripts("library.js", "runner.js");
    const setOf = (/** @type {Record<string, string>} */ set) =>
      Object.fromEntries(Object.entries(set).map(([name, value]) => [name, typed[name] ?? value]));
    const job = {
      tasks: tasks.slice(0, Number(typed.tasks)),
      arms: arms.map(({ scaffold, set }) => ({ scaffold, set: setOf(set) })),
      scorer,
    };
    results.replaceChildren();
    const done = (/** @type {number} */ count) =>
      (results.textContent = t("{done} of {n} tasks", { done: count, n: job.tasks.length }));
    const { value, error } = await startJob("bench", job, { done }).ended;
    if (error) throw new Error(error.message);
    const scores = armScores(job.arms, value);
    status.textContent = benchVerdict(scores, job.tasks.length);
    results.replaceChildren(
      benchChart(scores, t("Recorded replies of {model}", { model })),
      benchTable(scores),
    );
  };
  const form = runForm(
    { fields, agents, unfinished: null },
    savedValues(`bench:${location.pathname}`),
    (choice) => {
      status.textContent = "";
      return runBench(choice.fields).catch((error) => void (status.textContent = error.message));
    },
  );
  host.append(
    make(
      "section",
      { className: "run-panel", ariaLabel: t("Run this bench") },
      form,
      status,
      results,
    ),
  );
});
// The reader's runs and progress, as a file for `lab import`. See `classroom/pack.rs`.

/** @param {string} name */
async function labpack(name) {
  const last = Object.fromEntries(await stored("export")).header;
  const header = {
    labpack: 1,
    name,
    workspace: last?.workspace ?? randomHex(16),
    // Later than the one before, even if the clock has gone back.
    exported: Math.max(Date.now(), (last?.exported ?? 0) + 1),
  };
  await store({ "export:header": JSON.stringify(header) });
  const [exercises, runs] = [await stored("exercise"), await stored("run")];
  const lines = [
    header,
    ...exercises.map(([exercise, progress]) => ({ exercise: { name: exercise, ...progress } })),
    ...runs.flatMap(([, entries]) => entries.map((/** @type {Entry} */ journal) => ({ journal }))),
  ];
  const text = [...lines, { end: { lines: lines.length } }].map(
    (line) => `${JSON.stringify(line)}\n`,
  );
  const slug = (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])
    .map((word) => `${word}-`)
    .join("");
  const file = `${slug}${header.workspace.slice(0, 6)}.labpack`;
  return { file, text: text.join(""), runs: runs.length, exercises: exercises.length };
}

addPanels("export", async (host) => {
  const name = make("input", {
    required: true,
    maxLength: 60,
    pattern: ".*\\S.*",
    autocomplete: "name",
  });
  const note = make("p", { className: "note", role: "status" });
  const save = make("button", { className: "primary" }, t("Download my work"));
  const actions = make(
    "div",
    { className: "actions" },
    make("label", {}, `${t("Your name")} `, name),
    save,
  );
  const form = make("form", {}, actions, note);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { file, text, runs, exercises } = await labpack(name.value.trim());
    note.textContent = (await store())
      ? t("This browser holds nothing yet. Run a chapter, or check an exercise.")
      : t(
          "This browser refuses to store anything, so it has kept no work. Allow storage, or leave private mode.",
        );
    if (runs + exercises === 0) return;
    download(file, text);
    note.textContent = t("{file} holds {runs}, and your progress on {exercises}.", {
      file,
      runs: counted(runs, "run"),
      exercises: counted(exercises, "exercise"),
    });
  });
  host.append(
    make("section", { className: "run-panel", ariaLabel: t("Download your work") }, form),
  );
  name.value ||= Object.fromEntries(await stored("export")).header?.name ?? "";
});
