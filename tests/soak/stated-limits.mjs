// The limits that the manual states, each with a way to do that much of something.

import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { Readable } from "node:stream";

import { BENCHES } from "./bench-limits.mjs";
import { BOOKS } from "./book-limits.mjs";
import { GIB, jsonLines, MIB, TEXT } from "./sizes.mjs";
import { TOOLS } from "./tool-limits.mjs";

/** @typedef {import("./capped.mjs").Capped} Capped */
/** @typedef {import("./capped.mjs").Outcome} Outcome */

/**
 * The patterns are matched against `STATUS: OUTPUT`.
 * @typedef {object} Limit
 * @property {string} name
 * @property {number} most A size that must work.
 * @property {number} far A size that must be stopped.
 * @property {(lab: Capped, size: number) => Promise<Outcome>} attempt
 * @property {RegExp} past
 * @property {(size: number) => RegExp} [works] Without it, the result must be the size.
 * @property {boolean} [scales] Whether to compare the time with that of a tenth of the size.
 */

const REPLY_LENGTH = "return (await agent('x'))?.length;";

/** Shell code that prints this many letters. @param {number} bytes */
const letters = (bytes) => `head -c ${bytes} /dev/zero | tr '\\0' x`;
/** @param {number} depth */
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const DEPTH = "const depth = (a) => (Array.isArray(a) ? 1 + depth(a[0]) : 0);";

/** @type {Limit[]} */
const RUNS = [
  {
    name: "agents at once",
    most: 256,
    far: 1e6,
    attempt: (lab, n) =>
      lab.script(
        "return (await parallel(Array(256).fill(() => agent('x')))).filter(Boolean).length;",
        // None answers until all have started.
        ...lab.agent(
          "command",
          `cd ${lab.root}; echo >>begun; until [ $(wc -l <begun) = 256 ]; do sleep 1; done; cat`,
        ),
        `--concurrency=${n}`,
        "--max-agents=256",
      ),
    past: /^2: .*--concurrency.*256/s,
  },
  {
    name: "agent calls, by default",
    most: 100,
    far: 100_000,
    attempt: (lab, n) =>
      lab.script(`return (await parallel(Array(${n}).fill(() => agent('x')))).length;`),
    past: /^3: .*--max-agents/s,
  },
  {
    name: "agent calls, the flag alone",
    most: 100_000,
    far: 1e12,
    attempt: (lab, n) => lab.script("return limits.maxAgents;", `--max-agents=${n}`),
    past: /^2: .*--max-agents.*100000/s,
  },
  {
    name: "seconds of a call, at --timeout 2",
    most: 1,
    far: 3600,
    attempt: (lab, n) =>
      lab.script(
        "return agent('x');",
        "--timeout=2",
        ...lab.agent("command", `sleep ${n}; echo ${n}`),
      ),
    past: /^1: .*no answer within 2/s,
  },
  {
    // No script has a real clock, so a short run shows how many rounds make a second.
    name: "seconds of script CPU, roughly",
    most: 3,
    far: 3600,
    async attempt(lab, n) {
      /** @param {number} rounds */
      const spin = (rounds) => lab.script(`for (let i = 0; i < ${rounds}; i++); return ${n};`);
      return spin(Math.round((n * 3e7) / (await spin(3e7)).cpuSeconds));
    },
    past: /^1: .*5 s of CPU/s,
  },
  {
    name: "MiB of script memory",
    most: 500,
    far: 1e6,
    attempt: (lab, n) =>
      lab.script(
        `return Array.from({ length: ${n} }, () => new Uint8Array(${MIB}).fill(1)).length;`,
      ),
    past: /^1: .*512 MiB/s,
  },
  {
    name: "calls and log lines",
    most: 1e6,
    far: 1e12,
    scales: true,
    attempt: (lab, n) =>
      lab.script(
        `for (let i = 0; i < ${n}; i++) i % 1000 ? log("x") : await sleep(0); return ${n};`,
      ),
    past: /^1: .*1,000,000 calls and log lines/s,
  },
  ...[
    ["parallel", "parallel(items.fill(() => 1))"],
    ["pipeline", "pipeline(items, () => 1, (one) => one)"],
  ].map(([name, call]) => ({
    name: `items in ${name}`,
    most: 100_000,
    far: 1e7,
    scales: true,
    attempt: (lab, n) =>
      lab.script(
        `const items = Array(${n}).fill(0); return (await ${call}).filter(Boolean).length;`,
      ),
    past: /^1: .*at most 100,000 items/s,
  })),
  {
    name: "nested workflows",
    most: 8,
    far: 1e9,
    attempt: (lab, n) =>
      lab.script(
        "export default async () => args.n ? 1 + (await workflow('./script.js', { n: args.n - 1 })) : 0;",
        `--input={"n": ${n}}`,
      ),
    past: /^1: .*8 deep/s,
  },
  {
    name: "ticks of an idle timer",
    most: 10_000,
    far: 1e12,
    scales: true,
    attempt: (lab, n) =>
      lab.script(`let ticks = 0;
        return new Promise((done) => setInterval(() => ++ticks == ${n} && done(ticks), 1));`),
    past: /^1: .*fired 10,000 times/s,
  },
  {
    name: "env values that are masked",
    most: 256,
    far: 10_000,
    attempt: async (lab, n) => {
      const outcome = await lab.script(
        `const env = {};
        for (let i = 0; i < ${n}; i++) env["V" + i] = "hidden-" + (1e6 + i);
        await exec(["env"], { env }); return ${n};`,
        "--allow=shell",
        "--agent-command=cat",
      );
      const shown = lab.runFile("journal.jsonl").match(/hidden-\d{7}/g) ?? [];
      return { ...outcome, said: `${n - new Set(shown).size} masked` };
    },
    works: () => /^0: 256 masked/,
    past: /^0: 256 masked/,
  },
  {
    name: "calls in a rehearsal's ten seconds",
    most: 100,
    far: 1e12,
    attempt: (lab, n) =>
      lab.script(`const { errors } = await rehearse("for (let i = 0; i < ${n}; i++) await sleep(1);");
        return errors[0] ?? ${n};`),
    past: /^0: .*(still going after 10 s|1,000,000 calls)/s,
  },
];

