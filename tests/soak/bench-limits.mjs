// The limits on what a bench is given.

import * as fs from "node:fs";
import { gzipSync } from "node:zlib";

import { filled, GIB, jsonLines, MIB, TEXT, times } from "./sizes.mjs";

/** @typedef {import("./capped.mjs").Capped} Capped */

const ONE_TASK = { works: () => /^0: .*single-call/s };

/** Benches the first task of a file. @param {Capped} lab @param {string} file @param {string[]} flags */
const first = (lab, file, ...flags) =>
  lab.lab("bench", "single-call", `--tasks=${file}`, "--limit=1", ...flags);

/** @param {number} index */
const question = (index) => `Add one to ${index}. ${"Take care. ".repeat(20)}`;
/** @param {number} index */
const row = (index) => JSON.stringify({ input: question(index), target: index + 1 });

/** @type {import("./stated-limits.mjs").Limit[]} */
export const BENCHES = [
  {
    name: "bytes of a task file, as a table",
    ...TEXT,
    ...ONE_TASK,
    attempt(lab, n) {
      const table = filled(n, (i) => (i ? `${question(i)},${i + 1}` : "input,target"));
      return first(lab, lab.padded("tasks.csv", table, n));
    },
    past: /^2: .*16 MiB/s,
  },
  {
    name: "bytes of a task file, as a JSON list",
    ...TEXT,
    ...ONE_TASK,
    attempt(lab, n) {
      const list = `{"examples": [\n${filled(Math.min(n, TEXT.most) - 1000, (i) => `${row(i + 1)},`)}${row(0)}]}`;
      return first(lab, lab.padded("tasks.json", list, n));
    },
    past: /^2: .*16 MiB/s,
  },
  {
    name: "bytes of a task file, once unpacked",
    ...TEXT,
    far: 16 * GIB,
    ...ONE_TASK,
    attempt(lab, n) {
      // A gzip file may have many members, which unpack one after another.
      const member = gzipSync(filled(n, row).padEnd(Math.min(n, TEXT.most)));
      const padding = gzipSync(" ".repeat(16 * MIB));
      const members = times(Math.ceil(n / TEXT.most), (i) => (i ? padding : member));
      fs.writeFileSync(lab.path("tasks.jsonl.gz"), Buffer.concat(members));
      return first(lab, "tasks.jsonl.gz");
    },
    past: /^2: .*16 MiB/s,
  },
  {
    name: "choices of a task",
    most: 26,
    far: 100_000,
    ...ONE_TASK,
    attempt(lab, n) {
      const task = { input: "Which?", choices: times(n, (i) => `option ${i}`), target: "Z" };
      return first(lab, lab.write("tasks.jsonl", jsonLines([task])));
    },
    past: /^2: .*letters for 26/s,
  },
  {
    name: "swept arms of a scaffold",
    most: 1000,
    far: 1e8,
    attempt(lab, n) {
      const values = (/** @type {number} */ count) => times(count, (i) => `v${i}`).join(",");
      const prompts = Math.min(n / 10, 10_000);
      const sweeps = [`--sweep=prompt=${values(prompts)}`, `--sweep=model=${values(n / prompts)}`];
      return first(lab, "arithmetic-1", ...sweeps, "--json");
    },
    works: () => /^0: /,
    past: /^2: .*over 1000 arms/s,
  },
  {
    name: "bytes of a saved summary",
    ...TEXT,
    ...ONE_TASK,
    async attempt(lab, n) {
      const { stdout } = await first(lab, "arithmetic-1", "--json");
      const summary = JSON.parse(stdout);
      // As many tasks as a bench may have, in proportion to the size.
      const more = Math.floor((Math.min(n, TEXT.most) / TEXT.most) * 99_999);
      summary.task_keys = summary.task_keys.concat(times(more, (i) => `${i}`.padStart(12, "0")));
      for (const arm of summary.arms) arm.passes = arm.passes.concat(times(more, () => 1));
      const file = lab.padded("accepted.json", JSON.stringify(summary, null, 2), n);
      return first(lab, "arithmetic-1", `--against=${file}`);
    },
    past: /^2: .*16 MiB/s,
  },
];
