// Turning a module into a function body, with every line left where it was.
// `scaffold/module.rs` does this with a parser. The reader's edits have only tokens to go by.

/** The parts of `meta` that a form is made from, or that a journal stores. */
const META_SCHEMA = {
  properties: {
    name: { type: "string" },
    needs: { type: "array", items: { enum: ["read", "write", "shell", "web"] } },
    input: {
      properties: {
        required: { type: "array" },
        properties: {
          additionalProperties: { type: "object", properties: { enum: { type: "array" } } },
        },
      },
    },
  },
};

/** @type {Map<string, Module>} */
const modules = new Map();

/**
 * @param {string} file
 * @param {string} source
 * @returns {Module}
 */
function parseModule(file, source) {
  const key = `${file}\n${source}`;
  const module = modules.get(key) ?? rewrite(file, source);
  modules.set(key, module);
  return module;
}

/**
 * @param {string} file
 * @param {string} source
 * @returns {Module}
 */
function rewrite(file, source) {
  const tokens = tokenize(source);
  const code = tokens.filter(isCode);
  const texts = new Map(tokens.map((token) => [token, token.text]));
  const uses = (/** @type {string} */ name) => code.filter(({ text }) => text === name).length;
  /** @type {(token: Token, advice: string) => HostError} */
  const error = ({ at }, advice) =>
    failure("SCRIPT_ERROR", `${file}:${source.slice(0, at).split("\n").length}: ${advice}`);
  /** @type {(from: number, to: number, text: string) => void} Keeps the lines and columns. */
  const replace = (from, to, text) => {
    const gone = tokens.slice(tokens.indexOf(code[from]), tokens.indexOf(code[to]) + 1);
    for (const token of gone) texts.set(token, "");
    const blank = gone.map((token) => token.text.replace(/[^\n]/g, " ")).join("");
    texts.set(code[from], text + blank.replace(new RegExp(`^ {0,${text.length}}`), ""));
  };

  if (code.length === 0) throw failure("SCRIPT_ERROR", `${file}:1: the script is empty`);

  let meta = null;
  let entry = uses("main") === 1 && /\bfunction\s+main\b/.test(source) ? "main" : "";
  const followsWorktrees = uses("withWorktree") > 0;
  for (const [index, token] of code.entries()) {
    if (token.kind !== "keyword") continue;
    const next = code.slice(index + 1, index + 5).map(({ text }) => text);
    if (token.text === "import") {
      throw error(token, "a script cannot import. Use the globals, or paste the code in");
    } else if (token.text === "await" && followsWorktrees && code[index - 1]?.text !== "for") {
      const last = code[operandEnd(code, index + 1)];
      texts.set(token, "await __keep((");
      texts.set(last, `${texts.get(last)}))`);
    } else if (token.text === "export" && next.join(" ") === "const meta = {") {
      const end = groupEnd(code, index + 4);
      meta = readMeta(file, source, code[index + 4].at, code[end].at + 1);
      replace(index, end, ";");
    } else if (token.text === "export" && next[0] === "default") {
      const name = /^default (?:async )?function ([\w$]+)/.exec(next.join(" "))?.[1];
      replace(index, index + 1, name ? ";" : ";const __main=");
      entry = name ?? "__main";
    } else if (token.text === "export") {
      throw error(token, "a script exports only `const meta` and a default function");
    }
  }
  const readsBudget = uses("budget") > 0;
  const body = `${[...texts.values()].join("")}\n${entry && `;return __enter(${entry});`}`;
  const module = { file, body, meta, traits: { meta, followsWorktrees, readsBudget } };
  try {
    compile(module, newScope());
  } catch (thrown) {
    const unmatched = unmatchedBracket(code);
    throw unmatched ? error(...unmatched) : thrown;
  }
  return module;
}

/**
 * @param {string} file
 * @param {string} source
 * @param {number} start
 * @param {number} end
 */
function readMeta(file, source, start, end) {
  const lines = source.slice(0, start).replace(/[^\n]/g, "");
  const literal = `(${lines}${source.slice(start, end)})`;
  compile({ file, body: `${literal}\n`, meta: null, traits: null }, newScope());
  const bad = (/** @type {string} */ advice) =>
    failure("SCRIPT_ERROR", `${file}:${lines.length + 1}: ${advice}`);
  let meta;
  try {
    meta = JSON.parse(JSON.stringify(evaluate(literal, Object.create(null), file)));
  } catch {
    throw bad("`meta` is read without running the script, so it must be a plain literal");
  }
  const problems = problemsOf(META_SCHEMA, meta);
  if (problems.length > 0) throw bad(`in \`meta\`, ${problems.join("; ")}`);
  return meta;
}

/**
 * A browser would blame the function that we put round the script.
 * @param {Token[]} code
 * @returns {[Token, string] | undefined}
 */
function unmatchedBracket(code) {
  /** @type {Token[]} */
  const open = [];
  for (const token of code) {
    if (token.closes && !open.pop()) return [token, `this \`${token.text[0]}\` closes nothing`];
    if (token.opens) open.push(token);
  }
  return (
    open[0] && [open[0], `a bracket is missing: this \`${open[0].text.at(-1)}\` is never closed`]
  );
}

/**
 * The index of the token that closes the one at `start`, or `start` if that opens nothing.
 * @param {Token[]} code
 * @param {number} start
 */
function groupEnd(code, start) {
  let depth = 0;
  for (let index = start; index < code.length; index++) {
    depth += Number(code[index].opens) - Number(code[index].closes);
    if (depth <= 0) return index;
  }
  return code.length - 1;
}

/**
 * The index of the last token of the expression that an `await` applies to.
 * @param {Token[]} code
 * @param {number} start
 */
function operandEnd(code, start) {
  const prefix = /^(?:[!~+-]|await|new|typeof|void)$/;
  while (prefix.test(code[start]?.text)) start++;
  let end = groupEnd(code, start);
  for (;;) {
    const next = code[end + 1]?.text ?? "";
    if (next === "." || next === "?.") end = groupEnd(code, end + 2);
    else if (/^[([`]/.test(next)) end = groupEnd(code, end + 1);
    else return end;
  }
}
