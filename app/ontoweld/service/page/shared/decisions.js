// A review's decisions, by id: saved as they are made, with undo and redo.

import { statement } from "./rows.js";

export const ACCEPTED = "accepted";
export const REJECTED = "rejected";
export const UNDECIDED = "undecided";

const alike = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);
const gist = ({ verdict, row, said } = {}) => [verdict, row && statement(row), said];

/**
 * A decision has a `verdict`, and perhaps a `row` or all that was `said` of its item.
 * A change is `[id, decision]`; none clears it.
 */
export class Decisions {
  all = new Map();
  done = [];
  undone = [];
  onChange = () => {};
  #saved;

  /** `saved` is the `SavedReview` that keeps them. */
  constructor(saved) {
    this.#saved = saved;
    this.#take(saved.decisions);
    saved.onOtherTab = (changes) => this.#take(changes);
  }

  /** The changes that lead here. They include what was cleared, which is the curator's word too. */
  get changes() {
    return [...this.#saved.decisions];
  }

  verdict(id) {
    return this.all.get(id)?.verdict ?? UNDECIDED;
  }

  /** One step of changes. Undoing or redoing it gives `origin` back. */
  apply(changes, origin) {
    if (changes.every(([id, next]) => alike(this.all.get(id), next))) return;
    this.undone = [];
    this.#perform({ changes, origin }, this.done);
  }

  /**
   * Takes changes from elsewhere, such as a file, on all that was never decided here.
   * Gives the decisions that were `taken`, and the `clashing` changes, which were not.
   */
  merge(changes) {
    const own = this.#saved.decisions;
    const fresh = changes.filter(([id]) => !own.has(id));
    const clashing = changes.filter(
      ([id, decision]) => own.has(id) && !alike(gist(own.get(id)), gist(decision)),
    );
    if (fresh.length) this.#adopt(fresh);
    return { taken: fresh.filter(([, decision]) => decision), clashing };
  }

  undo() {
    return this.#perform(this.done.pop(), this.undone);
  }

  redo() {
    return this.#perform(this.undone.pop(), this.done);
  }

  #perform(step, history) {
    if (!step) return undefined;
    const { changes, origin } = step;
    history.push({ changes: changes.map(([id]) => [id, this.all.get(id)]), origin });
    this.#adopt(changes);
    return origin;
  }

  #adopt(changes) {
    this.#saved.saveDecisions(changes);
    this.#take(changes);
  }

  #take(changes) {
    for (const [id, decision] of changes) {
      if (decision) this.all.set(id, decision);
      else this.all.delete(id);
    }
    this.onChange();
  }
}
