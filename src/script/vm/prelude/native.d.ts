// What Rust gives the prelude. The files in this folder are joined into one function, so they
// share a scope that scripts cannot see. Journals outlive releases: a change here must leave the
// calls that an existing script makes, and their order, as they are.

declare const native: {
  /** Takes a `Message` of `vm/message.rs` as JSON. Gives a call's number. */
  send(json: string): number;
  /** Ends the script with an error. */
  fail(error: unknown): void;
  /** An error as `file:line:column: message`. */
  explain(error: unknown): string;
  /** See `vm/backlog.rs`. */
  waitsFor(): "work" | "person" | "nothing";
  /** See `vm/sandbox.rs`. A browser cannot run promise jobs inside a call, so it gives a promise. */
  sandbox(code: string, setupJson: string, results: string[]): string | Promise<string>;
  /** Compiles the `web-*.js` files, and gives their globals. */
  loadWeb(): Record<string, unknown>;
  /** See `EXTRAS` in `vm/prelude.rs`. The other files cannot use what those declare. */
  loadExtras(): (helpers: object) => Record<string, Function>;
};

/** Written by `vm/prelude.rs`. */
declare function helpers(): object;

/** See `vm/web.rs`. The `web-*.js` files have a scope of their own, which holds only this. */
declare const webNative: {
  parseUrl(input: string, base: string | undefined): Record<string, string> | undefined;
  changeUrl(href: string, part: string, value: string): Record<string, string> | undefined;
  parseQuery(query: string): string[][];
  writeQuery(pairs: string[][]): string;
  encodingName(label: string): string | undefined;
  encode(text: string): Uint8Array;
  decode(name: string, bytes: number[], keepsBom: boolean, isLast: boolean): [string, boolean];
};

/** Made by `runtime/engine/program.rs`. */
interface Setup {
  /** The journal's format. A global that has changed keeps its old behaviour for an older one. */
  format: number;
  input: unknown;
  meta: any;
  seed: string;
  rules: Rules;
  argsAsJsonText: boolean;
  assignsExports: boolean;
  readsBudget: boolean;
  /** Whether the script's awaits were rewritten to go through `__keep`. */
  followsWorktrees: boolean;
  /** The `workflow` call that loaded this script, or 0. */
  loadedBy: number;
  worktree: string | null;
  settings: { tools?: string[]; modelAliases?: Record<string, string> } | null;
  run: {
    runId: string;
    runDir: string;
    cwd: string;
    limits: Record<string, number>;
    project: { test?: string; setup?: string } | null;
  };
}

/** See `scaffold/dialect.rs`. */
interface Rules {
  textFailureThrows: boolean;
  schemaFailureThrows: boolean;
  schemaRetries: number;
  noInput?: unknown;
  nullStopsItem: boolean;
  toolsAreSelectors: boolean;
  unknownPersonaThrows: boolean;
}

/** See `vm.rs`. */
interface Moment {
  time: number;
  outputTokens: number;
  tokenBudget: number | null;
  record: CallRecord | null;
}

/** See `journal/event.rs`. */
interface CallRecord {
  elapsed_ms: number;
  code: number;
  output: string;
  stderr: string;
  path: string;
  model: string | null;
}

/** Where and when a script made a call, kept for the steps that happen after an `await`. */
interface Site {
  stack: string;
  line: number | undefined;
  phase: string | undefined;
  worktree: string | undefined;
}

/** A call whose outcome has not come yet. */
interface Waiter {
  resolve(value: unknown): void;
  /** What the call's promise is resolved with. */
  conclude(settled: Settled, site: Site): unknown;
  site: Site;
  /** Stops listening to the call's signal. */
  release: (() => void) | undefined;
}

/** The latest turn of a conversation, as JSON, for the next turn to be stored as edits to. */
interface Thread {
  messages: string[];
  tools: string;
  lastCall: number;
}

/** One run of a project's test command. */
interface Trial {
  ok: boolean;
  couldRun: boolean;
  /** Whether its output quotes a file that was broken on purpose. */
  namesBreakage: boolean;
  tail: string;
  removed: string | undefined;
}

/** A list of paths, made quick to search. */
interface FileIndex {
  count: number;
  byFolder: Map<string, string[]>;
  /** The first of these that exists. */
  first(paths: string[]): string | undefined;
  endingIn(ending: string): string[];
}

type Options = Record<string, any>;
type CallError = Error & { code?: string; failedAt?: string };
type Outcome = { value?: any; error?: { code: string; message: string } };
type Settled = Outcome & { id: number; record: CallRecord | null };
