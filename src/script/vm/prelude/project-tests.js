/** What a file that is broken on purpose holds. See `runtime/git/breakage.rs`. */
const BREAKAGE = "lab_broke_this_file";
const OUTPUT_CHARS = 4000;

/** The file that marks each kind of project, and its usual command. */
const USUAL_TESTS = [
  ["Cargo.toml", "cargo test"],
  ["go.mod", "go test ./..."],
  ["pom.xml", "mvn -q test"],
  ["gradlew", "./gradlew test"],
  ["pyproject.toml", "python3 -m pytest"],
  ["setup.py", "python3 -m pytest"],
  ["pytest.ini", "python3 -m pytest"],
  ["package.json", "npm test"],
];
/** What runners print when there is nothing for them to run. A shell exits with 126 or 127. */
const NO_RUNNER =
  /No module named (pytest|tox|nox)\b|Missing script: "?test|no test specified|ENOENT.*package\.json|could not find `Cargo\.toml`|go\.mod file not found|does not contain main module/;
/** These compile before they test, and so quote broken source even while the tests fail. */
const COMPILES_FIRST = /^(\w+=\S* )*(cargo( \+\S+)?|go) test( [^;&|\n]*)?$/;
const IN_LAB_TOML = "under [project] in lab.toml";

/**
 * Gets a project's tests ready in the current worktree, and finds out whether they can be believed.
 * @param {unknown} [given]
 */
async function projectTests(given) {
  const site = here();
  const listing = { kind: "list_files", dir: ".", max_files: MAX_ITEMS, skip_ignored: true };
  /** @type {string[]} */
  const files = await call(listing, {}, site);
  const usual = USUAL_TESTS.find(([marker]) => files.includes(marker))?.[1];
  const command = optionalText(given)?.trim() || (setup.run.project?.test ?? usual ?? "");

  const { problem, baseline, isProven } = await prepareTests(command, files, site);
  const inWorktree = () => ({ ...here(), worktree: site.worktree });
  return {
    command,
    problem,
    baseline: { ok: baseline?.ok ?? false, output: baseline?.tail ?? "" },
    async run() {
      const { ok, tail } = await runTrial(command, [], inWorktree());
      return { ok, output: tail };
    },
    /** @param {unknown} base */
    async doubt(base) {
      const since = requireText("doubt(): the commit to compare with", base);
      return doubtPass({ command, failedAtFirst: !baseline?.ok, isProven }, since, inWorktree());
    },
  };
}

/**
 * @param {string} command
 * @param {string[]} files
 * @param {Site} site
 * @returns {Promise<{problem: string | null, baseline?: Trial, isProven?: boolean}>}
 */
async function prepareTests(command, files, site) {
  if (!command) return { problem: `No test command is known. Set \`test\` ${IN_LAB_TOML}.` };

  const preparation = setup.run.project?.setup;
  if (preparation && site.worktree !== undefined) {
    const { ok, tail, removed } = await runTrial(preparation, [], site);
    if (!ok) return { problem: `The setup command, \`${preparation}\`, failed:\n${tail}` };
    if (removed) log(`Removed what the setup made and git does not ignore: ${removed}`);
  }

  const baseline = await runTrial(command, [], site);
  if (!baseline.couldRun) {
    const advice = `Set \`test\`, and any \`setup\` that a fresh checkout needs, ${IN_LAB_TOML}.`;
    return { problem: `\`${command}\` cannot run. ${advice}\n${baseline.tail}`, baseline };
  }
  if (site.worktree === undefined) return { problem: null, baseline, isProven: true };
  return { baseline, ...(await probeTests(command, baseline, files, site)) };
}

/**
 * An editable install, say, makes a worktree's tests import the original checkout. Then they
 * notice when a test is broken, and not when the code is.
 * @param {string} command
 * @param {Trial} baseline
 * @param {string[]} files
 * @param {Site} site
 */
