// Asking the service what a curator's decisions make of a result.

import { asFile } from "../shared/api.js";
import { Basis } from "../shared/basis.js";
import { REJECTED } from "../shared/decisions.js";

export class Reviewer {
  #basis;

  constructor(source, target, result, options) {
    const files = () => ({ source, target, result: asFile({ ...result, entities: undefined }) });
    this.#basis = new Basis("review", files, options);
  }

  /** The alignment in the API's JSON. Each of `decisions` has a `verdict` and its `row`. */
  ask(decisions, threshold) {
    const correspondences = decisions.map(({ row, verdict }) => ({
      ...row,
      rejected: verdict === REJECTED,
    }));
    return this.#basis.ask({ decisions: asFile({ correspondences, threshold }) });
  }
}
