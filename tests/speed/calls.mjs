// What `lab` adds to the cost of starting a program.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { fileURLToPath } from "node:url";
import { fanOut } from "./fan-out.mjs";
import { inTurns, limitRow, timeRow } from "./measure.mjs";

const CALLS = 1000;
const REPLY =
  "A line of a reply, fifty characters long in all.\n\n".repeat(200).slice(0, -2) + "OK";

/** @param {import("./measure.mjs").Scratch} scratch */
export function calls(scratch) {
  const agent = ["/bin/cat", scratch.write("reply", REPLY)];
  const list = scratch.write("list", `${agent[1]}\n`.repeat(CALLS));
  const characters = CALLS * REPLY.length;
  const python = process.env.PYTHON;
  const graph = fileURLToPath(new URL("fan_out_graph.py", import.meta.url));

  const { lab, xargs, langGraph } = inTurns(7, {
    lab(round) {
      const command = fanOut(CALLS, "--agent-command", agent.join(" "));
      const ran = scratch.time(command, scratch.workspace(`lab-${round}`));
      const { result, report } = JSON.parse(ran.stdout);
      assert.equal(result.answer, characters);
      assert(fs.existsSync(report));
      return ran;
    },
    xargs() {
      return scratch.time(["sh", "-c", `exec xargs -a ${list} -P4 -n1 ${agent[0]} >/dev/null`]);
    },
    ...(python && {
      langGraph(round) {
        const ran = scratch.time([python, graph, `graph-${round}.db`, String(CALLS), ...agent]);
        assert.equal(Number(ran.stdout), characters);
        return ran;
      },
    }),
  });
  const rival = "The same in LangGraph, CPU";
  return [
    timeRow("1,000 calls, CPU, beside `xargs -P4`", lab.cpu, xargs.cpu, 2),
    timeRow("1,000 calls, elapsed", lab.wall, xargs.wall),
    limitRow("1,000 calls, memory", lab.megabytes, "MB", 60),
    langGraph
      ? timeRow(rival, langGraph.cpu, xargs.cpu)
      : { work: rival, measured: "skipped: PYTHON is not set" },
  ];
}
