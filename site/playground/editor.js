"use strict";
// Splitting JavaScript into tokens. The text may be half typed, so nothing here fails.

const KEYWORDS = new Set(
  `async await break case catch class const continue default delete do else export extends finally
  for function if import in instanceof let new of return static switch throw try typeof var void
  while yield`.split(/\s+/),
);
const LITERALS = new Set("true false null undefined NaN Infinity this".split(" "));

const TEMPLATE_PART = /[`}](?:\\[^]|\$(?!\{)|[^\\`$])*(?:`|\$\{)?/y;
const REGULAR_EXPRESSION = /\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\/\w*/y;

/** @type {[Token["kind"], RegExp][]} */
const BLANKS = [
  ["space", /\s+/y],
  ["comment", /\/\/.*|\/\*[^]*?(?:\*\/|$)/y],
];
/** @type {[Token["kind"], RegExp][]} */
const PLAIN_TOKENS = [
  ["string", /"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?/y],
  ["literal", /\d[\w.]*/y],
  ["name", /[\p{ID_Continue}$#]+/uy],
  ["mark", /\.\.\.|\?\.(?!\d)|\+\+|--|[^]/uy],
];

/** @param {string} source */
function tokenize(source) {
  /** @type {Token[]} */
  const tokens = [];
  /** @type {boolean[]} For each open brace, whether it is a template's. */
  const braces = [];
  /** @type {Token | undefined} */
  let previous;
  for (let at = 0; at < source.length;) {
    const isTemplate = source[at] === "`" || (source[at] === "}" && braces.pop() === true);
    const token = tokenAt(source, at, isTemplate, previous);
    if (token.opens && token.text.endsWith("{")) braces.push(isTemplate);
    if (isCode(token)) previous = token;
    tokens.push(token);
    at += token.text.length;
  }
  return tokens;
}

/** @param {Token} token */
function isCode({ kind }) {
  return kind !== "space" && kind !== "comment";
}

/**
 * @param {string} source
 * @param {number} at
 * @param {boolean} isTemplate
 * @param {Token | undefined} previous
 * @returns {Token}
 */
function tokenAt(source, at, isTemplate, previous) {
  /** @param {RegExp} pattern */
  const match = (pattern) => Object.assign(pattern, { lastIndex: at }).exec(source)?.[0];
  if (isTemplate) {
    const text = match(TEMPLATE_PART) ?? "";
    return { kind: "string", text, at, opens: text.endsWith("${"), closes: text[0] === "}" };
  }
  // After a value a slash divides. Anywhere else it starts a regular expression.
  /** @type {typeof BLANKS} */
  const expression = endsValue(previous) ? [] : [["string", REGULAR_EXPRESSION]];
  const [kind, pattern] = /** @type {typeof BLANKS[0]} */ (
    [...BLANKS, ...expression, ...PLAIN_TOKENS].find(([, candidate]) => match(candidate))
  );
  const text = match(pattern) ?? "";
  return {
    kind: kind === "name" ? kindOfWord(text, previous, source[at + text.length]) : kind,
    text,
    at,
    opens: ["(", "[", "{"].includes(text),
    closes: [")", "]", "}"].includes(text),
  };
}

/** @param {Token | undefined} token */
function endsValue(token) {
  if (!token || token.opens || token.kind === "keyword") return false;
  return token.kind !== "mark" || [")", "]", "++", "--"].includes(token.text);
}

/**
 * @param {string} word
 * @param {Token | undefined} previous
 * @param {string | undefined} next The character that follows.
 * @returns {Token["kind"]}
 */
function kindOfWord(word, previous, next) {
  const isProperty = previous?.text === "." || previous?.text === "?.";
  if (!isProperty && next !== ":" && KEYWORDS.has(word)) return "keyword";
  if (!isProperty && LITERALS.has(word)) return "literal";
  return next === "(" ? "function" : "name";
}
// A text area with coloured, numbered lines behind it. The browser does the editing, so undo,
// selection, screen readers and a phone's keyboard all work, and Tab leaves as it does elsewhere.

const COLOURED_KINDS = new Set(["comment", "string", "literal", "keyword", "function"]);

class Editor {
  #lines = make("pre", { ariaHidden: "true" });
  #note = make("span", { className: "note", role: "status" }, t("Ctrl+Enter does the same."));
  #original;

  /**
   * @param {string} file
   * @param {string} original
   * @param {string | undefined} edited
   * @param {{run: () => void, verb?: string, save: (edited: string | undefined) => boolean}} owner
   */
  constructor(file, original, edited, { run, verb = t("Run this version"), save }) {
    const name = file.split("/").at(-1) ?? file;
    this.#original = original;
    this.text = make("textarea", {
      value: edited ?? original,
      ariaLabel: t("The source of {name}", { name }),
      wrap: "off",
      spellcheck: false,
      autocapitalize: "off",
    });
    this.text.setAttribute("autocorrect", "off");
    this.text.addEventListener("input", () => {
      this.#paint();
      if (!save(this.edited))
        this.#note.textContent = t(
          "This browser cannot store your edits. Download them before you leave.",
        );
    });
    this.text.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (event.ctrlKey || event.metaKey) run();
      else this.#newLine();
    });

    const reset = () => {
      if (this.edited === undefined || !confirm(t("Discard your edits to {name}?", { name })))
        return;
      this.text.value = original;
      this.text.dispatchEvent(new Event("input"));
    };
    const actions = make(
      "div",
      { className: "actions" },
      button(verb, run, "primary"),
      this.#note,
      button(t("Download"), () => download(name, this.text.value), "quiet"),
      button(t("Reset"), reset, "quiet"),
    );
    const layers = make("div", {}, this.#lines, this.text);
    this.element = make("div", {}, make("div", { className: "editor" }, layers), actions);
    this.#paint();
  }

  /** @returns {string | undefined} The text, unless it is the original. */
  get edited() {
    return this.text.value === this.#original ? undefined : this.text.value;
  }

  /** @param {number} line From 1. With 0, no line is marked. */
  markLine(line) {
    for (const [index, it] of [...this.#lines.children].entries()) {
      it.classList.toggle("wrong", index + 1 === line);
    }
  }

  /** @param {number} line */
  goToLine(line) {
    const start = this.text.value.split("\n", line - 1).reduce((at, it) => at + it.length + 1, 0);
    this.markLine(line);
    this.text.setSelectionRange(start, start);
    this.text.focus({ preventScroll: true });
    this.#lines.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  #newLine() {
    const before = this.text.value.slice(0, this.text.selectionStart);
    const [indent] = /^ */.exec(before.slice(before.lastIndexOf("\n") + 1)) ?? [""];
    // The one way to insert text that the browser's undo knows of.
    document.execCommand("insertText", false, `\n${indent}${/[{[(]$/.test(before) ? "  " : ""}`);
  }

  #paint() {
    const lines = [make("div", {})];
    for (const { kind, text } of tokenize(this.text.value)) {
      for (const [index, part] of text.split("\n").entries()) {
        if (index > 0) lines.push(make("div", {}));
        const coloured =
          COLOURED_KINDS.has(kind) && make("span", { className: `tok-${kind}` }, part);
        lines[lines.length - 1].append(coloured || part);
      }
    }
    this.#lines.replaceChildren(...lines);
  }
}
