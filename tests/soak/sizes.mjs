// Sizes, and text of a given size.

export const [MIB, GIB] = [2 ** 20, 2 ** 30];

/** The limit that most texts have. */
export const TEXT = { most: 16 * MIB, far: 64 * GIB, scales: true };

/** @param {object[]} rows */
export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** @template Item @param {number} length @param {(index: number) => Item} item */
export const times = (length, item) => Array.from({ length }, (_, index) => item(index));

/**
 * As many ASCII lines as fit in that size, or in the limit. `Capped.padded` adds the rest.
 * @param {number} bytes
 * @param {(index: number) => string} line
 */
export function filled(bytes, line) {
  let text = "";
  for (let index = 0; ; index++) {
    const next = `${line(index)}\n`;
    if (text.length + next.length > Math.min(bytes, TEXT.most)) return text;
    text += next;
  }
}
