const MAX_ITEMS = 100_000;
const WATCHED_AHEAD = 1000;

/**
 * @param {string} what
 * @param {unknown} items
 * @returns {any[]}
 */
function requireList(what, items) {
  if (!Array.isArray(items)) throw misuse(`${what}() takes an array`);
  if (items.length > MAX_ITEMS) {
    const message = `${what}() takes at most 100,000 items, not ${items.length}. Split them`;
    throw Object.assign(new RangeError(message), { code: "INVALID_METADATA" });
  }
  return [...items];
}

/**
 * Whether `limit` would hold any of the items back.
 * @param {unknown} limit
 * @param {unknown[]} items
 */
function isLimit(limit, items) {
  return Number(limit) >= 1 && Math.floor(Number(limit)) < items.length;
}

/**
 * Does `work` for each item, at most `limit` at a time, and keeps the results in order.
 * @template T
 * @param {any[]} items
 * @param {unknown} limit
 * @param {(item: any, index: number) => Promise<T>} work
 * @returns {Promise<T[]>}
 */
async function mapLimited(items, limit, work) {
  if (!isLimit(limit, items)) return Promise.all(items.map(work));
  /** @type {T[]} */
  const results = [];
  let next = 0;
  const worker = async () => {
    while (next < items.length) {
      const index = next++;
      results[index] = await keep(work(items[index], index));
    }
  };
  await Promise.all(Array.from({ length: Math.floor(Number(limit)) }, worker));
  return results;
}

/**
 * A branch that throws gives `null`, but never silently.
 * @param {string} what
 * @param {number} index
 * @param {any} error
 */
function swallow(what, index, error) {
  if (error?.code !== "CANCELLED")
    log(`${what}: item ${index} gives null: ${native.explain(error)}`);
  return null;
}

/**
 * @param {unknown} tasks
 * @param {Options} [options]
 */
async function parallel(tasks, options) {
  if (typeof tasks === "string") return keyedParallel(tasks, options);
  const list = requireList("parallel", tasks);
  const bad = list.findIndex((task) => typeof task !== "function" && !task?.then);
  if (bad >= 0) {
    throw misuse(`parallel(): item ${bad} is not a function. Write () => agent(...)`);
  }
  /** @param {any} task */
  const begin = (task) => (typeof task === "function" ? task() : task);
  if (!isLimit(options?.concurrency, list)) return gather(list, begin);
  return mapLimited(list, options?.concurrency, async (task, index) => {
    try {
      return await keep(begin(task));
    } catch (error) {
      return swallow("parallel", index, error);
    }
  });
}

/**
 * Starts all tasks. Watching a promise takes as much memory as its call, so a large fan-out is
 * watched only so far ahead, and a failure further on is logged when its turn comes.
 * @param {any[]} tasks
 * @param {(task: any) => unknown} begin
 */
async function gather(tasks, begin) {
  /** @type {unknown[]} */
  const results = [];
  /** @param {number} index */
  const watch = (index) => {
    const drop = (/** @type {unknown} */ error) => swallow("parallel", index, error);
    results[index] = then.call(results[index], undefined, drop);
  };
  for (let index = 0; index < tasks.length; index++) {
    try {
      results[index] = Promise.resolve(begin(tasks[index]));
    } catch (error) {
      results[index] = Promise.resolve(swallow("parallel", index, error));
    }
    if (index < WATCHED_AHEAD) watch(index);
  }
  for (let index = 0; index < results.length; index++) {
    results[index] = await results[index];
    if (index + WATCHED_AHEAD < results.length) watch(index + WATCHED_AHEAD);
  }
  return results;
}

/**
 * @param {unknown} items
 * @param {any[]} stages
 */
async function pipeline(items, ...stages) {
  if (typeof items === "string") return keyedPipeline(items, stages[0], stages[1]);
  const list = requireList("pipeline", items);
  const last = stages.at(-1);
  // A promise or a prompt in the last place is a mistake, and must not pass for options.
  const isOptions =
    last == null || (typeof last === "object" && !Array.isArray(last) && !last.then);
  const options = isOptions ? stages.pop() : undefined;
  const bad = stages.findIndex((stage) => typeof stage !== "function");
  if (bad >= 0) throw misuse(`pipeline(): stage ${bad} is not a function`);
  return mapLimited(list, options?.inFlight, async (item, index) => {
    try {
      let value = item;
      for (const stage of stages) {
        value = await keep(stage(value, item, index));
        if (value === null && setup.rules.nullStopsItem) break;
      }
      return value;
    } catch (error) {
      return swallow("pipeline", index, error);
    }
  });
}

/**
 * @param {unknown} entrants
 * @param {Options} [options]
 */
async function race(entrants, options) {
  const list = requireList("race", entrants);
  if (list.length === 0 || list.some((entrant) => typeof entrant !== "function")) {
    throw misuse("race() takes one or more functions: (signal) => agent(..., { signal })");
  }
  const accept = options?.accept ?? ((/** @type {unknown} */ value) => (value ?? null) !== null);
  const controllers = list.map(() => new AbortController());
  /** @type {{index: number, error: string}[]} */
  const errors = [];
  const { promise, resolve } = Promise.withResolvers();
  let decided = false;
  /** @type {(winner: unknown, index: number) => void} */
  const decide = (winner, index) => {
    if (decided) return;
    decided = true;
    for (const [other, controller] of controllers.entries())
      if (other !== index) controller.abort();
    const status = index < 0 ? "empty" : "won";
    resolve({ winner, index, status, ...(errors.length > 0 && { errors }) });
  };
  const runs = list.map(async (entrant, index) => {
    try {
      const value = await keep(entrant(controllers[index].signal));
      if (!decided && (await accept(value, index))) decide(value, index);
    } catch (/** @type {any} */ error) {
      if (!decided) errors.push({ index, error: String(error?.message ?? error) });
    }
  });
  Promise.all(runs).then(() => decide(null, -1));
  return promise;
}

/**
 * @param {unknown} ms
 * @param {Options} [options]
 */
async function sleep(ms, options) {
  await call({ kind: "sleep", ms: wholeDelay(ms) }, options);
}

/** @param {unknown} ms */
function wholeDelay(ms) {
  return Math.min(Math.max(Math.ceil(Number(ms)) || 0, 0), Number.MAX_SAFE_INTEGER);
}

/**
 * @param {any} wanted A name, a path, or `{scriptPath}`.
 * @param {unknown} [input]
 * @param {Options} [options]
 */
async function workflow(wanted, input, options) {
  const name = requireText("workflow(): the name", wanted?.scriptPath ?? wanted);
  return call({ kind: "workflow", name, input }, options);
}

async function listWorkflows() {
  return call({ kind: "list_workflows" });
}

/**
 * @param {unknown} source
 * @param {unknown} [input]
 */
async function rehearse(source, input) {
  return call({ kind: "rehearse", source: requireText("rehearse(): the source", source), input });
}
