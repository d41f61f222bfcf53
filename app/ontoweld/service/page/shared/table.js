// A table that holds only the rows in view, so that its length does not matter.

import { fill, h, newId } from "./dom.js";

const ROW_HEIGHT = 30;
const SPARE_ROWS = 6;

export class Table {
  items = [];
  index = -1;
  #drawn = new Map();

  /** A column has a `title`, a grid `width`, a `cell(item)` and, if `minor`, yields to a tablet. */
  constructor({ name, columns, tone, onSort, onSelect, onOpen }) {
    Object.assign(this, { columns, tone, onSelect, onOpen, id: newId() });
    this.headers = columns.map((column) =>
      h(
        column.minor ? "div.minor" : "div",
        { role: "columnheader" },
        h("button", { onclick: () => onSort(column) }, column.title),
      ),
    );
    this.body = h("div.rows", { role: "rowgroup" });
    this.element = h(
      "div.table",
      {
        role: "grid",
        tabindex: 0,
        "aria-label": name,
        onscroll: () => this.#draw(),
        onkeydown: (event) => this.#press(event),
      },
      h("div.row.head", { role: "row", "aria-rowindex": 1 }, this.headers),
      this.body,
    );
    const widths = (some) => some.map((column) => column.width).join(" ");
    this.element.style.setProperty("--all", widths(columns));
    this.element.style.setProperty("--major", widths(columns.filter((column) => !column.minor)));
    this.element.style.setProperty("--row", `${ROW_HEIGHT}px`);
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  get item() {
    return this.items[this.index];
  }

  show(items, index) {
    this.items = items;
    this.element.ariaRowCount = items.length + 1;
    this.body.style.height = `${items.length * ROW_HEIGHT}px`;
    this.#drawn.clear();
    fill(this.body);
    this.select(index);
  }

  showOrder(sorted, descending) {
    const order = descending ? "descending" : "ascending";
    this.headers.forEach(
      (header, n) => (header.ariaSort = this.columns[n] === sorted ? order : null),
    );
  }

  select(index) {
    this.index = Math.min(Math.max(index, 0), this.items.length - 1);
    const { scrollTop, clientHeight } = this.element;
    const top = this.index * ROW_HEIGHT;
    this.element.scrollTop = Math.min(
      top,
      Math.max(scrollTop, top + 2 * ROW_HEIGHT - clientHeight),
    );
    this.#draw();
    if (this.item) this.element.setAttribute("aria-activedescendant", `${this.id}-${this.index}`);
    else this.element.removeAttribute("aria-activedescendant");
    this.onSelect();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const end = Math.min((scrollTop + clientHeight) / ROW_HEIGHT + SPARE_ROWS, this.items.length);
    // The selected row stays, since a screen reader's focus is on it.
    const wanted = new Set(this.item ? [this.index] : []);
    for (let index = first; index < end; index++) wanted.add(index);
    for (const [index, row] of this.#drawn) {
      if (wanted.has(index)) continue;
      row.remove();
      this.#drawn.delete(index);
    }
    let previous;
    for (const index of [...wanted].sort((a, b) => a - b)) {
      const row = this.#drawn.get(index) ?? this.#row(index);
      if (row.parentNode !== this.body) previous ? previous.after(row) : this.body.prepend(row);
      row.ariaSelected = index === this.index;
      this.#drawn.set(index, (previous = row));
    }
  }

  #row(index) {
    const item = this.items[index];
    const attributes = {
      role: "row",
      id: `${this.id}-${index}`,
      "aria-rowindex": index + 2,
      "data-tone": this.tone?.(item),
      style: { top: `${index * ROW_HEIGHT}px` },
      onclick: ({ target }) => target.closest("button") || this.select(index),
    };
    const cell = (column) =>
      h(column.minor ? "div.minor" : "div", { role: "gridcell" }, column.cell(item));
    return h("div.row", attributes, this.columns.map(cell));
  }

  #press(event) {
    if (event.target !== this.element || event.altKey) return;
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1;
    const all = this.items.length;
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -all,
      End: all,
    };
    if (event.key === "Enter") this.onOpen();
    else if (event.key in steps) this.select(this.index + steps[event.key]);
    else return;
    event.preventDefault();
  }
}
