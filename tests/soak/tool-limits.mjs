// The limits on `lab.toml`, on MCP servers, on a conversation and on code in `sandbox`.

import { filled, MIB, TEXT } from "./sizes.mjs";

/** @typedef {import("./capped.mjs").Capped} Capped */
/** @typedef {import("./stated-limits.mjs").Limit} Limit */

/** Its arguments are its pages of tools, and the letters that a tool gives. */
const SERVER = `
import { once } from "node:events";
import { createInterface } from "node:readline";
const [pages, letters] = process.argv.slice(2).map(Number);
const write = async (text) => process.stdout.write(text) || once(process.stdout, "drain");
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const send = (body) => write(JSON.stringify({ jsonrpc: "2.0", id, ...body }) + "\\n");
  if (method === "initialize") {
    const serverInfo = { name: "big", version: "1" };
    await send({ result: { protocolVersion: "2025-11-25", capabilities: {}, serverInfo } });
  } else if (method === "tools/list") {
    const page = Number(params.cursor ?? 1);
    const tools = [{ name: "tool" + page, inputSchema: { type: "object" } }];
    await send({ result: { tools, nextCursor: page < pages ? String(page + 1) : undefined } });
  } else if (method === "tools/call") {
    await write('{"jsonrpc":"2.0","id":' + id + ',"result":{"content":[{"type":"text","text":"');
    for (let left = letters; left > 0; left -= 65536) await write("x".repeat(Math.min(left, 65536)));
    await write('"}]}}\\n');
  } else await send({ error: { code: -32601, message: "no such method" } });
}`;

/** @param {Capped} lab @param {number[]} sizes @param {string} result An expression over `tools`. */
function withServer(lab, sizes, result) {
  const command = [process.execPath, lab.write("server.mjs", SERVER), ...sizes.map(String)];
  lab.write("lab.toml", `[mcp.big]\ncommand = ${JSON.stringify(command)}\n`);
  const script = `const tools = await mcp("big"); return ${result};`;
  return lab.script(script, "--allow=shell", "--agent-command=cat");
}

/** @param {(size: number) => string} code @returns {Limit["attempt"]} */
const sandboxed = (code) => (lab, n) =>
  lab.script(`const { value, error } = await sandbox(${JSON.stringify(code(n))}, { tools: { one: () => 1 } });
    return error ?? value;`);

/** @type {Limit[]} */
export const TOOLS = [
  {
    name: "bytes of lab.toml",
    ...TEXT,
    attempt(lab, n) {
      const head = '[project]\ntest = "true"\n[agents.it]\nkind = "sim"\n[agents.it.prices]\n';
      const price = (/** @type {number} */ i) => `"model-${i}" = { input = 0.15, output = 0.6 }`;
      lab.padded("lab.toml", head + filled(Math.min(n, TEXT.most) - 100, price), n);
      return lab.script(`return ${n};`);
    },
    past: /^2: .*16 MiB/s,
  },
  {
    name: "bytes of a test command",
    most: 128 * 1024 - 1,
    far: MIB,
    attempt(lab, n) {
      lab.write("lab.toml", `[project]\ntest = "${`echo ${n} #`.padEnd(n, "x")}"\n`);
      const script = "return Number((await projectTests()).baseline.output);";
      return lab.script(script, "--allow=shell", "--agent-command=cat");
    },
    past: /^1: .*Argument list too long/s,
  },
  {
    name: "pages of an MCP server's tools",
    most: 100,
    far: 1e9,
    attempt: (lab, n) => withServer(lab, [n, 0], "tools.length"),
    past: /^1: .*over 100 pages/s,
  },
  {
    name: "bytes of an MCP tool's result",
    ...TEXT,
    // The message round it counts too.
    most: 16 * MIB - 1000,
    attempt: (lab, n) => withServer(lab, [1, n], "(await tools[0].run({})).length"),
    past: /^1: .*16 MiB/s,
  },
  {
    name: "bytes of a conversation",
    ...TEXT,
    most: 16 * MIB - 10_000,
    far: 64 * MIB,
    attempt: (lab, n) =>
      lab.script(
        `const say = (role) => ({ role, content: "x".repeat(${n} / 3) });
        return (await chat(["user", "assistant", "user"].map(say))) && ${n};`,
        "--agent-command=wc -c",
      ),
    past: /^1: .*16 MiB/s,
  },
  {
    name: "steps in a sandbox, roughly",
    most: 4e6,
    far: 1e12,
    attempt: sandboxed((n) => `let i = 0; while (i < ${n}) i++; return i;`),
    past: /^0: .*10 million steps/s,
  },
  {
    name: "MiB of memory in a sandbox",
    most: 60,
    far: 1e6,
    attempt: sandboxed(
      (n) => `return Array.from({ length: ${n} }, () => new Uint8Array(${MIB})).length;`,
    ),
    past: /^0: .*memory/s,
  },
  {
    name: "tool calls in a sandbox",
    most: 200,
    far: 1e9,
    attempt: sandboxed((n) => `let sum = 0; while (sum < ${n}) sum += one(); return sum;`),
    past: /^0: .*200 tool calls/s,
  },
];
