// Which inputs make up the example, the only task that a simulator script can play.
// See `scaffold/input.rs`.

/**
 * Whether other text in this input makes it another task. A number or a switch never does.
 * @param {Json} meta
 * @param {string} name
 */
function definesTask(meta, name) {
  if (meta?.example === undefined) return true;
  // For a scaffold that works on files, any text may name other files.
  const needsFiles = meta.needs?.some((/** @type {string} */ grant) => grant !== "web");
  return Boolean(needsFiles) || meta.example?.[name] !== undefined;
}
