#!/usr/bin/env node
// Finds the most frequent short integer expressions in optimized modules, and searches for shorter
// equals of each: a small superoptimizer, which suggests peephole rules.
//
//   node tests/bench/mine.mjs [--tool PATH] [--top N] OPTIMIZED_MODULE...
//
// Two expressions count as equal if they agree at the boundaries of the integers and around their
// constants. That is evidence and no proof. Of a condition, only being zero matters.

import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";

const { values: options, positionals: modules } = parseArgs({
  allowPositionals: true,
  options: {
    tool: { type: "string", default: "build/wasm-opt-c" },
    top: { type: "string", default: "400" },
  },
});

const MOST_OPERATORS = 4;
const SAMPLES = 1500;
const LOCAL_SIZE = 2;

// Operators

const OPERATORS = new Map();
const signed = BigInt.asIntN;

function define(name, operands, width, meaning) {
  const run = (a, b, c) => BigInt.asUintN(width, BigInt(meaning(a, b, c)));
  OPERATORS.set(name, { name, operands, width, run });
}

for (const width of [32, 64]) {
  const count = (b) => b % BigInt(width);
  const arithmetic = {
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    mul: (a, b) => a * b,
    and: (a, b) => a & b,
    or: (a, b) => a | b,
    xor: (a, b) => a ^ b,
    shl: (a, b) => a << count(b),
    shr_u: (a, b) => a >> count(b),
    shr_s: (a, b) => signed(width, a) >> count(b),
    rotl: (a, b) => (a << count(b)) | (a >> (BigInt(width) - count(b))),
  };
  const orders = {
    lt: (a, b) => a < b,
    gt: (a, b) => a > b,
    le: (a, b) => a <= b,
    ge: (a, b) => a >= b,
  };
  const pair = [width, width];
  for (const [name, meaning] of Object.entries(arithmetic))
    define(`i${width}.${name}`, pair, width, meaning);
  for (const [name, holds] of Object.entries(orders)) {
    define(`i${width}.${name}_u`, pair, 32, holds);
    define(`i${width}.${name}_s`, pair, 32, (a, b) => holds(signed(width, a), signed(width, b)));
  }
  define(`i${width}.eq`, pair, 32, (a, b) => a === b);
  define(`i${width}.ne`, pair, 32, (a, b) => a !== b);
  define(`i${width}.eqz`, [width], 32, (a) => a === 0n);
  define(`i${width}.select`, [width, width, 32], width, (a, b, c) => (c === 0n ? b : a));
  for (const kept of [8, 16])
    define(`i${width}.extend${kept}_s`, [width], width, (a) => signed(kept, a));
}
define("i32.wrap_i64", [64], 32, (a) => a);
define("i64.extend_i32_u", [32], 64, (a) => a);
define("i64.extend_i32_s", [32], 64, (a) => signed(32, a));

// Expressions: { operator, operands }, { bits } or { variable }, each with its width.

const constant = (width, bits) => ({ width, bits: BigInt.asUintN(width, bits) });
const applied = (operator, operands) => ({ width: operator.width, operator, operands });
const parts = (term) => [term, ...(term.operands ?? []).flatMap(parts)];

function sizeOf(term) {
  if (term.operator) return term.operands.reduce((sum, operand) => sum + sizeOf(operand), 1);
  if (term.variable !== undefined) return LOCAL_SIZE;
  const value = signed(term.width, term.bits);
  return 2 + Math.floor((value < 0n ? ~value : value).toString(2).length / 7);
}

function evaluate(term, inputs) {
  if (term.operator)
    return term.operator.run(...term.operands.map((operand) => evaluate(operand, inputs)));
  return term.bits ?? inputs[term.variable];
}

function show(term, showBits = (leaf) => signed(leaf.width, leaf.bits)) {
  if (!term.operator)
    return term.variable === undefined ? `${showBits(term)}` : "xyzuvwpqrs"[term.variable];
  return `(${term.operator.name} ${term.operands.map((operand) => show(operand, showBits)).join(" ")})`;
}

// Mining

function parse(text) {
  const open = [[]];
  for (const [token] of text.matchAll(/\(;\d+;\)|"(?:[^"\\]|\\.)*"|[()]|[^\s()]+/g)) {
    if (token === "(") open.push([]);
    else if (token === ")") open.at(-2).push(open.pop());
    else open.at(-1).push(token);
  }
  return open[0];
}

function operatorOf(list) {
  const widthOf = (operand) => (String(operand?.[0]).startsWith("i64") ? 64 : 32);
  const name =
    list[0] === "select" ? `i${Math.max(widthOf(list[1]), widthOf(list[2]))}.select` : list[0];
  const operator = OPERATORS.get(name);
  return operator?.operands.length === list.length - 1 && list.slice(1).every(Array.isArray)
    ? operator
    : null;
}

// The top of a tree, down to a depth. What lies below becomes variables, one for each local.
function fragment(list, width, depth, variables) {
  if (list[0] === `i${width}.const`) return constant(width, BigInt(list[1]));
  const operator = depth > 0 && operatorOf(list);
  if (operator && operator.width === width) {
    const operands = operator.operands.map((each, i) =>
      fragment(list[i + 1], each, depth - 1, variables),
    );
    return applied(operator, operands);
  }
  const key = list[0] === "local.get" || list[0] === "local.tee" ? list[1] : list;
  if (!variables.has(key)) variables.set(key, { width, variable: variables.size });
  return variables.get(key);
}

const found = new Map();

