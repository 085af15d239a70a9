/**
 * @param {unknown} path
 * @param {any} [encoding]
 */
async function readFile(path, encoding) {
  const name = String(encoding?.encoding ?? encoding ?? "utf8").toLowerCase();
  const request = { kind: "read_file", path: requireText("readFile(): the path", path) };
  if (name === "utf8" || name === "utf-8") return call(request);
  /** @type {Record<string, (bytes: string) => string>} */
  const encoders = {
    latin1: String,
    binary: String,
    ascii: String,
    base64: Reflect.get(globalThis, "btoa"),
    hex: (bytes) => bytes.replace(/[^]/g, (c) => c.charCodeAt(0).toString(16).padStart(2, "0")),
  };
  if (!Object.hasOwn(encoders, name)) {
    throw misuse(`readFile(): the encoding is utf8, base64, hex or latin1, not "${name}"`);
  }
  return encoders[name](await call({ ...request, bytes: true }));
}

/**
 * @param {unknown} [dir]
 * @param {Options} [options]
 */
async function listFiles(dir, options) {
  return call({
    kind: "list_files",
    dir: requireText("listFiles(): the folder", dir || "."),
    max_files: Math.min(options?.maxFiles ?? 10_000, MAX_ITEMS),
    skip_ignored: options?.skipIgnored,
  });
}

/**
 * @param {"write_file" | "write_artifact"} kind
 * @param {boolean} append
 */
function writer(kind, append) {
  return async (/** @type {unknown} */ path, /** @type {unknown} */ data) => {
    const where = requireText("the path to write", path);
    // Most likely a failed call or a missing `await`, which must not replace a file's contents.
    if (data === undefined || data instanceof Promise || (data === null && kind === "write_file")) {
      throw misuse(`nothing was written to ${where}: the data is ${String(data)}`);
    }
    const target = kind === "write_file" ? { path: where } : { name: where };
    return call({ kind, ...target, text: asText(data), append });
  };
}

const writeFile = writer("write_file", false);
const appendFile = writer("write_file", true);
const writeArtifact = writer("write_artifact", false);
const appendArtifact = writer("write_artifact", true);
