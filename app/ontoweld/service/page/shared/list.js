// A searchable, sortable, filtered table beside the details of its selected row.
//
// A list is described by its `name`, `items()`, `columns`, first `order`, `text(item)` to search,
// `filters`, `detail(item)` and, optionally, `belongs(item, filtered)`, `tone(item)` and the
// `prefixes` of its IRIs. A column sorts by `key(item)`, which must not change unless it is `live`.

import { fill, h, isOnScreen } from "./dom.js";
import { count, folded, searchFor, spaced } from "./format.js";
import { Table } from "./table.js";

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** A decision moves on to the next row, which the rest of a double click would decide unseen. */
function dropSecondClick(event) {
  if (event.detail > 1 && event.target.closest(":is(.rows, .detail) button")) {
    event.stopPropagation();
  }
}

export class List {
  #sorted = {};
  #texts = new Map();
  #quiet = false;
  #held;

  constructor(spec, extras) {
    this.spec = spec;
    this.column = spec.columns.find((column) => column.title === spec.order.by);
    this.descending = Boolean(spec.order.descending);
    this.search = h("input", {
      type: "search",
      "aria-label": "Search",
      placeholder: "Search",
      oninput: () => this.#restart(),
      onkeydown: (event) => {
        if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
        event.preventDefault();
        this.focus();
      },
    });
    this.selects = spec.filters.map(({ name, values }) =>
      h(
        "select",
        { "aria-label": name, onchange: () => this.#restart() },
        h("option", { value: "" }, `Any ${name.toLowerCase()}`),
        values.map((value) => h("option", { value }, spaced(value))),
      ),
    );
    this.total = h("span.muted.push.total");
    this.empty = h("p.empty");
    this.detail = h("section.detail", { tabindex: -1, "aria-label": "Details" });
    this.table = new Table({
      ...spec,
      onSort: (column) => this.#sortBy(column),
      onSelect: () => this.#showDetail(),
      onOpen: () => this.detail.focus(),
    });
    const tools = h("div.tools", this.search, this.selects, this.total, extras);
    const master = h("div.master", tools, this.table.element, this.empty);
    this.element = h(
      "div.list",
      { role: "tabpanel", "aria-label": spec.name },
      master,
      this.detail,
    );
    this.element.addEventListener("click", dropSecondClick, { capture: true });
    this.table.element.addEventListener("keyup", () => this.reveal());
  }

  get size() {
    const { items, belongs } = this.spec;
    return belongs ? items().reduce((sum, item) => sum + belongs(item, {}), 0) : items().length;
  }

  focus() {
    this.table.element.focus({ preventScroll: true });
  }

  /** Scrolls to the selected row if neither it nor its details can be seen, and says if it did. */
  reveal() {
    const row = this.table.selectedRow;
    if (!row || isOnScreen(row) || isOnScreen(this.detail)) return false;
    row.scrollIntoView({ block: "center" });
    return true;
  }

  /** Shows the items as they now are, with `wanted` selected if it is among them. */
  refresh(wanted = this.table.item, fallback = this.table.index) {
    const { filters, belongs, empty } = this.spec;
    const chosen = Object.fromEntries(filters.map(({ name }, n) => [name, this.selects[n].value]));
    const active = filters.filter(({ name }) => chosen[name]);
    const found = searchFor(this.search.value, this.spec.prefixes);
    const items = this.#inOrder().filter(
      (item) =>
        item === this.#held ||
        ((!belongs || belongs(item, chosen)) &&
          active.every(({ name, of }) => [of(item)].flat().includes(chosen[name])) &&
          (!this.search.value || found(this.#text(item)))),
    );
    const narrowed = active.length > 0 || this.search.value !== "";
    const index = items.indexOf(wanted);
    fill(this.total, narrowed && `${count(items.length)} shown`);
    fill(this.empty, !items.length && (narrowed ? "Nothing fits the search and filters." : empty));
    this.table.showOrder(this.column, this.descending);
    this.table.show(items, index < 0 ? fallback : index);
  }

  /**
   * Redraws without scrolling, and leaves the details alone while the curator is in them. Unless it
   * is `done` with, the row that they are at stays, since their next key is meant for that one.
   */
  quietly(redraw, done) {
    const { scrollTop } = this.table.element;
    const isAt = this.element.contains(document.activeElement) && this.table.item !== done;
    this.#held = isAt ? this.table.item : undefined;
    this.#quiet = true;
    redraw();
    this.#quiet = false;
    this.#held = undefined;
    this.table.element.scrollTop = scrollTop;
  }

  #restart() {
    this.refresh(null, 0);
  }

  #text(item) {
    const { text, decidedText } = this.spec;
    if (!this.#texts.has(item)) this.#texts.set(item, folded(text(item).join(" ")));
    // Unlike the rest, the words of what is decided for an item change.
    return this.#texts.get(item) + (decidedText ? folded(` ${decidedText(item).join(" ")}`) : "");
  }

  #sortBy(column) {
    this.descending = column === this.column && !this.descending;
    this.column = column;
    this.#sorted = {};
    this.#restart();
  }

  #inOrder() {
    const items = this.spec.items();
    if (this.#sorted.from !== items || this.column.live) {
      const keys = items.map(this.column.key);
      const compare = typeof keys[0] === "string" ? collator.compare : (a, b) => a - b;
      const sign = this.descending ? -1 : 1;
      const places = [...keys.keys()].sort((a, b) => sign * compare(keys[a], keys[b]));
      this.#sorted = { from: items, items: places.map((place) => items[place]) };
    }
    return this.#sorted.items;
  }

  #showDetail() {
    const { item } = this.table;
    const hadFocus = this.detail.contains(document.activeElement);
    if (hadFocus && this.#quiet && item === this.detailed) return;
    fill(this.detail, item && this.spec.detail(item));
    if (item !== this.detailed) this.detail.scrollTop = 0;
    this.detailed = item;
    if (hadFocus) this.focus();
  }
}

const distinct = (items, of) => [...new Set(items.flatMap(of))].filter(Boolean).sort();

/** A filter whose choices are the values that occur. */
export const filterOn = (name, items, of) => ({ name, of, values: distinct(items, of) });

export function textColumn(title, width, key, more) {
  return { title, width, key, cell: (item) => h("span.clip", key(item)), ...more };
}
