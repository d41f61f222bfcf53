// Choosing a scope in the form: from each ontology's prefixes, and by searching its branches.

import { json, post } from "./api.js";
import { fill, h } from "./dom.js";
import { count, folded, localName, plural, searchFor } from "./format.js";

const SIDES = { source: "Source", target: "Target" };
const MOST_FOUND = 6;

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

/** An ontology's prefixes and hierarchy, as `/outline` gives them. */
class Outline {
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

class SideScope {
  outline;
  #reading;
  /** Of the branches chosen here, for when the outline is not at hand. */
  #labels = new Map();

  constructor(side, scope) {
    Object.assign(this, { side, scope });
    const name = `Find a branch of the ${side}`;
    this.note = h("p.muted");
    this.prefixes = h("div.line.prefixes");
    this.branches = h("div.line.branches");
    this.found = h("ul.candidates");
    this.search = h("input.find", {
      type: "search",
      "aria-label": name,
      placeholder: name,
      oninput: () => this.#showFound(),
      onkeydown: (event) => event.key === "Enter" && event.preventDefault(),
    });
    const parts = [this.note, this.prefixes, this.branches, this.search, this.found];
    const label = { role: "group", "aria-label": `${SIDES[side]} scope` };
    this.element = h("div.field", label, h("h3", SIDES[side]), parts);
  }

  forget() {
    this.#reading?.abort();
    this.#reading = this.outline = undefined;
  }

  async load() {
    if (this.#reading) return;
    const { signal } = (this.#reading = new AbortController());
    const { form } = this.scope;
    const field = form.field(this.side);
    fill(this.note, field.value ? "Reading…" : `Choose the ${this.side} first.`);
    if (!field.value) return;
    try {
      const query = { followImports: form.options.followImports };
      const answer = await post("outline", { ontology: await field.snapshot() }, query, { signal });
      this.outline = new Outline(await json(answer));
      fill(this.note, `${plural(this.outline.terms.length, "term")}, all unless you choose some`);
      this.scope.show();
    } catch (problem) {
      if (signal.aborted) return;
      const again = h("button.link", { onclick: () => this.scope.refresh(this.side) }, "Try again");
      fill(this.note, h("span.error", problem.beside ?? problem.message), " ", again);
    }
  }

  /** A choice stays in view though the ontology lacks it, so that it can be taken back. */
  show() {
    const { scope, side, outline } = this;
    const option = `${side}Prefixes`;
    const offered = new Map(outline?.prefixes.map((each) => [each.prefix, each]));
    const box = (prefix) => {
      const { terms, own } = offered.get(prefix) ?? {};
      const checked = scope.options[option].includes(prefix);
      const onchange = () => scope.toggle(option, prefix);
      const note = terms && h("span.muted", `${count(terms)}${own ? " (its own)" : ""}`);
      return h("label", h("input", { type: "checkbox", checked, onchange }), prefix, " ", note);
    };
    const chip = (name, word, tone) => (iri) => {
      const label = `${word} ${this.labelOf(iri) ?? localName(iri)}`;
      const onclick = () => this.#choose(name, iri);
      const remove = h("button.link", { "aria-label": `Remove: ${label}`, onclick }, "✕");
      return h(`span.tag.${tone}`, label, " ", remove);
    };
    fill(this.prefixes, [...new Set([...offered.keys(), ...scope.options[option]])].map(box));
    fill(
      this.branches,
      scope.options[`${side}Roots`].map(chip(`${side}Roots`, "Only", "good")),
      scope.excludedOf(side).map(chip("exclude", "Without", "bad")),
    );
    this.search.hidden = !outline;
    this.#showFound();
  }

  labelOf(iri) {
    return this.outline?.byIri.get(iri)?.label ?? this.#labels.get(iri);
  }

  #choose(option, iri) {
    this.#labels.set(iri, this.labelOf(iri));
    this.search.value = "";
    this.scope.toggle(option, iri);
    this.scope.show();
    this.search.focus();
  }

  #showFound() {
    const query = this.search.value.trim();
    const line = ({ iri, label, size }) => {
      const button = (option, word) => {
        const disabled = this.scope.options[option].includes(iri);
        const onclick = () => this.#choose(option, iri);
        return h("button", { "aria-label": `${word} ${label}`, disabled, onclick }, word);
      };
      return h(
        "li.line",
        h("span.clip", label),
        h("span.muted.clip.aside", `${plural(size, "term")} · ${localName(iri)}`),
        button(`${this.side}Roots`, "Only"),
        button("exclude", "Without"),
      );
    };
    const lines = query && this.outline ? this.outline.search(query).map(line) : undefined;
    fill(this.found, lines?.length === 0 ? h("li.muted", "No term has these words.") : lines);
  }
}

/** A control for a form with the fields `source` and `target`. It reads them only once opened. */
export class ScopeControl {
  constructor(form) {
    this.form = form;
    this.sides = Object.keys(SIDES).map((side) => new SideScope(side, this));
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
    const names = ["sourcePrefixes", "targetPrefixes", "sourceRoots", "targetRoots", "exclude"];
    this.options = Object.fromEntries(names.map((name) => [name, options[name] ?? []]));
    this.element.open = false;
    this.show();
  }

  /** A URL that is being typed is not fetched until its field is left. */
  onInput(name) {
    if (!(name in SIDES)) return;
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

  /** An exclusion holds for both sides. One that neither is known to have is shown at the source. */
  excludedOf(side) {
    const owners = (iri) => this.sides.filter((each) => each.labelOf(iri)).map((each) => each.side);
    return this.options.exclude.filter((iri) => (owners(iri)[0] ?? "source") === side);
  }

  show() {
    for (const side of this.sides) side.show();
    this.#sumUp();
  }

  #sumUp() {
    const told = this.sides.flatMap((each) => {
      const options = { ...this.options, exclude: this.excludedOf(each.side) };
      const words = scopeInWords(each.side, options, (iri) => each.labelOf(iri) ?? localName(iri));
      return words ? [`${each.side} ${words}`] : [];
    });
    fill(this.chosen, told.join(" · ") || "all terms");
  }

  #load() {
    if (this.element.open) for (const side of this.sides) side.load();
  }
}
