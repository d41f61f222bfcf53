// Choosing a scope in the form: from each ontology's prefixes, and by searching its branches.

import { fill, h } from "./dom.js";
import { localName } from "./format.js";
import { SideScope } from "./side-scope.js";

/** One side's scope in words. `labelOf(iri)` names a branch of that side, if it is one. */
export function scopeInWords(side, options, labelOf) {
  const roots = (options[`${side}Roots`] ?? []).map((iri) => labelOf(iri) ?? localName(iri));
  const excluded = (options.exclude ?? []).map(labelOf).filter(Boolean);
  const parts = [
    ["with prefix", options[`${side}Prefixes`] ?? []],
    ["under", roots],
    ["without", excluded],
  ];
  return parts
    .filter(([, values]) => values.length)
    .map(([words, values]) => `${words} ${values.join(", ")}`)
    .join("; ");
}

/** A control for a form. It reads the ontologies only once it is opened. */
export class ScopeControl {
  /** `titles` has one for each field that gets a scope: `source`, `target` or both. */
  constructor(form, titles) {
    this.form = form;
    this.sides = Object.entries(titles).map(([side, title]) => new SideScope(side, title, this));
    this.chosen = h("span.muted");
    this.element = h(
      "details.scope",
      { ontoggle: () => this.#load() },
      h("summary", "Scope: ", this.chosen),
      h(
        "div.fields",
        this.sides.map((each) => each.element),
      ),
    );
    this.write({});
  }

  read() {
    return this.options;
  }

  write(options) {
    const names = this.sides.flatMap(({ side }) => [`${side}Prefixes`, `${side}Roots`]);
    names.push("exclude");
    this.options = Object.fromEntries(names.map((name) => [name, options[name] ?? []]));
    this.element.open = false;
    this.show();
  }

  /** A URL that is being typed is not fetched until its field is left. */
  onInput(name) {
    if (!this.sides.some(({ side }) => side === name)) return;
    const { url } = this.form.field(name);
    if (document.activeElement === url) url.onblur = () => this.refresh(name);
    else this.refresh(name);
  }

  refresh(name) {
    this.form.field(name).url.onblur = null;
    this.sides.find(({ side }) => side === name).forget();
    this.show();
    queueMicrotask(() => this.#load()); // By then, a form that is being written has closed this.
  }

  toggle(option, value) {
    const others = this.options[option].filter((each) => each !== value);
    const isNew = others.length === this.options[option].length;
    this.options = { ...this.options, [option]: isNew ? [...others, value] : others };
    this.#sumUp();
  }

  /** An exclusion holds for all sides. One that none is known to have is shown at the first. */
  excludedOf(side) {
    const owner = (iri) => this.sides.find((each) => each.labelOf(iri)) ?? this.sides[0];
    return this.options.exclude.filter((iri) => owner(iri).side === side);
  }

  show() {
    for (const side of this.sides) side.show();
    this.#sumUp();
  }

  #sumUp() {
    const told = this.sides.flatMap((each) => {
      const options = { ...this.options, exclude: this.excludedOf(each.side) };
      const words = scopeInWords(each.side, options, (iri) => each.labelOf(iri) ?? localName(iri));
      return words ? [`${each.noun} ${words}`] : [];
    });
    fill(this.chosen, told.join(" · ") || "all terms");
  }

  #load() {
    if (this.element.open) for (const side of this.sides) side.load();
  }
}
