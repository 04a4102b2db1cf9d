// Random modules with graphs of a host, and the exports that wasm-metadce must keep of them.

import { Random } from "../fuzz/generator/random.mjs";

// Function imports are i0..., global imports g0..., functions f0..., exports e0..., nodes n0...
export function generateGraph(seed, size = 12) {
  const random = new Random(seed);
  const edges = new Map([["root", []]]);
  const link = (from, to) => edges.set(from, [...(edges.get(from) ?? []), to]);
  const any = (prefix) => `${prefix}${random.below(size)}`;
  const some = (most, make) => Array.from({ length: random.below(most + 1) }, make);
  const each = (make) => Array.from({ length: size }, (_, i) => make(i));
  const used = (from, prefixes) => {
    const to = any(random.pick([...prefixes]));
    link(from, to);
    return to;
  };
  const use = (to) => (to[0] === "g" ? `(drop (global.get $${to}))` : `(call $${to})`);

  const fields = [
    ...each((i) => `(import "env" "i${i}" (func $i${i}))`),
    ...each((i) => `(import "${random.pick(["env", "GOT.mem", "GOT.func"])}" "g${i}" (global $g${i} i32))`),
    ...each((i) => `(func $f${i} ${some(3, () => use(used(`f${i}`, "fiig"))).join(" ")})`),
    ...each((i) => {
      const to = used(`e${i}`, "ffffig");
      return `(export "e${i}" (${to[0] === "g" ? "global" : "func"} $${to}))`;
    }),
    "(table 9 funcref)",
    ...some(1, () => `(elem (i32.const 0) $${used("root", "fi")})`),
  ];

  const nodes = [
    ...each((i) => ({ name: `n${i}` })),
    ...each((i) => ({ name: `I${i}`, import: ["env", `i${i}`] })),
    ...each((i) => ({ name: `G${i}`, import: ["env", `g${i}`] })),
    ...each((i) => ({ name: `E${i}`, export: `e${i}` })),
  ].filter(() => random.below(8) !== 0);
  for (const node of nodes) {
    node.reaches = some(2, () => used(node.name, "nnEEI"));
    if (node.import) link(node.import[1], node.name);
    if (node.export) link(node.name, node.export);
    if (random.below(size * 2) === 0) {
      node.root = true;
      link("root", node.name);
    }
  }

  const live = new Set(["root"]);
  for (const from of live) for (const to of edges.get(from) ?? []) live.add(to);
  const exports = each((i) => `e${i}`).filter((name) => live.has(name));
  return { text: `(module\n${fields.join("\n")})`, nodes, live, exports };
}
