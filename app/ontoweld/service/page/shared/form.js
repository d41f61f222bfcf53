// A task's inputs and options.
//
// Each of a task's `options` is a checkbox, with a `name`, a `label` and, unless they are true and
// false, its values `on` and `off`. Its `controls(form)` gives any others, each with an `element`,
// `read()` and `write(options)` for its options, and perhaps `onInput(name)` for a changed field.
// One of its `fields` may name another `type` than `Field`.

import { example } from "./api.js";
import { fill, h } from "./dom.js";
import { Field } from "./field.js";

function checkbox({ name, label, on = true, off = false }) {
  const box = h("input", { type: "checkbox", name });
  return {
    element: h("label", box, label),
    read: () => ({ [name]: box.checked ? on : off }),
    write: (options) => (box.checked = options[name] === on),
  };
}

export class Form {
  #changed = new Set();

  constructor(task, { onSubmit, onProblem }) {
    this.task = task;
    this.fields = task.fields.map((field) => new (field.type ?? Field)(field));
    const [boxes, others] = [task.options.map(checkbox), task.controls?.(this) ?? []];
    this.controls = [...boxes, ...others];
    for (const field of this.fields) {
      field.onChange = () => {
        this.#changed.add(field.name);
        for (const control of others) control.onInput?.(field.name);
      };
    }
    this.error = h("p.error", { role: "alert" });
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.#complete()) onSubmit();
    };
    const onclick = () => this.#takeExample().then(onSubmit, onProblem);
    this.element = h(
      "form",
      { onsubmit, ondrop: (event) => this.#drop(event) },
      h("h2", task.title),
      h("p.lead", task.lead),
      h(
        "div.fields",
        this.fields.map((field) => field.element),
      ),
      others.map((control) => control.element),
      h(
        "div.line",
        boxes.map((box) => box.element),
      ),
      h(
        "div.line",
        h("button.primary", { type: "submit" }, task.verb),
        h("button", { onclick }, "Try the example"),
      ),
      this.error,
    );
  }

  /** `{inputs, options}`, by the API's names, and the fields `changed` since the last `write`. */
  async read() {
    const inputs = {};
    for (const field of this.fields) inputs[field.name] = await field.snapshot();
    return { inputs, options: this.options, changed: new Set(this.#changed) };
  }

  get options() {
    return Object.assign({}, ...this.controls.map((control) => control.read()));
  }

  write({ inputs, options }) {
    for (const field of this.fields) field.value = inputs[field.name];
    for (const control of this.controls) control.write(options);
    this.#changed.clear();
  }

  clearErrors() {
    for (const field of this.fields) field.complain();
    fill(this.error);
  }

  complain(problem) {
    const field = this.field(problem.field);
    if (!field) return void fill(this.error, problem.message);
    field.complain(problem.beside);
    field.focus();
  }

  field(name) {
    return this.fields.find((field) => field.name === name);
  }

  #complete() {
    this.clearErrors();
    const missing = this.task.required
      .map((names) => names.map((name) => this.field(name)))
      .filter((group) => !group.some((field) => field.value));
    for (const [first, ...others] of missing) {
      first.complain(`Choose a file or paste a URL${others.length ? ", for either side" : ""}.`);
    }
    missing[0]?.[0].focus();
    return !missing.length;
  }

  async #takeExample() {
    const named = this.task.fields.filter((field) => field.example);
    const files = named.map(async (field) => [field.name, await example(field.example)]);
    const inputs = Object.fromEntries(await Promise.all(files));
    for (const field of this.fields) field.value = inputs[field.name];
  }

  /** The first file goes where it was dropped, and any others to the fields that are empty. */
  #drop({ target, dataTransfer }) {
    const under = this.fields.find((field) => field.element.contains(target));
    const free = this.fields.filter((field) => field !== under && !field.value);
    const link = dataTransfer.getData("text/plain");
    const dropped = dataTransfer.files.length ? [...dataTransfer.files] : [link].filter(Boolean);
    under?.element.classList.remove("over");
    (under ? [under, ...free] : free).forEach((field, place) => {
      if (dropped[place]) field.value = dropped[place];
    });
  }
}
