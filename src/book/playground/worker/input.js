// From what the reader typed, or a script passed, to a scaffold's `args`. See `scaffold/input.rs`.

/**
 * The example with the reader's changes. It is still the book's example if only settings differ.
 * @param {Json} meta
 * @param {Record<string, string>} typed
 * @param {Json} usual The book's `meta`, which the reader may have edited into `meta`.
 */
function inputFromForm(meta, typed, usual) {
  const properties = meta?.input?.properties ?? {};
  const fields = { ...meta?.example };
  for (const [name, text] of Object.entries(typed).filter(([key]) => key in properties)) {
    if (text.trim() === "") delete fields[name];
    else fields[name] = typedValue(properties[name], text);
  }
  const example = { ...usual?.example };
  const isTask = (/** @type {string} */ name) =>
    definesTask(usual, name) &&
    !["number", "boolean"].includes(typeof (fields[name] ?? example[name]));
  const names = Object.keys({ ...example, ...fields }).filter(isTask);
  const isExample =
    usual?.example !== undefined && names.every((name) => isEqual(fields[name], example[name]));
  return { input: checkedInput(meta, fields), isExample };
}

/**
 * Reads text as its input's type, so that `17` stays text where text is wanted.
 * @param {Json} property
 * @param {string} text
 * @returns {Json}
 */
function typedValue(property, text) {
  if (property?.type === "string") return text;
  if (property?.type !== "array" || text.trimStart().startsWith("["))
    return parseJson(text) ?? text;
  const items = text.split(text.trim().includes("\n") ? "\n" : ",").map((item) => item.trim());
  return items.filter(Boolean).map((item) => typedValue(property.items, item));
}

/** @param {Json} meta */
function firstRequired(meta) {
  const { properties = {}, required = [] } = meta?.input ?? {};
  return Object.keys(properties).find((name) => required.includes(name)) ?? "";
}

/**
 * With its defaults filled in. Throws if it does not fit.
 * @param {Json} meta
 * @param {Json} given An object, or text for the first required input.
 */
function checkedInput(meta, given) {
  const schema = meta?.input;
  if (!schema?.properties) return given;
  const bad = (/** @type {string} */ problem) => failure("BAD_INPUT", problem);
  const names = Object.keys(schema.properties);
  const first = firstRequired(meta);
  if (typeof given === "string") given = { [first]: typedValue(schema.properties[first], given) };
  if (!isObject(given ?? {})) throw bad("the input must be a JSON object");

  /** @type {Record<string, Json>} */
  const fields = {};
  for (const [key, value] of Object.entries(given ?? {})) {
    const aliased = names.find((name) => [schema.properties[name].aliases].flat().includes(key));
    const name = names.includes(key) ? key : aliased;
    if (!name && !schema.additionalProperties)
      throw bad(`there is no input \`${key}\`.${didYouMean(key, names)}`);
    fields[name ?? key] = value;
  }
  for (const name of names.filter((it) => !(it in fields))) {
    if ("default" in schema.properties[name]) fields[name] = schema.properties[name].default;
    else if (schema.required?.includes(name)) throw bad(`\`${name}\` is missing`);
  }
  const problems = problemsOf(schema, fields);
  if (problems.length > 0) throw bad(problems.join("; "));
  return fields;
}
