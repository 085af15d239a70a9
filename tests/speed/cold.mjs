// The README's first command, in a fresh clone of the last commit, with no crate downloaded yet.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { CHECKOUT, limitRow } from "./measure.mjs";

/** @param {import("./measure.mjs").Scratch} scratch */
export function cold(scratch) {
  const settings = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "config.toml");
  // It may say where this machine gets its crates.
  scratch.write(
    "cargo/config.toml",
    fs.existsSync(settings) ? fs.readFileSync(settings, "utf8") : "",
  );
  scratch.env = { ...process.env, CARGO_HOME: scratch.path("cargo"), CARGO_TARGET_DIR: undefined };
  scratch.run(["git", "clone", "--quiet", CHECKOUT, "clone"]);
  const command = ["cargo", "run", "--", "run", "self-consistency"];
  const { wall, stdout } = scratch.run(command, scratch.path("clone"));
  assert(JSON.parse(stdout).answer);
  return [limitRow("The README's first command, cold", wall / 60, "minutes", 6)];
}
