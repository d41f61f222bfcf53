// A histogram of confidences, over the slider that sets the threshold.

import { fill, h } from "./dom.js";
import { decimal, plural } from "./format.js";
import { card } from "./summary.js";

const LOWEST_THRESHOLD = 0.05;
const BINS = 38;
const WIDTH = (1 - LOWEST_THRESHOLD) / BINS;

/** `confidences` has the best one of each thing, which is a `noun`. The `model` has the threshold. */
export function histogram(model, { confidences, noun, remark, onMove, onSettle }) {
  const bins = new Array(BINS).fill(0);
  for (const best of confidences) {
    if (best < LOWEST_THRESHOLD) continue;
    const bin = Math.floor((best - LOWEST_THRESHOLD) / WIDTH + 1e-9);
    bins[Math.min(bin, BINS - 1)]++;
  }
  // Most are nearly certain, and on a linear scale would flatten those that need a look.
  const tallest = Math.sqrt(Math.max(...bins, 1));
  const start = (bin) => LOWEST_THRESHOLD + bin * WIDTH;
  const bars = bins.map((size, bin) =>
    h("span", {
      title: `${plural(size, noun)} from ${start(bin).toFixed(3)}`,
      style: { height: size ? `max(2px, ${(100 * Math.sqrt(size)) / tallest}%)` : "0" },
    }),
  );
  const slider = h("input", {
    type: "range",
    "aria-label": "Threshold",
    min: LOWEST_THRESHOLD,
    max: 1,
    step: 0.01,
    oninput: () => {
      onMove(slider.valueAsNumber);
      update();
    },
    onchange: onSettle,
  });
  const note = h("span");
  const chart = h("div.bars", { role: "img", "aria-label": "Histogram of confidence" }, bars);

  function update() {
    slider.value = model.threshold;
    fill(note, `threshold ${decimal(model.threshold)}`, remark && ` · ${remark}`);
    bars.forEach((bar, bin) => bar.classList.toggle("below", start(bin + 0.5) < model.threshold));
  }
  return { element: card("Confidence", note, chart, slider), update };
}
