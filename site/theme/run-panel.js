// Starting and following a run from a chapter. Only `lab serve` loads this.
"use strict";
{
  const BUSY_MS = 400;
  const IDLE_MS = 2000;
  const TICK_MS = 1000;
  const DOUBLE_CLICK_MS = 700;
  const FOCUSABLE = "a, summary, [tabindex]";
  const root = new URL(`${document.body.dataset.root}.`, location.href).href;

  /**
   * Gives null for "nothing new", and throws the server's own words.
   * @param {string} path
   * @param {object} [body]
   */
  const api = async (path, body) => {
    const posted = body && {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await fetch(`${root}api/${path}`, posted).catch(() => {
      throw new Error(
        "The server has stopped, but runs continue without it. Start `lab serve` again, and open the address that it prints.",
      );
    });
    if (response.status === 204) return null;
    const value = await response.json().catch(() => ({}));
    if (response.ok) return value;
    const { message = response.statusText, code } = value.error ?? {};
    throw Object.assign(new Error(message), { code, status: response.status });
  };

  /**
   * Ignores the pointer for a moment, so that a click meant for one button cannot land on the next.
   * @param {HTMLElement} element
   */
  const settle = (element) => {
    clearTimeout(Number(element.dataset.settling));
    const timer = setTimeout(() => delete element.dataset.settling, DOUBLE_CLICK_MS);
    element.dataset.settling = String(timer);
  };

  /**
   * Redraws a run, and keeps the keyboard's place and whatever the reader has unfolded.
   * @param {ShadowRoot} shadow
   * @param {RunProgress} progress
   */
  const draw = (shadow, { run, html }) => {
    /** @param {Element} element */
    const alike = (element) =>
      [...shadow.querySelectorAll(FOCUSABLE)].filter(
        (other) => other.getAttribute("href") === element.getAttribute("href"),
      );
    const [inner, outer] = [shadow.activeElement, document.activeElement];
    const place = inner ? alike(inner).indexOf(inner) : -1;
    const unfolded = [...shadow.querySelectorAll("details")].map(({ open }) => open);

    // The server has made all of the run's text safe, as it does for a report.
    shadow.innerHTML = html;
    const report = `${root}.lab/runs/${run}/report.html`;
    for (const link of shadow.querySelectorAll("a"))
      link.href = new URL(link.getAttribute("href") ?? "", report).href;

    shadow.querySelectorAll("details").forEach((one, index) => (one.open ||= unfolded[index]));
    const focused = inner ? alike(inner)[place] : shadow.host.contains(outer) && outer;
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  };

  /**
   * Whatever lets the reader take a stopped run further.
   * @param {RunProgress} progress
   * @param {(body: object) => unknown} resume
   */
  const resumeControls = (progress, resume) => {
    const { ask, can_resume: canResume, resume_note: text, resume_command: command } = progress;
    const note = make("p", { className: "advice" }, text ?? "");
    if (command)
      note.append(` ${t("Its answers are kept. In a terminal:")} `, make("code", {}, command));
    if (ask) return [questionForm(ask, (answer) => resume({ answer })), note];
    return canResume ? [button(t("Resume"), () => resume({}), "primary"), note] : [note];
  };

  /**
   * One run and its retries, with its buttons. It follows the run until it leaves the page.
   * @param {string} id
   * @param {(before: string, now?: string) => void} moved Called for a retry, and for a deleted run.
   */
  const liveRun = (id, moved) => {
    const problem = make("p", { className: "problem", role: "alert" });
    const controls = make("fieldset", { className: "controls" });
    const spoken = make("div", { className: "spoken", role: "status" });
    // A shadow's host with a negative tabindex would take all its contents out of the tab order.
    const host = make("div", { className: "live" }, controls);
    const shadow = host.attachShadow({ mode: "open" });
    const view = make("div", { className: "followed", tabIndex: -1 }, problem, spoken, host);

    let following = { run: id, version: "", status: "" };
    let [timer, drawnAt] = [0, 0];

    // A button that goes, or is disabled, takes the keyboard's place with it.
    const keepFocus = () => {
      if (controls.contains(document.activeElement)) view.focus({ preventScroll: true });
    };

    /**
     * @param {string} verb
     * @param {object} body
     */
    const act = async (verb, body) => {
      clearTimeout(timer);
      following = { ...following };
      problem.textContent = "";
      keepFocus();
      controls.disabled = true;
      try {
        const { run, already_retried: isRetried } = await api(
          `runs/${following.run}/${verb}`,
          body,
        );
        if (isRetried)
          problem.textContent = t("That run had been retried already. This is its retry.");
        if (run !== following.run) moved(following.run, run);
        following = { run, version: "", status: "" };
      } catch (/** @type {any} */ error) {
        // The choices that a terminal gives as a flag become buttons.
        const [message, choices] = error.message.split(", then choose with --in-doubt ");
        problem.textContent = choices ? `${message}.` : message;
        if (error.code === "IN_DOUBT") askAboutDoubt(choices ?? "retry/fail", body);
      }
      settle(view);
      await poll();
      controls.disabled = false;
    };

    /**
     * @param {string} choices
     * @param {object} body
     */
    const askAboutDoubt = (choices, body) => {
      const all = {
        retry: t("Run it again"),
        keep: t("Keep its outcome"),
        fail: t("Count it as failed"),
      };
      const offered = Object.entries(all).filter(([choice]) => choices.includes(choice));
      controls.replaceChildren(
        ...offered.map(([choice, text]) =>
          button(text, () => act("resume", { ...body, in_doubt: choice })),
        ),
      );
    };

    /** @param {RunProgress} progress */
    const show = (progress) => {
      const { status, version, ask } = progress;
      draw(shadow, progress);
      drawnAt = Date.now();
      // New buttons under a finger that is already down would swallow the click.
      if (status === "running" && following.status === "running") return;
      spoken.textContent = t("The run is {status}.", {
        status: t(ask ? "waiting for you" : status),
      });
      keepFocus();
      if (controls.hasChildNodes()) settle(controls);
      if (status === "running")
        controls.replaceChildren(button(t("Cancel"), () => act("cancel", {})));
      else {
        // With `seen`, the server refuses an answer to any question but the one shown here.
        const resume = (body = {}) => act("resume", { ...body, seen: version });
        controls.replaceChildren(...resumeControls(progress, resume));
      }
      dispatchEvent(new Event("lab-run"));
    };

    const showDeleted = () => {
      view.replaceChildren(make("p", { className: "problem" }, t("This run has been deleted.")));
      // It may also have been another workspace's, on the same port.
      if (drawnAt === 0) view.remove();
      moved(following.run);
      following.status = "deleted";
      dispatchEvent(new Event("lab-run"));
    };

    const poll = async () => {
      const asked = following;
      const isSelecting = host.matches(":hover") && getSelection()?.type === "Range";
      // Nothing is written during a slow call, but its bar and the clock must move.
      const isDue = asked.status === "running" && Date.now() - drawnAt >= TICK_MS && !isSelecting;
      let pollError = "";
      try {
        /** @type {RunProgress | null} */
        const progress = await api(`runs/${asked.run}?seen=${isDue ? "" : asked.version}`);
        if (asked !== following || !view.isConnected) return;
        // A link that is redrawn while it is pressed gets no click. The next poll catches up.
        if (progress && !shadow.querySelector(":active")) {
          show(progress);
          following = progress;
        }
      } catch (/** @type {any} */ error) {
        if (asked !== following || !view.isConnected) return;
        if (error.status === 404) return showDeleted();
        pollError = error.message;
      }
      if (pollError || problem.dataset.passing)
        problem.textContent = problem.dataset.passing = pollError;
      // A run that has stopped may yet be resumed from a terminal.
      timer = setTimeout(poll, following.status === "running" && !pollError ? BUSY_MS : IDLE_MS);
    };

    poll();
    return { view, isRunning: () => ["", "running"].includes(following.status) };
  };

  /** The practice project, until the reader chooses otherwise. A reload forgets the choice. */
  const filesChoice = () =>
    make(
      "select",
      { ariaLabel: t("Work in") },
      new Option(t("a copy of the practice project"), "practice"),
      new Option(t("this workspace’s own files"), "workspace"),
    );

  /** @param {HTMLElement} commands */
  const addPanel = async (commands) => {
    const scaffold = commands.dataset.scaffold ?? "";
    const kept = savedValues(scaffold);
    const problem = make("p", { className: "problem", role: "alert" });
    const panel = make("section", { className: "run-panel", ariaLabel: t("Run it here") }, problem);
    commands.before(panel);

    /** @type {ReturnType<typeof liveRun>[]} */
    let shown = [];

    /** @param {string} id */
    const follow = (id) => {
      // A run that is still spending stays in view, with its Cancel.
      for (const { view, isRunning } of shown) if (!isRunning()) view.remove();
      const followed = liveRun(id, (before, run) => {
        if (kept.read().run === before) kept.write({ run });
      });
      problem.after(followed.view);
      shown = [...shown.filter(({ view }) => view.isConnected), followed];
      kept.write({ run: id });
    };

    /** @param {object} choice */
    const start = async (choice) => {
      problem.textContent = "";
      try {
        follow((await api("runs", { scaffold, ...choice })).run);
      } catch (/** @type {any} */ error) {
        problem.textContent = error.message;
      }
    };

    try {
      /** @type {RunForm} */
      const offer = await api(`scaffolds/${encodeURIComponent(scaffold)}`);
      const files = offer.has_practice ? filesChoice() : null;
      const form = runForm(offer, kept, (choice) => start({ ...choice, files: files?.value }));
      if (files)
        form.querySelector(".actions > label")?.after(make("label", {}, `${t("in")} `, files));
      panel.prepend(form);
      // Ids sort by time.
      const latest = [kept.read().run, offer.unfinished].filter(Boolean).toSorted().at(-1);
      const ids = new Set([...(offer.running ?? []), ...(latest ? [latest] : [])]);
      [...ids].toSorted().forEach(follow);
    } catch (/** @type {any} */ error) {
      problem.textContent = error.message;
    }
  };

  for (const commands of document.querySelectorAll(".run-commands"))
    addPanel(/** @type {HTMLElement} */ (commands));
}
