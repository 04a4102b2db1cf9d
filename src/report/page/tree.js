// The report as a tree: the file, its sections and, under the code, namespaces and functions.
// A node has a `label`, a `parent`, and sizes `before` and `after`. A group has `children`, of which
// the filter leaves those that are `shown`. Its sizes and its counts of `functions` are of those.

const sumOf = (items, valueOf) => items.reduce((sum, item) => sum + valueOf(item), 0);

// How much room a node gets. By the measure "saved", so does one that grew.
const weightOf = (node, measure) => (measure === "saved" ? Math.abs(difference(node)) : Math.max(0, node[measure]));

function functionLeaf(row) {
  const index = row.input_index ?? row.output_index;
  const name = row.name ? readableName(row.name) : `${row.before ? "function" : "new function"} ${index}`;
  const path = row.name ? namePath(name) : [row.before ? "(unnamed)" : "(added by passes)", `#${index}`];
  const label = path.pop();
  const groups = ["code", ...("module" in row ? [`module ${row.module}`] : []), ...path];
  return { name, label, groups, index, before: row.before, after: row.after, row };
}

// What the sections leave is the 8 bytes that open a module, unless there is more to the file.
function remainderLabel({ input, output, sections }) {
  if (output.size - sumOf(sections, (row) => row.after) !== 8) return "(component's own sections)";
  return input.size - sumOf(sections, (row) => row.before) !== 8 ? "(header and text format)" : "(header)";
}

// Every byte of either file is in one leaf.
function makeLeaves(report) {
  const leaves = report.functions.map(functionLeaf);
  const add = (label, groups, { before, after }, parts = []) => {
    for (const part of parts) [before, after] = [before - part.before, after - part.after];
    if (before || after) leaves.push({ name: label, label, groups, before, after });
  };
  for (const section of report.sections) {
    if (section.custom) add(visible(cut(section.name, LONGEST_NAME)), ["custom sections"], section);
    else if (section.name === "code") add("(section header)", ["code"], section, report.functions);
    else add(section.name, [], section);
  }
  add(remainderLabel(report), [], { before: report.input.size, after: report.output.size }, report.sections);
  return leaves;
}

const makeGroup = (label) => ({ label, children: [], subgroups: new Map() });

function subgroupOf(group, label) {
  if (!group.subgroups.has(label)) {
    group.subgroups.set(label, makeGroup(label));
    group.children.push(group.subgroups.get(label));
  }
  return group.subgroups.get(label);
}

// Below the sections, a group that holds only one other group takes its place: `std / __2`.
function joinChains(group, depth) {
  while (depth > 1 && group.children.length === 1 && group.children[0].children) {
    group.label += ` / ${group.children[0].label}`;
    group.children = group.children[0].children;
  }
  for (const child of group.children) {
    child.parent = group;
    if (child.children) joinChains(child, depth + 1);
  }
}

// A function joins a group of its own name: that of its closures or, in Dart, of the class that it makes.
function makeTree(label, leaves) {
  const root = { ...makeGroup(label), parent: null };
  const homes = leaves.map((leaf) => leaf.groups.reduce(subgroupOf, root));
  leaves.forEach((leaf, i) => {
    const namesake = leaf.row && homes[i].subgroups.get(leaf.label.match(/^[^<(]*/)[0]);
    if (namesake) leaf.groups.push(namesake.label);
    (namesake || homes[i]).children.push(leaf);
  });
  joinChains(root, 0);
  return root;
}

// Matches a leaf's name, its symbol, or its path on the map with any separator. The step "code" is
// left out, as it would match every function.
function matcherOf(text) {
  if (text === "") return () => true;
  const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const name = new RegExp(literal, "i");
  const path = new RegExp(literal.replace(/ *(?:::?|\\\.|[/#\u203a]) */g, "::"), "i");
  const pathOf = (leaf) => (leaf.path ??= [...leaf.groups.slice(leaf.row ? 1 : 0), leaf.label].join("::"));
  return (leaf) =>
    name.test(leaf.name) || name.test(leaf.label) || path.test(pathOf(leaf)) || name.test(leaf.row?.name ?? "");
}

// Adds up the leaves that match, and says whether there are any.
function applyFilter(node, matches) {
  if (!node.children) return matches(node);
  node.shown = node.children.filter((child) => applyFilter(child, matches));
  node.functions = {};
  for (const side of ["before", "after"]) {
    node[side] = sumOf(node.shown, (child) => child[side]);
    node.functions[side] = sumOf(node.shown, (child) => child.functions?.[side] ?? (child.row?.[side] ? 1 : 0));
  }
  return node.shown.length > 0;
}

// From the root down to the node itself.
const lineageOf = (node) => (node ? [...lineageOf(node.parent), node] : []);
const labelsTo = (node) => lineageOf(node).slice(1).map(({ label }) => label);

// The way back from `labelsTo`, as far as the groups exist.
function groupAtLabels(group, [label, ...rest]) {
  const next = group.children.find((child) => child.children && child.label === label);
  return next ? groupAtLabels(next, rest) : group;
}

function leavesUnder(node, found = []) {
  if (!node.children) found.push(node);
  for (const child of node.shown ?? []) leavesUnder(child, found);
  return found;
}
