// The field for the terms, which may also be typed or pasted.

import { h } from "../shared/dom.js";
import { Field } from "../shared/field.js";

const PASTED = "pasted terms";
const ADDRESS = /^[a-z][\w+.-]*:\S+$/i;

/** Pasted terms are a file like any other, known by its name. */
export class TermsField extends Field {
  #pasted;

  constructor(spec) {
    super(spec);
    this.text = h("textarea", {
      "aria-label": PASTED,
      placeholder: "or paste terms here, one on each line, or cells from a spreadsheet",
      rows: 6,
      spellcheck: "false",
      oninput: () => this.#paste(this.text.value),
    });
    this.error.before(this.text);
    this.element.classList.add("terms");
    this.url.addEventListener("input", () => (this.text.hidden = Boolean(super.value)));
  }

  get value() {
    return super.value || (this.#pasted ?? "");
  }

  set value(value) {
    const isText = typeof value === "string" && !ADDRESS.test(value.trim());
    const isPasted = value?.name === PASTED;
    this.#pasted = isPasted ? value : undefined;
    this.text.value = isText ? value : "";
    super.value = isText || isPasted ? "" : value;
    this.text.hidden = Boolean(super.value);
    if (isText) this.#paste(value);
    if (isPasted) value.text().then((text) => this.#pasted === value && (this.text.value = text));
  }

  focus() {
    if (this.text.hidden) super.focus();
    else this.text.focus();
  }

  #paste(text) {
    this.#pasted = text.trim() ? new File([text], PASTED) : undefined;
    this.complain();
    this.onChange();
  }
}
