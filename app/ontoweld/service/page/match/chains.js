// Two entities' superclass chains, with the ancestors that the alignment matches on one line.

import { h } from "../shared/dom.js";
import { isIn } from "./model.js";

/** Every ancestor that is not `used`, nearest first, with the child through which it is reached. */
function ancestors(entity, used) {
  const reached = new Map([[entity, null]]);
  for (const child of reached.keys()) {
    for (const parent of child.parents) {
      if (!reached.has(parent) && !used.has(parent)) reached.set(parent, child);
    }
  }
  reached.delete(entity);
  return reached;
}

function pathTo(ancestor, reached) {
  const path = [];
  for (let each = ancestor; reached.has(each); each = reached.get(each)) path.unshift(each);
  return path;
}

export const partnersOf = (entity) =>
  entity.pairs
    .filter((pair) => isIn(pair) && !"<>".includes(pair.row.relation))
    .map((pair) => pair.ends[1 - entity.end]);

function nearestMatch([left, right]) {
  for (const ancestor of left.keys()) {
    const partner = partnersOf(ancestor).find((each) => right.has(each));
    if (partner) return [ancestor, partner];
  }
  return undefined;
}

/** Lines of `{ends, joined}`, upwards. Among several parents, a chain leads to the next match. */
export function chainLines(ends) {
  const lines = [];
  const used = new Set(ends);
  for (let from = ends; from;) {
    const reached = from.map((entity) => (entity ? ancestors(entity, used) : new Map()));
    from = nearestMatch(reached);
    const tops = from ?? reached.map((all) => [...all.keys()].at(-1));
    const paths = tops.map((top, side) => pathTo(top, reached[side]));
    for (const entity of paths.flat()) used.add(entity);
    if (from) for (const path of paths) path.pop();
    for (let step = 0; step < Math.max(paths[0].length, paths[1].length); step++) {
      lines.push({ ends: paths.map((path) => path[step]), joined: false });
    }
    if (from) lines.push({ ends: from, joined: true });
  }
  return lines;
}

export function chains(ends) {
  const link = (entity, joined) => {
    if (!entity) return h("div");
    const [elsewhere] = joined ? [] : partnersOf(entity);
    const note = elsewhere && h("span.muted", ` (matched to ${elsewhere.label})`);
    return h("div.ancestor", h("span", entity.label, note));
  };
  const line = ({ ends: [left, right], joined }) =>
    h(
      joined ? "li.joined" : "li",
      link(left, joined),
      joined && h("span.unseen", " is matched to "),
      link(right, joined),
    );
  const lines = chainLines(ends);
  return lines.length > 0 && [h("h4", "Ancestors, nearest first"), h("ol.chains", lines.map(line))];
}