/** A chat completion of this many letters, from a server of our own. @type {Limit["attempt"]} */
async function streamed(lab, bytes) {
  /** @param {object} choice */
  const event = (choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`;
  function* events() {
    for (let left = bytes; left > 0; left -= 1000) {
      yield event({ delta: { content: "x".repeat(Math.min(left, 1000)) } });
    }
    yield event({ delta: {}, finish_reason: "stop" });
  }
  const server = createServer((_, response) => {
    response.setHeader("content-type", "text/event-stream");
    Readable.from(events()).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const outcome = await lab.script(REPLY_LENGTH, ...lab.entry(`kind = "openai"\nurl = "${url}"`));
  server.close().closeAllConnections();
  return outcome;
}

/** @type {Limit[]} */
const TEXTS = [
  {
    name: "bytes of a prompt",
    ...TEXT,
    far: 64 * MIB,
    attempt: (lab, n) => lab.script(`return agent('x'.repeat(${n}));`, "--agent-command=wc -c"),
    past: /^1: .*16 MiB/s,
  },
  {
    name: "bytes of a prompt to Gemini CLI",
    most: 8 * MIB,
    far: 16 * MIB,
    attempt: (lab, n) =>
      lab.script(
        `return agent('x'.repeat(${n}));`,
        ...lab.agent(
          "gemini",
          `echo '{"type":"message","role":"assistant","content":"'$(wc -c)'"}'
          echo '{"type":"result","status":"success"}'`,
        ),
      ),
    past: /^1: .*8 MiB/s,
  },
  ...[
    ["command", "", ""],
    [
      "codex",
      '{"type":"item.completed","item":{"type":"agent_message","text":"',
      '"}}\n{"type":"turn.completed"}\n',
    ],
    ["pando", '{\n"response": "', '"\n}\n'],
  ].map(([kind, opening, ending]) => ({
    name: `bytes of a reply, from ${kind}`,
    ...TEXT,
    // A line that is too long may be a tool's output, so it is read to its end and skipped.
    far: kind === "codex" ? GIB / 2 : TEXT.far,
    attempt: (lab, n) =>
      lab.script(
        REPLY_LENGTH,
        ...lab.agent(kind, `printf '${opening}'; ${letters(n)}; printf '${ending}'`),
      ),
    past: /^1: .*16 MiB/s,
  })),
  { name: "bytes of a reply, over HTTP", ...TEXT, attempt: streamed, past: /^1: .*16 MiB/s },
  {
    name: "bytes of a reply, searched for JSON",
    ...TEXT,
    attempt: (lab, n) =>
      lab.script(
        "return (await agent('x', { schema: { required: ['n'], type: 'object' } }))?.n;",
        ...lab.agent(
          "command",
          `yes 'if (a[i]) { b(c); }' | head -n ${Math.floor(n / 20) - 2}; echo '{"n": ${n}}'`,
        ),
      ),
    past: /^1: .*16 MiB/s,
  },
  {
    name: "JSON values in a reply",
    most: 1000,
    far: 1e6,
    attempt: (lab, n) =>
      lab.script(
        "return (await agent('x', { schema: { required: ['n'], type: 'object' } }))?.n;",
        ...lab.agent("command", `yes '{"c": 1}' | head -n ${n - 1}; echo '{"n": ${n}}'`),
      ),
    past: /^1: .*over 1000 JSON values/s,
  },
  {
    name: "bytes of an input",
    ...TEXT,
    attempt(lab, n) {
      const json = `{"text":"${"x".repeat(Math.min(n, TEXT.most) - 11)}"}`;
      const file = lab.padded("input.json", json, n);
      return lab.script(
        "export default () => JSON.stringify(args).length;",
        `--input-file=${file}`,
      );
    },
    past: /^2: .*16 MiB/s,
  },
  {
    name: "bytes of a script",
    ...TEXT,
    attempt(lab, n) {
      const line = `sum += "${"word ".repeat(17)}".length;\n`;
      const lines = line.repeat(Math.min(n, TEXT.most) / line.length - 1);
      return lab.lab("run", lab.padded("script.js", `let sum = 0;\n${lines}return ${n};`, n));
    },
    past: /^2: .*16 MiB/s,
  },
  {
    name: "bytes of a file that is read",
    ...TEXT,
    attempt(lab, n) {
      lab.padded("big.txt", "", n);
      return lab.script("return (await readFile('big.txt')).length;");
    },
    past: /^1: .*16 MiB/s,
  },
  ...[
    ["output", "stdout", 1, 10 * MIB],
    ["errors", "stderr", 2, MIB],
  ].flatMap(([name, field, stream, most]) => [
    {
      name: `bytes of a command's ${name}`,
      most,
      far: GIB / 2,
      scales: true,
      attempt: (lab, n) =>
        lab.script(
          `const { ${field}: text } = await exec(["sh", "-c", ${JSON.stringify(`${letters(n)} >&${stream}`)}]);
          return text.length > ${most} + 100 ? "uncut" : (text.match(/[^x]+.*/)?.[0] ?? text.length);`,
          "--allow=shell",
          "--agent-command=cat",
        ),
      past: /^0: .*left out/s,
    },
    {
      name: `bytes of ${name} in an agent's log`,
      most: Math.min(most, 2 * MIB) - 100,
      far: GIB / 2,
      async attempt(lab, n) {
        const answer = `echo; echo '{"type":"text","part":{"text":"Hi"}}'; echo '{"type":"step_finish","part":{"reason":"stop"}}'`;
        const agent = lab.agent("opencode", `${letters(n)} >&${stream}; ${answer}`);
        const outcome = await lab.script("return agent('x');", ...agent);
        const log = lab.runFile("calls/1-1.log");
        const said =
          log.length > 2 * MIB + 200 ? "uncut" : log.replace(/x{9,}/g, (run) => `${run.length}`);
        return { ...outcome, said };
      },
      works: (n) => new RegExp(`^0: .*${n}`, "s"),
      past: /^0: .*left out/s,
    },
  ]),
  {
    name: "nesting of a result",
    most: 100,
    far: 1e6,
    attempt: (lab, n) =>
      lab.script(`let a = []; for (let i = 1; i < ${n}; i++) a = [a]; return a;`),
    works: () => /^0: \[/,
    past: /^1: .*100 levels/s,
  },
  {
    name: "nesting of an input",
    most: 100,
    far: 1e6,
    attempt: (lab, n) =>
      lab.script(
        `${DEPTH} export default () => 1 + depth(args.a);`,
        `--input-file=${lab.write("input.json", `{"a": ${nested(n - 1)}}`)}`,
      ),
    past: /^2: .*100 levels/s,
  },
  {
    name: "nesting of a reply",
    most: 100,
    far: 1e6,
    attempt: (lab, n) =>
      lab.script(
        `${DEPTH} return depth(await agent('x', { schema: { type: 'array' } }));`,
        ...lab.agent("command", `cat ${lab.write("reply.json", nested(n))}`),
      ),
    past: /^1: .*100 levels/s,
  },
];

