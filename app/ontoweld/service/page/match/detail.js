// A pair in full: why it is proposed, both entities side by side, and the other candidates.

import { differenceOf } from "../shared/differences.js";
import { fill, h } from "../shared/dom.js";
import { iriLink, spaced, tag } from "../shared/format.js";
import { aspect, headings } from "../shared/sides.js";
import { verdictButtons } from "../shared/verdicts.js";
import { marked } from "../shared/words.js";
import { candidates } from "./candidates.js";
import { chains } from "./chains.js";
import { notes, reason } from "./reasons.js";
import { relationButtons } from "./relations.js";

/** How the two names that matched differ. They are quoted unless they are the labels above. */
function difference({ row, ends }) {
  const { name1, name2 } = row;
  const found = differenceOf(row);
  const quoted = Boolean(name1) && (name1 !== ends[0].label || name2 !== ends[1].label);
  if (!found && !quoted) return false;
  if (!found && name1 === name2) return h("p.difference", `Both are named “${name1}”`);
  return h(
    "p.difference",
    found && [tag(found.kind, found.harmless ? "plain" : "doubt"), " "],
    quoted && ["“", marked(name1, name2), "” and “", marked(name2, name1), "”", found && ". "],
    found && h("span.muted", `As the matcher reads them: ${row.difference}`),
  );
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

function names(ends, pair) {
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
    pair && difference(pair),
    aspect("Synonyms", ends, synonyms),
    aspect("Definition", ends, (own) => own.definition),
    ends.some((end) => end?.parents.length > 1) && aspect("Parents", ends, parents),
    chains(ends),
  ];
}

/** `pair` is shown, if there is one; `entity` is the end whose candidates are listed. */
export function detail(model, { entity, pair, current, onDecide, onRelate, onPick }) {
  const compared = h("div");
  const key = h("kbd", { "aria-hidden": true }, "A");
  const show = (shown) => {
    const ends = shown?.ends ?? (entity.end ? [undefined, entity] : [entity, undefined]);
    const other = shown !== pair;
    const back = pair && h("button.quiet", { onclick: () => compare(pair) }, "Back");
    const pick = h(
      "button.primary.instead",
      { onclick: () => onPick(shown) },
      "Pick this one",
      key,
    );
    const buttons = other ? [back, pick] : pair && verdictButtons(pair.status, onDecide);
    fill(
      compared,
      shown && h("header.line", h("p.reason", reason(shown)), buttons),
      shown && notes(shown, model),
      shown && !other && relationButtons(pair, onRelate),
      names(ends, shown),
    );
  };
  const compare = (shown) => {
    show(shown);
    compared.querySelector("header button:last-child").focus();
  };
  show(pair);
  return [
    compared,
    h("footer.pinned", candidates(model, entity, current, { onPick, onCompare: compare })),
  ];
}
