// The turns of `chat()`: what each added, and how much it sent. See `view/conversation.rs`.

/** @param {Run} run */
function conversationOf(run) {
  const turns = run.agentCalls.filter(({ request }) => request.chat).slice(0, MAX_ROWS);
  if (turns.length === 0) return [];
  const largest = Math.max(1, ...turns.map((call) => usageOf(call).input_tokens ?? 0));
  /** @type {Map<number, HTMLElement>} Each turn's conversation. */
  const lists = new Map();
  for (const call of turns) {
    const { lines, continues } = linesOfTurn(run, call);
    const list =
      (continues && lists.get(call.request.chat.after)) ||
      make("ol", { className: "conversation" });
    list.append(make("li", {}, turnHeading(run, call, largest), make("dl", {}, ...lines)));
    lists.set(call.id, list);
  }
  const lede = t("Each turn sends the model everything so far. Its bar shows how much that was.");
  const all = new Set(lists.values());
  const heading = make("h2", {}, all.size === 1 ? t("Conversation") : t("Conversations"));
  return [make("section", {}, heading, make("p", { className: "lede" }, lede), ...all)];
}

/** @param {Call} call */
function usageOf({ attempts }) {
  return attempts.at(-1)?.trace?.usage ?? {};
}

/**
 * @param {Run} run
 * @param {Call} call
 * @param {number} largest The most tokens that any turn sent.
 */
function turnHeading(run, call, largest) {
  const { input_tokens: sent = 0, cached_tokens: cached } = usageOf(call);
  let context = counted(run.conversation(call)?.messages.length ?? 0, "message");
  const tokens = run.header.evidence === "simulated" ? "{n} simulated tokens" : "{n} tokens";
  if (sent) context += `, ${t(tokens, { n: grouped(sent) })}`;
  if (cached) context += ` (${t("{n} cached", { n: grouped(cached) })})`;
  const bar = make(
    "i",
    { ariaHidden: "true" },
    make("i", { style: `width:${(100 * sent) / largest}%` }),
  );
  return make(
    "p",
    { className: "turn" },
    make("b", {}, `#${call.id} ${oneLine(labelOf(call), 60)}`),
    make("span", {}, context),
    bar,
  );
}

/**
 * A turn continues the one before if it sends that one's reply back.
 * @param {Run} run
 * @param {Call} call
 */
function linesOfTurn(run, { request: { chat }, outcome }) {
  /** @type {{remove: number, insert: Message[]}[]} */
  const edits = chat.edits;
  const earlier = run.calls.get(chat.after)?.outcome?.value;
  const added = edits.flatMap(({ insert }) => insert);
  const newMessages = added.filter(
    ({ role, content }) => role !== "assistant" || content !== earlier?.content,
  );
  const removed = edits.reduce((count, { remove }) => count + remove, 0);
  const continues = newMessages.length < added.length;

  /** @type {Message} */
  const { content = "", toolCalls = [] } = outcome?.value ?? {};
  const said = [
    ...(continues && removed > 0
      ? [
          [
            "context",
            t("{n} earlier message dropped or replaced|{n} earlier messages dropped or replaced", {
              n: removed,
            }),
          ],
        ]
      : []),
    ...newMessages.map((message) => [message.role, message.content]),
    ...(content.trim() ? [["assistant", content]] : []),
    ...toolCalls.map((toolCall) => ["call", signature(toolCall)]),
    ...(outcome?.error ? [["failed", outcome.error.message]] : []),
  ];
  const lines = said.map(([speaker, text]) =>
    make(
      "div",
      { className: `said by-${speaker}` },
      make("dt", {}, t(speaker === "tool" ? "result" : speaker)),
      make("dd", {}, oneLine(text, 300)),
    ),
  );
  return { lines, continues };
}
