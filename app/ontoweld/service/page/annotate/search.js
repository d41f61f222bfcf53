// Searching the vocabulary for an entity that is not among a term's candidates.

import { Basis } from "../shared/basis.js";
import { fill, h } from "../shared/dom.js";

const PAUSE_MS = 150;
const NAME = "Search the vocabulary by name or id";

/** Gives a function from a text to the entities' descriptions by IRI, best first. */
export function searchIn(target, options) {
  const basis = new Basis("search", () => ({ target }), options);
  return async (text) => (await basis.ask({ text })).entities;
}

/** `line(iri, description)` shows one of the entities found. */
export function searchBox(search, line) {
  const found = h("ul.candidates.found", { "aria-label": "Found" });
  let timer;

  async function look() {
    const text = input.value.trim();
    const show = (content) => input.value.trim() === text && fill(found, content);
    try {
      const entities = Object.entries(text ? await search(text) : {});
      const lines = entities.map(([iri, description]) => line(iri, description));
      show(lines.length || !text ? lines : h("li.muted", "Nothing found."));
    } catch (problem) {
      show(h("li.error", problem.message));
    }
    found.scrollIntoView({ block: "nearest" });
  }

  const input = h("input.find", {
    type: "search",
    "aria-label": NAME,
    placeholder: `${NAME} (F)`,
    oninput() {
      fill(found, input.value.trim() && h("li.muted", "Searching…"));
      clearTimeout(timer);
      timer = setTimeout(look, PAUSE_MS);
    },
    onkeydown(event) {
      if (!["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      found.querySelector("button.pick")?.focus();
    },
  });
  return [input, found];
}
