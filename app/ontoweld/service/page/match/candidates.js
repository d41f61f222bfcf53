// The other partners that an entity could have, and a search for one that the matcher missed.

import { fill, h } from "../shared/dom.js";
import { folded, localName, score, searchFor, spaced, tag } from "../shared/format.js";
import { marked } from "../shared/words.js";
import { partnersOf } from "./chains.js";
import { ownPair } from "./model.js";
import { leftOutTag, relationTag } from "./reasons.js";

const MOST_CANDIDATES = 5;
const MOST_FOUND = 6;

export const rivals = (model, entity, pair) =>
  model
    .candidates(entity)
    .filter((each) => each !== pair)
    .slice(0, MOST_CANDIDATES);

function search(model, entity, query) {
  const found = searchFor(query, model.result.prefixes);
  const text = ({ iri, names }) => folded(`${iri} ${names.map(([name]) => name).join(" ")}`);
  const isOdd = (other) => other.kind !== entity.kind;
  return model.sides[1 - entity.end].entities
    .filter((other) => found((other.text ??= text(other))))
    .sort((a, b) => isOdd(a) - isOdd(b) || a.label.length - b.label.length)
    .slice(0, MOST_FOUND);
}

export function candidates(model, entity, current, { onPick, onCompare }) {
  const line = (pair, key) => {
    const other = pair.ends[1 - entity.end];
    const [taken] = partnersOf(other);
    const compare = { title: "Compare side by side", onclick: () => onCompare(pair) };
    return h(
      "li.line",
      relationTag(pair),
      h("button.link.clip", compare, marked(other.label, entity.label)),
      other.kind !== entity.kind && tag(spaced(other.kind)),
      leftOutTag(pair, { unlessBelow: true }),
      h("span.muted.clip.aside", taken ? `matched to ${taken.label}` : localName(other.iri)),
      h("span.score", score(pair.row.confidence)),
      h(
        "button",
        { "aria-label": `Pick ${other.label}`, onclick: () => onPick(pair) },
        "Pick",
        key,
      ),
    );
  };
  const found = h("ul.candidates");
  const oninput = ({ target: { value } }) => {
    const others = value.trim() ? search(model, entity, value) : [];
    const pairs = others.map((other) => ownPair(entity.end ? [other, entity] : [entity, other]));
    const lines = pairs.filter((pair) => pair !== current).map((pair) => line(pair));
    fill(
      found,
      lines,
      value.trim() !== "" && !lines.length && h("li.muted", "Nothing else found."),
    );
  };
  const name = `Find another partner in the ${entity.end ? "source" : "target"}`;
  return [
    h("h4", "Candidates"),
    h(
      "ol.candidates",
      rivals(model, entity, current).map((pair, n) => line(pair, h("kbd", n + 1))),
    ),
    h("input.find", { type: "search", "aria-label": name, placeholder: name, oninput }),
    found,
  ];
}
