// Keeping the model up to date with the service's answer to the latest decisions.

import { fill, h } from "../shared/dom.js";
import { Reviewer } from "../shared/reviewer.js";
import { warnings } from "../shared/summary.js";

/** One request is under way at a time. Whatever is decided meanwhile goes into the next. */
export class Checker {
  status = h("span.muted.checking");
  notices = h("div.notices", { role: "alert" });
  #running;
  #stale = false;

  constructor({ inputs, options, result }, model, onAnswer) {
    Object.assign(this, { model, onAnswer });
    this.reviewer = new Reviewer(inputs.source, inputs.target, result, options);
  }

  /** The answer to the decisions as they stand. */
  answer() {
    this.#stale = true;
    return (this.#running ??= this.#catchUp());
  }

  /** The same, for those who leave a failure to the notice. */
  check() {
    this.answer().catch(() => {});
  }

  async #catchUp() {
    const { model } = this;
    fill(this.status, "Checking…");
    try {
      let answer;
      while (this.#stale) {
        this.#stale = false;
        answer = await this.reviewer.ask([...model.decisions.all.values()], model.threshold);
        model.take(answer);
        fill(this.notices, warnings(answer.warnings));
        this.onAnswer();
      }
      return answer;
    } catch (problem) {
      const again = h("button.link", { onclick: () => this.check() }, "Try again");
      const text = `The decisions are kept, but could not be checked: ${problem.message} `;
      fill(this.notices, h("p.warnings", text, again));
      throw problem;
    } finally {
      this.#running = undefined;
      fill(this.status);
    }
  }
}
