// One task from its form, through the job, to the review. `match/task.js` shows what a task gives.

import { Decisions } from "./decisions.js";
import { announce, fill, h } from "./dom.js";
import { earlierReview } from "./earlier.js";
import { Form } from "./form.js";
import { localName } from "./format.js";
import { Progress } from "./progress.js";
import { savedReviews } from "./saved.js";
import * as store from "./store.js";

export class Flow {
  #started = false;
  #current;

  constructor(task) {
    this.task = task;
    const findEarlier = (...about) => earlierReview(task.name, this.#current, ...about);
    this.form = new Form(task, {
      onSubmit: () => this.run(async (job) => task.run(await this.form.read(), job, findEarlier)),
      onProblem: (problem) => this.form.complain(problem),
    });
    this.saved = h("div.saved");
    this.back = h(
      "button.link",
      { onclick: () => this.#show(this.review) },
      "← Back to the review",
    );
    this.inputs = h("div.inputs", { hidden: true }, this.back, this.form.element, this.saved);
    this.progress = new Progress();
    this.review = h("div.review", { hidden: true });
    this.views = [this.inputs, this.progress.element, this.review];
    this.message = h("p.warnings.message", { hidden: true });
    this.element = h("section.flow", { "aria-label": task.title }, this.message, this.views);
  }

  /** Opens the review that this tab had, or else the latest. */
  async start() {
    if (this.#started) return;
    this.#started = true;
    const headings = await store.listReviews(this.task.name);
    const own = store.preference.get(this.task.name, "sessionStorage");
    const heading = headings.find(({ key }) => key === own) ?? headings[0];
    await (heading ? this.#reopen(heading) : this.showInputs());
  }

  /**
   * `work` gives the review's `key` and `body`, and what is `carried` over from other places, the
   * one that counts most first: each `{from, changes, settings}`, with `from` as in "the file".
   */
  async run(work) {
    if (!this.progress.element.hidden) return;
    const from = this.review.hidden ? this.inputs : this.review;
    this.form.clearErrors();
    this.#show(this.progress.element);
    const job = this.progress.begin();
    try {
      const { key, body, carried } = await work(job);
      const names = this.task.named(body.inputs).map((input) => input.name ?? localName(input));
      const open = this.#current?.heading.key === key ? this.#current : undefined;
      const headings = await store.listReviews(this.task.name);
      const own = open?.heading ?? headings.find((each) => each.key === key);
      const heading = { key, task: this.task.name, title: names.join(" ↔ ") };
      heading.settings = [own, ...carried].reduce(
        (all, each) => ({ ...each?.settings, ...all }),
        {},
      );
      const saved = await store.SavedReview.open(heading, body, open?.decisions);
      await saved.saveAll();
      this.#open(saved, carried);
      announce("Done.");
    } catch (error) {
      if (job.signal.aborted) {
        this.#show(from);
        fill(this.message, "Cancelled.").hidden = false;
        announce("Cancelled.");
      } else {
        await this.showInputs();
        if (error.status === 401) document.getElementById("key").focus();
        else this.form.complain(error);
      }
    }
  }

  async showInputs() {
    const headings = await store.listReviews(this.task.name);
    const onDelete = async ({ key }) => {
      await store.deleteReview(key);
      if (key === this.#current?.heading.key) this.#close();
      await this.showInputs();
    };
    fill(this.saved, savedReviews(headings, { onOpen: (each) => this.#reopen(each), onDelete }));
    this.back.hidden = !this.workspace;
    this.#show(this.inputs);
  }

  press(event) {
    if (!this.review.hidden) this.workspace.press(event);
  }

  async #reopen(heading) {
    const body = await store.loadBody(heading.key);
    if (!body) return this.showInputs();
    return this.#open(await store.SavedReview.open(heading, body));
  }

  #open(saved, carried = []) {
    const { heading, body } = saved;
    this.#close();
    this.#current = saved;
    this.form.write(body);
    const decisions = new Decisions(saved);
    this.workspace = this.task.review({
      ...heading,
      ...body,
      decisions,
      carried: carried.map((each) => ({ ...each, ...decisions.merge(each.changes) })),
      saveSettings: () => saved.saveSettings(),
      flow: this,
    });
    store.preference.set(this.task.name, heading.key, "sessionStorage");
    fill(this.review, this.workspace.parts);
    this.#show(this.review);
  }

  #close() {
    this.#current?.close();
    this.#current = this.workspace = undefined;
    fill(this.review);
  }

  #show(view) {
    this.message.hidden = true;
    for (const each of this.views) each.hidden = each !== view;
    if (view === this.review) this.workspace.focus();
    if (view === this.inputs) this.form.fields[0].focus();
  }
}
