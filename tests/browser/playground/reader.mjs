// What a reader does with nothing installed.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { audit } from "../accessible.mjs";
import { openEditor, problem, runVersion, script, source } from "./editor.mjs";
import {
  answer,
  assertShows,
  buttonIn,
  downloadBy,
  host,
  lab,
  onDisk,
  panel,
  reaches,
} from "./room.mjs";

const PHONE = { width: 390, height: 800 };
const isChromium = (page) => page.context().browser().browserType().name() === "chromium";

async function assertFitsAndPassesAxe(page) {
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert(overflow <= 0, `${page.url()} is ${overflow} px too wide`);
  if (isChromium(page)) assert.deepEqual(await audit(page), []);
}

/** Presses Tab until the keyboard is on the element. */
async function tabTo(page, target) {
  await target.waitFor();
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((it) => it.getRootNode().activeElement === it)) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab never reached ${target}`);
}

/** In Firefox, `fill` adds to a number that is there. */
async function retype(field, text) {
  await field.press("Control+a");
  await field.pressSequentially(text);
}

async function runByKeyboard(page, book) {
  await page.goto(`${book}patterns/self-consistency.html`);
  const loaded = () => page.evaluate(() => [...document.scripts].map(({ src }) => src).join());
  assert.doesNotMatch(await loaded(), /runner|editor|library/);
  await retype(panel(page).getByLabel("samples"), "9");
  await tabTo(page, panel(page).getByText("The simulator’s dials"));
  await page.keyboard.press("Enter");
  await tabTo(page, panel(page).getByRole("slider", { name: "a call makes a mistake" }));
  await page.keyboard.press("Home");
  await tabTo(page, buttonIn(panel(page), "Run"));
  await page.keyboard.press("Enter");
  await assertShows(panel(page).locator(".why"), "9 of 9");
  await assertShows(panel(page).locator(".notice.simulated"), "No model was called");
  assert.doesNotMatch(await loaded(), /editor/);

  await tabTo(page, panel(page).locator("#call-2"));
  await page.keyboard.press("Enter");
  await assertShows(panel(page).locator("details[open] .call-card"), /Prompt.*Reply.*Answer:/s);
  await assertFitsAndPassesAxe(page);

  await panel(page).getByRole("slider", { name: "a call fails" }).fill("0.8");
  await panel(page).getByLabel("seed").fill("3");
  await buttonIn(panel(page), "Run").click();
  await assertShows(panel(page).locator(".byline .tag"), "but most calls failed");
  await buttonIn(panel(page), "Back to the example").click();
}

async function editAndRecover(page, book) {
  await openEditor(page, book);
  const original = await source(page).inputValue();
  assert((await page.locator(".editor .tok-keyword").count()) > 10);
  assert.equal(await page.locator(".editor pre > div").count(), original.split("\n").length);

  const assertPointsAt = async (line, words) => {
    await assertShows(problem(page), new RegExp(`self-consistency\\.js:${line}:.*${words}`));
    await buttonIn(panel(page), `Go to line ${line}`).click();
    await page.locator(`.editor pre > .wrong:nth-child(${line})`).waitFor();
    assert.equal(
      await source(page).evaluate((it) => it.value.slice(0, it.selectionStart).split("\n").length),
      line,
    );
  };
  await runVersion(page, script("const one = 1;\nconst two = ;"));
  await assertPointsAt(5, "SyntaxError");
  await runVersion(page, script('await agent("Hello");\n\nreturn missing;'));
  await assertPointsAt(6, "missing is not defined");
  await runVersion(page, script("if (true) {"));
  await assertPointsAt(3, "never closed");
  await runVersion(page, script("").replace("needs: []", 'name: 5, needs: "read"'));
  await assertPointsAt(1, "`name`.*`needs`");
  await runVersion(page, original.replace("A book's pages", "Some pages"));
  await assertShows(panel(page).locator(".notice.simulated"), "The replies are placeholders");
  await panel(page).getByLabel("Run on").selectOption("recorded");
  await runVersion(page, original.replace("{ label:", '{ systemPrompt: "Be brief.", label:'));
  await assertShows(panel(page).locator(".notice"), "The model never saw this prompt");
  await panel(page).getByLabel("Run on").selectOption("sim");
  await runVersion(page, script("await agent(42);"));
  await assertPointsAt(4, "the prompt must be a string");
  await runVersion(page, script('while (true) log("again");'));
  await assertPointsAt(4, "endless loop");
  await assertFitsAndPassesAxe(page);

  await runVersion(page, script('await agent("Hello");\nwhile (true);'));
  await panel(page).locator("#call-1").waitFor();
  await buttonIn(panel(page), "Stop").click();
  await reaches(page, "cancelled");

  const markup = '<img src="x" onerror="window.injected = 1">';
  const edited = script(`return { answer: ${JSON.stringify(markup)} };`);
  await runVersion(page, edited);
  await assertShows(answer(page), markup);
  await page.reload();
  await buttonIn(panel(page), "Run").click();
  await assertShows(answer(page), markup);
  assert.equal(await page.evaluate(() => window.injected), undefined);

  await panel(page).getByText("your version runs").click();
  const saved = await downloadBy(page, buttonIn(panel(page), "Download"));
  assert.deepEqual(saved, { name: "self-consistency.js", text: edited });
  page.once("dialog", (dialog) => dialog.accept());
  await buttonIn(panel(page), "Reset").click();
  await panel(page).getByLabel("samples").waitFor();
  assert.equal(await source(page).inputValue(), original);
}

async function beTheModel(page, book) {
  await page.goto(`${book}patterns/tool-loop.html`);
  await panel(page).getByLabel("steps").fill("4");
  await panel(page).getByLabel("Run on").selectOption("reader");
  await buttonIn(panel(page), "Run").click();
  const [sent, reply] = [panel(page).locator(".sent"), panel(page).getByLabel("Your reply")];
  await assertShows(sent, "1042");
  await tabTo(page, reply);
  await page.keyboard.type('<tool_call>{"name": "no_such_tool", "arguments": {}}</tool_call>');
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await assertShows(sent, "There is no tool `no_such_tool`");
  await assertFitsAndPassesAxe(page);
  await reply.fill("It is on the moon.");
  await buttonIn(panel(page), "Reply").click();
  await assertShows(answer(page), "It is on the moon.");
  await assertShows(panel(page).locator(".notice.simulated"), "A person typed the replies");

  await panel(page).getByLabel("Run on").selectOption("recorded");
  await buttonIn(panel(page), "Run").click();
  await assertShows(panel(page).locator(".verdict .label"), "Recorded answer");
  await panel(page).getByLabel("Run on").selectOption("sim");
}

async function reader(page, room, allow) {
  await page.setViewportSize(PHONE);
  const { address } = await host(room);
  allow(address);
  // The one-hour plan has Firefox on disk.
  const sample = isChromium(page) ? [onDisk(room)] : [address];
  for (const book of process.env.THOROUGH ? [onDisk(room), address] : sample) {
    await runByKeyboard(page, book);
    await editAndRecover(page, book);
    await beTheModel(page, book);
  }

  await openEditor(page, onDisk(room));
  await runVersion(page, script("for (;;) await null;"));
  await assertShows(problem(page), "computed for 5 s");

  await page.goto(`${onDisk(room)}patterns/tool-search.html`);
  await assertShows(page.locator(".obstacle"), "because it uses an MCP server");
  await buttonIn(panel(page), "Run").click();
  await assertShows(panel(page).locator(".verdict .label"), "Recorded answer");
}

/** A copy of one chapter whose worker keeps the browser's globals, so that only the frame confines it. */
function withBrowserGlobals(room) {
  const site = path.join(room.folder, "site");
  for (const part of ["theme", "playground", "patterns/self-consistency.html"]) {
    fs.cpSync(path.join(room.site, part), path.join(site, part), { recursive: true });
  }
  const runner = path.join(site, "playground/runner.js");
  fs.writeFileSync(
    runner,
    fs.readFileSync(runner, "utf8").replace("  removeBrowserGlobals();", ""),
  );
  return { site };
}

async function confined(page, room) {
  await openEditor(page, onDisk(room));
  await runVersion(
    page,
    script("return { answer: [typeof fetch, typeof document, typeof self].join() };"),
  );
  await assertShows(answer(page), "undefined,undefined,undefined");

  const copy = withBrowserGlobals(room);
  const { address, asked } = await host(copy);
  const target = `${address}theme/copy.js?from-the-script`;
  const attempts = {
    fetch: `fetch("${target}", { mode: "no-cors" })`,
    importScripts: `importScripts("${target}")`,
    import: `eval('import("${target}")')`,
    storage:
      'new Promise((onsuccess, onerror) => Object.assign(indexedDB.open("x"), { onsuccess, onerror }))',
    parent: "parent.document",
  };
  const tried = Object.entries(attempts).map(
    ([name, code]) => `try { await ${code}; reached.push("${name}"); } catch {}`,
  );
  const body = `let [reached, isDone] = [[], false];
    (async () => { ${tried.join("\n")} isDone = true; })();
    while (!isDone) await sleep(20);
    return { answer: typeof fetch + " in " + self.origin + " reached [" + reached + "]" };`;

  // The browser logs each refusal, so this is a page whose console nobody judges.
  const other = await (await page.context().browser().newContext()).newPage();
  for (const book of [onDisk(copy), address]) {
    await openEditor(other, book);
    await runVersion(other, script(body));
    await assertShows(answer(other), "function in null reached []");
  }
  assert(asked.length > 0);
  assert.deepEqual(
    asked.filter((url) => url.includes("from-the-script")),
    [],
  );
}

async function fixAnExercise(page, book, name) {
  await page.goto(`${book}workshop/exercises.html#${name}`);
  const sheet = page.getByRole("region", { name: "The exercise" });
  await buttonIn(sheet, "Check").click();
  await assertShows(sheet.locator(".marks"), /Not yet.*FAIL.*Expected/s);
  await buttonIn(sheet, "Hint").click();
  await assertShows(sheet.locator(".help"), "Hint 1 of");
  await assertFitsAndPassesAxe(page);
  await source(page).fill(
    await page.evaluate(`EXERCISES.find((it) => it.name === "${name}").solution`),
  );
  await buttonIn(sheet, "Check").click();
  await assertShows(sheet.locator(".marks"), /Passed. That makes 1 of \d+. Next: no-means-no/);
  await page.reload();
  await page.getByRole("link", { name: `${name}, passed` }).waitFor();
}

