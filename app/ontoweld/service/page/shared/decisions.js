// A review's decisions, by id: saved as they are made, with undo and redo.

import { loadDecisions, saveDecisions } from "./store.js";

export const ACCEPTED = "accepted";
export const REJECTED = "rejected";
export const UNDECIDED = "undecided";

export class Decisions {
  done = [];
  undone = [];
  onChange = () => {};

  static async load(key) {
    return new Decisions(key, await loadDecisions(key));
  }

  constructor(key, all) {
    Object.assign(this, { key, all, otherTabs: new BroadcastChannel(key) });
    this.otherTabs.onmessage = ({ data }) => this.#take(data);
  }

  verdict(id) {
    return this.all.get(id)?.verdict ?? UNDECIDED;
  }

  /** One step of `[id, decision]` pairs. Undoing or redoing it gives `origin` back. */
  apply(changes, origin) {
    if (changes.every(([id, next]) => this.all.get(id)?.verdict === next?.verdict)) return;
    this.undone = [];
    this.#perform({ changes, origin }, this.done);
  }

  /** Takes decisions that were made elsewhere, and so are no step to undo. */
  adopt(changes) {
    saveDecisions(this.key, changes);
    this.otherTabs.postMessage(changes);
    this.#take(changes);
  }

  undo() {
    return this.#perform(this.done.pop(), this.undone);
  }

  redo() {
    return this.#perform(this.undone.pop(), this.done);
  }

  close() {
    this.otherTabs.close();
  }

  #perform(step, history) {
    if (!step) return undefined;
    const { changes, origin } = step;
    history.push({ changes: changes.map(([id]) => [id, this.all.get(id)]), origin });
    this.adopt(changes);
    return origin;
  }

  #take(changes) {
    for (const [id, decision] of changes) {
      if (decision) this.all.set(id, decision);
      else this.all.delete(id);
    }
    this.onChange();
  }
}
