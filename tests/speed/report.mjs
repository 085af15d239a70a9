// How long a reader waits for a large run's report.
import { pathToFileURL } from "node:url";
import { fanOut } from "./fan-out.mjs";
import { limitRow, median } from "./measure.mjs";

/** @param {import("./measure.mjs").Scratch} scratch */
export async function report(scratch) {
  const { chromium } = await import("../tools/node_modules/playwright-core/index.mjs");
  const summary = JSON.parse(scratch.run(fanOut(10_000), scratch.workspace("large")).stdout);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-gpu", "--disable-background-networking"],
  });
  const waits = [];
  try {
    for (let round = 0; round < 5; round++) {
      const page = await browser.newPage();
      const began = performance.now();
      await page.goto(pathToFileURL(summary.report).href);
      await page.locator(".timeline .row").last().click();
      await page.locator(".card:target").waitFor();
      await page.screenshot();
      waits.push((performance.now() - began) / 1000);
      await page.close();
    }
  } finally {
    await browser.close();
  }
  return [limitRow("A 10,000-call report: open it, and go to a call", median(waits), "s", 2)];
}
