// The scope of one ontology in the form: its prefixes, and a search for its branches.

import { json, post } from "./api.js";
import { fill, h } from "./dom.js";
import { count, localName, plural } from "./format.js";
import { Outline } from "./outline.js";

export class SideScope {
  outline;
  #reading;
  /** Of the branches chosen here, for when the outline is not at hand. */
  #labels = new Map();

  /** `side` names its field, and `scope` is the `ScopeControl` that has the options. */
  constructor(side, title, scope) {
    Object.assign(this, { side, scope, noun: title.toLowerCase() });
    const name = `Find a branch of the ${this.noun}`;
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
    const label = { role: "group", "aria-label": `${title} scope` };
    this.element = h("div.field", label, h("h3", title), parts);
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
    fill(this.note, field.value ? "Reading…" : `Choose the ${this.noun} first.`);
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
