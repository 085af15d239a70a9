// A run, as its journal's entries add up to it. See `journal/fold.rs`.

class Run {
  /** @type {Entry[]} */
  entries = [];
  /** @type {Map<number, Call>} */
  calls = new Map();
  /** @type {{status: string, result?: Json, error?: Failure | null}} */
  ending = { status: "running" };

  get header() {
    return this.entries[0];
  }

  get duration() {
    return this.entries[this.entries.length - 1].t - this.header.t;
  }

  get agentCalls() {
    return [...this.calls.values()].filter(({ request }) => request.kind === "agent");
  }

  /** @param {number} id */
  call(id) {
    return /** @type {Call} */ (this.calls.get(id));
  }

  /** @param {Entry} entry */
  add(entry) {
    this.entries.push(entry);
    const { t, event, call: id, parent, phase, worktree, request, outcome, trace } = entry;
    /** @param {Failure | undefined} failure */
    const endAttempt = (failure) => {
      const attempt = this.call(id).attempts.find(({ endedAt }) => endedAt === undefined);
      if (attempt) Object.assign(attempt, { endedAt: t, failure, trace });
    };
    if (event === "call_requested") {
      this.calls.set(id, { id, parent, phase, worktree, request, requestedAt: t, attempts: [] });
    } else if (event === "attempt_started") {
      this.call(id).attempts.push({ startedAt: t });
    } else if (event === "attempt_failed") {
      endAttempt(entry.error);
    } else if (event === "call_finished") {
      endAttempt(outcome.error);
      Object.assign(this.call(id), { endedAt: t, outcome });
    } else if (event === "run_ended") {
      this.ending = { status: entry.status, result: entry.result, error: entry.error };
    }
  }

  /**
   * All that a turn of `chat()` sends, which the journal holds as edits to an earlier turn.
   * @param {Call} call
   * @returns {Conversation | undefined}
   */
  conversation(call) {
    if (!call.request.chat) return undefined;
    const turns = [call.request.chat];
    while (turns[0].after) turns.unshift(this.call(turns[0].after).request.chat);
    /** @type {Message[]} */
    const messages = [];
    for (const { at, remove, insert } of turns.flatMap((turn) => turn.edits)) {
      messages.splice(at, remove, ...insert);
    }
    return { messages, tools: turns.findLast((turn) => turn.tools)?.tools ?? [] };
  }
}

/** @param {Call} call */
function hasFailed({ outcome }) {
  return outcome?.error !== undefined && outcome.error.code !== "CANCELLED";
}

/**
 * The first word of an agent call's label.
 * @param {Json} request
 * @returns {string}
 */
function roleOf({ label }) {
  const [word] = (label ?? "agent").trimStart().split(/[ :#]/);
  return word.replace(/[\d_-]+$/, "");
}

/**
 * @param {Call} call
 * @returns {string}
 */
function labelOf({ id, request }) {
  const { kind, name, path, argv } = request;
  const verb = request.append ? "append" : "write";
  /** @type {Record<string, () => string>} */
  const labels = {
    agent: () => request.label ?? `agent-${id}`,
    command: () => {
      if (!request.trial) return `$ ${argv.join(" ")}`;
      const broken = request.trial.broken.length;
      const note = broken > 0 ? `with ${plural(broken, "file")} broken on purpose: ` : "";
      return `${note}$ ${argv.at(-1)}`;
    },
    mcp: () => `mcp ${request.server} ${request.tool ?? ""}`.trim(),
    ask: () => `ask: ${request.text}`,
    read_file: () => `readFile ${path}`,
    list_files: () => `listFiles ${request.dir}`,
    git_changes: () => "gitChanges",
    write_file: () => `${verb}File ${path}`,
    write_artifact: () => `${verb}Artifact ${name}`,
    sleep: () => `sleep ${request.ms} ms`,
    list_workflows: () => "listWorkflows",
    rehearse: () => "rehearse",
  };
  return labels[kind]?.() ?? `${kind} ${name}`;
}

/** @param {Json} toolCall */
function signature(toolCall) {
  return `${toolCall.name}(${JSON.stringify(toolCall.arguments)})`;
}
