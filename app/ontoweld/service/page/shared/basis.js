// Asking the service about the same files again and again.

import { json, post } from "./api.js";

/** The files go up once. Their `basis` then stands for them, until a process does not know it. */
export class Basis {
  #digest;

  /** `files()` gives the fields that the basis stands for. */
  constructor(path, files, options) {
    Object.assign(this, { path, files, options });
  }

  /** The JSON answer to these further fields. */
  async ask(fields) {
    const { basis, ...answer } = await json(await this.send(fields, "json"));
    this.#digest = basis;
    return answer;
  }

  /** The response in any format. */
  async send(fields, format) {
    const query = { ...this.options, format };
    try {
      if (this.#digest) return await post(this.path, { ...fields, basis: this.#digest }, query);
    } catch (problem) {
      if (problem.field !== "basis") throw problem;
    }
    return post(this.path, { ...fields, ...this.files() }, query);
  }
}
