// Timing a command in a scratch folder, and putting what it took into a table's row.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const LAB = resolve(process.env.LAB ?? "lab");

/** @typedef {{wall: number, cpu: number, megabytes: number}} Cost Times are in seconds. */
/**
 * @typedef {object} Row
 * @property {string} work
 * @property {string} measured
 * @property {string} [baseline]
 * @property {number} [ratio]
 * @property {string} [target]
 * @property {boolean} [holds]
 */

export class Scratch {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "lab-speed-")));
  /** @type {NodeJS.ProcessEnv} */
  env = { PATH: "/usr/bin:/bin", HOME: this.path("home"), TMPDIR: tmpdir() };

  /** @param {string} name */
  path(name) {
    return join(this.root, name);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  write(name, text) {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
    return this.path(name);
  }

  /** @param {string} name */
  workspace(name) {
    return dirname(this.write(join(name, "lab.toml"), ""));
  }

  /**
   * Runs a command that must succeed. Its output goes to files, so that no reader competes with it.
   * @param {string[]} command
   * @returns {{wall: number, stdout: string}}
   */
  run([program, ...args], cwd = this.root) {
    const files = ["stdout", "stderr"].map((name) => this.path(name));
    const outputs = files.map((file) => fs.openSync(file, "w"));
    const began = performance.now();
    const ended = spawnSync(program, args, { cwd, env: this.env, stdio: ["ignore", ...outputs] });
    const wall = (performance.now() - began) / 1000;
    outputs.forEach((output) => fs.closeSync(output));
    const [stdout, stderr] = files.map((file) => fs.readFileSync(file, "utf8"));
    assert.equal(ended.status, 0, `${program} ${args}: ${ended.error ?? stderr.slice(-2000)}`);
    return { wall, stdout };
  }

  /**
   * The same, with the CPU time of it and its children, and the peak memory of the largest.
   * @param {string[]} command
   * @returns {Cost & {stdout: string}}
   */
  time(command, cwd = this.root) {
    const ran = this.run(["time", "-f", "%U %S %M", "-o", this.path("usage"), ...command], cwd);
    const [user, system, kibibytes] = fs.readFileSync(this.path("usage"), "utf8").split(" ");
    return { ...ran, cpu: Number(user) + Number(system), megabytes: (kibibytes * 1024) / 1e6 };
  }

  remove() {
    fs.rmSync(this.root, { recursive: true });
  }
}

/**
 * The contenders take turns, so that a slow spell of the machine falls on all of them.
 * @param {number} rounds
 * @param {Record<string, (round: number) => Partial<Cost>>} contenders
 * @returns {Record<string, Cost>} Median times, and the most memory.
 */
export function inTurns(rounds, contenders) {
  const entries = Object.entries(contenders);
  const turns = Array.from({ length: rounds }, (_, round) => entries.map(([, go]) => go(round)));
  const summed = entries.map(([name], place) => {
    const all = (key) => turns.map((turn) => turn[place][key]);
    const megabytes = Math.max(...all("megabytes"));
    return [name, { wall: median(all("wall")), cpu: median(all("cpu")), megabytes }];
  });
  return Object.fromEntries(summed);
}

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** @param {number} seconds */
export function duration(seconds) {
  return seconds < 0.2 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(2)} s`;
}

/**
 * @param {string} work
 * @param {number} seconds
 * @param {number} baseline
 * @param {number} [most] The greatest ratio that meets the target.
 * @returns {Row}
 */
export function timeRow(work, seconds, baseline, most) {
  const ratio = seconds / baseline;
  const row = { work, measured: duration(seconds), baseline: duration(baseline), ratio };
  return most ? { ...row, target: `at most ${most}×`, holds: ratio <= most } : row;
}

/**
 * @param {string} work
 * @param {number} amount
 * @param {string} unit
 * @param {number} most
 * @returns {Row}
 */
export function limitRow(work, amount, unit, most) {
  const measured = `${amount < 10 ? amount.toFixed(2) : Math.round(amount)} ${unit}`;
  return { work, measured, target: `at most ${most} ${unit}`, holds: amount <= most };
}
