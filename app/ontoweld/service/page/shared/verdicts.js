// The controls with which an item is accepted or rejected by mouse.

import { ACCEPTED, REJECTED, UNDECIDED } from "./decisions.js";
import { h } from "./dom.js";

const VERDICTS = [
  { verdict: ACCEPTED, word: "Accept", sign: "✓", key: "A" },
  { verdict: REJECTED, word: "Reject", sign: "✕", key: "R" },
];

/** Pressing the button that is down clears the decision. `brief` ones are for a table's row. */
export function verdictButtons(current, decide, { brief = false, keys = true } = {}) {
  const button = ({ verdict, word, sign, key }) =>
    h(
      `button.${verdict}`,
      {
        "aria-label": word,
        "aria-pressed": current === verdict,
        tabindex: brief ? -1 : null,
        onclick: () => decide(current === verdict ? UNDECIDED : verdict),
      },
      brief ? sign : [word, keys && h("kbd", key)],
    );
  return h(brief ? "span.verdicts.brief" : "span.verdicts", VERDICTS.map(button));
}

export function decisionColumn(statusOf, decide) {
  return {
    title: "Decision",
    width: "6.5rem",
    live: true,
    key: (item) => [ACCEPTED, REJECTED].indexOf(statusOf(item)),
    cell: (item) => verdictButtons(statusOf(item), (each) => decide(item, each), { brief: true }),
  };
}
