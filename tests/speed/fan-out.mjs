// The command that runs `fan-out.js`.
import { fileURLToPath } from "node:url";
import { LAB } from "./measure.mjs";

/**
 * @param {number} calls
 * @param {string[]} flags
 */
export function fanOut(calls, ...flags) {
  const script = fileURLToPath(new URL("fan-out.js", import.meta.url));
  const size = ["--set", `calls=${calls}`, "--max-agents", "100000", "--concurrency", "4"];
  return [LAB, "run", script, ...size, "--seed", "1", "--json", ...flags];
}
