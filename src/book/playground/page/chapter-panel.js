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