/** The one-hour plan of book/workshop/teaching.md. Only the teacher has `lab`. */
async function oneHour(page, room) {
  const book = onDisk(room);
  const run = async (chapter) => {
    await page.goto(book + chapter);
    await panel(page).getByText("The simulator’s dials").click();
    await panel(page).getByLabel("seed").fill("1");
    await buttonIn(panel(page), "Run").click();
  };
  await run("index.html");
  await reaches(page, "completed");
  await run("patterns/tool-loop.html");
  await reaches(page, "completed");
  await assertShows(panel(page).locator(".conversation"), "rear light");
  await panel(page).getByLabel("steps").fill("4");
  await panel(page).getByLabel("Run on").selectOption("reader");
  await buttonIn(panel(page), "Run").click();
  await buttonIn(panel(page), "Start from the simulator’s reply").click();
  await buttonIn(panel(page), "Reply").click();
  await assertShows(panel(page).locator(".sent"), /assistant.*tool/s);
  await buttonIn(panel(page), "Simulate the rest").click();
  await reaches(page, "completed");

  await fixAnExercise(page, book, "close-the-loop");

  await run("patterns/coding-agent.html");
  const next = panel(page).locator(".question button, .verdict").first();
  let approvals = 0;
  while ((await next.evaluate((it) => it.localName)) === "button") {
    await next.click();
    approvals++;
  }
  assert(approvals > 0);
  await reaches(page, "completed");
  await run("patterns/prompt-chain.html");
  await reaches(page, "completed");

  await page.goto(`${book}workshop/pooling.html`);
  await page.getByLabel("Your name").fill("<b>First</b> learner");
  const { name, text } = await downloadBy(page, buttonIn(page, "Download my work"));
  await assertShows(
    page.getByRole("region", { name: "Download your work" }),
    "5 runs, and your progress on 1 exercise",
  );
  fs.writeFileSync(path.join(room.folder, name), text);
  const imported = await lab(room, "teacher", "import", path.join(room.folder, name));
  await page.goto(`file://${imported.path}`);
  const shown = await page.locator("body").innerText();
  for (const words of [
    "<b>First</b> learner",
    "close-the-loop",
    "tool-loop",
    "coding-agent",
    "prompt-chain",
  ]) {
    assert(shown.includes(words), `the class page lacks ${words}:\n${shown}`);
  }
}

export const readerChecks = { reader, confined, "one-hour": oneHour };