/**
 * Imports the export of what `make` does, with the lines between its first and last changed.
 * @param {Capped} lab
 * @param {Promise<Outcome>} make
 * @param {(lines: any[]) => object[]} change
 * @param {number} [bytes] The size to pad it to.
 */
async function imported(lab, make, change, bytes) {
  await make;
  await lab.lab("export", "--name=Seat 7", "--out=own.labpack");
  const own = fs.readFileSync(lab.path("own.labpack"), "utf8").trim().split("\n");
  const [cover, ...rest] = own.slice(0, -1).map((line) => JSON.parse(line));
  const lines = [cover, ...change(rest)];
  const text = jsonLines([...lines, { end: { lines: lines.length } }]);
  return lab.lab("import", lab.padded("sent.labpack", text, bytes ?? Buffer.byteLength(text)));
}

/** Copies of a run's lines, each under its own id. @param {any[]} lines @param {number} count */
function copies([{ journal }, ...rest], count) {
  const ids = Array.from({ length: count }, (_, index) => `run-${index}`);
  return ids.flatMap((run) => [{ journal: { ...journal, run } }, ...rest]);
}

/** @type {Limit[]} */
const COMMANDS = [
  {
    name: "bytes of an export",
    most: 64 * MIB,
    far: 64 * GIB,
    scales: true,
    attempt: (lab, n) =>
      imported(
        lab,
        lab.script(
          "for (let i = 0; i < 100; i++) await agent('word '.repeat(1000));",
          "--agent-command=cat",
        ),
        (run) => copies(run, Math.min(n, 64 * MIB) / jsonLines(run).length),
        n,
      ),
    works: () => /^0: .*Imported/s,
    past: /^2: .*64 MiB/s,
  },
  {
    name: "runs in an export",
    most: 2000,
    far: 30_000,
    scales: true,
    attempt: (lab, n) => imported(lab, lab.script("return agent('x');"), (run) => copies(run, n)),
    works: (n) => new RegExp(`^0: .*${n} runs`, "s"),
    past: /^2: .*more than 2000 runs/s,
  },
  {
    name: "arms of an exported bench",
    most: 200,
    far: 10_000,
    scales: true,
    attempt: (lab, n) =>
      imported(
        lab,
        lab.lab("bench", "single-call", "--tasks=arithmetic-1", "--limit=1"),
        ([{ bench }, task, { trial }]) => {
          const arms = Array.from({ length: n }, (_, i) => ({
            ...bench.arms[0],
            label: `arm ${i}`,
          }));
          const trials = arms.map((_, i) => ({ trial: { ...trial, number: i + 1 } }));
          return [{ bench: { ...bench, arms } }, task, ...trials];
        },
      ),
    works: () => /^0: .*1 bench/s,
    past: /^2: .*200 arms/s,
  },
  {
    name: "letters of an exported id",
    most: 64,
    far: 1e7,
    attempt: (lab, n) =>
      imported(lab, lab.script("return 1;"), ([{ journal }, ...rest]) => [
        { journal: { ...journal, run: "a".repeat(n) } },
        ...rest,
      ]),
    works: () => /^0: .*1 run/s,
    past: /^2: .*is not an id/s,
  },
  {
    name: "runs of a bench, planned but not made",
    most: 100_000,
    far: 1e9,
    scales: true,
    attempt(lab, n) {
      const count = Math.min(n, 100_000);
      const tasks = Array.from({ length: count }, (_, i) => ({
        input: `${i} + 1?`,
        target: i + 1,
      }));
      const file = lab.write("tasks.jsonl", jsonLines(tasks));
      return lab.lab(
        "bench",
        "single-call",
        `--tasks=${file}`,
        `--repeat=${n / count}`,
        "--budget-tokens=1",
      );
    },
    works: () => /^3: .*--budget-tokens/s,
    past: /^2: .*at most 100000/s,
  },
  {
    name: "findings that a check lists",
    most: 200,
    far: 100_000,
    attempt: (lab, n) => {
      const lines = Array.from({ length: n }, (_, i) => `missing${i}();\n`);
      return lab.lab("check", lab.write("script.js", lines.join("")));
    },
    works: (n) => new RegExp(`^1: (?!.*Only).* ${n} errors`, "s"),
    past: /^1: .*100000 errors.*Only 200 are listed/s,
  },
  {
    name: "agent calls in an exercise",
    most: 50,
    far: 1e9,
    async attempt(lab, n) {
      await lab.lab("exercise", "list");
      lab.write("exercises/read-the-answer.js", `for (let i = 0; i < ${n}; i++) await agent("x");`);
      return lab.lab("exercise", "check", "read-the-answer");
    },
    works: () => /^1: .*Got +nothing/s,
    past: /^1: .*50 (agent )?calls/s,
  },
  {
    name: "bytes of a request to the server",
    most: 100_000,
    far: 500_000,
    async attempt(lab, n) {
      const { child, outcome, stop } = lab.start("serve", "--port=0");
      const [address] = String(await once(child.stdout, "data")).split("\n");
      const start = (question) => JSON.stringify({ scaffold: "single-call", fields: { question } });
      const response = await fetch(`${address}api/runs`, {
        method: "POST",
        headers: { "content-type": "application/json", origin: new URL(address).origin },
        body: start("x".repeat(n - start("").length)),
      });
      const said = await response.text();
      stop();
      return { ...(await outcome), code: response.status, said };
    },
    works: () => /^200: /,
    past: /^413: .*100 kB/s,
  },
];

export const LIMITS = [...RUNS, ...TEXTS, ...COMMANDS, ...TOOLS, ...BENCHES, ...BOOKS];
