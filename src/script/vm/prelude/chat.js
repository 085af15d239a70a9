const SPEAKERS = ["system", "user", "assistant", "tool"];
/** How many conversations that open with the same request are told apart. */
const MAX_ALIKE_THREADS = 16;

/** @type {Map<string | undefined, Thread[]>} By their first user message, the latest first. */
const threads = new Map();
/** @type {Thread | undefined} */
let latestThread;
/** @type {WeakMap<object, {role: unknown, content: unknown, json: string}>} */
const encodedMessages = new WeakMap();

/**
 * One turn of a conversation. It runs no tool.
 * @param {unknown} messages
 * @param {Options | null} [given]
 */
async function chat(messages, given) {
  const options = defined(given);
  const site = here(options);
  if (!Array.isArray(messages) || messages.length === 0) {
    throw misuse('chat() takes a list of messages, like [{ role: "user", content: "Hello" }]');
  }
  if (options.schema)
    throw misuse("chat() takes no schema. Offer a tool with that schema, or use agent()");
  const turn = { messages: messages.map(encodeMessage), tools: encodeTools(options.tools) };
  const opening = turn.messages[messages.findIndex((message) => message.role === "user")];
  const { base, edits } = nearestThread(turn.messages, opening);
  const after = base?.lastCall;
  const continues = base && turn.messages.includes(base.messages[base.messages.length - 1]);
  const request = {
    kind: "agent",
    label: optionalText(options.label),
    ...chooseModel(options),
    access: "none",
    retries: count("retries", options.retries, 0),
    timeout_ms: timeLimit(options.timeoutMs),
    cache: options.cache,
    chat: { after, edits, tools: turn.tools === base?.tools ? undefined : parse(turn.tools) },
  };
  requireBudget(site);
  const settled = await submit(request, site, options.signal);
  if (settled.error) return NULL_ON.failures(settled, site);

  const thread = continues && base.lastCall === after ? base : /** @type {Thread} */ ({});
  rememberThread(Object.assign(thread, turn, { lastCall: settled.id }), opening);
  // Hidden, so that the reply can go into a list of messages as it is.
  return Object.defineProperty(settled.value, "usage", { enumerable: false });
}

/**
 * A message as JSON, with only the fields that a model is sent.
 * @param {any} message
 * @param {number} index
 */
function encodeMessage(message, index) {
  const { role, content, toolCalls, toolCallId } = message ?? {};
  const isPlainText = typeof content === "string" && !toolCalls?.length && role !== "tool";
  const known = isPlainText && encodedMessages.get(message);
  if (known && known.role === role && known.content === content) return known.json;

  const what = `chat(): message ${index}`;
  if (!SPEAKERS.includes(role)) {
    const hint = message === null ? "is null. Did an earlier chat() fail?" : "needs a `role`";
    throw misuse(`${what} ${hint} (${SPEAKERS.join(", ")})`);
  }
  if (content instanceof Promise) throw misuse(`${what} holds a promise. Add \`await\``);
  if (role === "tool" && optionalText(toolCallId) === undefined) {
    throw misuse(`${what} is a tool's result, and needs the \`toolCallId\` of its call`);
  }
  const json = stringify({
    role,
    content: typeof content === "string" ? content : (stringify(content ?? undefined) ?? ""),
    toolCalls: toolCalls?.length ? toolCalls.map(encodeToolCall) : undefined,
    toolCallId: optionalText(toolCallId),
  });
  if (isPlainText) encodedMessages.set(message, { role, content, json });
  return json;
}

/** @param {any} call */
function encodeToolCall(call) {
  return { id: String(call.id), name: String(call.name), arguments: call.arguments ?? {} };
}

/**
 * The tools as JSON. Other fields, such as the script's own `run`, stay behind.
 * @param {unknown} tools
 */
function encodeTools(tools) {
  if (!Array.isArray(tools ?? [])) {
    throw misuse("chat(): `tools` is a list of { name, description, parameters }");
  }
  const seen = new Set();
  const specs = /** @type {any[]} */ (tools ?? []).map((tool) => {
    const name = requireText("chat(): a tool's name", tool?.name);
    if (seen.has(name)) throw misuse(`chat(): two tools are called ${name}. Rename one`);
    seen.add(name);
    const parameters = tool.parameters ?? { type: "object", properties: {} };
    return { name, description: optionalText(tool.description) ?? "", parameters };
  });
  return stringify(specs);
}

/**
 * The earlier turn that leaves the least for the journal to store.
 * @param {string[]} messages
 * @param {string | undefined} opening
 */
function nearestThread(messages, opening) {
  const candidates = new Set([undefined, ...(threads.get(opening) ?? []), latestThread]);
  const ways = [...candidates].map((base) => {
    const edits = splices(base?.messages ?? [], messages);
    return { base, edits, inserted: edits.reduce((sum, edit) => sum + edit.insert.length, 0) };
  });
  const { base, edits } = ways.reduce((best, way) => (way.inserted < best.inserted ? way : best));
  const parsed = edits.map((edit) => ({ ...edit, insert: edit.insert.map((it) => parse(it)) }));
  return { base, edits: parsed };
}

/**
 * The splices that turn one list into the other, when they are made in order.
 * @param {string[]} before
 * @param {string[]} after
 */
function splices(before, after) {
  /** @type {Map<string, number[]> | undefined} Made only once the lists differ. */
  let places;
  /** @type {{at: number, remove: number, insert: string[]}[]} */
  const edits = [];
  /** @param {number} at */
  const editAt = (at) => {
    const last = edits.at(-1);
    if (!last || last.at + last.insert.length !== at) edits.push({ at, remove: 0, insert: [] });
    return edits[edits.length - 1];
  };
  let next = 0;
  for (let at = 0; at < after.length; at++) {
    let found = next;
    if (before[next] !== after[at]) {
      places ??= Map.groupBy(next < before.length ? before.keys() : [], (index) => before[index]);
      found = places.get(after[at])?.find((index) => index >= next) ?? -1;
    }
    if (found < 0) editAt(at).insert.push(after[at]);
    else if (found > next) editAt(at).remove += found - next;
    if (found >= 0) next = found + 1;
  }
  if (next < before.length) editAt(after.length).remove += before.length - next;
  return edits;
}

/**
 * @param {Thread} thread
 * @param {string | undefined} opening
 */
function rememberThread(thread, opening) {
  const others = (threads.get(opening) ?? []).filter((other) => other !== thread);
  threads.set(opening, [thread, ...others].slice(0, MAX_ALIKE_THREADS));
  latestThread = thread;
}
