// Whether ten times the calls cost no more than ten times as much.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { fanOut } from "./fan-out.mjs";
import { LAB, inTurns, limitRow, timeRow } from "./measure.mjs";

const STEPS = ["run", "resume", "view"];

/** @param {import("./measure.mjs").Scratch} scratch */
export function scale(scratch) {
  const costs = inTurns(5, { ...steps(scratch, 10_000), ...steps(scratch, 100_000) });
  const bare = inTurns(1, steps(scratch, 100_000, "--set", "bare=true"));
  const most = Math.max(...Object.values(bare).map((cost) => cost.megabytes));
  const rows = STEPS.flatMap((step) => {
    const [large, small] = [costs[`${step} 100000`], costs[`${step} 10000`]];
    const work = `\`${step}\` of 100,000 simulated calls`;
    return [
      timeRow(`${work}, beside 10,000`, large.wall, small.wall, 12),
      limitRow(`${work}, memory`, large.megabytes, "MB", 300),
    ];
  });
  return [...rows, limitRow("The most of the three, by `Promise.all`", most, "MB", 300)];
}

/**
 * Each of the three writes the report.
 * @param {import("./measure.mjs").Scratch} scratch
 * @param {number} calls
 * @param {string[]} flags
 */
function steps(scratch, calls, ...flags) {
  const workspace = scratch.workspace(`calls-${calls}`);
  /** @type {{journal: string, report: string}} */
  let latest;
  /** @param {string[]} command */
  const time = (command) => {
    if (latest) fs.rmSync(latest.report);
    const ran = scratch.time(command, workspace);
    const summary = JSON.parse(ran.stdout);
    assert.deepEqual([summary.status, summary.calls.total], ["completed", calls]);
    latest = summary;
    return ran;
  };
  return {
    [`run ${calls}`]: () => time(fanOut(calls, ...flags)),
    [`resume ${calls}`]() {
      // As if killed while writing its last line, so that every call is replayed.
      fs.truncateSync(latest.journal, fs.statSync(latest.journal).size - 10);
      return time([LAB, "resume", "latest", "--json"]);
    },
    [`view ${calls}`]: () => time([LAB, "view", "latest", "--json"]),
  };
}