function record(list, isCondition) {
  const seen = new Set();
  for (const depth of isCondition ? [1, 2, 3] : [2, 3]) {
    const variables = new Map();
    const term = fragment(list, operatorOf(list).width, depth, variables);
    const count = parts(term).filter((part) => part.operator).length;
    const key = `${isCondition ? "if " : ""}${show(term)}`;
    if (count > MOST_OPERATORS || (count < 2 && !isCondition) || seen.has(key)) continue;
    seen.add(key);
    if (!found.has(key))
      found.set(key, { key, term, isCondition, variables: [...variables.values()], count: 0 });
    found.get(key).count++;
  }
}

function mine(text) {
  for (const pending = [[parse(text), false]]; pending.length > 0;) {
    const [list, isCondition] = pending.pop();
    if (operatorOf(list)) record(list, isCondition);
    const children = list.filter(
      (child) => Array.isArray(child) && !/^(then|else)$/.test(child[0]),
    );
    const condition = ["if", "br_if", "select"].includes(list[0]) && children.at(-1);
    for (const child of list) if (Array.isArray(child)) pending.push([child, child === condition]);
  }
}

// Searching

function relatedNumbers(term) {
  const own = parts(term).flatMap((part) =>
    part.bits === undefined ? [] : [signed(part.width, part.bits)],
  );
  const pairs = own.flatMap((a) =>
    own.flatMap((b) => [a + b, a - b, a & b, a << (b & 63n), a >> (b & 63n)]),
  );
  return [...new Set([0n, 1n, -1n, ...own.flatMap((a) => [a, a + 1n, a - 1n, -a, ~a]), ...pairs])];
}

function samplesFor({ term, variables }) {
  const powers = Array.from({ length: 64 }, (_, i) => 1n << BigInt(i));
  const pools = [
    relatedNumbers(term),
    [0n, 1n << 7n, 1n << 15n, 1n << 31n, 1n << 32n, 1n << 63n],
    powers,
  ];
  let state = 1n;
  const next = () =>
    (state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n));
  const pick = (items) => items[Number(next() >> 40n) % items.length];
  const draw = () =>
    pick([true, false, false, false]) ? next() : pick(pick(pools)) + pick([0n, 0n, 1n, -1n]);
  return Array.from({ length: SAMPLES }, () => {
    const shared = draw();
    return variables.map(({ width }) => BigInt.asUintN(width, pick([shared, draw(), draw()])));
  });
}

// Each operator on one of `firsts` and, in either order, one of `seconds`.
function* combinations(firsts, seconds) {
  for (const operator of OPERATORS.values()) {
    const [width, ...rest] = operator.operands;
    for (const first of rest.length < 2 ? firsts : []) {
      if (first.width !== width) continue;
      if (rest.length === 0) yield applied(operator, [first]);
      for (const second of rest.length === 0 ? [] : seconds) {
        if (second.width !== width) continue;
        yield applied(operator, [first, second]);
        if (operator.name.endsWith("sub")) yield applied(operator, [second, first]);
      }
    }
  }
}

// The shortest equal with up to two operators, if that is shorter than the expression.
function search(entry) {
  const { term, variables, isCondition } = entry;
  const samples = samplesFor(entry);
  const observe = (each, inputs) =>
    isCondition ? evaluate(each, inputs) !== 0n : evaluate(each, inputs);
  const checks = samples.map((inputs) => ({ inputs, wanted: observe(term, inputs) }));
  const agrees = (each) => {
    const failed = checks.findIndex(({ inputs, wanted }) => observe(each, inputs) !== wanted);
    if (failed > 0) checks.unshift(...checks.splice(failed, 1)); // It will refute the next one too.
    return failed < 0;
  };
  const widths = [...new Set(parts(term).map((part) => part.width))];
  const leaves = [
    ...variables,
    ...widths.flatMap((width) => relatedNumbers(term).map((bits) => constant(width, bits))),
  ];
  let best = term;
  const singles = [...combinations(variables, leaves)].filter(
    (each) => sizeOf(each) < sizeOf(term),
  );
  for (const candidates of [leaves, singles, combinations(singles, leaves)]) {
    for (const each of candidates) {
      if (each.width === term.width && sizeOf(each) < sizeOf(best) && agrees(each)) best = each;
    }
  }
  return best === term ? null : best;
}

for (const module of modules) {
  mine(
    execFileSync(options.tool, [module, "-all", "-q", "-S", "-o", "-"], {
      encoding: "utf8",
      maxBuffer: 1 << 30,
    }),
  );
}

// Expressions that differ only in their constants are one shape. Its commonest stands for it.
const shapes = new Map();
for (const entry of [...found.values()].sort((a, b) => b.count - a.count)) {
  const key = `${entry.isCondition} ${show(entry.term, sizeOf)}`;
  if (shapes.has(key)) shapes.get(key).count += entry.count;
  else shapes.set(key, entry);
}
const commonest = [...shapes.values()]
  .sort((a, b) => b.count - a.count)
  .slice(0, Number(options.top));
const rows = commonest.flatMap((entry) => {
  const shorter = search(entry);
  return shorter
    ? [{ entry, shorter, saving: entry.count * (sizeOf(entry.term) - sizeOf(shorter)) }]
    : [];
});
console.log("| Bytes, at most | Count | Expression | Shorter |\n| ---: | ---: | --- | --- |");
for (const { entry, shorter, saving } of rows.sort((a, b) => b.saving - a.saving)) {
  console.log(`| ${saving} | ${entry.count} | \`${entry.key}\` | \`${show(shorter)}\` |`);
}
