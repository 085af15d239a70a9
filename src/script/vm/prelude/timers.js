/** How often in a row a timer may set itself again while the run has nothing else to do. */
const MAX_IDLE_TICKS = 10_000;

/**
 * @typedef {object} Timer
 * @property {number} id
 * @property {() => unknown} callback
 * @property {number} ms
 * @property {boolean} repeats
 * @property {Site} site
 * @property {number} idleTicks
 * @property {AbortController} controller
 */

/** @type {Map<number, Timer>} */
const timers = new Map();
/** @type {Set<Timer>} Intervals that wait for the run to have work again. */
const heldTimers = new Set();
/** @type {Timer | undefined} The timer whose callback is running. */
let firingTimer;
let lastTimerId = 0;
/** @type {"running" | "returned nothing" | "over"} */
let scriptState = "running";

/** @param {boolean} repeats */
function timerSetter(repeats) {
  /** @type {(callback: unknown, delay?: unknown, ...values: unknown[]) => object} */
  return (callback, delay, ...values) => {
    if (typeof callback !== "function") throw misuse("a timer takes a function, then a delay");
    const id = ++lastTimerId;
    const ms = Math.trunc(Number(delay));
    const timer = {
      id,
      callback: bound(() => callback(...values)),
      // Node's rule for a delay that is out of range.
      ms: ms >= 1 && ms < 2 ** 31 ? ms : 1,
      repeats,
      site: here(),
      idleTicks: firingTimer?.idleTicks ?? 0,
      controller: new AbortController(),
    };
    timers.set(id, timer);
    armTimer(timer);
    // Scripts written for Node call these.
    const handle = { ref: () => handle, unref: () => handle, [Symbol.toPrimitive]: () => id };
    return handle;
  };
}

/** @param {unknown} handle */
function clearTimer(handle) {
  const timer = timers.get(Number(handle));
  if (!timer) return;
  timers.delete(timer.id);
  heldTimers.delete(timer);
  timer.controller.abort();
}

/**
 * Each wait is a `sleep` call, so it replays.
 * @param {Timer} timer
 */
async function armTimer(timer) {
  if (scriptState === "over") return clearTimer(timer.id);
  if (timer.idleTicks >= MAX_IDLE_TICKS) {
    log("a timer was stopped: it fired 10,000 times in a row while the run had no other work");
    return clearTimer(timer.id);
  }
  await submit({ kind: "sleep", ms: timer.ms }, timer.site, timer.controller.signal);
  if (timers.has(timer.id)) fireTimer(timer);
}

/** @param {Timer} timer */
function fireTimer(timer) {
  timer.idleTicks = native.waitsFor() === "work" ? 0 : timer.idleTicks + 1;
  if (!timer.repeats) timers.delete(timer.id);
  firingTimer = timer;
  try {
    timer.callback();
  } catch (error) {
    fail(error);
  }
  firingTimer = undefined;
  if (!timers.has(timer.id)) return;
  heldTimers.add(timer);
  releaseTimers();
}

/** An interval alone must not keep a run from ending, or from suspending for an answer. */
function releaseTimers() {
  if (heldTimers.size === 0) return;
  const waitsFor = native.waitsFor();
  if (waitsFor === "person" || (waitsFor === "nothing" && scriptState !== "running")) return;
  for (const timer of heldTimers) armTimer(timer);
  heldTimers.clear();
}

function stopTimers() {
  scriptState = "over";
  for (const id of timers.keys()) clearTimer(id);
}

const timerGlobals = {
  setTimeout: timerSetter(false),
  setInterval: timerSetter(true),
  clearTimeout: clearTimer,
  clearInterval: clearTimer,
};
