// Puts the page together, and keeps the map and the tables on the same group.

const byId = (id) => document.getElementById(id);
const choice = (id) => byId(id).querySelector(":checked").value;

const report = JSON.parse(byId("data").textContent);
const fileName = visible(report.input.path?.split(/[/\\]/).pop() ?? "-").replace(/^-$/, "module");
const leaves = makeLeaves(report);
const treemap = new Treemap(document.querySelector("canvas"));
let place; // The group in view.

function showTotals() {
  const file = { before: report.input.size, after: report.output.size };
  const count = (side) => report.functions.filter((row) => row[side] > 0).length;
  const total = (title, text, className = "") =>
    element("div", {}, element("dt", {}, title), element("dd", { className }, text));
  document.title = `${fileName}: wasm-opt-c report`;
  byId("title").textContent = fileName;
  byId("subtitle").textContent =
    `${formatCount(file.before)} bytes in, ${formatCount(file.after)} out \u00b7 wasm-opt-c ${report.version}`;
  byId("totals").append(
    total("Before", formatSize(file.before)),
    total("After", formatSize(file.after)),
    total("Change", `${formatDifference(file, formatSize)} (${formatGrowth(file)})`, trend(file)),
    total("Functions", `${formatCount(count("before"))} \u2192 ${formatCount(count("after"))}`),
  );
}

function showTip(event, node) {
  const tip = byId("tip");
  tip.hidden = !node;
  if (!node) return;
  const name = node.name ?? lineageOf(node).slice(1).map(({ label }) => label).join(" \u203a ");
  const indices = ["input", "output"]
    .filter((side) => node.row?.[`${side}_index`] !== undefined)
    .map((side) => `${node.row[`${side}_index`]} in the ${side}`);
  tip.replaceChildren(
    element("b", {}, cut(name, 1000)),
    `${formatCount(node.before)} \u2192 ${plural(node.after, "byte")}, `,
    element("span", { className: trend(node) }, formatGrowth(node)),
    element("small", {}, node.row ? `Function ${indices.join(", ")}` : node.count ? plural(node.count, "function") : ""),
  );
  const below = event.clientY + 16;
  tip.style.left = "0"; // So that it is measured with all the room.
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${below + tip.offsetHeight < innerHeight ? below : event.clientY - tip.offsetHeight - 12}px`;
}

const zoomButton = (node) => element("button", { onclick: () => zoomTo(node) }, node.label);
const labelColumn = (title, key, cell = key) => ({ title, key, cell, startsAscending: true });
const changeColumn = (title, key, cell) => ({ ...labelColumn(title, key, cell), showsTrend: true });
const sizeColumns = (format) => [
  { title: "Before", measure: "before", key: (node) => node.before, cell: (node) => format(node.before) },
  { title: "After", measure: "after", key: (node) => node.after, cell: (node) => format(node.after) },
  { ...changeColumn("Change", difference, (node) => formatDifference(node, format)), measure: "saved" },
];

const contentsTable = new Table(byId("contents"), [
  labelColumn("Contents", (node) => node.label, (node) => (node.children ? zoomButton(node) : node.label)),
  ...sizeColumns(formatSize),
], showTip);

const functionsTable = new Table(byId("functions"), [
  labelColumn("Functions", (node) => node.name),
  labelColumn("Index", (node) => node.index),
  ...sizeColumns(formatCount),
  changeColumn("%", growth, formatGrowth),
], showTip);

function drawMap() {
  treemap.draw(place, choice("area"), choice("colour"));
  const colours = [-1, -0.5, -0.1, 0, 0.1, 0.5, 1].map((change) => treemap.changeColour(change));
  byId("legend").hidden = choice("colour") !== "change";
  byId("legend").firstElementChild.style.background = `linear-gradient(to right, ${colours})`;
}

function zoomTo(group) {
  place = group;
  byId("tip").hidden = true;
  byId("trail").replaceChildren(...lineageOf(group).map(zoomButton));
  contentsTable.show(group.children, choice("area"));
  functionsTable.show(functionsUnder(group), choice("area"), plural(group.count, "function"));
  drawMap();
}

function applyFilter() {
  const wanted = byId("filter").value.toLowerCase();
  zoomTo(makeTree(fileName, leaves.filter((leaf) => leaf.name.toLowerCase().includes(wanted))));
}

// A click on a leaf goes to the group that holds it.
function groupAt(event) {
  const node = treemap.nodeAt(event);
  const group = node?.children ? node : node?.parent;
  return group === place ? undefined : group;
}

treemap.canvas.onmousemove = (event) => {
  showTip(event, treemap.nodeAt(event));
  treemap.canvas.style.cursor = groupAt(event) ? "zoom-in" : "";
};
treemap.canvas.onmouseleave = (event) => showTip(event, null);
treemap.canvas.onclick = (event) => groupAt(event) && zoomTo(groupAt(event));
byId("filter").oninput = applyFilter;
byId("area").onchange = () => zoomTo(place);
byId("colour").onchange = drawMap;
onkeydown = (event) => {
  if (event.key === "Escape" && event.target !== byId("filter") && place.parent) zoomTo(place.parent);
};
matchMedia("(prefers-color-scheme: dark)").onchange = drawMap;

showTotals();
applyFilter();
new ResizeObserver(drawMap).observe(byId("map"));
