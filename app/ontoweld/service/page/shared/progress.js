// A running job: its stages, and the button that cancels it.

import { announce, fill, h } from "./dom.js";

const STAGES = {
  waiting: "Waiting for a turn",
  fetch: "Fetching",
  read: "Reading",
  diff: "Comparing versions",
  encode: "Encoding names",
  candidates: "Finding candidates",
  score: "Scoring pairs",
  select: "Selecting",
  repair: "Checking coherence",
  graph: "Building the graph",
  predict: "Predicting",
  propose: "Proposing edits",
  write: "Writing",
};
const named = (stage) => STAGES[stage] ?? stage;

export class Progress {
  #controller;

  constructor() {
    this.title = h("h2");
    this.bar = h("progress", { "aria-label": "Progress" });
    this.stages = h("ol.stages");
    this.cancel = h("button", { onclick: () => this.#controller.abort() }, "Cancel");
    this.element = h(
      "div.running",
      { hidden: true },
      this.title,
      this.bar,
      this.stages,
      this.cancel,
    );
  }

  /** What `runJob` needs in order to report here. */
  begin() {
    this.#controller = new AbortController();
    this.bar.removeAttribute("value");
    this.#say("Sending");
    fill(this.stages);
    this.cancel.focus();
    return { signal: this.#controller.signal, onProgress: (job) => this.#show(job) };
  }

  #say(text) {
    if (this.title.textContent === text) return;
    fill(this.title, text);
    announce(text);
  }

  #show({ status, stage, stages, progress }) {
    const step = (name, place) => {
      const attributes = { "aria-current": name === stage && status !== "done" ? "step" : null };
      const passed = place < Math.round(progress * stages.length);
      return h(passed ? "li.passed" : "li", attributes, named(name));
    };
    this.bar.value = progress;
    this.#say(status === "done" ? "Loading the result" : named(stage));
    fill(this.stages, stages.map(step));
  }
}
