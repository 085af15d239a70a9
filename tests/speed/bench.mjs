// What `lab bench` spends on one-call tasks, beside promptfoo and Inspect.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { LAB, inTurns, limitRow, timeRow } from "./measure.mjs";

/** @typedef {import("./measure.mjs").Scratch} Scratch */

const TASKS = 1000;
/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** @param {number} count */
function sums(count) {
  return Array.from({ length: count }, (_, n) => ({
    input: `What is ${n} + 7?`,
    target: `${n + 7}`,
  }));
}

/** @type {(scratch: Scratch, count: number) => string} */
function taskFile(scratch, count) {
  const lines = sums(count).map((task) => `${JSON.stringify(task)}\n`);
  return scratch.write(`sums-${count}.jsonl`, lines.join(""));
}

/** @param {Scratch} scratch */
export async function bench(scratch) {
  const portFile = scratch.path("port");
  const server = spawn(process.execPath, [beside("bench-server.mjs"), portFile], {
    stdio: "inherit",
  });
  try {
    while (!fs.existsSync(portFile) && server.exitCode === null) await setTimeout(20);
    return rows(scratch, `http://127.0.0.1:${fs.readFileSync(portFile, "utf8")}/v1`);
  } finally {
    server.kill();
  }
}

/** @type {(scratch: Scratch, url: string) => import("./measure.mjs").Row[]} */
function rows(scratch, url) {
  const { PROMPTFOO, INSPECT } = process.env;
  const { lab, tenfold, promptfoo, inspect } = inTurns(3, {
    lab: withLab(scratch, url, TASKS),
    tenfold: withLab(scratch, url, 10 * TASKS),
    ...(PROMPTFOO && { promptfoo: withPromptfoo(scratch, url, PROMPTFOO) }),
    ...(INSPECT && { inspect: withInspect(scratch, url, INSPECT) }),
  });
  // The first round's workspace has its copy of the book by now.
  const again = withLab(scratch, url, TASKS)(0);
  /** @type {(name: string, peer?: import("./measure.mjs").Cost, most?: number) => any} */
  const peerRow = (name, peer, most) => {
    const work = `A bench of 1,000 tasks, CPU, beside ${name}`;
    if (!peer) return { work, measured: `skipped: ${name.toUpperCase()} is not set` };
    return timeRow(`${work} (${Math.round(peer.megabytes)} MB)`, lab.cpu, peer.cpu, most);
  };
  return [
    peerRow("promptfoo", promptfoo, 0.2),
    peerRow("Inspect", inspect),
    limitRow("A bench of 1,000 tasks, memory", lab.megabytes, "MB", 60),
    limitRow("The same, once the workspace has its book", again.megabytes, "MB", 60),
    timeRow("A bench of 10,000 tasks, elapsed, beside 1,000", tenfold.wall, lab.wall, 12),
  ];
}

/** @type {(scratch: Scratch, url: string, count: number) => (round: number) => any} */
function withLab(scratch, url, count) {
  const config = scratch.write("agent.toml", `[agents.sums]\nkind = "openai"\nurl = "${url}"\n`);
  const flags = ["--tasks", taskFile(scratch, count), "--scorer", "number", "--agent", "sums"];
  return (round) => {
    const command = [LAB, "bench", "single-call", ...flags, "--config", config, "--json"];
    const ran = scratch.time(command, scratch.workspace(`lab-${count}-${round}`));
    assert.equal(JSON.parse(ran.stdout).arms[0].passed, count);
    return ran;
  };
}

/** @type {(scratch: Scratch, url: string, program: string) => (round: number) => any} */
function withPromptfoo(scratch, url, program) {
  const tests = sums(TASKS).map(({ input, target }) => ({
    vars: { input },
    assert: [{ type: "equals", value: `Answer: ${target}` }],
  }));
  const providers = [{ id: "openai:chat:sums", config: { apiBaseUrl: url, apiKey: "dummy" } }];
  const config = scratch.write(
    "promptfoo.json",
    JSON.stringify({ prompts: ["{{input}}"], providers, tests }),
  );
  return (round) => {
    const env = [
      `PROMPTFOO_CONFIG_DIR=${dirname(scratch.write(`promptfoo-${round}/made`, ""))}`,
      "PROMPTFOO_DISABLE_TELEMETRY=1",
      "PROMPTFOO_DISABLE_UPDATE=1",
    ];
    // It exits with an error unless every test passes.
    const command = [
      "eval",
      "-c",
      config,
      "-j",
      "4",
      "--no-cache",
      "--no-table",
      "--no-progress-bar",
    ];
    return scratch.time(["env", ...env, process.execPath, program, ...command]);
  };
}

/** @type {(scratch: Scratch, url: string, program: string) => (round: number) => any} */
function withInspect(scratch, url, program) {
  scratch.write("inspect_sums.py", fs.readFileSync(beside("inspect_sums.py"), "utf8"));
  const env = [`TASKS=${taskFile(scratch, TASKS)}`, `SUMS_BASE_URL=${url}`, "SUMS_API_KEY=dummy"];
  const flags = ["--model", "openai-api/sums/sums", "--max-connections", "4", "--display", "plain"];
  return () => {
    const ran = scratch.time(["env", ...env, program, "eval", "inspect_sums.py", ...flags]);
    assert.match(ran.stdout, /accuracy\s+1\.000/);
    return ran;
  };
}
