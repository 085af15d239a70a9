/** @type {Setup} */
let setup;
/** @type {Record<string, Function> | undefined} */
let extras;

/**
 * A global whose code is loaded when a script first calls it.
 * @param {string} name
 */
function extra(name) {
  return (/** @type {unknown[]} */ ...given) => {
    extras ??= native.loadExtras()(helpers());
    return extras[name](...given);
  };
}

/**
 * Sets up the globals and runs the script. They go on the global object, so that a script may
 * declare any of the same names for itself.
 * @param {(enter: (...entries: unknown[]) => unknown) => Promise<unknown>} body
 * @param {string} setupJson
 * @param {string} momentJson
 */
function start(body, setupJson, momentJson) {
  setup = parse(setupJson);
  moment = parse(momentJson);
  currentWorktree = setup.worktree ?? undefined;
  seedRandom(setup.seed);
  installClock(moment.time);
  if (setup.followsWorktrees) followWorktrees();

  const input = setup.input ?? setup.rules.noInput;
  const globals = {
    args: setup.argsAsJsonText ? asJsonText(input) : input,
    meta: setup.meta ?? undefined,
    runId: setup.run.runId,
    runDir: setup.run.runDir,
    cwd: setup.run.cwd,
    limits: Object.freeze(setup.run.limits),
    budget,
    agent,
    agents,
    chat: extra("chat"),
    sandbox,
    mcp: extra("mcp"),
    parallel,
    pipeline,
    race,
    sleep,
    workflow,
    listWorkflows,
    rehearse,
    withWorktree,
    reviewLoop,
    readFile,
    listFiles,
    findFiles: extra("findFiles"),
    findImports: extra("findImports"),
    projectTests: extra("projectTests"),
    gitChanges: extra("gitChanges"),
    parseDiff: extra("parseDiff"),
    writeFile,
    appendFile,
    writeArtifact,
    appendArtifact,
    exec,
    bash,
    shell,
    ask,
    checkpoint,
    phase,
    log,
    compact,
    json: compact,
    prompt,
    fit,
    fence,
    shape,
    shortAnswer: setup.format === 1 ? extra("shortAnswerFormat1") : shortAnswer,
    answerKey: setup.format === 1 ? extra("answerKeyFormat1") : answerKey,
  };
  Object.assign(globalThis, globals);
  installPlatform();
  if (setup.assignsExports) {
    const exports = {};
    Object.assign(globalThis, { module: { exports }, exports });
  }

  /** @param {unknown[]} entries */
  const enter = (...entries) => {
    const entry = entries.find((candidate) => typeof candidate === "function");
    if (!entry) throw new TypeError("what the script exports is not a function");
    /** @type {(prompt: unknown, options?: Options) => Promise<unknown>} */
    const recorded = async (prompt, options) =>
      agentRecord(prompt, defined(options), here(options));
    return entry({ ...globals, input, agent: recorded }, input);
  };
  body(enter).then(finish).catch(fail);
}

/** @type {typeof deliver} */
function resume(id, outcomeJson, text, momentJson) {
  deliver(id, outcomeJson, text, momentJson);
  releaseTimers();
  if (holdingCalls === 0) updateDeadlines();
}

/** @param {unknown} error */
function fail(error) {
  stopTimers();
  updateDeadlines();
  native.fail(error);
}

/**
 * Text that is JSON already stays as it is.
 * @param {unknown} input
 */
function asJsonText(input) {
  if (input === undefined || input === null) return input;
  if (typeof input !== "string") return stringify(input);
  try {
    parse(input);
    return input;
  } catch {
    return stringify(input);
  }
}

/** @param {unknown} result */
function finish(result) {
  // A timer's callback has thrown.
  if (scriptState === "over") return;
  const isValue = result !== undefined && typeof result !== "function";
  // A script that returns nothing may be doing its work in callbacks.
  if (isValue && result !== null) stopTimers();
  else if (scriptState === "running") scriptState = "returned nothing";
  updateDeadlines();
  try {
    send({ return: isValue ? result : null });
  } catch (/** @type {any} */ error) {
    const isDeep = String(error?.message).includes("call stack size");
    const why = isDeep ? "a value is nested over 100 levels deep" : error?.message;
    throw new TypeError(`the result cannot be saved as JSON: ${why}`, { cause: error });
  }
}
