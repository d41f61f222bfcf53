// An ontology's prefixes and hierarchy, as `/outline` gives them.

import { folded, searchFor } from "./format.js";

const MOST_FOUND = 6;

export class Outline {
  constructor({ prefixes, namespaces, terms }) {
    Object.assign(this, { prefixes, namespaces, terms });
    this.byIri = new Map(terms.map((term) => [term.iri, Object.assign(term, { children: [] })]));
    for (const term of terms) for (const place of term.parents) terms[place].children.push(term);
  }

  /** The terms with these words, each with the `size` of its branch. Those with one come first. */
  search(query) {
    const found = searchFor(query, this.namespaces);
    const isLeaf = (term) => !term.children.length;
    return this.terms
      .filter((term) => found((term.text ??= folded(`${term.iri} ${term.label}`))))
      .sort((a, b) => isLeaf(a) - isLeaf(b) || a.label.length - b.label.length)
      .slice(0, MOST_FOUND)
      .map((term) => {
        const branch = new Set([term]);
        for (const each of branch) for (const child of each.children) branch.add(child);
        return { ...term, size: branch.size };
      });
  }
}
