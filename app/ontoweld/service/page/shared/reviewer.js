// Asking the service what a curator's decisions make of a result.

import { asFile, review } from "./api.js";
import { REJECTED } from "./decisions.js";

/** The files go up once. Their `basis` then stands for them, until a process does not know it. */
export class Reviewer {
  #basis;

  constructor(source, target, result, options) {
    Object.assign(this, { source, target, result, options });
  }

  /** The alignment in the API's JSON. Each of `decisions` has a `verdict` and its `row`. */
  async ask(decisions, threshold) {
    const correspondences = decisions.map(({ row, verdict }) => ({
      ...row,
      rejected: verdict === REJECTED,
    }));
    const fields = { decisions: asFile({ correspondences, threshold }) };
    const { basis, ...answer } = await this.#send(fields);
    this.#basis = basis;
    return answer;
  }

  async #send(fields) {
    try {
      if (this.#basis) return await review({ ...fields, basis: this.#basis }, this.options);
    } catch (problem) {
      if (problem.field !== "basis") throw problem;
    }
    const { source, target } = this;
    const result = asFile({ ...this.result, entities: undefined });
    return review({ ...fields, source, target, result }, this.options);
  }
}
