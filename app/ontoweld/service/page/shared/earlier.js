// Finding the review that a new one goes on from, when an input was edited in between.

import { listReviews, loadBody, loadDecisions, preference } from "./store.js";

/** Each one that is looked at has to be loaded whole. */
const MOST_LOOKED_AT = 5;

/**
 * The open review, or else the latest, that is about much the same as `result`: the smaller of
 * their two `factsOf(result)`, which are texts, is at least half in the other.
 * It has its `key`, its `settings`, its `result` and its `decisions` by id, with the cleared ones.
 */
export async function earlierReview(task, result, factsOf) {
  const open = preference.get(task, "sessionStorage");
  const headings = (await listReviews(task)).sort((a, b) => (b.key === open) - (a.key === open));
  const facts = new Set(factsOf(result));
  for (const { key, settings } of headings.slice(0, MOST_LOOKED_AT)) {
    const body = await loadBody(key);
    const others = new Set(body ? factsOf(body.result) : []);
    const shared = [...others].filter((fact) => facts.has(fact)).length;
    if (shared && 2 * shared >= Math.min(facts.size, others.size)) {
      return { key, settings, result: body.result, decisions: await loadDecisions(key) };
    }
  }
  return undefined;
}
