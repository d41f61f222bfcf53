// A term beside its entity, its other candidates, and a search for a better one.

import { ACCEPTED, UNDECIDED } from "../shared/decisions.js";
import { fill, h } from "../shared/dom.js";
import { count, decimal, iriLink, localName, score } from "../shared/format.js";
import { buttonsFor } from "../shared/relations.js";
import { verdictButtons } from "../shared/verdicts.js";
import { marked } from "../shared/words.js";
import { NO_MATCH, SUGGESTED } from "./model.js";
import { searchBox } from "./search.js";

const MOST_ROWS = 8;
const MOST_NAMES = 6;
const MOST_CANDIDATES = 5;

/** Each `name` says what the entity is to the term, and each `status` is the exported sheet's. */
export const RELATIONS = [
  { name: "equivalent", key: "e", relation: "=", status: "accepted" },
  { name: "broader", key: "b", relation: "<", status: "broad match" },
  { name: "narrower", key: "n", relation: ">", status: "narrow match" },
  { name: "related", key: "s", relation: "~", status: "related match" },
];

export const relationOf = ({ relation }) => RELATIONS.find((each) => each.relation === relation);

function reason(model, item) {
  const shown = model.shown(item);
  const state = model.state(item);
  if (state === NO_MATCH) return "You found that nothing fits.";
  if (!shown) return "No candidate is left. Search the vocabulary, or mark it as having no match.";
  if (shown.confidence === undefined) return "Accepted, though it is not among the candidates.";
  const isLabel = shown.name === model.describe(item, shown.entity).label;
  const difference = shown.difference && `. As the matcher reads them: ${shown.difference}`;
  return [
    h("strong", `${decimal(shown.confidence)} `),
    `By ${isLabel ? "its label" : `its name “${shown.name}”`}${difference}.`,
    state !== ACCEPTED && state !== SUGGESTED && " Exported only if you accept it.",
  ];
}

/** The first few, and the rest on request. */
function several(texts) {
  const item = (text) => h("li", text);
  const list = h("ul.several", texts.slice(0, MOST_NAMES).map(item));
  const all = () => fill(list, texts.map(item));
  const rest = `${count(texts.length - MOST_NAMES)} more`;
  if (texts.length > MOST_NAMES) list.append(item(h("button.link", { onclick: all }, rest)));
  return texts.length > 0 && list;
}

function facts({ synonyms, definition, parents }) {
  const fact = (title, content) => Boolean(content) && [h("h4", title), h("div", content)];
  return [
    fact("Synonyms", several(synonyms)),
    fact("Definition", definition),
    fact("Parents", several(parents)),
  ];
}

function termSide({ names: [text, ...synonyms], rows }, other) {
  const rest = rows.length > MOST_ROWS ? ` and ${count(rows.length - MOST_ROWS)} more` : "";
  const places = `${rows.length > 1 ? "Rows" : "Row"} ${rows.slice(0, MOST_ROWS).join(", ")}${rest}`;
  return h(
    "div.side1",
    h("h4", "Term"),
    h("h3", marked(text, other)),
    h("span.iri", places),
    facts({ synonyms, parents: [] }),
  );
}

function entitySide(model, item) {
  const shown = model.shown(item);
  if (!shown) return h("div.side2", h("h4", "Entity"), h("p.muted", "none"));
  const entity = model.describe(item, shown.entity);
  const [, ...others] = model.accepted(item);
  return h(
    "div.side2",
    h("h4", "Entity"),
    h("h3", marked(entity.label, item.names[0])),
    iriLink(shown.entity),
    shown.conflict && h("p.warnings", `In conflict: ${shown.conflict}.`),
    facts(entity),
    others.length > 0 && h("h4", "Also accepted"),
    others.map(({ entity }) => h("div", model.describe(item, entity).label)),
  );
}

/** A press on the name opens what the vocabulary says of the entity. */
function entityLine(description, term, ...controls) {
  const more = h("div.facts", { hidden: true }, facts(description));
  const onclick = () => (name.ariaExpanded = !(more.hidden = !more.hidden));
  const name = h(
    "button.link.clip",
    { "aria-expanded": false, onclick },
    marked(description.label, term),
  );
  if (!more.children.length) more.append(h("p.muted", "The vocabulary says no more of it."));
  const aside = h(
    "span.muted.clip.aside",
    [localName(description.id), ...description.parents.slice(0, 1)].join(" · in "),
  );
  return h("li", h("div.line", name, aside, controls), more);
}

/** `actions` has `decide(verdict)`, `noMatch()`, `pick(iri, description)`, `relate(relation)` and `restore(iri)`. */
export function termDetail(model, item, search, actions) {
  const [term] = item.names;
  const button = (word, { label }, onclick, key) =>
    h(`button.${word.toLowerCase()}`, { "aria-label": `${word} ${label}`, onclick }, word, key);
  const pickLine = (iri, description, confidence, key) =>
    entityLine(
      description,
      key && term,
      h("span.score", score(confidence)),
      button("Pick", description, () => actions.pick(iri, description), key),
    );
  const candidate = ({ entity, confidence }, n) =>
    pickLine(entity, model.describe(item, entity), confidence, h("kbd", n + 1));
  const rejection = (iri) => {
    const description = model.describe(item, iri);
    return entityLine(
      description,
      undefined,
      button("Restore", description, () => actions.restore(iri)),
    );
  };
  const [shown, others, rejected] = [
    model.shown(item),
    pickable(model, item),
    model.rejected(item),
  ];
  const noMatch = {
    "aria-label": "No match",
    "aria-pressed": model.state(item) === NO_MATCH,
    onclick: actions.noMatch,
  };
  return h(
    "div.term",
    h(
      "header.line",
      h("p.reason", reason(model, item)),
      shown &&
        verdictButtons(model.state(item) === ACCEPTED ? ACCEPTED : UNDECIDED, actions.decide),
      h("span.verdicts", h("button.rejected", noMatch, "No match", h("kbd", "X"))),
    ),
    h(
      "div.aspect.names",
      termSide(item, shown && model.describe(item, shown.entity).label),
      entitySide(model, item),
    ),
    shown && buttonsFor(RELATIONS, "Accept as", relationOf(shown)?.name, actions.relate),
    others.length > 0 && [h("h4", "Candidates"), h("ol.candidates", others.map(candidate))],
    rejected.length > 0 && [h("h4", "Rejected"), h("ul.candidates", rejected.map(rejection))],
    searchBox(search, pickLine),
  );
}

export const pickable = (model, item) => model.others(item).slice(0, MOST_CANDIDATES);
