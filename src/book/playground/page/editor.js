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
