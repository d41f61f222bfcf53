// A pair in full: why it is proposed, both entities side by side, and the other candidates.

import { fill, h } from "../shared/dom.js";
import { decimal, iriLink, spaced } from "../shared/format.js";
import { aspect, headings } from "../shared/sides.js";
import { verdictButtons } from "../shared/verdicts.js";
import { marked } from "../shared/words.js";
import { candidates } from "./candidates.js";
import { chains } from "./chains.js";
import { LEFT_OUT } from "./model.js";

const EVIDENCE = {
  identical: "Their labels are the same",
  synonym: "They share a name",
  background: "Background knowledge links their names",
  similar: "Their names are similar",
  structure: "Their neighbours match",
  given: "From the input alignment",
};
const RELATIONS = { "<": "narrower than", ">": "broader than", "~": "related to", "?": "maybe" };

export const evidenceOf = ({ row }) => row.evidence ?? (row.known ? "given" : "picked");
export const relationOf = ({ row }) => RELATIONS[row.relation];

export const conflictOf = (pair) => pair.outcome?.conflict;
export const whyLeftOut = (pair) => (pair.status === LEFT_OUT ? pair.outcome?.reason : undefined);

/** The pairs that are left out because they are incoherent with this one. */
function displacedBy({ row }, model) {
  return model.pairs.filter((other) => {
    const why = whyLeftOut(other);
    return why?.code === "incoherent" && why.entity1 === row.entity1 && why.entity2 === row.entity2;
  });
}

function notes(pair, model) {
  const words = ({ ends }) => `“${ends[0].label}” = “${ends[1].label}”`;
  const displaced = displacedBy(pair, model).map(words);
  return [
    conflictOf(pair) && `In conflict: ${conflictOf(pair)}.`,
    whyLeftOut(pair) && `Not in the alignment: ${whyLeftOut(pair).text}.`,
    displaced.length > 0 && `Left out as incoherent with this pair: ${displaced.join(", ")}.`,
  ].map((note) => note && h("p.warnings", note));
}

function reason(pair) {
  const { name1, name2, difference, confidence } = pair.row;
  const byLabels = name1 === pair.ends[0].label && name2 === pair.ends[1].label;
  return [
    confidence !== undefined && h("strong", `${decimal(confidence)} `),
    EVIDENCE[evidenceOf(pair)] ?? "Picked by hand",
    Boolean(name1) && !byLabels && `: “${name1}” and “${name2}”`,
    Boolean(difference) && ` (${difference})`,
    relationOf(pair) && `: ${relationOf(pair)}`,
  ];
}

function synonyms(entity, other) {
  const shared = new Set(other?.names.map(([text]) => text.toLowerCase()));
  const seen = new Set([entity.label]);
  const item = ([text, scope, language]) => {
    const notes = [
      !["exact", "label"].includes(scope) && spaced(scope),
      language !== "en" && language,
    ];
    const note = notes.filter(Boolean).join(", ");
    const name = h(shared.has(text.toLowerCase()) ? "strong" : "span", text);
    return h("li", name, note && h("span.muted", ` ${note}`));
  };
  const names = entity.names.filter(([text]) => !seen.has(text) && seen.add(text));
  return names.length > 0 && h("ul.several", names.map(item));
}

function names(ends) {
  const name = (own, other) =>
    own
      ? [h("h3", marked(own.label, other?.label)), iriLink(own.iri)]
      : h("p.muted", "No candidate");
  const parents = (own) =>
    own.parents.length > 0 &&
    h(
      "ul.several",
      own.parents.map(({ label }) => h("li", label)),
    );
  return [
    headings(["Source", "Target"], ends, name),
    aspect("Synonyms", ends, synonyms),
    aspect("Definition", ends, (own) => own.definition),
    ends.some((end) => end?.parents.length > 1) && aspect("Parents", ends, parents),
    chains(ends),
  ];
}

/** `pair` is shown, if there is one; `entity` is the end whose candidates are listed. */
export function detail(model, { entity, pair, current, onDecide, onPick }) {
  const compared = h("div");
  const show = (shown) => {
    const ends = shown?.ends ?? (entity.end ? [undefined, entity] : [entity, undefined]);
    const other = shown !== pair;
    const back = pair && h("button.quiet", { onclick: () => compare(pair) }, "Back");
    const pick = h("button.primary", { onclick: () => onPick(shown) }, "Pick this one");
    const buttons = other ? [back, pick] : pair && verdictButtons(pair.status, onDecide);
    fill(
      compared,
      shown && h("header.line", h("p.reason", reason(shown)), buttons),
      shown && notes(shown, model),
      names(ends),
    );
  };
  const compare = (shown) => {
    show(shown);
    compared.querySelector("header button:last-child").focus();
  };
  show(pair);
  return [
    compared,
    h("footer", candidates(model, entity, current, { onPick, onCompare: compare })),
  ];
}
