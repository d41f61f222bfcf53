// The confidences as a histogram, over the slider that sets the threshold.

import { fill, h } from "../shared/dom.js";
import { decimal, plural } from "../shared/format.js";
import { card } from "../shared/summary.js";
import { LOWEST_THRESHOLD } from "./model.js";

const BINS = 38;
const WIDTH = (1 - LOWEST_THRESHOLD) / BINS;

export function histogram(model, { onMove, onSettle }) {
  const bins = new Array(BINS).fill(0);
  for (const { row } of model.pairs) {
    if (row.known || row.confidence === undefined) continue;
    const bin = Math.floor((row.confidence - LOWEST_THRESHOLD) / WIDTH + 1e-9);
    bins[Math.min(Math.max(bin, 0), BINS - 1)]++;
  }
  // Most pairs are nearly certain, and on a linear scale would flatten those that need a look.
  const tallest = Math.sqrt(Math.max(...bins, 1));
  const start = (bin) => LOWEST_THRESHOLD + bin * WIDTH;
  const bars = bins.map((pairs, bin) =>
    h("span", {
      title: `${plural(pairs, "pair")} from ${start(bin).toFixed(3)}`,
      style: { height: pairs ? `max(2px, ${(100 * Math.sqrt(pairs)) / tallest}%)` : "0" },
    }),
  );
  const slider = h("input", {
    type: "range",
    "aria-label": "Threshold",
    min: LOWEST_THRESHOLD,
    max: 1,
    step: 0.01,
    oninput: () => onMove(slider.valueAsNumber),
    onchange: onSettle,
  });
  slider.value = model.threshold;
  const note = h("span");
  const chart = h("div.bars", { role: "img", "aria-label": "Histogram of confidence" }, bars);

  function update() {
    const unchecked = model.threshold < model.result.threshold;
    fill(
      note,
      `threshold ${decimal(model.threshold)}`,
      unchecked && "; match again to check coherence",
    );
    bars.forEach((bar, bin) => bar.classList.toggle("below", start(bin + 0.5) < model.threshold));
  }
  return { element: card("Confidence", note, chart, slider), update };
}
