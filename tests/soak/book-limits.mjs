// The limits on what an author puts in a book.

import { filled, GIB, MIB, TEXT, times } from "./sizes.mjs";

/** @typedef {import("./capped.mjs").Capped} Capped */
/** @typedef {import("./stated-limits.mjs").Limit} Limit */

const CHAPTER = "book/ask-twice.md";
const SHOWN = "# Ask twice\n\n{{#lab run}}\n\n";
const BUILDS = { works: () => /^0: / };

/**
 * Builds a book of one chapter, once `change` has been made to it.
 * @param {(lab: Capped, size: number) => unknown} change
 * @returns {Limit["attempt"]}
 */
const built = (change) => async (lab, size) => {
  await lab.lab("init", "--book", "--empty");
  lab.write(CHAPTER, SHOWN);
  change(lab, size);
  return lab.lab("sync-docs");
};

/** @param {number} index */
const section = (index) => `## Part ${index}\n\n${"A vote is *five* calls. ".repeat(80)}\n`;

/** @type {Limit[]} */
export const BOOKS = [
  {
    name: "bytes of a book's page",
    ...TEXT,
    ...BUILDS,
    attempt: built((lab, n) => lab.padded(CHAPTER, SHOWN + filled(n - 4000, section), n)),
    past: /^[12]: .*ask-twice\.md is over the limit/s,
  },
  {
    name: "bytes of a book's included file",
    ...TEXT,
    ...BUILDS,
    attempt: built((lab, n) => {
      lab.write(CHAPTER, `${SHOWN}{{#include ../log.txt}}\n`);
      lab.padded("log.txt", filled(n, section), n);
    }),
    past: /^[12]: .*log\.txt is over the limit of 16 MiB/s,
  },
  {
    name: "a book's nested includes",
    most: 8,
    far: 10_000,
    ...BUILDS,
    attempt: built((lab, n) => {
      lab.write(CHAPTER, `${SHOWN}{{#include ../parts/1.md}}\n`);
      for (let i = 1; i <= n; i++)
        lab.write(`parts/${i}.md`, i < n ? `{{#include ${i + 1}.md}}` : "End");
    }),
    past: /^[12]: .*over 8 levels deep/s,
  },
  {
    name: "pages of a book",
    most: 2000,
    far: 50_000,
    ...BUILDS,
    attempt: built((lab, n) => {
      const lines = times(n - 1, (i) => {
        lab.write(`book/${i}.md`, `# Page ${i}\n\nA vote is five calls.\n`);
        return `- [Page ${i}](${i}.md)\n`;
      });
      lab.write("book/SUMMARY.md", `- [Ask twice](ask-twice.md)\n${lines.join("")}`);
    }),
    past: /^[12]: .*up to 2000 pages/s,
  },
  {
    name: "bytes of a book's picture or theme file",
    most: 64 * MIB,
    far: 64 * GIB,
    scales: true,
    ...BUILDS,
    attempt: built((lab, n) => lab.padded("book/theme/palette.css", ":root {}", n)),
    past: /^[12]: .*palette\.css is over the limit of 64 MiB/s,
  },
  {
    name: "bytes of book.toml",
    ...TEXT,
    ...BUILDS,
    attempt: built((lab, n) => lab.padded("book/book.toml", '[book]\ntitle = "A book"\n', n)),
    past: /^[12]: .*book\.toml is over the limit of 16 MiB/s,
  },
  {
    name: "bytes of a book's language file",
    ...TEXT,
    attempt: built((lab, n) => {
      const phrases = filled(n, (i) => `"A phrase that no page has, number ${i}" = "Une phrase"`);
      lab.padded("book/languages/en.toml", phrases, n);
    }),
    works: () => /^0: .*\d+ more of its phrases/s,
    past: /^[12]: .*en\.toml is over the limit/s,
  },
  {
    name: "bytes of a book's exercise file",
    ...TEXT,
    ...BUILDS,
    attempt: built((lab, n) => {
      const file = (/** @type {string} */ name) => `scaffolds/exercises/1-big/${name}`;
      lab.write(CHAPTER, `${SHOWN}{{#lab exercises}}\n`);
      lab.write(
        file("exercise.toml"),
        'description = "Big."\nchapter = "ask-twice"\nhints = ["Go."]',
      );
      lab.write(file("starter.js"), "return { answer: 1 };");
      lab.write(file("solution.js"), "return { answer: 2 };");
      const scenario = '{ name: "two", input: {}, check: ({ answer }) => same("it", answer, 2) }';
      lab.padded(file("checks.js"), `export default scenarios([${scenario}]);`, n);
    }),
    past: /^[12]: .*checks\.js is over the limit of 16 MiB/s,
  },
  {
    name: "MiB of a book's pinned run",
    most: 15,
    far: 100,
    ...BUILDS,
    async attempt(lab, n) {
      await lab.lab("init", "--book", "--empty");
      lab.write(CHAPTER, `${SHOWN}{{#lab pinned big}}\n`);
      await lab.script(
        `for (let i = 0; i < ${n}; i++) await agent(i + " word".repeat(${Math.floor(MIB / 5)}));`,
        "--agent-command=wc -c",
      );
      const pinned = await lab.lab("pin", "latest", "--name=big");
      return pinned.code === 0 ? lab.lab("sync-docs") : pinned;
    },
    past: /^2: .*a pin holds up to 16 MiB/s,
  },
];
