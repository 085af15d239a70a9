// Tries each of `stated-limits.mjs`, and prints a table.
//
//   node limits.mjs LAB [WORD...]

import assert from "node:assert/strict";

import { Capped, MEMORY_GIB, SECONDS_EACH } from "./capped.mjs";
import { LIMITS } from "./stated-limits.mjs";

/** @typedef {import("./capped.mjs").Outcome} Outcome */
/** @typedef {import("./stated-limits.mjs").Limit} Limit */

/** Ten times the size may take this many times the CPU. Quadratic work would take a hundred. */
const MOST_GROWTH = 25;
const SHORTEST_MEASURABLE_SECONDS = 0.05;

const [, , lab, ...words] = process.argv;
/** @type {string[]} */
const problems = [];

/**
 * @param {Limit} limit
 * @param {number} size
 * @param {(outcome: Outcome) => void} check
 * @returns {Promise<Outcome>}
 */
async function attempt(limit, size, check) {
  const capped = new Capped(lab);
  const outcome = await limit.attempt(capped, size);
  try {
    assert.notEqual(outcome.code, 124, "it ran out of time");
    check(outcome);
  } catch (error) {
    problems.push(`${limit.name}, at ${size}: ${error.message}\n${outcome.said.slice(-1000)}`);
  }
  capped.remove();
  return outcome;
}

/** @param {Limit} limit @param {number} size */
function within(limit, size) {
  return attempt(limit, size, ({ code, stdout, said }) => {
    if (limit.works) assert.match(`${code}: ${said}`, limit.works(size));
    else assert.deepEqual([code, stdout.slice(0, 200)], [0, `${size}\n`]);
  });
}

/** @param {Limit} limit @returns {Promise<string[]>} */
async function measure(limit) {
  const before = problems.length;
  const tenth = limit.scales ? await within(limit, Math.floor(limit.most / 10)) : undefined;
  const bound = await within(limit, limit.most);
  const far = await attempt(limit, limit.far, ({ code, said }) =>
    assert.match(`${code}: ${said}`, limit.past),
  );
  const growth =
    tenth && bound.cpuSeconds / Math.max(tenth.cpuSeconds, SHORTEST_MEASURABLE_SECONDS);
  if (growth && growth > MOST_GROWTH) {
    problems.push(`${limit.name}: ten times the size takes ${growth.toFixed(0)} times the CPU`);
  }
  /** @param {number} size @param {Outcome} outcome */
  const cells = (size, { seconds, peakMiB }) => [
    size.toLocaleString("en"),
    seconds.toFixed(2),
    peakMiB.toFixed(0),
  ];
  return [
    limit.name,
    ...cells(limit.most, bound),
    growth === undefined ? "" : growth.toFixed(1),
    ...cells(limit.far, far),
    problems.length === before ? "ok" : "FAILED",
  ];
}

/** @param {string[]} cells */
function print([name, ...cells]) {
  const widths = [11, 7, 5, 7, 16, 7, 5, 6];
  console.log(name.padEnd(42), ...cells.map((cell, column) => cell.padStart(widths[column])));
}

const chosen = LIMITS.filter(({ name }) => !words.length || words.some((w) => name.includes(w)));
assert.ok(chosen.length > 0, "no limit has such a name");
console.log(`Each try may take ${SECONDS_EACH} s and ${MEMORY_GIB} GiB. MiB is peak memory.`);
console.log("Growth is the CPU time at the bound over that at a tenth of it.\n");
print(["Limit", "Works at", "s", "MiB", "Growth", "Stopped at", "s", "MiB", ""]);
for (const limit of chosen) print(await measure(limit));
for (const problem of problems) console.error(`\n${problem}`);
process.exitCode = problems.length > 0 ? 1 : 0;
