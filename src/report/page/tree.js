// The report as a tree: the file, its sections and, under the code, namespaces and functions.
// A node has a `label`, a `parent`, sizes `before` and `after`, and `children` if it is a group.

function functionLeaf(row) {
  const index = row.input_index ?? row.output_index;
  const unnamed = `${row.before ? "function" : "new function"} ${index}`;
  const name = row.name ? readableName(row.name) : unnamed;
  const path = row.name ? namePath(name) : [...(row.before ? [] : ["(added by passes)"]), unnamed];
  const label = path.pop();
  const groups = ["code", ...("module" in row ? [`module ${row.module}`] : []), ...path];
  return { name, label, groups, index, before: row.before, after: row.after, row };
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
  add("(header)", [], { before: report.input.size, after: report.output.size }, report.sections);
  return leaves;
}

function makeGroup(label, parent) {
  return { label, parent, before: 0, after: 0, saved: 0, count: 0, children: [], subgroups: new Map() };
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

function makeTree(label, leaves) {
  const root = makeGroup(label, null);
  for (const leaf of leaves) {
    leaf.saved = Math.max(0, leaf.before - leaf.after);
    let group = root;
    for (let depth = 0; ; depth++) {
      group.before += leaf.before;
      group.after += leaf.after;
      group.saved += leaf.saved;
      group.count += leaf.row ? 1 : 0;
      if (depth === leaf.groups.length) break;
      const name = leaf.groups[depth];
      if (!group.subgroups.has(name)) {
        group.subgroups.set(name, makeGroup(name, group));
        group.children.push(group.subgroups.get(name));
      }
      group = group.subgroups.get(name);
    }
    group.children.push(leaf);
  }
  joinChains(root, 0);
  return root;
}

// From the root down to the node itself.
const lineageOf = (node) => (node ? [...lineageOf(node.parent), node] : []);

function functionsUnder(node, found = []) {
  if (node.row) found.push(node);
  for (const child of node.children ?? []) functionsUnder(child, found);
  return found;
}
