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
