// What the checks of the in-page lab share. `room` is `{ lab, path, folder, site }`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { pathToFileURL } from "node:url";

const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

export const onDisk = (room) => `${pathToFileURL(room.site).href}/`;

/** Serves the site as a static host would, under a sub-path, and notes every request. */
export async function host(room) {
  const asked = [];
  const server = http.createServer((request, response) => {
    asked.push(request.url);
    const file = path.join(
      room.site,
      new URL(request.url, "http://host").pathname.replace("/a/book/", ""),
    );
    if (!request.url.startsWith("/a/book/") || !fs.existsSync(file))
      return response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": TYPES[path.extname(file)] })
      .end(fs.readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { address: `http://127.0.0.1:${server.address().port}/a/book/`, asked };
}

/** What `lab WORDS --json` prints in a folder of the room, whatever its exit status. */
export function lab(room, seat, ...words) {
  const cwd = path.join(room.folder, seat);
  fs.mkdirSync(path.join(cwd, ".lab"), { recursive: true });
  const options = { cwd, env: { ...process.env, PATH: room.path }, maxBuffer: 1 << 26 };
  return new Promise((resolve) =>
    execFile(room.lab, [...words, "--json"], options, (_, printed) => resolve(JSON.parse(printed))),
  );
}

export const readJournal = (file) =>
  fs.readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);

export const panel = (page) => page.getByRole("region", { name: "Run it in this page" });
export const answer = (page) => panel(page).locator(".verdict .answer");
export const buttonIn = (place, name) => place.getByRole("button", { name, exact: true });
export const reaches = (page, status) =>
  page.locator(`.playground .byline .tag.${status}`).waitFor();

export async function assertShows(locator, pattern) {
  await locator
    .filter({ hasText: pattern })
    .first()
    .waitFor({ timeout: 20_000 })
    .catch(async () => {
      assert.fail(`expected ${pattern} in:\n${await locator.allTextContents()}`);
    });
}

/** The file that pressing a button would save. Firefox's driver cannot follow a download. */
export async function downloadBy(page, button) {
  await page.evaluate(() => {
    window.saved = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = async function () {
        resolve({ name: this.download, text: await (await fetch(this.href)).text() });
      };
    });
  });
  await button.click();
  return page.evaluate(() => window.saved);
}
