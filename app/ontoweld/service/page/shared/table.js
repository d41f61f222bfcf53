// A table that holds only the rows in view, so that its length does not matter.

import { fill, h, newId } from "./dom.js";

const SPARE_ROWS = 6;

const cellOf = ({ minor, width }) =>
  ["div", minor && "minor", width.endsWith("fr") && "wide"].filter(Boolean).join(".");

export class Table {
  items = [];
  index = -1;
  #drawn = new Map();
  #drawnHeight = 0;

  /** A column has a `title`, a `width` in rem or fr, a `cell(item)`, and may be `minor`. */
  constructor({ name, columns, tone, onSort, onSelect, onOpen }) {
    Object.assign(this, { columns, tone, onSelect, onOpen, id: newId() });
    this.headers = columns.map((column) =>
      h(
        cellOf(column),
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
    const observer = new ResizeObserver(() => this.#resized());
    for (const each of [this.element, this.body]) observer.observe(each);
  }

  get item() {
    return this.items[this.index];
  }

  get selectedRow() {
    return this.#drawn.get(this.index);
  }

  /** It follows the size of the text, and the table's width. */
  get #rowHeight() {
    return this.body.getBoundingClientRect().height / this.items.length || 1;
  }

  show(items, index) {
    this.items = items;
    this.element.ariaRowCount = items.length + 1;
    this.body.style.setProperty("--rows", items.length);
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
    this.#scrollToSelected();
    this.#draw();
    if (this.item) this.element.setAttribute("aria-activedescendant", `${this.id}-${this.index}`);
    else this.element.removeAttribute("aria-activedescendant");
    this.onSelect();
  }

  #scrollToSelected() {
    const { scrollTop, clientHeight } = this.element;
    const top = this.index * this.#rowHeight;
    const bottom = this.element.firstChild.offsetHeight + top + this.#rowHeight;
    this.element.scrollTop = Math.min(top, Math.max(scrollTop, bottom - clientHeight));
  }

  /** With another height of row, the same scroll position shows other rows. */
  #resized() {
    if (Math.abs(this.#rowHeight - this.#drawnHeight) > 0.5) this.#scrollToSelected();
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const height = (this.#drawnHeight = this.#rowHeight);
    const first = Math.max(Math.floor(scrollTop / height) - SPARE_ROWS, 0);
    const end = Math.min((scrollTop + clientHeight) / height + SPARE_ROWS, this.items.length);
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
      onclick: ({ target }) => target.closest("button") || this.select(index),
    };
    const cell = (column) => h(cellOf(column), { role: "gridcell" }, column.cell(item));
    const row = h("div.row", attributes, this.columns.map(cell));
    row.style.setProperty("--index", index);
    return row;
  }

  #press(event) {
    if (event.target !== this.element || event.altKey) return;
    const page = Math.floor(this.element.clientHeight / this.#rowHeight) - 1;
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
