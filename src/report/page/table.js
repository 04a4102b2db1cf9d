// A sortable table that makes elements only for the rows in view. Its rows are one stop for the Tab
// key, and the arrow keys move among them.

const SPARE_ROWS = 10;
const CELL_PADDING = 10; // As in the style sheet.

class Table {
  nodes = [];
  rows = new Map(); // By position.
  current = 0; // The position of the row that takes the focus.

  // A column has a `title`, the `key` to sort a node by, and the `cell` that shows it, given the width
  // of the first column. It may be the one for a `measure` of the map. The first has a bar.
  constructor(section, columns, onOpen) {
    this.columns = columns;
    this.onOpen = onOpen;
    this.headers = columns.map((column) => {
      const button = element("button", { onclick: () => this.sortBy(column) }, column.title);
      return element("div", { role: "columnheader" }, button);
    });
    this.head = element("div", { role: "row", ariaRowIndex: 1 }, ...this.headers);
    this.canvas = element("div");
    this.body = element("div", { className: "body", role: "rowgroup", tabIndex: -1 }, this.canvas);
    this.body.onscroll = () => this.paint();
    this.body.onkeydown = (event) => this.press(event);
    this.section = section;
    section.append(element("div", { className: "head" }, this.head), this.body);
    new ResizeObserver(() => this.repaint()).observe(section);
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
    this.largest = nodes.reduce((most, node) => Math.max(most, weightOf(node, measure)), 1);
    if (title) this.headers[0].firstChild.textContent = title;
    this.section.ariaRowCount = nodes.length + 1;
    this.current = 0;
    this.body.scrollTop = 0;
    this.repaint();
  }

  makeRow(position) {
    const node = this.nodes[position];
    const cells = this.columns.map(({ cell, showsTrend }) =>
      element("div", { role: "gridcell", className: showsTrend ? trend(node) : "" }, cell(node, this.room)));
    const row = element("div", { role: "row", ariaRowIndex: position + 2 }, ...cells);
    row.tabIndex = position === this.current ? 0 : -1;
    row.classList.toggle("removed", node.after === 0);
    row.classList.toggle("group", "children" in node);
    row.style.top = `${position * this.rowHeight}px`;
    row.style.setProperty("--share", `${(100 * weightOf(node, this.measure)) / this.largest}%`);
    row.onclick = () => (node.children ? this.onOpen(node) : showTip(node, row.getBoundingClientRect()));
    row.onfocus = () => {
      this.setCurrent(position);
      if (!row.matches(":focus-visible")) return;
      row.scrollIntoView({ block: "nearest" });
      showTip(node, row.getBoundingClientRect());
    };
    tipOnHover(cells[0], () => node);
    return row;
  }

  setCurrent(position) {
    this.current = position;
    for (const [other, row] of this.rows) row.tabIndex = other === position ? 0 : -1;
  }

  // Gives the focus to the row of a node, or else to the first.
  focus(node) {
    this.setCurrent(Math.max(0, this.nodes.indexOf(node)));
    this.paint();
    (this.rows.get(this.current) ?? this.body).focus({ preventScroll: true });
  }

  press(event) {
    const page = Math.floor(this.body.clientHeight / this.rowHeight);
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[event.key];
    if (step) this.focus(this.nodes[Math.min(this.current + step, this.nodes.length - 1)]);
    else if (event.key === "Enter" || event.key === " ") this.rows.get(this.current)?.click();
    else return;
    event.preventDefault();
  }

  // Makes the rows anew, at the sizes that the style sheet now gives them.
  repaint() {
    const hadFocus = this.body.contains(document.activeElement);
    this.rowHeight = this.head.offsetHeight;
    this.room = this.headers[0].clientWidth - 2 * CELL_PADDING;
    this.rows.clear();
    this.canvas.replaceChildren();
    this.canvas.style.height = `${this.nodes.length * this.rowHeight}px`;
    if (hadFocus) this.focus(this.nodes[this.current]);
    else this.paint();
  }

  // Rows that stay in view are left alone, so that they keep the selection, and so is the current one.
  paint() {
    const first = Math.max(0, Math.floor(this.body.scrollTop / this.rowHeight) - SPARE_ROWS);
    const length = this.body.clientHeight / this.rowHeight + 2 * SPARE_ROWS;
    const wanted = [this.current, ...Array.from({ length }, (_, i) => first + i)];
    for (const [position, row] of this.rows) {
      if (wanted.includes(position)) continue;
      row.remove();
      this.rows.delete(position);
    }
    for (const position of wanted) {
      if (this.rows.has(position) || position >= this.nodes.length) continue;
      const next = Math.min(...[...this.rows.keys()].filter((other) => other > position));
      this.rows.set(position, this.canvas.insertBefore(this.makeRow(position), this.rows.get(next) ?? null));
    }
  }
}
