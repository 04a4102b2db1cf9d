// A sortable table that makes elements only for the rows in view.

const ROW_HEIGHT = 28; // As `--row` in the style sheet.
const SPARE_ROWS = 10;

class Table {
  nodes = [];
  rows = new Map(); // By position.

  // A column has a `title`, the `key` to sort a node by, and the `cell` that shows it. It may be the
  // one for a `measure` of the map. The first has text and a bar, and the others have numbers.
  constructor(section, columns, onHover) {
    this.columns = columns;
    this.onHover = onHover;
    this.headers = columns.map((column) => {
      const button = element("button", { onclick: () => this.sortBy(column) }, column.title);
      return element("div", { role: "columnheader" }, button);
    });
    this.canvas = element("div");
    this.body = element("div", { className: "body", role: "rowgroup", onscroll: () => this.paint() }, this.canvas);
    section.append(element("div", { className: "head" }, element("div", { role: "row" }, ...this.headers)), this.body);
    new ResizeObserver(() => this.paint()).observe(this.body);
  }

  sortBy(column) {
    this.isAscending = column === this.column ? !this.isAscending : column.startsAscending;
    this.column = column;
    this.show(this.nodes, this.measure);
  }

  // The bars show the size called `measure`, and a new measure brings its own order.
  show(nodes, measure, title) {
    if (measure !== this.measure) {
      this.column = this.columns.find((column) => column.measure === measure);
      this.isAscending = this.column.startsAscending;
    }
    this.headers.forEach((header, i) => {
      header.ariaSort = this.columns[i] !== this.column ? null : this.isAscending ? "ascending" : "descending";
    });
    const sign = this.isAscending ? 1 : -1;
    const keyed = nodes.map((node) => ({ node, key: this.column.key(node) }));
    keyed.sort((a, b) => sign * ((a.key > b.key) - (a.key < b.key)) || b.node.before - a.node.before);
    this.nodes = keyed.map(({ node }) => node);
    this.measure = measure;
    this.largest = nodes.reduce((most, node) => Math.max(most, node[measure]), 1);
    if (title) this.headers[0].firstChild.textContent = title;
    this.rows.clear();
    this.canvas.replaceChildren();
    this.canvas.style.height = `${nodes.length * ROW_HEIGHT}px`;
    this.body.scrollTop = 0;
    this.paint();
  }

  makeRow(position) {
    const node = this.nodes[position];
    const cells = this.columns.map(({ cell, showsTrend }) =>
      element("div", { role: "cell", className: showsTrend ? trend(node) : "" }, cell(node)));
    const row = element("div", { role: "row", className: node.after === 0 ? "removed" : "" }, ...cells);
    row.style.top = `${position * ROW_HEIGHT}px`;
    row.style.setProperty("--share", `${(100 * node[this.measure]) / this.largest}%`);
    cells[0].onmousemove = (event) => this.onHover(event, node);
    cells[0].onmouseleave = (event) => this.onHover(event, null);
    return row;
  }

  // Rows that stay in view are left alone, so that they keep the focus and the selection.
  paint() {
    const first = Math.max(0, Math.floor(this.body.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(this.nodes.length, first + this.body.clientHeight / ROW_HEIGHT + 2 * SPARE_ROWS);
    for (const [position, row] of this.rows) {
      if (position >= first && position < end) continue;
      row.remove();
      this.rows.delete(position);
    }
    for (let position = first; position < end; position++) {
      if (this.rows.has(position)) continue;
      this.rows.set(position, this.makeRow(position));
      this.canvas.insertBefore(this.rows.get(position), this.canvas.children[position - first] ?? null);
    }
  }
}
