// One run in a chapter: its worker, its view, and the controls that it needs as it goes.

class RunSession {
  run = new Run();
  controls = make("fieldset", { className: "controls" });
  spoken = make("div", { className: "spoken", role: "status" });
  view = new RunView(this.controls);
  element = make("div", {}, this.spoken, this.view.element);
  #isAsking = false;
  #frame = 0;

  /**
   * @param {RunJob} job
   * @param {(meta: Json) => void} meta
   */
  constructor(job, meta) {
    this.stopButton = button(t("Stop"), () => this.job.stop());
    this.controls.append(this.stopButton);
    this.job = startJob("run", job, {
      meta,
      entry: (entry) => this.#add(entry),
      question: (question) => this.#ask((reply) => questionForm(question, reply)),
      turn: (turn) => this.#ask((reply) => modelForm(turn, reply)),
    });
    /** Gives an error that the reader must fix, if there is one. */
    this.ended = this.job.ended.then(({ error }) => this.#finish(error));
  }

  discard() {
    this.job.stop();
    this.element.remove();
  }

  /** @param {Entry} entry */
  #add(entry) {
    this.run.add(entry);
    // The end is drawn only once the run is stored, for the reader may then leave the page.
    if (entry.event === "run_ended") cancelAnimationFrame(this.#frame);
    else this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.view.draw(this.run, this.#isAsking);
  }

  /**
   * @template Reply
   * @param {(reply: (given: Reply) => void) => HTMLElement} makeForm
   * @returns {Promise<Reply>}
   */
  async #ask(makeForm) {
    const { promise, resolve } = Promise.withResolvers();
    const form = makeForm(resolve);
    const hasKeyboard = Boolean(this.element.parentElement?.contains(document.activeElement));
    this.#showControls(
      [this.stopButton, form],
      true,
      t("The run is {status}.", { status: t("waiting for you") }),
    );
    // On the form, so that a second Enter approves nothing, and the prompt is read first.
    if (hasKeyboard) Object.assign(form, { tabIndex: -1 }).focus();
    const given = await promise;
    this.#showControls([this.stopButton], false, "");
    return given;
  }

  /**
   * @param {HTMLElement[]} controls
   * @param {boolean} isAsking
   * @param {string} announcement
   */
  #showControls(controls, isAsking, announcement) {
    // The pressed button is about to go, and the keyboard's place would go with it.
    if (this.controls.contains(document.activeElement))
      this.view.element.focus({ preventScroll: true });
    this.controls.replaceChildren(...controls);
    this.#isAsking = isAsking;
    this.spoken.textContent = announcement;
    this.#draw();
  }

  /** @param {Failure | undefined} error Why the worker ended before the run did. */
  async #finish(error) {
    const { run } = this;
    const last = run.entries.at(-1);
    if (!last) {
      this.element.remove();
      return error?.message;
    }
    if (run.ending.status === "running") {
      const status = error?.code === "CANCELLED" ? "cancelled" : "failed";
      run.add({ t: last.t, event: "run_ended", status, result: null, error });
    }
    // A replay is somebody else's run.
    const isLost = run.header.evidence === "simulated" && !(await keepRun(run.entries));
    this.#showControls([], false, t("The run is {status}.", { status: t(run.ending.status) }));
    if (isLost) {
      const text = t("This browser could not store the run, so it will not be in your download.");
      this.element.append(make("p", { className: "note" }, text));
    }
    return run.ending.status === "cancelled" ? undefined : run.ending.error?.message;
  }
}
