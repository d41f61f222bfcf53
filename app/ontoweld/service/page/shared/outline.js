// An ontology's prefixes and hierarchy, as `/outline` gives them.

import { folded, searchFor } from "./format.js";

const MOST_FOUND = 6;

export class Outline {
  constructor({ prefixes, namespaces, terms }) {
    Object.assign(this, { prefixes, namespaces, terms });
    this.byIri = new Map(terms.map((term) => [term.iri, Object.assign(term, { children: [] })]));
    for (const term of terms) for (const place of term.parents) terms[place].children.push(term);
  }

  /** The terms with these words: any so named, and then by the `size` of their branches. */
  search(query) {
    const found = searchFor(query, this.namespaces);
    const terms = this.terms.filter((term) =>
      found((term.text ??= folded(`${term.iri} ${term.label}`))),
    );
    for (const term of terms) term.size ??= branchOf(term).size;
    const name = query.toLowerCase();
    const isNamed = ({ label }) => label.toLowerCase() === name;
    return terms.sort((a, b) => isNamed(b) - isNamed(a) || b.size - a.size).slice(0, MOST_FOUND);
  }
}

function branchOf(term) {
  const branch = new Set([term]);
  for (const each of branch) for (const child of each.children) branch.add(child);
  return branch;
}
