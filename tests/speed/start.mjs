// What a run costs before its first call, in a workspace that has seen much use.
import assert from "node:assert/strict";
import { fanOut } from "./fan-out.mjs";
import { LAB, inTurns, timeRow } from "./measure.mjs";

const RUNS = 1000;

/** @param {import("./measure.mjs").Scratch} scratch */
export function start(scratch) {
  const workspace = scratch.workspace("used");
  for (let made = 0; made < RUNS; made++) scratch.run([LAB, "run", "self-consistency"], workspace);
  assert.equal(JSON.parse(scratch.run([LAB, "runs", "--json"], workspace).stdout).length, RUNS);

  const { simulated, live, node } = inTurns(41, {
    simulated: () => scratch.run(fanOut(0), workspace),
    live: () => scratch.run(fanOut(0, "--agent-command", "/bin/cat"), workspace),
    node: () => scratch.run([process.execPath, "-e", "0"], workspace),
  });
  return [
    timeRow("No calls, among 1,000 runs, beside `node -e 0`", simulated.wall, node.wall, 1),
    timeRow("The same with a real agent, so synced to disk", live.wall, node.wall, 1),
  ];
}
