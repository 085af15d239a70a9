// The editor, the runner and their data load when they are first used.

const PLAYGROUND = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;
const MAX_TYPED_CHARS = 200_000;

/** @type {Map<string, Promise<unknown>>} */
const loadedScripts = new Map();

/**
 * A classic script is the only thing that a page on disk may load.
 * @param {string[]} files
 */
function loadScripts(...files) {
  const load = (/** @type {string} */ file) =>
    new Promise((onload, reject) => {
      const onerror = () => {
        loadedScripts.delete(file);
        reject(new Error(`playground/${file} did not load. Check the connection, and try again.`));
      };
      document.head.append(make("script", { src: PLAYGROUND + file, onload, onerror }));
    });
  for (const file of files) loadedScripts.set(file, loadedScripts.get(file) ?? load(file));
  return Promise.all(files.map((file) => loadedScripts.get(file)));
}

/**
 * @param {string} name
 * @param {string} text
 */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * `maxLength` would cut pasted text short, and say nothing.
 * @param {InputEvent} event
 */
function refuseLongText(event) {
  const [field] = event.composedPath();
  if (!event.data || !(field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement))
    return;
  const replaced = (field.selectionEnd ?? 0) - (field.selectionStart ?? 0);
  if (field.value.length - replaced + event.data.length <= MAX_TYPED_CHARS) return;
  event.preventDefault();
  alert(t("That text was not added: a field holds up to 200,000 characters."));
}

/**
 * Builds each of the page's panels of one kind, from what the book put in its `data-offer`.
 * @param {string} kind
 * @param {(host: HTMLElement, offer: Json) => unknown} build
 */
function addPanels(kind, build) {
  for (const found of document.querySelectorAll(`.playground[data-kind="${kind}"]`)) {
    const host = /** @type {HTMLElement} */ (found);
    host.addEventListener("beforeinput", refuseLongText);
    build(host, JSON.parse(host.dataset.offer ?? "null"));
  }
}

/** @param {number} digits */
function randomHex(digits) {
  const bytes = crypto.getRandomValues(new Uint8Array(digits));
  return Array.from(bytes, (byte) => (byte % 16).toString(16)).join("");
}
