// Accuracy against calls, in the markup of `templates/bench/`.

const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {ArmScore[]} scores
 * @param {string} stamp
 */
function benchChart(scores, stamp) {
  const [left, right, top, bottom] = [40, 350, 30, 220];
  const maxCalls = Math.ceil(Math.max(...scores.map(({ calls }) => calls))) + 1;
  const x = (/** @type {number} */ calls) => left + ((right - left) * calls) / maxCalls;
  const y = (/** @type {number} */ share) => bottom - (bottom - top) * share;

  const rules = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    svg("path", { class: share === 0 ? "edge" : "rule", d: `M${left} ${y(share)}H${right}` }),
    svg("text", { x: left - 6, y: y(share), "text-anchor": "end" }, `${100 * share}%`),
  ]);
  const counts = Array.from({ length: maxCalls + 1 }, (_, calls) => calls)
    .filter((calls) => calls % Math.ceil(maxCalls / 10) === 0)
    .map((calls) =>
      svg("text", { x: x(calls), y: bottom + 14, "text-anchor": "middle" }, String(calls)),
    );
  const points = scores.map(({ accuracy, calls, interval: [low, high] }, index) =>
    svg(
      "g",
      { class: `series-${index % 6}` },
      svg("path", { class: "interval", d: `M${x(calls)} ${y(high)}m-3 0h6m-3 0V${y(low)}m-3 0h6` }),
      svg("circle", { class: "point", cx: x(calls), cy: y(accuracy), r: 5 }),
    ),
  );
  const drawing = svg(
    "svg",
    {
      viewBox: "0 0 360 262",
      role: "img",
      "aria-label": t("A chart of accuracy against calls. The table has its figures."),
    },
    svg("text", { class: "axis", x: 0, y: 10 }, t("Accuracy")),
    svg(
      "text",
      { class: "axis", x: (left + right) / 2, y: bottom + 34, "text-anchor": "middle" },
      t("Calls for each task"),
    ),
    ...rules,
    ...counts,
    svg("path", { class: "baseline", d: `M${left} ${y(scores[0].accuracy)}H${right}` }),
    ...points,
  );
  const caption = make(
    "figcaption",
    {},
    `${stamp}. ${t("Each line is a 95% interval, and the dashes are one call.")}`,
  );
  return make("figure", { className: "bench-chart" }, drawing, caption);
}

/** @param {ArmScore[]} scores */
function benchTable(scores) {
  const columns = [
    t("Arm ({evidence})", { evidence: t("recorded") }),
    t("Accuracy"),
    t("95% interval"),
    t("Calls"),
    t("p-value"),
  ];
  const rows = scores.map(({ label, accuracy, interval, calls, p }, index) => {
    const dot = svg("circle", { class: "point", r: 5 });
    const key = svg(
      "svg",
      { class: `series-${index % 6}`, viewBox: "-7 -7 14 14", "aria-hidden": "true" },
      dot,
    );
    const chance = p < 0.001 ? "< 0.001" : p.toFixed(3);
    const cells = [
      percent(accuracy),
      t("{low} to {high}", { low: percent(interval[0]), high: percent(interval[1]) }),
      calls.toFixed(1),
      index > 0 ? chance : "",
    ];
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, key, label),
      ...cells.map((cell) => make("td", {}, cell)),
    );
  });
  const head = make("tr", {}, ...columns.map((column) => make("th", { scope: "col" }, column)));
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows));
  return make(
    "div",
    {
      className: "bench-arms",
      tabIndex: 0,
      role: "group",
      ariaLabel: `${t("Arms")}, ${t("recorded")}`,
    },
    table,
  );
}
