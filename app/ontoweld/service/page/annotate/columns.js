// Choosing the sheet and the column of terms, from a preview of the file.

import { json, post } from "../shared/api.js";
import { fill, h } from "../shared/dom.js";

const PAUSE_MS = 250;

/** The options hold only what the curator chose. The preview shows what the service makes of them. */
export class ColumnChoice {
  element = h("fieldset.columns", { hidden: true });
  #options = {};
  #stale = false;
  #asked = 0;
  #timer;

  constructor(field) {
    this.field = field;
    // A review that reopens needs no preview until its form is shown, and a URL none until it is whole.
    field.element.addEventListener("focusin", () => this.#stale && !this.#isTyping && this.#ask());
    field.url.addEventListener("change", () => this.#ask());
  }

  read() {
    return this.#options;
  }

  write({ sheet, column, header }) {
    this.#options = { sheet, column, header };
  }

  onInput(name) {
    if (name !== this.field.name) return;
    // Another line of pasted terms leaves their columns as they are.
    if (document.activeElement !== this.field.text || !this.field.value) {
      this.#options = {};
      this.#show([]);
    }
    this.#stale = true;
    this.#asked++;
    clearTimeout(this.#timer);
    const later = () => this.field.element.offsetParent && !this.#isTyping && this.#ask();
    this.#timer = setTimeout(later, PAUSE_MS);
  }

  get #isTyping() {
    return document.activeElement === this.field.url;
  }

  async #ask() {
    const [source, turn] = [this.field.value, ++this.#asked];
    this.#stale = false;
    clearTimeout(this.#timer);
    try {
      const { sheets = [] } = source
        ? await json(await post("columns", { source }, this.#options))
        : {};
      if (turn === this.#asked) this.#show(sheets);
    } catch (problem) {
      if (turn !== this.#asked) return;
      this.#show([]);
      this.field.complain(problem.beside);
    }
  }

  #choose(options) {
    this.#options = options;
    this.field.complain();
    this.#ask();
  }

  #show(sheets) {
    const focused = this.element.contains(document.activeElement) && document.activeElement.id;
    this.element.hidden = !sheets.length;
    fill(this.element, sheets.length > 0 && this.#preview(sheets));
    if (focused) document.getElementById(focused)?.focus();
  }

  #preview(sheets) {
    const isFound = ({ found }) => found;
    const sheet =
      sheets.find(({ name }) => name === this.#options.sheet) ??
      sheets.find(({ columns }) => columns.some(isFound)) ??
      sheets[0];
    const choose = (more) =>
      this.#choose({ ...this.#options, sheet: sheet.name || undefined, ...more });
    const column = ({ letter, option, heading, cells, found }) =>
      h(
        "label.column",
        h(
          "span.line",
          h("input", {
            type: "radio",
            id: `column-${letter}`,
            name: "column",
            required: true,
            checked: found,
            "aria-label": heading || `Column ${letter}`,
            onchange: () => choose({ column: option }),
          }),
          h("strong.clip", heading || `Column ${letter}`),
        ),
        cells.map((cell) => h("span.clip.muted", cell)),
      );
    const header = h("input", {
      type: "checkbox",
      id: "has-header",
      checked: sheet.header,
      onchange: ({ target }) => choose({ header: target.checked }),
    });
    const names = h(
      "select",
      { id: "sheet", onchange: ({ target }) => this.#choose({ sheet: target.value }) },
      sheets.map(({ name }) => h("option", { value: name, selected: name === sheet.name }, name)),
    );
    return [
      h("legend", sheet.columns.some(isFound) ? "Column of terms" : "Choose the column of terms"),
      h(
        "div.line",
        sheets.length > 1 && h("label", "Sheet", names),
        h("label", header, "The first row is a header"),
      ),
      h("div.preview", sheet.columns.map(column)),
    ];
  }
}
