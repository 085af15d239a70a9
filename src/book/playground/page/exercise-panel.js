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
