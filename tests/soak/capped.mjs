// `lab` in a scratch folder, under caps on memory and time, with what it used measured.

import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** It counts what is only reserved too, such as the parser's stack of up to 1 GiB. */
export const MEMORY_GIB = 3;
export const SECONDS_EACH = Number(process.env.SECONDS_EACH ?? 60);

/**
 * @typedef {object} Outcome
 * @property {number | null} code
 * @property {string} stdout
 * @property {string} said The start of standard output, and the end of standard error.
 * @property {number} seconds
 * @property {number} cpuSeconds
 * @property {number} peakMiB
 */

export class Capped {
  /** @param {string} lab The program under test. */
  constructor(lab) {
    this.program = resolve(lab);
    this.root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "lab-limits-")));
    for (const folder of [".git", "home", "tmp"]) fs.mkdirSync(this.path(folder));
  }

  /** @param {string} name */
  path(name) {
    return join(this.root, name);
  }

  /** @param {string} name @param {string} text */
  write(name, text) {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text, { mode: 0o755 });
    return this.path(name);
  }

  /**
   * A file of this size that is `text` and then spaces. Far past any limit it is sparse instead.
   * @param {string} name @param {string} text @param {number} bytes
   */
  padded(name, text, bytes) {
    const path = this.write(name, bytes <= 2 ** 27 ? text.padEnd(bytes) : text);
    fs.truncateSync(path, bytes);
    return path;
  }

  /** The flags for an agent of this kind that is this shell code. @param {string} kind @param {string} code */
  agent(kind, code) {
    const program = this.write("agent", `#!/bin/sh\n${code}\n`);
    return this.entry(`kind = "${kind}"\ncommand = ["${program}"]\nunconfined = true`);
  }

  /** @param {string} keys */
  entry(keys) {
    return ["--config", this.write("agent.toml", `[agents.it]\n${keys}\n`), "--agent", "it"];
  }

  /** @param {string} body @param {string[]} flags */
  script(body, ...flags) {
    return this.lab("run", this.write("script.js", body), "--trust-workspace", ...flags);
  }

  /** @param {string[]} args */
  lab(...args) {
    return this.start(...args).outcome;
  }

  /** @param {string[]} args */
  start(...args) {
    const timer = ["--quiet", "--format=%e %U %M", `--output=${this.path("usage")}`];
    const caps = ["prlimit", `--data=${MEMORY_GIB * 2 ** 30}`, "timeout", "-k5", `${SECONDS_EACH}`];
    const env = { PATH: "/usr/bin:/bin", HOME: this.path("home"), TMPDIR: this.path("tmp") };
    const child = spawn("time", [...timer, ...caps, this.program, ...args], {
      cwd: this.root,
      env,
      stdio: ["ignore", "pipe", "pipe"],
    });
    let [stdout, stderr] = ["", ""];
    child.stdout.on("data", (data) => (stdout += data));
    child.stderr.on("data", (data) => (stderr = (stderr + data).slice(-4000)));
    /** @type {Promise<Outcome>} */
    const outcome = once(child, "close").then(([code]) => {
      const usage = fs.readFileSync(this.path("usage"), "utf8").split(" ");
      const [seconds, cpuSeconds, peakKiB] = usage.map(Number);
      const said = stdout.slice(0, 4000) + stderr;
      return { code, stdout, said, seconds, cpuSeconds, peakMiB: peakKiB / 1024 };
    });
    /** `time` would die of the signal and measure nothing, so its one child gets it. */
    const stop = () => {
      const id = fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8");
      if (id) process.kill(Number(id), "SIGTERM");
    };
    return { child, outcome, stop };
  }

  /** A file of the only run. @param {string} name */
  runFile(name) {
    const [id] = fs.readdirSync(this.path(".lab/runs"));
    return fs.readFileSync(this.path(`.lab/runs/${id}/${name}`), "utf8");
  }

  remove() {
    fs.rmSync(this.root, { recursive: true });
  }
}
