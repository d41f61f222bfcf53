// Why a pair is proposed, left out or in conflict, in words and as tags.

import { ACCEPTED } from "../shared/decisions.js";
import { h } from "../shared/dom.js";
import { decimal, plural, spaced, tag } from "../shared/format.js";
import { LEFT_OUT } from "./model.js";
import { relationOf } from "./relations.js";

/** Under this confidence, names are only the nearest that there are. */
const FAINT = 0.1;
const EVIDENCE = {
  identical: "Their labels are the same",
  synonym: "They share a name",
  background: "Background knowledge links their names",
  similar: "Their names are similar",
  structure: "Some of their neighbours match",
  translation: "Their names are alike once translated",
  given: "From the input alignment",
  picked: "Picked by hand",
};
const LEFT_OUT_AS = { better_partner: "outdone", known_partner: "taken" };

export const evidenceOf = ({ row, outcome }) =>
  (outcome ?? row).known ? "given" : (row.evidence ?? "picked");

const conflictOf = (pair) => pair.outcome?.conflict;
const whyLeftOut = (pair) => (pair.status === LEFT_OUT ? pair.outcome?.reason : undefined);

export const relationTag = (pair) => pair.row.relation !== "=" && tag(relationOf(pair), "info");
export const conflictTag = (pair) => conflictOf(pair) && tag("conflict", "bad");

export function leftOutTag(pair, { unlessBelow = false } = {}) {
  const why = whyLeftOut(pair);
  if (!why || (unlessBelow && why.code === "below_threshold")) return false;
  return h("span.tag.doubt", { title: why.text }, LEFT_OUT_AS[why.code] ?? spaced(why.code));
}

function grounds(pair) {
  const { name1 = "", name2 = "", confidence, because, rejected } = pair.row;
  const evidence = evidenceOf(pair);
  const isAlike = name1.toLowerCase() === name2.toLowerCase();
  if (evidence === "given") return rejected ? "Rejected in the input alignment" : EVIDENCE.given;
  if (because) return because;
  if (evidence === "identical" && !isAlike) return "Their labels differ only in form";
  if (evidence === "synonym" && !isAlike) return "Two of their names differ only in form";
  if (evidence === "similar" && confidence < FAINT) return "Only a distant candidate";
  return EVIDENCE[evidence];
}

export function reason(pair) {
  const { confidence } = pair.row;
  return [confidence !== undefined && h("strong", `${decimal(confidence)} `), grounds(pair)];
}

const inWords = ({ ends, row }) => `“${ends[0].label}” ${row.relation} “${ends[1].label}”`;
const endsOf = ({ entity1, entity2 }) => `${entity1}\t${entity2}`;

/** In words, the pairs that are left out because they are incoherent with one of `pairs`. */
function displacedBy(pairs, model) {
  const causes = new Set(pairs.map(({ row }) => endsOf(row)));
  const isDisplaced = (why) => why?.code === "incoherent" && causes.has(endsOf(why));
  return model.pairs.filter((other) => isDisplaced(whyLeftOut(other))).map(inWords);
}

/** What the accepted pairs cost. By the time that it is known, the curator is at another row. */
export function displacedTag(model) {
  const accepted = model.pairs.filter(({ status }) => status === ACCEPTED);
  const displaced = displacedBy(accepted, model);
  const text = `${plural(displaced.length, "pair")} left out as incoherent with accepted ones`;
  return displaced.length > 0 && h("span.tag.doubt", { title: displaced.join("\n") }, text);
}

export function notes(pair, model) {
  const displaced = displacedBy([pair], model);
  return [
    conflictOf(pair) && `In conflict: ${conflictOf(pair)}.`,
    whyLeftOut(pair) && `Not in the alignment: ${whyLeftOut(pair).text}.`,
    displaced.length > 0 && `Left out as incoherent with this pair: ${displaced.join(", ")}.`,
  ].map((note) => note && h("p.warnings", note));
}
