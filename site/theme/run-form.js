// A chapter's form. `run-panel.js` and the site's `playground/` use the names at the top level.
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Values that outlast a reload, where the browser lets them.
 * @param {string} scaffold
 */
function savedValues(scaffold) {
  const key = `lab-run:${scaffold}`;
  /** @type {Record<string, string>} */
  let unstored = {};
  /** @returns {Record<string, string>} */
  const read = () => {
    try {
      return { ...JSON.parse(localStorage.getItem(key) ?? "{}"), ...unstored };
    } catch {
      return unstored;
    }
  };
  /**
   * @param {Record<string, string | undefined>} changes
   * @returns {boolean} Whether they were stored. The page works all the same.
   */
  const write = (changes) => {
    try {
      localStorage.setItem(key, JSON.stringify({ ...read(), ...changes }));
      unstored = {};
      return true;
    } catch {
      Object.assign(unstored, changes);
      return false;
    }
  };
  return { read, write };
}

/** @param {RunField} field */
function control({ name, schema, value, required }) {
  const choices = schema.enum ?? (schema.type === "boolean" ? [false, true] : null);
  if (choices) {
    const options = [...(value ? [] : [""]), ...choices.map(String)];
    return make("select", { name }, ...options.map((choice) => new Option(choice)));
  }
  if (schema.type === "integer" || schema.type === "number") {
    const [min, max] = [schema.minimum, schema.maximum].map((end) => String(end ?? ""));
    return make("input", {
      name,
      type: "number",
      min,
      max,
      step: schema.type === "number" ? "any" : "1",
    });
  }
  const rows = Math.min(8, value.split("\n").length + Math.floor(value.length / 80));
  return make("textarea", { name, required, rows });
}

/**
 * @param {RunForm} offer
 * @param {ReturnType<typeof savedValues>} kept
 * @param {(choice: { agent: string, fields: Record<string, string> }) => Promise<void>} run
 */
function runForm({ fields, agents }, kept, run) {
  const controls = fields.map(control);
  const rows = fields.map(({ name, description, schema }, index) => {
    const hint =
      schema.type === "array" ? ` ${t("Give a JSON list, or one item on each line.")}` : "";
    const caption = make("span", {}, make("code", {}, name), " ", description + hint);
    return make("label", { className: controls[index].localName }, caption, controls[index]);
  });
  const named = agents.map(
    ({ name, label, simulated }) =>
      new Option(
        label ?? `${name} (${simulated ? t("simulated, free") : t("spends from your account")})`,
        name,
      ),
  );
  const agent = make("select", { ariaLabel: t("Run on") }, ...named);
  const start = make("button", { className: "primary" }, t("Run"));
  const restore = make("button", { type: "button", className: "quiet" }, t("Back to the example"));
  const note = make("p", { className: "note" });

  const describe = () => {
    const isChanged = fields.map((field, index) => controls[index].value !== field.value);
    const isOwn = fields.some(
      ({ schema, keepsExample }, index) =>
        isChanged[index] &&
        !keepsExample &&
        !["integer", "number", "boolean"].includes(schema.type ?? ""),
    );
    restore.hidden = !isChanged.includes(true);
    const chosen = agents[agent.selectedIndex];
    const placeholders = t(
      "The simulator knows only the example. Your own input gets placeholder replies.",
    );
    note.textContent = chosen.note ?? (isOwn && chosen.simulated ? placeholders : "");
    for (const row of rows) row.hidden = Boolean(chosen.ignoresFields);
    for (const field of controls) field.disabled = Boolean(chosen.ignoresFields);
  };
  const save = () => {
    const changed = fields.map(({ name, value }, index) => [
      `field:${name}`,
      controls[index].value === value ? undefined : controls[index].value,
    ]);
    kept.write({ ...Object.fromEntries(changed), agent: agent.value });
    describe();
  };
  const saved = kept.read();
  fields.forEach(
    ({ name, value }, index) => (controls[index].value = saved[`field:${name}`] ?? value),
  );
  agent.selectedIndex = Math.max(
    0,
    agents.findIndex(({ name }) => name === saved.agent),
  );
  describe();

  const actions = make(
    "div",
    { className: "actions" },
    start,
    make("label", {}, `${t("on")} `, agent),
    restore,
  );
  const form = make("form", {}, ...rows, actions, note);
  form.addEventListener("input", save);
  restore.addEventListener("click", () => {
    fields.forEach(({ value }, index) => (controls[index].value = value));
    save();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // A second click would be a second bill. A disabled button would lose the keyboard's place.
    if (start.ariaDisabled) return;
    start.ariaDisabled = "true";
    const filled = Object.fromEntries(controls.map(({ name, value }) => [name, value]));
    await run({ agent: agent.value, fields: filled });
    setTimeout(() => (start.ariaDisabled = null), agents[agent.selectedIndex].isInPage ? 0 : 1000);
  });
  return form;
}

/**
 * @param {string} text
 * @param {() => unknown} press
 */
function button(text, press, className = "") {
  return make("button", { type: "button", className, onclick: press }, text);
}

/**
 * @param {RunQuestion} question
 * @param {(answer: string) => unknown} reply
 */
function questionForm({ text, style, context, choices = [], secret }, reply) {
  const words = {
    checkpoint: ["Approve", "Reject"],
    confirm: ["Yes", "No"],
    select: choices,
    input: [],
  }[style];
  const typed = make("input", { type: secret ? "password" : "text", ariaLabel: text });
  const controls =
    style === "input"
      ? [typed, make("button", {}, t("Answer"))]
      : words.map((word) => button(style === "select" ? word : t(word), () => reply(word)));
  const shown = context ? [make("pre", { tabIndex: 0 }, context)] : [];
  const form = make(
    "form",
    { className: "question" },
    ...shown,
    make("p", {}, text),
    make("div", { className: "actions" }, ...controls),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    reply(typed.value);
  });
  return form;
}

// The generated words, in the book's language. See `support/language.rs`.

/**
 * @param {string} english With `one|many`, the value of `n` chooses.
 * @param {Record<string, string | number>} values
 * @returns {string}
 */
function t(english, values = {}) {
  const phrases = window.labPhrases ?? {};
  const text = Object.hasOwn(phrases, english) ? phrases[english] : english;
  const [one, many = one] = english.includes("|") ? text.split("|") : [text];
  const form = String(values.n) === "1" ? one : many;
  return form.replace(/\{([a-z]+)\}/g, (whole, name) => String(values[name] ?? whole));
}

/**
 * `1 call`, `2 calls`: the phrase `{n} call|{n} calls`.
 * @param {number} n
 * @param {string} noun
 */
function counted(n, noun) {
  return t(`{n} ${noun}|{n} ${noun}s`, { n });
}

window.labPhrases = null;
