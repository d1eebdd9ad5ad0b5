// A sortable grid that draws only the rows in view, and is one stop for the Tab key.

import { element, fill } from "./dom.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} key Names it in the page's address.
 * @property {string} heading
 * @property {string} [name] In full, if the heading is cut short.
 * @property {string} kind The class of its heading and cells.
 * @property {string} [minWidth]
 * @property {(row: Row) => string | number} order
 * @property {(row: Row) => HTMLElement} cell
 * @property {(row: Row) => void} open
 */

const ROW_HEIGHT = 28;
const SPARE_ROWS = 6;
const HEADINGS = -1;
const collator = new Intl.Collator(undefined, { numeric: true });

/** @template Row */
export class Grid {
  /** @type {Row[]} */ rows = [];
  /** @type {Column<Row>[]} */ columns = [];
  /** @type {Column<Row> | undefined} */ sortedBy;
  descending = false;
  /** @type {Column<Row> | undefined} The one that the rows were chosen by. */ picked;
  at = { row: 0, column: 0 };
  /** @type {Map<number, HTMLElement>} */ drawn = new Map();
  head = element("div", { class: "grid-head", role: "row", "aria-rowindex": 1 });
  body = element("div", { class: "grid-body", role: "rowgroup" });

  /**
   * @param {HTMLElement} box
   * @param {() => void} onSort
   */
  constructor(box, onSort) {
    this.box = box;
    this.onSort = onSort;
    box.style.setProperty("--row", `${ROW_HEIGHT}px`);
    fill(box, this.head, this.body);
    box.addEventListener("scroll", () => this.drawRows());
    box.addEventListener("keydown", (event) => this.press(event));
    box.addEventListener("click", (event) => this.click(event));
    new ResizeObserver(() => this.drawRows()).observe(box);
  }

  /**
   * @param {Row[]} rows
   * @param {Column<Row>[]} columns
   */
  show(rows, columns) {
    if (!this.sortedBy || !columns.includes(this.sortedBy)) [this.sortedBy, this.descending] = [columns[0], false];
    [this.rows, this.columns] = [rows, columns];
    this.at = { row: Math.min(0, rows.length - 1), column: this.picked ? Math.max(0, columns.indexOf(this.picked)) : 0 };
    this.draw();
    const heading = this.head.children[this.at.column];
    // By hand, since `scrollIntoView` would move the page too.
    if (heading instanceof HTMLElement && this.picked) this.box.scrollLeft = heading.offsetLeft - this.box.clientWidth * 0.7;
  }

  draw() {
    const order = this.sortedBy?.order ?? (() => 0);
    const direction = this.descending ? -1 : 1;
    this.rows.sort((left, right) => {
      const [a, b] = [order(left), order(right)];
      return direction * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`));
    });
    fill(this.head, ...this.columns.map((column) => this.heading(column)));
    this.box.setAttribute("aria-rowcount", `${this.rows.length + 1}`);
    this.body.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    this.box.scrollTop = 0;
    this.drawn.clear();
    fill(this.body);
    this.drawRows();
  }

  /** @param {Column<Row>} column */
  heading(column) {
    const sort = column === this.sortedBy && (this.descending ? "descending" : "ascending");
    const attributes = { class: column.kind, role: "columnheader", "aria-sort": sort, title: `Sort by ${column.name ?? column.heading}` };
    return element("div", { ...attributes, style: column.minWidth && `min-width: ${column.minWidth}`, "data-picked": column === this.picked }, element("span", {}, column.heading));
  }

  drawRows() {
    const first = Math.max(0, Math.floor(this.box.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(this.rows.length, first + Math.ceil(this.box.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    for (const [index, row] of this.drawn) {
      if (index < first || index >= end) {
        row.remove();
        this.drawn.delete(index);
      }
    }
    for (let index = end - 1; index >= first; index--) {
      if (this.drawn.has(index)) continue;
      const cells = this.columns.map((column) => {
        const cell = column.cell(this.rows[index]);
        cell.classList.add(column.kind);
        cell.style.minWidth = column.minWidth ?? "";
        cell.toggleAttribute("data-picked", column === this.picked);
        cell.setAttribute("role", "gridcell");
        return cell;
      });
      const row = element("div", { role: "row", "aria-rowindex": index + 2, style: `top: ${index * ROW_HEIGHT}px` }, ...cells);
      this.body.insertBefore(row, this.drawn.get(index + 1) ?? null);
      this.drawn.set(index, row);
    }
    this.markCursor();
  }

  markCursor() {
    this.box.querySelector("#cursor")?.removeAttribute("id");
    const row = this.at.row === HEADINGS ? this.head : this.drawn.get(this.at.row);
    const cell = row?.children[this.at.column];
    if (cell) cell.id = "cursor";
    this.box.setAttribute("aria-activedescendant", cell ? "cursor" : "");
    return cell;
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  moveTo(row, column) {
    this.at = {
      row: Math.max(HEADINGS, Math.min(row, this.rows.length - 1)),
      column: Math.max(0, Math.min(column, this.columns.length - 1)),
    };
    const top = this.at.row * ROW_HEIGHT;
    const room = this.box.clientHeight - this.head.offsetHeight - ROW_HEIGHT;
    this.box.scrollTop = Math.min(top, Math.max(this.box.scrollTop, top - room));
    this.drawRows();
    if (this.at.column === 0) this.box.scrollLeft = 0;
    this.markCursor()?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  activate() {
    const column = this.columns[this.at.column];
    if (this.at.row !== HEADINGS) {
      column.open(this.rows[this.at.row]);
      return;
    }
    this.descending = column === this.sortedBy && !this.descending;
    this.sortedBy = column;
    this.draw();
    this.onSort();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { row, column } = this.at;
    const screenful = Math.floor((this.box.clientHeight - this.head.offsetHeight) / ROW_HEIGHT);
    /** @type {Record<string, [number, number] | undefined>} */
    const moves = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - screenful, column],
      PageDown: [row + screenful, column],
      Home: [row, 0],
      End: [row, Infinity],
    };
    const move = moves[event.key];
    if (event.altKey || event.metaKey) return;
    if (move) this.moveTo(...move);
    else if (event.key === "Enter" || event.key === " ") this.activate();
    else return;
    event.preventDefault();
  }

  /** @param {MouseEvent} event */
  click(event) {
    const cell = event.target instanceof Element && event.target.closest("[role=row] > *");
    if (!cell || !cell.parentElement) return;
    const row = Number(cell.parentElement.getAttribute("aria-rowindex")) - 2;
    this.at = { row, column: [...cell.parentElement.children].indexOf(cell) };
    this.markCursor();
    this.activate();
  }
}
