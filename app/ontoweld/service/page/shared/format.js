// Numbers and names in words.

import { h, meter } from "./dom.js";

const numbers = new Intl.NumberFormat("en");

export const count = (number) => numbers.format(number);
export const spaced = (name) => name.replaceAll("_", " ");
export const decimal = (number) => number?.toFixed(2) ?? "";
export const localName = (iri) => iri.split(/[#/]/).findLast(Boolean) ?? iri;
export const score = (number) => number !== undefined && [meter(number), decimal(number)];
export const tag = (text, tone = "plain") => h(`span.tag.${tone}`, text);

export function plural(number, noun) {
  const several = noun.replace(/y$/, "ie").replace(/s$/, "se") + "s";
  return `${count(number)} ${number === 1 ? noun : several}`;
}

/** Never 100% while something is missing. */
export const percent = (share) => `${Math.floor(100 * share + 1e-9)}%`;

/** For searching: without case and accents. */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * Tests a folded text for all words of `query`. A CURIE also finds its IRI: by `prefixes`, as in OBO,
 * or, if its prefix is unknown, in any namespace.
 */
export function searchFor(query, prefixes = {}) {
  function spellings(word) {
    const [, prefix, local] = word.match(/^([^:]*):(.*)/) ?? [];
    if (local === undefined) return [word];
    const known = Object.keys(prefixes).filter((each) => folded(each) === prefix);
    const namespaces = known.map((each) => folded(prefixes[each]));
    if (!known.length && local) namespaces.push("#", "/");
    return [word, ...[`${prefix}_`, ...namespaces].map((namespace) => namespace + local)];
  }
  const words = folded(query).split(/\s+/).filter(Boolean);
  const wanted = words.map(spellings);
  return (text) => wanted.every((some) => some.some((each) => text.includes(each)));
}

/** Only web addresses become links: an IRI may just as well start with `javascript:`. */
export function iriLink(iri) {
  if (!/^https?:\/\//i.test(iri)) return h("span.iri", iri);
  return h("a.iri", { href: iri, target: "_blank", rel: "noreferrer", tabindex: -1 }, iri);
}
