// Telling the curator what came into a review from a file or from another review.

import { h } from "./dom.js";
import { plural } from "./format.js";

/**
 * What was taken, and what was not because this browser has it otherwise. Neither is known to be
 * newer, so `onUse({from, changes, settings})` is offered for the rest.
 */
export function carriedNotice({ from, taken, clashing, settings = {} }, own, onUse) {
  const differing = Object.keys(settings).filter((name) => settings[name] !== own[name]);
  const kept = [
    ...(clashing.length ? [plural(clashing.length, "decision")] : []),
    ...differing.map((name) => `the ${name}`),
  ];
  if (!taken.length && !kept.length) return false;
  const onclick = () => {
    notice.remove();
    onUse({ from, changes: clashing, settings });
  };
  const notice = h(
    kept.length ? "p.warnings.carried" : "p.warnings.news.carried",
    taken.length > 0 && `Took ${plural(taken.length, "decision")} from ${from}. `,
    kept.length > 0 && [
      `Kept ${kept.join(" and ")} saved in this browser that ${from} contradicts. `,
      h("button.link", { onclick }, `Use ${from}'s instead`),
    ],
  );
  return notice;
}
