// The frame of a review: its bar, its lists as tabs, undo, and the shortcuts.
//
// A list that can be decided on has `changes(item, verdict)` and `status(item)`; one with
// candidates has `pick(item, number)`. `changes` and `pick` give what `Decisions.apply` takes.
// `inBulk(item)` says which items "Accept shown" may accept, and `keys` has any further shortcuts,
// each a function of the selected item. Details that show another pair than the item's have a
// button of the class `instead`, which accepts that one.

import { carriedNotice } from "./carried.js";
import { ACCEPTED, REJECTED, UNDECIDED } from "./decisions.js";
import { announce, fill, h } from "./dom.js";
import { exportControls } from "./export.js";
import { count, plural } from "./format.js";
import { List } from "./list.js";

export class Workspace {
  /** The item of the last decision, or of the last one undone. */
  #latest;

  constructor({ title, decisions, carried, settings, saveSettings, flow }) {
    Object.assign(this, { title, decisions, carried, settings, saveSettings, flow });
  }

  /**
   * `update` brings the task's own parts up to date, and gives a line on the review's state.
   * The rest is for `exportControls`.
   */
  build({ lists, overview, notices, actions, status, update, onDecided, ...exported }) {
    this.update = update;
    const useCarried = ({ from, changes, settings }) => {
      Object.assign(this.settings, settings);
      this.saveSettings();
      this.act(changes, `Took the decisions of ${from}.`);
      this.decisions.onChange();
    };
    this.lists = lists.map((spec) => new List(spec, spec.inBulk && this.#bulkButton()));
    this.tabs = this.lists.map((list) =>
      h(
        "button",
        { role: "tab", onclick: () => this.#open(list) },
        list.spec.name,
        h("span.count"),
      ),
    );
    this.state = h("span.muted.state");
    this.undo = h("button.quiet", { onclick: () => this.#travel("undo") }, "Undo");
    this.redo = h("button.quiet", { onclick: () => this.#travel("redo") }, "Redo");
    const tablist = h("div", { role: "tablist", onkeydown: (key) => this.#rove(key) }, this.tabs);
    this.parts = [
      h(
        "div.bar",
        h("h2.clip", this.title),
        h("button.link", { onclick: () => this.flow.showInputs() }, "Change inputs"),
        h("span.push"),
        h("span.line", this.undo, this.redo),
        actions,
        exportControls(exported),
      ),
      h("div.overview", overview),
      this.carried.map((each) => carriedNotice(each, this.settings, useCarried)),
      notices,
      h("div.tabs", tablist, h("span.push", status), this.state),
      this.lists.map((list) => list.element),
    ];
    this.decisions.onChange = () => {
      this.refresh();
      onDecided?.();
    };
    this.#open(this.lists[0]);
    return this;
  }

  focus() {
    this.list.focus();
  }

  refresh(wanted) {
    fill(this.state, this.update());
    this.lists.forEach((list, place) => fill(this.tabs[place].lastChild, count(list.size)));
    this.undo.ariaDisabled = !this.decisions.done.length;
    this.redo.ariaDisabled = !this.decisions.undone.length;
    this.list.refresh(wanted);
  }

  /** For news that the curator did not ask for just now. */
  refreshQuietly() {
    this.list.quietly(() => this.refresh(), this.#latest);
  }

  /** Decides on an item of the open list and, unless that clears it, moves on to the next. */
  decide(item, verdict) {
    this.act(this.list.spec.changes?.(item, verdict), verdict, verdict !== UNDECIDED && item);
  }

  act(changes, outcome, leaving) {
    if (!changes?.length) return;
    const { list } = this;
    const { items, item } = list.table;
    const next = leaving && items[items.indexOf(leaving) + 1];
    this.#latest = leaving || item;
    this.decisions.apply(changes, { list, item: this.#latest });
    const index = list.table.items.indexOf(next);
    // An item that still awaits a decision, as on its next candidate, stays selected.
    const settled = leaving && list.spec.status(leaving) !== UNDECIDED;
    if (settled && index >= 0) list.table.select(index);
    announce(outcome);
    this.focus();
  }

  press(event) {
    const { table, spec, search, detail } = this.list;
    const key = event.key.toLowerCase();
    const decide = (verdict) => () => table.item && this.decide(table.item, verdict);
    const travel = () => this.#travel(event.shiftKey ? "redo" : "undo");
    const pick = () => table.item && this.act(spec.pick?.(table.item, +key), "picked", table.item);
    const own = spec.keys?.[key] && (() => table.item && spec.keys[key](table.item));
    const verdicts = { a: decide(ACCEPTED), r: decide(REJECTED), c: decide(UNDECIDED) };
    // No key decides on the item's own pair while that is not the one in view.
    const instead = detail.querySelector(".instead");
    const ifInView = (action) =>
      action && instead ? () => (key === "a" ? instead.click() : this.refresh()) : action;
    const deciding = /^[1-9]$/.test(key) ? pick : ifInView(own ?? verdicts[key]);
    const moving = {
      j: () => table.select(table.index + 1),
      k: () => table.select(table.index - 1),
      u: travel,
      "/": () => search.select(),
      escape: () => this.focus(),
    };
    const chord = event.ctrlKey || event.metaKey;
    const action = chord ? key === "z" && travel : (deciding ?? moving[key]);
    if (!action || event.altKey) return;
    event.preventDefault();
    // A key that is held down would decide on rows that nobody has seen, as would one out of view.
    if (action !== deciding || !(event.repeat || this.list.reveal())) action();
  }

  #open(list, wanted) {
    this.list = list;
    this.lists.forEach((each, place) => {
      each.element.hidden = each !== list;
      this.tabs[place].ariaSelected = each === list;
      this.tabs[place].tabIndex = each === list ? 0 : -1;
    });
    this.refresh(wanted);
  }

  #rove({ key }) {
    const step = { ArrowRight: 1, ArrowLeft: this.lists.length - 1 }[key];
    if (!step) return;
    const place = (this.lists.indexOf(this.list) + step) % this.lists.length;
    this.#open(this.lists[place]);
    this.tabs[place].focus();
  }

  #travel(direction) {
    const origin = this.decisions[direction]();
    if (!origin) return;
    this.#latest = origin.item;
    this.#open(origin.list, origin.item);
    announce(direction === "undo" ? "Undone." : "Redone.");
    this.focus();
  }

  #bulkButton() {
    const onclick = () => {
      const { table, spec } = this.list;
      const open = table.items.filter(
        (item) => spec.status(item) === UNDECIDED && spec.inBulk(item),
      );
      const rows = plural(open.length, "undecided row");
      if (!open.length || !confirm(`Accept ${rows}? They will be marked as reviewed.`)) return;
      this.act(
        open.flatMap((item) => spec.changes(item, ACCEPTED)),
        `Accepted ${rows}.`,
      );
    };
    return h("button.quiet", { onclick }, "Accept shown");
  }
}
