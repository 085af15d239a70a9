/** The ways in which an agent itself can fail. Any other error is the script's, and always throws. */
const AGENT_FAILURES = ["AGENT_FAILED", "AGENT_TIMEOUT", "IN_DOUBT"];

/**
 * One agent call, with its persona before it and its worktree's commit after it.
 * @param {unknown} given The prompt.
 * @param {Options} own
 * @param {Site} site
 * @param {boolean} wantsRecord
 * @returns {Promise<Settled & {request: Options}>}
 */
async function consult(given, own, site, wantsRecord) {
  const prompt = requireText("agent(): the prompt", given);
  const name = optionalText(own.agentType ?? own.role);
  const options = name ? overPersona(await persona(name, site), own) : own;
  const request = { ...agentRequest(prompt, options), persona: name, record: wantsRecord };
  requireBudget(site);
  const isolated = options.isolation ? await isolate(prompt, request.label, site) : undefined;
  const worktree = isolated ?? site.worktree;
  const settled = await submit(request, { ...site, worktree }, options.signal);
  if (worktree !== undefined) {
    const message = optionalText(options.commitMessage) ?? request.label ?? `agent-${settled.id}`;
    await commit(worktree, message, site, isolated !== undefined);
  }
  return { ...settled, request };
}

/** @param {Site} site */
function requireBudget(site) {
  if (setup.readsBudget && budget.remaining() === 0) {
    throw errorAt(site, { code: "BUDGET_EXHAUSTED", message: "the token budget is spent" });
  }
}

/**
 * Not `async`, because a suspended function would double what a waiting call holds.
 * @param {unknown} prompt
 * @param {Options | null} [given]
 */
function agent(prompt, given) {
  try {
    const options = defined(given);
    const site = here(options);
    if ((options.agentType ?? options.role) || options.isolation || site.worktree !== undefined) {
      return agentInSteps(prompt, options, site);
    }
    const request = agentRequest(requireText("agent(): the prompt", prompt), options);
    requireBudget(site);
    return submit(request, site, options.signal, true, conclusionOf(options, request));
  } catch (error) {
    return Promise.reject(error);
  }
}

/**
 * @param {unknown} prompt
 * @param {Options} options
 * @param {Site} site
 */
async function agentInSteps(prompt, options, site) {
  const settled = await consult(prompt, options, site, false);
  return conclusionOf(options, settled.request)(settled, site);
}

/**
 * @param {string[]} codes The failures that give `null`. Any other throws.
 * @returns {Waiter["conclude"]}
 */
function nullOn(codes) {
  return ({ value, error }, site) => {
    if (!error) return value;
    return codes.includes(error.code) ? null : Promise.reject(errorAt(site, error));
  };
}

const NULL_ON = {
  nothing: nullOn([]),
  invalid: nullOn(["RESULT_INVALID"]),
  failures: nullOn(AGENT_FAILURES),
  both: nullOn([...AGENT_FAILURES, "RESULT_INVALID"]),
};

/**
 * @param {Options} options
 * @param {Options} request
 */
function conclusionOf(options, request) {
  const { textFailureThrows, schemaFailureThrows } = setup.rules;
  const throws =
    "outputSchema" in options ||
    "role" in options ||
    (request.schema ? schemaFailureThrows : textFailureThrows);
  if (options.schemaOnInvalid === "null") return throws ? NULL_ON.invalid : NULL_ON.both;
  return throws ? NULL_ON.nothing : NULL_ON.failures;
}

/**
 * Like `agent`, but a failed process is a record with `ok: false`.
 * @param {unknown} prompt
 * @param {Options} options
 * @param {Site} site
 */
async function agentRecord(prompt, options, site) {
  const { id, value, error, record, request } = await consult(prompt, options, site, true);
  const isInvalid = error?.code === "RESULT_INVALID" && options.schemaOnInvalid === "null";
  const ok = !error || isInvalid;
  if (!ok && !AGENT_FAILURES.includes(error.code)) throw errorAt(site, error);
  const output = error || request.schema ? record?.output || (error ? "" : asText(value)) : value;
  const timedOut = error?.code === "AGENT_TIMEOUT";
  return {
    id,
    name: request.label ?? `agent-${id}`,
    ok,
    code: ok ? 0 : record?.code || 1,
    killed: timedOut,
    timedOut,
    elapsedMs: record?.elapsed_ms ?? 0,
    prompt,
    output,
    ...(request.schema && { data: error ? null : value, schemaOk: !error }),
    stdout: output,
    stderr: record?.stderr || (error?.message ?? ""),
    artifactPath: record?.path ?? "",
    outputChars: output.length,
    outputEmpty: output.trim() === "",
    outputTruncated: false,
    ...(record?.model && { model: record.model }),
  };
}

/**
 * @param {unknown} items Prompts, or objects with a `prompt` and options.
 * @param {Options | null} [given]
 */
async function agents(items, given) {
  const { concurrency, settle, ...shared } = defined(given);
  const site = here(shared);
  const others = new AbortController();
  return mapLimited(requireList("agents", items), concurrency, async (item, index) => {
    const options = { ...shared, ...(typeof item === "string" ? { prompt: item } : defined(item)) };
    const signal = options.signal
      ? AbortSignal.any([options.signal, others.signal])
      : others.signal;
    const phase = optionalText(options.phase) ?? site.phase;
    try {
      return await agentRecord(options.prompt, { ...options, signal }, { ...site, phase });
    } catch (error) {
      if (settle) return swallow("agents", index, error);
      others.abort();
      throw error;
    }
  });
}

/** What `budget` reads. With no `--budget-tokens` there is no total. */
const budget = Object.freeze({
  get total() {
    return moment.tokenBudget;
  },
  spent: () => moment.outputTokens,
  remaining: () => Math.max(0, (moment.tokenBudget ?? Infinity) - moment.outputTokens),
});
