/** @type {Map<number, Waiter>} */
const awaited = new Map();

/** @type {Set<number>} The awaited calls that do not keep the run open: the deadlines. */
const idleCalls = new Set();

/** How many awaited calls do keep the run open. */
let holdingCalls = 0;

/** @type {Site | undefined} The calls of a fan-out are made in one place, and share this. */
let latestSite;

/** @type {Moment} */
let moment;

/** @type {string | undefined} */
let currentPhase;

const { parse, stringify } = JSON;
const ESCAPED_SURROGATE = /\\\\|\\ud[89a-f][0-9a-f]{2}/g;

/** @param {object} message */
function send(message) {
  const json = stringify(message);
  // Half of a surrogate pair, as `slice` can leave, is not text that Rust can hold.
  const repair = (/** @type {string} */ escape) => (escape.length === 2 ? escape : "\ufffd");
  return native.send(json.includes("\\ud") ? json.replace(ESCAPED_SURROGATE, repair) : json);
}

/**
 * @param {Options | null} [options]
 * @returns {Site}
 */
function here(options) {
  const phase = optionalText(options?.phase) ?? currentPhase;
  const stack = new Error().stack ?? "";
  const worktree = currentWorktree;
  const site = latestSite;
  if (site?.stack === stack && site.phase === phase && site.worktree === worktree) return site;
  const line = Number(/(?<!<lab>|<input>):(\d+):\d+\)?$/m.exec(stack)?.[1]) || undefined;
  return (latestSite = { stack, line, phase, worktree });
}

/**
 * An error that points at the script's line, though it is made later.
 * @param {Site} site
 * @param {{code: string, message: string}} failure
 * @returns {CallError}
 */
function errorAt(site, { code, message }) {
  return Object.assign(new Error(message), { code, stack: site.stack });
}

/**
 * The script used a global wrongly.
 * @param {string} message
 */
function misuse(message, code = "INVALID_METADATA") {
  return Object.assign(new TypeError(message), { code });
}

/**
 * Makes one call of the host. A script may have 100,000 waiting, so each holds on to little.
 * @param {object} request A `Request` of `journal/request.rs`.
 * @param {Site} site
 * @param {AbortSignal} [signal]
 * @param {Waiter["conclude"]} [conclude] Without it, the promise gives whatever came of the call.
 * @returns {Promise<any>}
 */
function submit(request, site, signal, holdsRun = true, conclude = asItCame) {
  if (signal?.aborted) {
    const error = { code: "CANCELLED", message: "the call was cancelled" };
    return Promise.resolve(conclude({ id: 0, error, record: null }, site));
  }
  const { line, phase, worktree } = site;
  const id = send({ call: { line, phase, worktree, request } });
  const release = signal && cancelOnAbort(id, signal);
  if (!holdsRun) idleCalls.add(id);
  else if (++holdingCalls === 1) updateDeadlines();
  return new Promise((resolve) => awaited.set(id, { resolve, conclude, site, release }));
}

/** @param {Settled} settled */
function asItCame(settled) {
  return settled;
}

/**
 * @param {number} id
 * @param {AbortSignal} signal
 * @returns {() => void} Stops listening to the signal.
 */
function cancelOnAbort(id, signal) {
  const cancel = () => send({ cancel: id });
  signal.addEventListener("abort", cancel);
  return () => signal.removeEventListener("abort", cancel);
}

/**
 * Makes a call whose failure throws.
 * @param {object} request
 * @param {Options | null} [options]
 * @returns {Promise<any>}
 */
async function call(request, options, site = here(options)) {
  const { value, error } = await submit(request, site, options?.signal);
  if (error) throw errorAt(site, error);
  return value;
}

/**
 * @param {number} id
 * @param {string | undefined} outcomeJson
 * @param {string | undefined} text The value, if it is text, in place of the JSON.
 * @param {string} momentJson
 */
function deliver(id, outcomeJson, text, momentJson) {
  moment = parse(momentJson);
  now = Math.max(now, moment.time);
  const waiter = awaited.get(id);
  if (!waiter) return;
  awaited.delete(id);
  if (!idleCalls.delete(id)) holdingCalls--;
  waiter.release?.();
  // For what `keep` does not reach, such as code made by `eval`.
  if (setup.followsWorktrees) currentWorktree = waiter.site.worktree;
  const { value, error } = outcomeJson ? parse(outcomeJson) : { value: text, error: undefined };
  waiter.resolve(waiter.conclude({ value, error, id, record: moment.record }, waiter.site));
}

/**
 * @param {string} what
 * @param {unknown} value
 * @returns {string}
 */
function requireText(what, value) {
  if (typeof value === "string" && value.trim() !== "") return value;
  const hint = value instanceof Promise ? "a promise. Add `await`" : compact(stringify(value), 200);
  throw misuse(`${what} must be a string that is not empty, but it is ${hint}`);
}

/** @param {unknown} value */
function optionalText(value) {
  return value === undefined || value === null ? undefined : String(value);
}

/**
 * `null` means no limit, and `undefined` the run's.
 * @param {unknown} timeoutMs
 */
function timeLimit(timeoutMs) {
  if (timeoutMs === undefined) return undefined;
  if (timeoutMs === null || timeoutMs === Infinity) return Number.MAX_SAFE_INTEGER;
  if (Number(timeoutMs) > 0) return Math.min(Math.ceil(Number(timeoutMs)), Number.MAX_SAFE_INTEGER);
  throw misuse(`timeoutMs must be a positive number, but it is ${String(timeoutMs)}`);
}

/** @param {Record<string, unknown> | undefined} env */
function variables(env) {
  if (!env) return undefined;
  const set = Object.entries(env).filter(([, value]) => value !== undefined);
  return Object.fromEntries(set.map(([name, value]) => [name, String(value)]));
}

/** @param {unknown} title */
function phase(title) {
  currentPhase = optionalText(title);
  if (currentPhase !== undefined) send({ phase: currentPhase });
}

/** @param {unknown[]} parts */
function log(...parts) {
  const shown = parts.filter((part, index) => index === 0 || part !== undefined);
  send({ log: shown.map((part) => compact(part)).join(" ") });
}
