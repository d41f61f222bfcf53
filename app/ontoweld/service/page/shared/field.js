// One input of a form: a dropped or chosen file, or a URL, with its error beside it.

import { Problem } from "./api.js";
import { fill, h, newId } from "./dom.js";
import { count } from "./format.js";

export class Field {
  onChange = () => {};
  #file = null;

  constructor({ name, label, hint }) {
    const [title, help, error] = [newId(), newId(), newId()];
    const described = { "aria-describedby": `${help} ${error}` };
    const onchange = () => {
      if (this.picker.files.length) this.value = this.picker.files[0];
      this.picker.value = "";
    };
    this.name = name;
    this.picker = h("input", { type: "file", name, hidden: true, onchange });
    this.button = h("button", { ...described, onclick: () => this.picker.click() }, "Choose file");
    this.url = h("input", {
      ...described,
      "aria-label": `${label} URL`,
      placeholder: "or drop it here, or paste a URL",
      inputmode: "url",
      spellcheck: "false",
      oninput: () => this.#changed(),
    });
    this.chosen = h("span.chosen", { hidden: true });
    this.error = h("p.error", { id: error, role: "alert" });
    this.element = h(
      "div.field",
      {
        role: "group",
        "aria-labelledby": title,
        ondragover: () => this.element.classList.add("over"),
        ondragleave: () => this.element.classList.remove("over"),
      },
      h("h3", { id: title }, label),
      h("p.muted", { id: help }, hint),
      h("div.line", this.picker, this.button, this.url, this.chosen),
      this.error,
    );
  }

  get value() {
    return this.#file ?? this.url.value.trim();
  }

  set value(value) {
    const file = (this.#file = value instanceof File ? value : null);
    const onclick = () => {
      this.value = "";
      this.url.focus();
    };
    this.url.value = file ? "" : (value ?? "");
    this.url.hidden = Boolean(file);
    this.chosen.hidden = !file;
    if (file) {
      const size = h("span.muted", `${count(Math.ceil(file.size / 1000))} kB`);
      const remove = h("button.quiet", { "aria-label": `Remove ${file.name}`, onclick }, "✕");
      fill(this.chosen, h("span.clip", file.name), size, remove);
    }
    this.#changed();
  }

  /** The value, with a file copied: the one on disk may be gone by the next "Match again". */
  async snapshot() {
    if (!this.#file) return this.value;
    try {
      return new File([await this.#file.arrayBuffer()], this.#file.name);
    } catch {
      const cause = "This is a folder, or a file that has changed or moved. Choose it again.";
      throw new Problem({ field: this.name, cause });
    }
  }

  complain(message) {
    fill(this.error, message);
    this.url.ariaInvalid = message ? true : null;
    this.element.classList.toggle("invalid", Boolean(message));
  }

  focus() {
    (this.#file ? this.button : this.url).focus();
  }

  #changed() {
    this.complain();
    this.onChange();
  }
}
