// The limits in book/workshop/browser.md, at their bounds and far above. `tests/soak/limits` runs this.
import assert from "node:assert/strict";
import { openEditor, problem, runVersion, script, source } from "./editor.mjs";
import { answer, assertShows, buttonIn, onDisk, panel } from "./room.mjs";

/** `fill` would type line by line. */
async function paste(page, field, text) {
  await page.evaluate((it) => navigator.clipboard.writeText(it), text);
  await field.press("Control+a");
  await field.press("Control+v");
}

/** Pastes all that a field holds, and then far more, which must be refused aloud. */
async function fillToTheBrim(page, field, start) {
  const full = (start + `//${" A comment.".repeat(7)}\n`.repeat(2400)).padEnd(200_000);
  await paste(page, field, full);
  const warnings = [];
  page.once("dialog", (dialog) => warnings.push(dialog.message()) && dialog.accept());
  await paste(page, field, "x".repeat(5e6));
  assert.match(warnings.join(), /200,000 characters/);
  assert((await field.inputValue()) === full, "the field has changed");
}

async function typedText(page) {
  const length = "return { answer: [args.text.length, (await agent(args.text)).length].join() };";
  const input = 'input: { type: "object", properties: { text: { type: "string", default: "" } } }';
  await fillToTheBrim(page, source(page), script("return { answer: 'long' };"));
  await source(page).press("Control+Enter");
  await assertShows(answer(page), "long");

  await runVersion(page, script(length).replace("needs: []", `needs: [], ${input}`));
  await fillToTheBrim(page, panel(page).locator("[name=text]"), "");
  await panel(page).getByLabel("Run on").selectOption("reader");
  await buttonIn(panel(page), "Run").click();
  await fillToTheBrim(page, panel(page).getByLabel("Your reply"), "");
  await buttonIn(panel(page), "Reply").click();
  await assertShows(answer(page), "200000,200000");
  await panel(page).getByLabel("Run on").selectOption("sim");
}

const REPEATED = [
  { body: 'await agent("x")', most: 100, past: /100 agent calls/ },
  { body: 'log("x")', most: 19_990, past: /more calls and logs than a page holds/ },
  {
    body: 'log("x".repeat(20_000))',
    most: 995,
    far: 15_000,
    past: /more calls and logs than a page holds/,
  },
];

async function repeatedCalls(page) {
  for (const { body, most, far = 1e9, past } of REPEATED) {
    const repeat = (n) =>
      script(`for (let i = 0; i < ${n}; i++) ${body};\nreturn { answer: ${n} };`);
    await runVersion(page, repeat(most));
    await assertShows(answer(page), `${most}`);
    await runVersion(page, repeat(far));
    await assertShows(problem(page), past);
  }
}

async function keptRuns(page) {
  const kept = () =>
    page.evaluate(`stored("run").then((runs) => runs.map(([, it]) => it.at(-1).result?.answer))`);
  const runOf = async (name, size) => {
    const logs = `for (let i = 0; i < ${size}; i += 10_000) log("x".repeat(10_000));`;
    await runVersion(page, script(`${logs}\nreturn { answer: "${name}" };`));
    await assertShows(answer(page), name);
  };
  for (const name of ["first", "second"]) {
    await runOf(name, 1_980_000);
    assert((await kept()).includes(name), "not kept");
  }
  assert(!(await kept()).includes("first"));
  await runOf("third", 10_000_000);
  await assertShows(panel(page).locator(".note"), "could not store the run");
  assert((await kept()).includes("second"));
}

async function limits(page, room) {
  await openEditor(page, onDisk(room));
  for (const trial of [typedText, repeatedCalls, keptRuns]) {
    const start = Date.now();
    await trial(page);
    console.log(`In the page, ${trial.name}: ok in ${((Date.now() - start) / 1000).toFixed(1)} s`);
  }
}

export const limitChecks = { limits };
