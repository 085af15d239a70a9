// Runs one check. Whatever it looks at, a console error or a request to the network fails it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { chromium, firefox } from "../tools/node_modules/playwright-core/index.mjs";
import { authorChecks } from "./author.mjs";
import { checks as bookChecks } from "./checks.mjs";
import { languageChecks } from "./languages.mjs";
import { equalityChecks } from "./playground/equal.mjs";
import { limitChecks } from "./playground/limits.mjs";
import { readerChecks } from "./playground/reader.mjs";

const checks = {
  ...bookChecks,
  ...authorChecks,
  ...equalityChecks,
  ...readerChecks,
  ...limitChecks,
  ...languageChecks,
};

const [name, summary] = process.argv.slice(2);
assert(name in checks, `the checks are: ${Object.keys(checks).join(", ")}`);
const run = JSON.parse(fs.readFileSync(summary, "utf8"));

// Keep Playwright at 1.64: 1.66 sends a command that Firefox ESR lacks.
const isFirefox = process.env.BROWSER === "firefox";
const browser = await (isFirefox
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-background-networking"],
    }));
try {
  const preferences = {
    colorScheme: "light",
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
  };
  const context = await browser.newContext(isFirefox ? {} : preferences);
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const problems = [];
  const note = (problem) => problems.push(`${page.url()}: ${problem}`);
  // A check that starts `lab serve` names its address, and only that may be asked for.
  let server;
  context.on("weberror", (thrown) => note(thrown.error()));
  context.on("console", (message) => {
    // A page on disk can learn that there is no list of runs only by asking for it.
    if (/^file:.*\/\.lab\/runs\.js/.test(message.location().url)) return;
    if (message.type() === "error") note(`${message.text()} (${message.location().url})`);
  });
  context.on("request", (request) => {
    const url = request.url();
    const isServed = server !== undefined && url.startsWith(server);
    if (!isServed && !/^(file|data|blob):/.test(url)) note(`asked for ${url}`);
  });
  await checks[name](page, run, (address) => (server = address));
  assert.deepEqual(problems, []);
} finally {
  await browser.close();
}
