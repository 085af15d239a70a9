// The figure of votes against error and correlation, in the chapter on measuring.
"use strict";
{
  const MAX_VOTES = 25;
  const VOTES = Array.from({ length: (MAX_VOTES + 1) / 2 }, (_, i) => 2 * i + 1);
  const PLOT = { left: 44, right: 12, top: 12, bottom: 42 };

  /**
   * The chance that most of an odd number of votes are right, on a two-way question.
   * @param {number} votes
   * @param {number} error The chance that one vote is wrong.
   * @param {number} correlation The chance that all the votes are copies of one.
   */
  const accuracy = (votes, error, correlation) => {
    let [majority, ways] = [0, 1];
    for (let wrong = 0; 2 * wrong < votes; wrong += 1) {
      majority += ways * error ** wrong * (1 - error) ** (votes - wrong);
      ways *= (votes - wrong) / (wrong + 1);
    }
    return correlation * (1 - error) + (1 - correlation) * majority;
  };

  /** @param {number} share */
  const percent = (share) => `${(100 * share).toFixed(1)}%`;

  /** @type {(name: string, attributes: Record<string, string | number>, text?: string) => Element} */
  const shape = (name, attributes, text = "") => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
    element.textContent = text;
    return element;
  };

  /**
   * Drawn in sixteenths of a rem, so that its margins fit its labels on a phone or a projector.
   * @param {SVGSVGElement} chart
   * @param {{ votes: number, error: number, correlation: number }} dials
   */
  const draw = (chart, { votes, error, correlation }) => {
    const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    const [width, height] = [chart.clientWidth / unit, chart.clientHeight / unit];
    chart.setAttribute("viewBox", `0 0 ${width} ${height}`);
    const [right, floor] = [width - PLOT.right, height - PLOT.bottom];
    /** @param {number} count */
    const x = (count) => PLOT.left + ((right - PLOT.left) * (count - 1)) / (MAX_VOTES - 1);
    /** @param {number} share */
    const y = (share) => floor - (floor - PLOT.top) * share;
    /** @type {(kind: string, shared: number) => Element} */
    const curve = (kind, shared) => {
      const points = VOTES.map((count) => `${x(count)},${y(accuracy(count, error, shared))}`);
      return shape("polyline", { class: kind, points: points.join(" ") });
    };
    chart.replaceChildren(
      ...[0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
        shape("line", { x1: PLOT.left, x2: right, y1: y(share), y2: y(share) }),
        shape("text", { class: "share", x: PLOT.left - 8, y: y(share) + 4 }, `${100 * share}%`),
      ]),
      ...VOTES.filter((count) => count % 4 === 1).map((count) =>
        shape("text", { x: x(count), y: floor + 18 }, `${count}`),
      ),
      shape("text", { x: (PLOT.left + right) / 2, y: floor + 36 }, "Votes"),
      curve("one-call", 1),
      curve("independent", 0),
      curve("chosen", correlation),
      shape("circle", { cx: x(votes), cy: y(accuracy(votes, error, correlation)), r: 5 }),
    );
  };

  /** @param {HTMLElement} figure */
  const animate = (figure) => {
    const [chart, reading] = [figure.querySelector("svg"), figure.querySelector("output")];
    if (!chart || !reading) return;
    const sliders = Array.from(figure.querySelectorAll("input"));
    const update = () => {
      const values = sliders.map((slider) => [slider.name, slider.valueAsNumber]);
      const { votes, error, correlation } = Object.fromEntries(values);
      for (const slider of sliders) slider.nextElementSibling?.replaceChildren(slider.value);
      draw(chart, { votes, error, correlation });
      const score = percent(accuracy(votes, error, correlation));
      reading.value = `A vote of ${votes} is right ${score} of the time, and one call ${percent(1 - error)}.`;
    };
    figure.hidden = false;
    figure.addEventListener("input", update);
    new ResizeObserver(update).observe(chart);
  };

  const figure = document.getElementById("votes-figure");
  if (figure) animate(figure);
}
