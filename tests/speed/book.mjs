// A build of this book, and of one ten times as long.
import * as fs from "node:fs";
import { join } from "node:path";
import { CHECKOUT, LAB, inTurns, limitRow, timeRow } from "./measure.mjs";

/** @param {import("./measure.mjs").Scratch} scratch */
export function book(scratch) {
  const [usual, long] = ["usual", "long"].map((name) => copySources(scratch.path(name)));
  multiplyChapters(long, 10);

  /** @param {string} root */
  const syncDocs = (root) => () => {
    fs.rmSync(join(root, "site"), { recursive: true, force: true });
    return scratch.time([LAB, "sync-docs"], root);
  };
  const { once, tenfold } = inTurns(3, { once: syncDocs(usual), tenfold: syncDocs(long) });

  const site = join(usual, "site");
  const pages = fs.readdirSync(site, { recursive: true, encoding: "utf8" });
  const chapters = pages.filter((page) => page.endsWith(".html") && !/^(samples|print)/.test(page));
  const largest = Math.max(...chapters.map((page) => fs.statSync(join(site, page)).size));
  return [
    limitRow("`sync-docs` of this book", once.wall, "s", 5),
    timeRow("Ten times the chapters, beside one", tenfold.wall, once.wall),
    limitRow("The largest chapter's HTML", largest / 1000, "KB", 300),
  ];
}

/** @param {string} root */
function copySources(root) {
  for (const folder of ["book", "research", "scaffolds"]) {
    fs.cpSync(join(CHECKOUT, folder), join(root, folder), { recursive: true });
  }
  return root;
}

/**
 * Every page gets copies under new names, and so do a chapter's scaffold and its pinned run.
 * @param {string} root
 * @param {number} times
 */
function multiplyChapters(root, times) {
  /** @param {string} file */
  const read = (file) => fs.readFileSync(join(root, file), "utf8");
  const summary = read("book/SUMMARY.md");
  const pages = Array.from(summary.matchAll(/\]\((.+)\.md\)/g), ([, page]) => page);
  for (let copy = 2; copy <= times; copy++) {
    const entries = pages.map((page) => `- [${page} ${copy}](${page}-${copy}.md)\n`);
    fs.appendFileSync(join(root, "book/SUMMARY.md"), `\n# Copy ${copy}\n\n${entries.join("")}`);
    for (const page of pages) {
      const stem = page.startsWith("research/") ? page : `book/${page}`;
      fs.writeFileSync(join(root, `${stem}-${copy}.md`), read(`${stem}.md`));
      const name = /^patterns\/(.+)/.exec(page)?.[1];
      for (const script of name ? [`scaffolds/${name}`, `scaffolds/sim/${name}`] : []) {
        const renamed = read(`${script}.js`).replace(`name: "${name}"`, `name: "${name}-${copy}"`);
        fs.writeFileSync(join(root, `${script}-${copy}.js`), renamed);
      }
      const pinned = join(root, `book/pinned/${name}`);
      if (fs.existsSync(pinned)) fs.cpSync(pinned, `${pinned}-${copy}`, { recursive: true });
    }
  }
}
