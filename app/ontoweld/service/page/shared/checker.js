// Keeping a review up to date with the service's answer to the latest decisions.

import { withAdvice } from "./api.js";
import { fill, h } from "./dom.js";
import { warnings } from "./summary.js";

/** One request is under way at a time. Whatever is decided meanwhile goes into the next. */
export class Checker {
  status = h("span.muted.checking");
  notices = h("div.notices", { role: "alert" });
  #running;
  #stale = false;

  /** `ask()` gives the answer to the decisions as they stand, and `onAnswer(answer)` shows it. */
  constructor(ask, onAnswer) {
    Object.assign(this, { ask, onAnswer });
  }

  /** The answer, once it has caught up with the decisions and is on the screen. */
  answer() {
    this.#stale = true;
    return (this.#running ??= this.#catchUp());
  }

  /** The same, for those who leave a failure to the notice. */
  check() {
    this.answer().catch(() => {});
  }

  async #catchUp() {
    fill(this.status, "Checking…");
    try {
      let answer;
      while (this.#stale) {
        this.#stale = false;
        answer = await this.ask();
        fill(this.notices, warnings(answer.warnings));
        this.onAnswer(answer);
      }
      return answer;
    } catch (problem) {
      const again = h("button.link", { onclick: () => this.check() }, "Try again");
      const text = `The decisions are kept, but could not be checked: ${withAdvice(problem)} `;
      fill(this.notices, h("p.warnings", text, again));
      throw problem;
    } finally {
      this.#running = undefined;
      fill(this.status);
    }
  }
}
