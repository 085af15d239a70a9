/**
 * The wait behind an `AbortSignal.timeout`. As in Node, it alone keeps nothing open.
 * @typedef {object} Deadline
 * @property {number} due
 * @property {() => void} fire
 * @property {Site} site
 * @property {AbortController} [wait] Absent while it is paused.
 */

/** @type {Set<Deadline>} */
const deadlines = new Set();

/**
 * @param {unknown} ms
 * @param {() => void} fire
 */
function setDeadline(ms, fire) {
  deadlines.add({ due: now + wholeDelay(ms), fire, site: here() });
  updateDeadlines();
}

/** Pauses deadlines while an ended script awaits nothing else. A callback may yet make a call. */
function updateDeadlines() {
  const isIdle = scriptState !== "running" && holdingCalls === 0;
  for (const deadline of deadlines) {
    if (isIdle) {
      deadline.wait?.abort();
      deadline.wait = undefined;
    } else if (!deadline.wait) armDeadline(deadline);
  }
}

/** @param {Deadline} deadline */
async function armDeadline(deadline) {
  const { signal } = (deadline.wait = new AbortController());
  const request = { kind: "sleep", ms: wholeDelay(deadline.due - now) };
  const { error } = await submit(request, deadline.site, signal, false);
  if (error || signal.aborted) return;
  deadlines.delete(deadline);
  deadline.fire();
}
