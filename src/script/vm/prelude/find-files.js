const CODE_FILE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php|swift|c|cc|cpp|cs|sh)$/;
const FILE_KINDS = new Map([
  ["code", CODE_FILE],
  ["docs", /\.(mdx?|txt|rst|adoc)$/],
  ["web", /\.(html|s?css|vue|svelte)$/],
  ["config", /\.(json|ya?ml|toml|ini)$/],
]);
const TEST_FILE =
  /(^|\/)(tests?|__tests__|spec|testdata)\/|(^|\/)(test_[^/]*|conftest|tests?)\.(py|rs)$|[._](test|spec)\.|Tests?\.(java|kt|cs)$/;

/** A folder called `build` deep in a project is usually source: git ignores the other kind. */
const FILE_RULES = {
  built:
    /^(build|dist|out|site|target|coverage)\/|(^|\/)(_?vendor|third_party|\.?venv)\/|\.min\.|\.d\.ts$|_pb2\.py$|\.pb\.go$/,
  supporting: new RegExp(
    `${TEST_FILE.source}|(^|/)(\\.|(docs?|examples?|fixtures?|bench(es|marks?)|scripts)/)`,
  ),
  main: /(^|\/)(src|lib|app|pkg|internal|cmd)\//,
};
const FILE_RULES_FORMAT_1 = {
  built: /(^|\/)(build|dist|out|site|target|vendor|coverage)\/|\.min\.|\.d\.ts$/,
  supporting: /(^|\/)(tests?|examples?|fixtures?)\/|[._](test|spec)\./,
  main: /^(src|lib|app)\//,
};

/** @param {{ files?: string[], dir?: string, pattern?: string, containing?: string }} [wanted] */
async function findFiles({ files, dir = ".", pattern = "code", containing } = {}) {
  const isFormat1 = setup.format === 1;
  const text = isFormat1 ? undefined : optionalText(containing) || undefined;
  if (files && !text) return [...new Set(files)];
  const kind = FILE_KINDS.get(pattern.toLowerCase()) ?? new RegExp(pattern);
  /** @type {string[]} */
  const listed = await call({
    kind: "list_files",
    dir: requireText("findFiles(): the folder", dir || "."),
    max_files: isFormat1 ? 10_000 : MAX_ITEMS,
    skip_ignored: true,
    containing: text,
  });
  if (listed.length >= MAX_ITEMS) {
    const message = `findFiles(): "${dir}" holds ${MAX_ITEMS} files or more. Name a smaller dir`;
    throw misuse(message, "FILE_FAILED");
  }
  if (files) {
    const matching = new Set(listed);
    return [...new Set(files)].filter((path) => matching.has(path.replace(/^\.\//, "")));
  }

  const { built, supporting, main } = isFormat1 ? FILE_RULES_FORMAT_1 : FILE_RULES;
  const wantsBuilt = built.test(`${isFormat1 ? dir : dir.replace(/^\.\//, "")}/`);
  /** @param {string} path */
  const rank = (path) => (supporting.test(path) ? 2 : main.test(path) ? 0 : 1);
  return listed
    .filter((path) => kind.test(path) && (wantsBuilt || !built.test(path)))
    .toSorted((a, b) => rank(a) - rank(b) || a.split("/").length - b.split("/").length);
}
