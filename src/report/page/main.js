// Puts the page together, and keeps the map, the tables and the browser's history on the same group.

const report = JSON.parse(byId("data").textContent);
const fileName = visible(report.input.path?.split(/[/\\]/).pop() ?? "-").replace(/^-$/, "module");
const root = makeTree(fileName, makeLeaves(report));
const treemap = new Treemap(document.querySelector("canvas"));
let place = root; // The group in view.

const choice = (id) => byId(id).querySelector(":checked").value;
const filterText = () => byId("filter").value.trim();

const zoomButton = (group, text = group.label) => element("button", { onclick: () => zoomTo(group) }, text);
const scopeOf = (leaf) => (leaf.parent.scope ??= labelsTo(leaf.parent).slice(1).join(" \u203a "));
const labelColumn = (title, key, cell = key) => ({ title, key, cell, startsAscending: true });
const changeColumn = (title, key, cell) => ({ ...labelColumn(title, key, cell), showsTrend: true });
const sizeColumns = (format) => [
  { title: "Before", measure: "before", key: (node) => node.before, cell: (node) => format(node.before) },
  { title: "After", measure: "after", key: (node) => node.after, cell: (node) => format(node.after) },
  { ...changeColumn("Change", difference, (node) => formatDifference(node, format)), measure: "saved" },
];

const contentsTable = new Table(byId("contents"), [
  labelColumn("Contents", (node) => node.label, distinctLabel),
  ...sizeColumns(formatSize),
], zoomTo);

const functionsTable = new Table(byId("functions"), [
  labelColumn("Functions", (node) => node.label, distinctLabel),
  labelColumn("In", scopeOf, (node) => element("bdi", {}, scopeOf(node))),
  labelColumn("Index", (node) => node.index),
  ...sizeColumns(formatCount),
  changeColumn("%", growth, formatGrowth),
], zoomTo);

function drawMap() {
  byId("legend").hidden = choice("colour") !== "change";
  byId("growth").hidden = choice("area") !== "saved";
  treemap.draw(place, choice("area"), choice("colour"));
  const colours = [-1, -0.5, -0.1, 0, 0.1, 0.5, 1].map((change) => treemap.changeColour(change));
  byId("legend").firstElementChild.style.background = `linear-gradient(to right, ${colours})`;
}

// What the map and the tables add up to, and a way to the matches that are not in view.
function showSummary(leafCount) {
  const filter = filterText();
  const subject = filter ? `${plural(leafCount, "name")} matching \u201c${filter}\u201d in` : "Total of";
  const sizes = element("b", {}, `${formatSize(place.before)} \u2192 ${formatSize(place.after)}`);
  const change = element("span", { className: trend(place) }, formatChange(place));
  const elsewhere = filter ? leavesUnder(root).length - leafCount : 0;
  byId("summary").replaceChildren(
    `${subject} ${cut(place.label, 80)}`,
    ...(leafCount > 0 ? [": ", sizes, ", ", change] : []),
    ...(elsewhere > 0 ? [". ", zoomButton(root, `${formatCount(elsewhere)} more elsewhere`)] : []),
  );
}

function showPlace() {
  const leaves = leavesUnder(place);
  hideTip();
  byId("trail").replaceChildren(...lineageOf(place).map((group) => zoomButton(group)));
  showSummary(leaves.length);
  contentsTable.show(place.shown, choice("area"));
  functionsTable.show(leaves.filter((leaf) => leaf.row), choice("area"), formatFunctions(place.functions));
  drawMap();
}

// The view is kept in the history, so that it outlasts a reload or a visit to another page.
const viewOf = (group) =>
  ({ labels: labelsTo(group), filter: byId("filter").value, area: choice("area"), colour: choice("colour") });
const saveView = () => history.replaceState(viewOf(place), "");

function restoreView({ labels, filter, area, colour }) {
  place = groupAtLabels(root, labels);
  byId("filter").value = filter;
  byId("area").querySelector(`[value=${area}]`).checked = true;
  byId("colour").querySelector(`[value=${colour}]`).checked = true;
}

// Focus that was on a button or a row of the old place goes to the contents of the new one, and
// after zooming out to the group that was left.
function moveTo(group) {
  const way = lineageOf(place).find((step) => step.parent === group);
  const focused = document.activeElement;
  place = group;
  showPlace();
  if (!focused.isConnected && !functionsTable.body.contains(document.activeElement)) contentsTable.focus(way);
}

function zoomTo(group) {
  if (group === place) return;
  history.pushState(viewOf(group), "");
  moveTo(group);
}

function refilter() {
  applyFilter(root, matcherOf(filterText()));
  showPlace();
}

// A click on a leaf goes to the group that holds it.
function groupAt(event) {
  const node = treemap.nodeAt(event);
  const group = node?.children ? node : node?.parent;
  return group === place ? undefined : group;
}

tipOnHover(treemap.canvas, (event) => treemap.nodeAt(event));
treemap.canvas.onmousemove = (event) => (treemap.canvas.style.cursor = groupAt(event) ? "zoom-in" : "");
treemap.canvas.onclick = (event) => {
  if (groupAt(event)) zoomTo(groupAt(event));
  else if (treemap.nodeAt(event)) showTip(treemap.nodeAt(event), boxAround(event));
};
byId("filter").oninput = refilter;
byId("area").onchange = showPlace;
byId("colour").onchange = drawMap;
byId("controls").oninput = saveView;
// Back and Forward change only the place, as Escape does.
onpopstate = ({ state }) => {
  moveTo(groupAtLabels(root, state?.labels ?? []));
  saveView();
};
onkeydown = (event) => {
  const clearsFilter = event.target === byId("filter") && event.target.value !== "";
  if (event.key === "Escape" && !clearsFilter && place.parent) zoomTo(place.parent);
};
matchMedia("(prefers-color-scheme: dark)").onchange = drawMap;

showTotals(report, fileName);
explainMissingNames(report);
if (history.state) restoreView(history.state);
refilter();
new ResizeObserver(drawMap).observe(treemap.canvas);