async function probeTests(command, baseline, files, site) {
  /** @param {string[]} broken */
  const notices = async (broken) => {
    if (broken.length === 0) return false;
    const { ok, namesBreakage } = await runTrial(command, broken, site);
    return !ok && (baseline.ok || namesBreakage);
  };
  const code = files.filter((path) => isProgramCode(path) && !isTestOf(command, path));
  const sources = mainSources(code);
  if (sources.length === 0) return { problem: null, isProven: false };
  if (await notices(sources)) return { problem: null, isProven: true };

  const isCompiled = sources.some((path) => /\.(rs|go)$/.test(path));
  if (!baseline.ok && isCompiled && COMPILES_FIRST.test(command)) {
    const problem =
      `\`${command}\` fails before it compiles the project's code. Fix that first, or set ` +
      `\`test\`, and any \`setup\` that a fresh checkout needs, ${IN_LAB_TOML}.\n${baseline.tail}`;
    return { problem, isProven: false };
  }

  // Elsewhere than in Python, failing tests may just be waiting for a module that is yet to be written.
  const canTell = baseline.ok || sources.some((path) => path.endsWith(".py"));
  const tests = files.filter((path) => isProgramCode(path) && TEST_FILE.test(path));
  const runsOwnTests = canTell && (await notices(tests));
  if (runsOwnTests || (baseline.ok && command.includes(setup.run.cwd))) {
    const problem =
      `\`${command}\` does not test the worktree: it did not notice when the source there was ` +
      "broken on purpose, so it probably uses the original checkout. Set a `test` that uses its " +
      `own folder, such as "PYTHONPATH=src python3 -m pytest", or a \`setup\`, ${IN_LAB_TOML}.`;
    return { problem, isProven: false };
  }
  log(`It is not yet known whether \`${command}\` tests this worktree's code.`);
  return { problem: null, isProven: false };
}

/**
 * Where a language has a `src/`, its other files may be helpers that tests load from the worktree,
 * whichever `src/` they use. Each language is taken alone: a Go project may have a `web/src/`.
 * @param {string[]} code
 */
function mainSources(code) {
  const languages = Map.groupBy(code, (path) =>
    path
      .split(".")
      .pop()
      ?.replace(/^[cm]?[jt]sx?$/, "js"),
  );
  return [...languages.values()].flatMap((paths) => {
    const inSrc = paths.filter((path) => /(^|\/)src\//.test(path));
    const isMain = inSrc.some((path) => !FILE_RULES.supporting.test(path));
    return isMain ? inSrc : paths;
  });
}

/**
 * Why a pass says nothing about what has changed since `base`, or null.
 * @param {{command: string, failedAtFirst: boolean, isProven?: boolean}} tests
 * @param {string} base
 * @param {Site} site
 */
async function doubtPass({ command, failedAtFirst, isProven }, base, site) {
  if (site.worktree === undefined) return null;
  const names = ["--name-only", "--no-renames", "--diff-filter=d", "--relative", "-z"];
  const argv = ["git", "diff", ...names, "--end-of-options", base, "--"];
  const listed = await call({ kind: "command", argv, cache: false }, {}, site);
  if (listed.code !== 0) return `The changed files could not be listed: ${listed.stderr}`;

  /** @type {string[]} */
  const changed = listed.stdout.split("\0").filter(Boolean);
  const others = changed.filter((path) => !isTestOf(command, path));
  // The same tests failed before, so only this worktree's changes can have made them pass.
  if (failedAtFirst && others.length === changed.length) return null;

  const code = others.filter(isProgramCode);
  if (code.length === 0 && (isProven || failedAtFirst)) return null;
  const broken = code.length > 0 ? code : changed;
  if (broken.length === 0 || !(await runTrial(command, broken, site)).ok) return null;
  const what = compact(broken.join(", "), 200);
  return `\`${command}\` passes even with ${what} broken on purpose, so it does not test this change.`;
}

/**
 * A file that the command names is its runner.
 * @param {string} command
 * @param {string} path
 */
function isTestOf(command, path) {
  const runners = command.matchAll(/\b(?:node|python[\d.]*|ruby|sh|bash)\s+(?:\.\/)?([^\s;&|]+)/g);
  return TEST_FILE.test(path) || [...runners].some(([, runner]) => runner === path);
}

/**
 * Without the files that build or start the tests, whose breaking would prove nothing.
 * @param {string} path
 */
function isProgramCode(path) {
  const tooling = /(^|\/)(\.|(setup|noxfile)\.py$|build\.rs$)|\.config\.|\.sh$/;
  return CODE_FILE.test(path) && !tooling.test(path);
}

/**
 * @param {string} command
 * @param {string[]} broken
 * @param {Site} site
 * @returns {Promise<Trial>}
 */
async function runTrial(command, broken, site) {
  const trial = site.worktree === undefined ? undefined : { broken };
  // It is safe to repeat, so a retry runs it again without asking.
  const request = { kind: "command", argv: ["sh", "-c", command], cache: false, trial };
  const { code, stdout, stderr, timed_out, removed } = await call(request, {}, site);
  const output = stdout + stderr + (timed_out ? "\nIt timed out." : "");
  return {
    ok: code === 0 && !timed_out,
    couldRun: code === 0 || !(code === 126 || code === 127 || NO_RUNNER.test(output)),
    namesBreakage: output.includes(BREAKAGE),
    tail: output.slice(-OUTPUT_CHARS),
    removed,
  };
}
