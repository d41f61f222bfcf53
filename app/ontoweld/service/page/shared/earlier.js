// Finding the review that a new one goes on from, when an input was edited in between.

import { listReviews, loadBody, loadDecisions } from "./store.js";

/** Each one that is looked at has to be loaded whole. */
const MOST_LOOKED_AT = 5;

/**
 * The `open` review, or else the task's latest, that is about much the same as `result`: the smaller
 * of their two `factsOf(result)`, which are texts, is at least half in the other.
 * It has its `key`, its `settings`, its `result` and its `decisions` by id, with the cleared ones.
 */
export async function earlierReview(task, open, result, factsOf) {
  const facts = new Set(factsOf(result));
  const isAlike = (body) => {
    const others = new Set(body ? factsOf(body.result) : []);
    const shared = [...others].filter((fact) => facts.has(fact)).length;
    return shared > 0 && 2 * shared >= Math.min(facts.size, others.size);
  };
  if (isAlike(open?.body)) return { ...open.heading, ...open.body, decisions: open.decisions };
  for (const heading of (await listReviews(task)).slice(0, MOST_LOOKED_AT)) {
    const body = await loadBody(heading.key);
    if (isAlike(body)) return { ...heading, ...body, decisions: await loadDecisions(heading.key) };
  }
  return undefined;
}
